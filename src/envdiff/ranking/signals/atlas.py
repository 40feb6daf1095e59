"""Clues from the release atlas, for the libraries that were not probed on these two sides."""

from __future__ import annotations

import math

from envdiff.knowledge import atlas
from envdiff.knowledge.probes import PREFIX, label, landmarks_first, providers
from envdiff.knowledge.weights import setting
from envdiff.measure.scale import error_text
from envdiff.ranking.case import Case
from envdiff.ranking.graph import PACKAGE
from envdiff.ranking.signal import Clue, Measurement


def measure(case: Case) -> Measurement:
    measurement = Measurement()
    for name, library in providers().items():
        key = PACKAGE + name
        if key not in case.differences or _was_probed(case, library):
            continue
        span = atlas.span(library, *case.values(key))
        if span is not None and (span.changes or span.unchanged):
            clue = _changed(key, span) if span.changes else _unchanged(case, key, span)
            # Where a call is known, it is no help to name computations that the job may not do.
            note = "" if case.differing_calls else clue.note
            measurement.clues.append(clue._replace(note=note, evidence="documented"))
    return measurement


def _was_probed(case: Case, library: str) -> bool:
    prefix = f"{PREFIX}{library}."
    if not any(key.startswith(prefix) for key in case.a.facts):
        return False
    from envdiff.ranking.signals.probes import sort_probes

    differing, equal, _ = sort_probes(case.a, case.b)
    return any(key.startswith(prefix) for key in (*differing, *equal))


def _changed(key: str, span: atlas.Span) -> Clue:
    count, total = len(span.changes), len(span.changes) + len(span.unchanged)
    largest_first = sorted(span.changes, key=lambda probe: -(span.changes[probe].error or 0))
    first = landmarks_first(largest_first)[0]
    release, error = span.changes[first]
    size = f", by {error_text(error)}" if error and error < 1 else ""
    note = (
        f"{count} of envdiff's {total} test computations change between these releases "
        f"(on {span.cpu}), such as {label(first)} in {release}{size}"
    )
    surprise = max(count / total - setting("atlas.ordinary"), 0)
    return Clue(key, "atlas.changed", note, 1 - math.exp(-surprise / setting("atlas.broad")))


def _unchanged(case: Case, key: str, span: atlas.Span) -> Clue:
    levels = {str(side.facts.get("cpu.simd") or "").upper() for side in (case.a, case.b)}
    is_like_it = span.is_exact and levels <= {"", span.cpu.rpartition(" ")[2]}
    releases = "these releases" if span.is_exact else "the nearest measured releases"
    note = f"none of envdiff's test computations changes between {releases} (on {span.cpu})"
    return Clue(key, "atlas.unchanged" if is_like_it else "atlas.unchanged_nearby", note)
