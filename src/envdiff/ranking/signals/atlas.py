"""Clues from the release atlas, for the libraries that were not probed on these two sides."""

from __future__ import annotations

import math

from envdiff.knowledge import atlas
from envdiff.knowledge.probes import PREFIX, label, landmarks_first, magnitude, providers
from envdiff.ranking.case import Case
from envdiff.ranking.graph import PACKAGE
from envdiff.ranking.measurement import Clue, Measurement

_RAISE = 0.55
_BROAD = 0.2
"""The share of a library's probes at which most of the raise is earned."""
_ORDINARY = 0.03
"""The share that a prior already stands for: most minor releases change a probe or two."""
_LOWER = 0.4
_LOWER_BY_ANALOGY = 0.2
"""For a patch release or a kind of CPU that was not itself measured."""


def measure(case: Case) -> Measurement:
    measurement = Measurement()
    for name, library in providers().items():
        key = PACKAGE + name
        if key not in case.differences or _was_probed(case, library):
            continue
        span = atlas.span(library, *case.values(key))
        if span is not None and (span.changes or span.unchanged):
            weight, note = _changed(span) if span.changes else _unchanged(case, span)
            measurement.clues.append(Clue(key, weight, note, "documented"))
    return measurement


def _was_probed(case: Case, library: str) -> bool:
    prefix = f"{PREFIX}{library}."
    if not any(key.startswith(prefix) for key in case.a.facts):
        return False
    from envdiff.ranking.signals.probes import sort_probes

    differing, equal, _ = sort_probes(case.a, case.b)
    return any(key.startswith(prefix) for key in (*differing, *equal))


def _changed(span: atlas.Span) -> tuple[float, str]:
    count, total = len(span.changes), len(span.changes) + len(span.unchanged)
    largest_first = sorted(span.changes, key=lambda key: -(span.changes[key].error or 0))
    first = landmarks_first(largest_first)[0]
    release, error = span.changes[first]
    size = f", by {magnitude(error)}" if error and error < 1 else ""
    note = (
        f"this step crosses a release where {label(first)} results changed ({release}{size}); "
        f"{count} of {total} probes changed on {span.cpu}"
    )
    surprise = max(count / total - _ORDINARY, 0)
    return round(_RAISE * (1 - math.exp(-surprise / _BROAD)), 4), note


def _unchanged(case: Case, span: atlas.Span) -> tuple[float, str]:
    levels = {str(side.facts.get("cpu.simd") or "").upper() for side in (case.a, case.b)}
    is_like_it = span.is_exact and levels <= {"", span.cpu.rpartition(" ")[2]}
    releases = "these releases" if span.is_exact else "the nearest measured releases"
    note = f"no probe changed across {releases} on {span.cpu}"
    return -(_LOWER if is_like_it else _LOWER_BY_ANALOGY), note
