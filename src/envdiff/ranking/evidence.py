"""Step 4: what was measured moves the scores of its possible causes."""

from __future__ import annotations

import importlib
from collections.abc import Sequence

from envdiff.ranking.case import Case
from envdiff.ranking.measurement import Clue, Measurement
from envdiff.ranking.suspect import Suspect

_SOURCES = {"trace.": "trace", "output.": "outputs", "probe.": "probes"}
# Rounding can grow into anything, but another algorithm seldom changes only the last bit.
_FIT_WITH_DRIFT = {
    ("rounding", "rounding"): 0.15,
    ("rounding", "behaviour"): -0.2,
    ("precision", "precision"): 0.15,
    ("behaviour", "behaviour"): 0.15,
    ("behaviour", "rounding"): -0.15,
}
_WORTH_FITTING = 0.3


def measure(case: Case) -> list[Measurement]:
    """Each source is imported only if the two sides have something for it."""
    modules = [
        module
        for prefix, module in _SOURCES.items()
        if all(any(key.startswith(prefix) for key in side.facts) for side in (case.a, case.b))
    ]
    if any(key.startswith("package.") for key in case.differences):
        # First, so that what was measured on these two sides has the last word.
        modules.insert(0, "atlas")
    return [
        importlib.import_module(f"envdiff.ranking.signals.{name}").measure(case) for name in modules
    ]


class Evidence:
    def __init__(self, measurements: Sequence[Measurement]) -> None:
        self._size = next((m.drift_size for m in measurements if m.drift_size), None)
        self._clues = [
            {clue.key: clue for clue in sorted(measurement.clues, key=lambda clue: clue.weight)}
            for measurement in measurements
        ]

    def apply(self, lead: Suspect, keys: Sequence[str], effect: str) -> list[Clue]:
        """Move a group's score by each source's strongest clue. ``keys`` has its leader first."""
        applied = []
        for clues in self._clues:
            found = [clues[key] for key in keys if key in clues]
            clue = max(found, key=lambda clue: clue.weight, default=None)
            if clue is None or (clue.weight > 0 and not lead.reaches_job):
                continue
            # Clearing a lesser member says nothing about the one that the score stands on.
            if clue.weight > 0 or lead.key in clues or keys[0] in clues:
                lead.move("evidence", clue.weight, clue.note)
                applied.append(clue)
        # A rule names one thing that changed; the package's usual effect still holds beside it.
        effects = (effect, lead.subject.effect)
        fit = max(_FIT_WITH_DRIFT.get((self._size or "", each), 0) for each in effects)
        if fit and lead.score >= _WORTH_FITTING:
            verb = "fits" if fit > 0 else "does not fit"
            lead.move("evidence", fit, f"its usual effect {verb} the size of the drift")
        return applied
