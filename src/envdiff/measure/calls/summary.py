"""The first differing call, in words and as the report's ``first_divergence``."""

from __future__ import annotations

from envdiff.measure.calls.differences import CallDifference
from envdiff.measure.scale import error_text
from envdiff.model.report import Divergence

_WHAT = {
    "operator": "in the operator {name}",
    "comprehension": "in a comprehension over {name}",
    "result": "in the value of {name}",
    "loop": "in what a loop makes of {name}",
}
_ONLY_INPUTS = "What went in already differed, from a place that was not watched."
_INPUTS = {
    True: "It got the same bits on both sides, and its result",
    False: "What went in already differed, from a place that was not watched, and its result",
    None: "Not all of its inputs could be read, and its result",
}


def as_divergence(difference: CallDifference) -> Divergence:
    place, executed = difference.place, difference.executed
    last = difference.round.rpartition(".")[2]
    kind, _, rank = difference.group.partition(" ")
    return {
        "kind": "call",
        "name": place["name"],
        "file": place["file"],
        "line": place["line"],
        "step": max(int(last) - 1, 0) if last.isdecimal() and len(last) < 19 else 0,
        "error": difference.error,
        "same_inputs": difference.same_inputs,
        "executed": sorted({*executed.packages, *executed.libraries}),
        "rank": int(rank) if kind == "rank" and rank.isdecimal() and len(rank) < 10 else None,
    }


def opening(difference: CallDifference, reads_more: bool = False) -> list[str]:
    """Where values first differ, then whether the inputs were the same and by how much.

    ``reads_more``: the line also read a file or a variable that differs.
    """
    place = difference.place
    what = _WHAT.get(place["kind"], "in {name}").format(name=place["name"])
    rank = f", on {difference.group}" if difference.group.startswith("rank") else ""
    sentences = [f"Values first differ at {place['file']}:{place['line']}, {what}{rank}."]
    if place["kind"] in ("loop", "result") or reads_more:
        subject = "Its result" if reads_more else "It"
    else:
        subject = _INPUTS[difference.same_inputs]
    has_result = any(difference.types)
    sentences.append(f"{subject} {_change(difference)}." if has_result else _ONLY_INPUTS)
    if difference.agreed_until is not None:
        since, now = _round(difference.agreed_until), _round(difference.round)
        sentences.append(f"That line still agreed {since}, and differs {now}.")
    return sentences


def _change(difference: CallDifference) -> str:
    first, second = difference.types
    if difference.error == 0:
        return f"has the same value, but is a {first} on A and a {second} on B"
    is_alike = first == second or {first, second} == {"float", "float64"}
    types = "" if is_alike else f", as {first} against {second}"
    if difference.error is None:
        return f"differs{types}"
    if difference.error >= 1:
        return f"differs entirely{types}"
    return f"differs by {error_text(difference.error)}{types}"


def _round(label: str) -> str:
    call, *loops = label.split(".")
    if not loops:
        return f"in call {call} of its function"
    if loops[-1] == "0":
        return "after the loop"
    return f"in round {'/'.join(loops)}" + (f" of call {call}" if call != "1" else "")
