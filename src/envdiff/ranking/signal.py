"""What a signal tells the ranking.

A signal is one module of ``signals/`` with a function ``measure(case) -> Measurement``, and one
line in ``signals/__init__.py``. It says what it saw, and knowledge/weights.yaml its worth.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from envdiff.model.report import (
    ChangedTest,
    DepthPoint,
    Divergence,
    EvidenceKind,
    Hazard,
    NotCompared,
    Symptom,
)


class Clue(NamedTuple):
    """Adds ``amount`` times the weight of ``name`` to the log-odds of one difference."""

    key: str
    name: str
    note: str
    """For the report, such as "neither run imported it". Without one, it adds to the next clue."""
    amount: float = 1.0
    evidence: EvidenceKind = "heuristic"
    """``measured`` on these two sides and for this job, or ``documented`` by a source."""
    clears: bool = False
    """The difference can't reach the job's results. No later clue raises it."""
    floor: float = 0.0
    """The least score after this clue."""


@dataclass
class Measurement:
    clues: list[Clue] = field(default_factory=list)
    compared: int = 0
    """How many results both sides had."""
    symptoms: list[Symptom] = field(default_factory=list)
    """The results that differ. Any that is not within its tolerance makes ``drift`` true."""
    tests: list[ChangedTest] = field(default_factory=list)
    undecided: bool = False
    """A result may differ, or was not seen: ``drift`` can't be false, whatever else agrees."""
    inconclusive: list[str] = field(default_factory=list)
    """Why not, where that must keep the gate from passing. Any implies ``undecided``."""
    opening: list[str] = field(default_factory=list)
    """Where values first differ. The report opens with it."""
    summary: list[str] = field(default_factory=list)
    """Whole sentences for the report, the most telling first."""
    drift_size: str | None = None
    """One of ``measure.scale.SIZES``: favours the differences that have that effect."""
    not_compared: list[NotCompared] = field(default_factory=list)
    warnings: list[Hazard] = field(default_factory=list)
    next: str | None = None
    """The one next step, where the first finding's own is not it."""
    first_divergence: Divergence | Any | None = None
    error_by_depth: list[DepthPoint | Any] = field(default_factory=list)

    @property
    def has_drifted(self) -> bool:
        return bool(self.tests) or any(not symptom.within_tolerance for symptom in self.symptoms)
