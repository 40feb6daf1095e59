"""Where two runs first give other bits, and which differences can reach that call."""

from __future__ import annotations

from envdiff.common.text import describe
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.weights import weights
from envdiff.measure.calls import CallDifference, as_divergence, executed_around, opening
from envdiff.model.evidence.calls import Place
from envdiff.model.report import Hazard
from envdiff.ranking.case import Case
from envdiff.ranking.executed import Execution
from envdiff.ranking.signal import Clue, Measurement
from envdiff.ranking.signals.call_reach import CallReach

_MOST_NAMED = 3
_FACTS_OF_BLAS = {"kernel": "kernel", "threads": "thread count"}


def measure(case: Case) -> Measurement:
    records = [side.evidence["calls"] for side in (case.a, case.b) if "calls" in side.evidence]
    if len(records) < 2 or case.job_agrees:
        return Measurement()
    calls, places = case.differing_calls, [p for record in records for p in record["places"]]
    if not (case.job_drifted or (calls and calls[0].same_inputs)):
        return Measurement()
    measurement = _located(case, calls[0]) if calls else Measurement()
    sources = [_execution(case, call, places) for call in calls if _may_begin_it(call)]
    if sources and calls[0].same_inputs is not False:
        measurement.clues = [clue for key in case.differences for clue in _best(sources, key)]
        return measurement
    measurement.clues = _never_ran(case, places) if places else []
    gaps = sorted({gap for record in records for gap in record["gaps"]})
    if gaps or not calls:
        message = "; ".join(["No call that was watched began the drift", *gaps])
        measurement.warnings.append(Hazard("not-located", "both", f"{message}."))
    return measurement


def _may_begin_it(call: CallDifference) -> bool:
    """Not if its inputs already differ, nor if it only reads from an object that was not seen."""
    return call.same_inputs or (call.same_inputs is None and call.place["kind"] != "result")


def _execution(case: Case, call: CallDifference, places: list[Place]) -> Execution:
    """Nothing runs inside the value of a loop or an index, so the calls on its line stand in."""
    if call.place["kind"] not in ("loop", "result"):
        return Execution(case, call)
    line = call.place["file"], call.place["line"]
    return Execution(case, call, [p for p in places if (p["file"], p["line"]) == line])


def _best(sources: list[Execution], key: str) -> list[Clue]:
    """A difference's clues from the call that it fits best. Only all calls together clear it."""

    def worth(clues: list[Clue]) -> tuple[bool, float]:
        total = sum(weights()[clue.name] * clue.amount for clue in clues)
        return not any(clue.clears for clue in clues), total

    first, *later = (CallReach(source, key).clues() for source in sources)
    return max([first, *filter(None, later)], key=worth)


def _never_ran(case: Case, places: list[Place]) -> list[Clue]:
    """Where no call began the drift, what never ran in the whole job is still the less likely."""
    ran = executed_around(places)
    call = CallDifference(places[0], "", "", None, None, None, ("", ""), 0, ran, None)
    whole = Execution(case, call, places)
    return [
        Clue(key, "calls.unlikely", "nothing that it acts on was seen to run")
        for key in case.differences
        if any(clue.name == "calls.unlikely" for clue in CallReach(whole, key).clues())
    ]


def _located(case: Case, call: CallDifference) -> Measurement:
    read = [key for key in case.differences if key in case.reads and case.is_input(key)]
    here = [key for key in read if case.reads[key] == (call.place["file"], call.place["line"])]
    sentences = opening(call, reads_more=bool(here and call.same_inputs))
    if here or (read and not call.same_inputs):
        named = ", ".join((here or read)[:_MOST_NAMED])
        sentences.append(f"{'That line' if here else 'The job'} depends on {named}, which differs.")
    else:
        sentences += _where_it_ran(case, call)
    divergence = as_divergence(call)
    traced = next(
        (m.first_divergence for m in case.measurements.values() if m.first_divergence), None
    )
    if traced is None:
        return Measurement(opening=sentences, drift_size=call.size, first_divergence=divergence)
    # A trace names the module, and its own line if it has one.
    place = traced if traced.get("file") else divergence
    is_news = (place["file"], place["line"]) != (divergence["file"], divergence["line"])
    return Measurement(
        summary=sentences if is_news else [],
        first_divergence={**traced, "file": place["file"], "line": place["line"]},
    )


def _where_it_ran(case: Case, call: CallDifference) -> list[str]:
    if call.same_inputs is False:
        return []
    titles, ran = load_yaml("calls.yaml")["titles"], call.executed
    blas = [titles[name] for name in ran.libraries if name in titles]
    if len(blas) > 1 and "blas.vendor" in case.differences:
        return [f"It ran in BLAS, which is {_both(case, 'blas.vendor')}."]
    if blas and call.size != "behaviour" and not Execution(case, call).is_one_sided("blas"):
        for fact, words in _FACTS_OF_BLAS.items():
            for key in (f"runtime.blas.{fact}", f"blas.{fact}"):
                if key in case.differences:
                    return [f"It ran in {blas[0]}, whose {words} is {_both(case, key)}."]
    names = [*ran.packages, *blas, *ran.libraries.keys() & {"libm"}]
    return [f"It ran in {', '.join(names)}."] if names else []


def _both(case: Case, key: str) -> str:
    a, b = (describe(key, value) for value in case.differences[key])
    return f"{a} on A and {b} on B"
