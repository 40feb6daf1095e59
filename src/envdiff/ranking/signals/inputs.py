"""Whether a file, a setting or a failed connection that differs fed the drift."""

from __future__ import annotations

from envdiff.measure.scale import size_of
from envdiff.ranking.case import Case
from envdiff.ranking.signal import Clue, Measurement


def measure(case: Case) -> Measurement:
    if case.job_agrees:
        return Measurement()
    clues = (_clue(case, key) for key in case.differences if case.is_input(key))
    return Measurement([clue for clue in clues if clue])


def _clue(case: Case, key: str) -> Clue | None:
    calls, reads = case.differing_calls, case.reads
    places = [(call.place["file"], call.place["line"]) for call in calls]
    if (place := reads.get(key)) in places:
        note = "it was read at {}:{}, where values differ".format(*place or ())
        return Clue(key, "inputs.read_there", note, evidence="measured")
    if calls and calls[0].same_inputs is False:
        note = "values already differ on their way into the first differing call"
        return Clue(key, "inputs.upstream", note, float(key in reads) + 1, "measured")
    if calls and calls[0].same_inputs and calls[0].size == "rounding":
        if _only_rounds(case):
            note = "the first differing call got the same bits, and results differ only by rounding"
            return Clue(key, "inputs.bypassed", note, evidence="measured")
        if calls[0].has_grown and all(call.size == "rounding" for call in calls):
            note = "rounding was seen to grow into the drift without it"
            return Clue(key, "inputs.not_needed", note, evidence="measured")
    if key in reads:
        return Clue(key, "inputs.read", "the job's own code depends on it", evidence="measured")
    return None


def _only_rounds(case: Case) -> bool:
    own = (m for signal, m in case.measurements.items() if signal.is_of_the_job)
    errors = [symptom.max_relative_error for m in own for symptom in m.symptoms]
    return bool(errors) and all(e is not None and size_of(e) == "rounding" for e in errors)
