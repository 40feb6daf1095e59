"""Where two runs first give other bits, and which differences can reach that call."""

from __future__ import annotations

from envdiff.common.patterns import glob
from envdiff.common.text import describe
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.weights import weights
from envdiff.measure.calls import CallDifference, as_divergence, opening
from envdiff.model.report import Divergence, Hazard
from envdiff.ranking.case import Case
from envdiff.ranking.signal import Clue, Measurement
from envdiff.ranking.signals.call_reach import CallReach

_MOST_NAMED = 3


def measure(case: Case) -> Measurement:
    calls = case.differing_calls
    if not calls:
        return Measurement(warnings=_gaps(case, "Results differ, but no watched call does"))
    first = calls[0]
    if case.job_agrees or not (case.job_drifted or first.same_inputs):
        return Measurement()
    sentences = [*opening(first), *(_what_it_read(case, first) or _where_it_ran(case, first))]
    divergence = _with_the_trace(case, as_divergence(first))
    # A call whose inputs already differ did not begin the drift, whatever ran in it.
    sources = [CallReach(case, call) for call in calls if call.same_inputs is not False]
    clues = [
        clue
        for key in case.differences
        for clue in _best([reach.clues(key) for reach in sources], first.same_inputs is not False)
    ]
    doubt = "Values may differ before that call"
    return Measurement(
        clues,
        opening=sentences,
        drift_size=first.size,
        first_divergence=divergence,
        warnings=_gaps(case, doubt) if first.same_inputs is False else [],
    )


def _best(by_call: list[list[Clue]], starts_with_the_first: bool) -> list[Clue]:
    """A difference's clues from the call that it fits best. Only all calls together clear it."""

    def worth(clues: list[Clue]) -> tuple[bool, float]:
        total = sum(weights()[clue.name] * clue.amount for clue in clues)
        return not any(clue.clears for clue in clues), total

    options = by_call[:1] if starts_with_the_first else [[]]
    for clues in by_call[starts_with_the_first:]:
        options.append([*(Clue(clue.key, "calls.later", "") for clue in clues[:1]), *clues])
    return max(options, key=worth)


def _what_it_read(case: Case, call: CallDifference) -> list[str]:
    read = [key for key in case.differences if key in case.reads and case.is_input(key)]
    here = [key for key in read if case.reads[key] == (call.place["file"], call.place["line"])]
    if here:
        return [f"That line depends on {', '.join(here[:_MOST_NAMED])}, which differs."]
    if read and not call.same_inputs:
        return [f"The job depends on {', '.join(read[:_MOST_NAMED])}, which differs."]
    return []


def _where_it_ran(case: Case, call: CallDifference) -> list[str]:
    if call.same_inputs is False:
        return []
    titles = load_yaml("calls.yaml")["titles"]
    ran = call.executed
    blas = [titles[name] for name in ran.libraries if name in titles]
    if len(blas) > 1 and "blas.vendor" in case.differences:
        return [f"It ran in BLAS, which is {_both(case, 'blas.vendor')}."]
    for fact in ("kernel", "threads") if blas and call.size != "behaviour" else ():
        for key in case.differences:
            if glob(f"*blas.{fact}", key):
                what = "kernel" if fact == "kernel" else "thread count"
                return [f"It ran in {blas[0]}, whose {what} is {_both(case, key)}."]
    names = [*ran.packages, *(titles.get(name, name) for name in ran.libraries)]
    return [f"It ran in {', '.join(names)}."] if names else []


def _both(case: Case, key: str) -> str:
    a, b = (describe(key, value) for value in case.differences[key])
    return f"{a} on A and {b} on B"


def _with_the_trace(case: Case, call: Divergence) -> Divergence:
    """A trace names the module, and the calls add the line."""
    for earlier in case.measurements.values():
        if traced := earlier.first_divergence:
            return {**traced, "file": call["file"], "line": call["line"]}
    return call


def _gaps(case: Case, message: str) -> list[Hazard]:
    records = [side.evidence["calls"] for side in (case.a, case.b) if "calls" in side.evidence]
    if len(records) < 2 or not case.job_drifted:
        return []
    gaps = sorted({gap for record in records for gap in record["gaps"]})
    return [Hazard("not-located", "both", "; ".join([message, *gaps]) + ".")]
