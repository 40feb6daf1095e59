"""The one comparison of two runs' results."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from envdiff.measure.outputs.drift import EXACT, Drift, Tolerance
from envdiff.measure.outputs.matching import READ_OTHERWISE, Comparison, Pair, compare, paired
from envdiff.measure.outputs.model import EMPTY_FILE, STDERR, STDOUT, Results
from envdiff.measure.scale import Size


class Verdict(NamedTuple):
    same: bool | None
    """None if it can't be told."""
    detail: str = ""
    max_relative_error: float | None = None
    size: Size | None = None
    outputs: Mapping[str, Comparison] = {}
    blind: bool = False
    """Whether something that should have been compared could not be. That must never pass."""
    has_evidence: bool = False
    """Whether the job ran to its end, and gave more than words and what may be timings."""


def compare_results(
    a: Results, b: Results, tolerance: Tolerance | Callable[[str], Tolerance] = EXACT
) -> Verdict:
    """``tolerance`` may be a function of an output's key."""
    compared = dict(_comparisons(a, b, tolerance))
    has_evidence = a.status == b.status == 0 and any(
        _vouches(pair) and comparison.changed.get(pair.name) != "uncertain"
        for comparison in compared.values()
        for pair in comparison.pairs
    )
    drifts = [(key, drift) for key, each in compared.items() for drift in each.drifts]
    blind = any(drift.answer == "blind" for _, drift in drifts)
    for answer, same in (("differs", False), ("blind", None), ("uncertain", None)):
        if found := [each for each in drifts if each[1].answer == answer]:
            key, drift = found[0]
            error = max((each.max_relative_error or 0.0 for _, each in found)) or None
            detail = f"{key} {drift.detail}"
            return Verdict(same, detail, error, drift.size, compared, blind, has_evidence)
    if not has_evidence:
        detail = (
            "the job failed on both sides" if a.status else "the job gave no numbers to compare"
        )
        return Verdict(None, detail, outputs=compared)
    error = max((drift.max_relative_error or 0.0 for _, drift in drifts), default=None)
    return Verdict(True, "", error, outputs=compared, has_evidence=True)


def _comparisons(
    a: Results, b: Results, tolerance: Tolerance | Callable[[str], Tolerance]
) -> Iterator[tuple[str, Comparison]]:
    if a.status != b.status:
        yield "output.exit_status", Comparison([Drift(f"is {a.status} on A and {b.status} on B")])
    missing = {**b.missing, **a.missing}
    for key, reason in missing.items():
        sides = " and ".join(name for name, side in (("A", a), ("B", b)) if key in side.missing)
        yield key, Comparison([Drift(f"is missing on {sides}: {reason}", answer="blind")])
    digests = ({k: o.digest for k, o in s.outputs.items() if k not in missing} for s in (a, b))
    for first, second in paired(*digests):
        if first is not None and second is not None:
            limit = tolerance(second) if callable(tolerance) else tolerance
            key = first if first == second else f"{first} against {second}"
            yield key, compare(a.outputs[first], b.outputs[second], limit)
            continue
        key, side, other = (first, a, b) if first is not None else (str(second), b, a)
        if key != STDERR:
            detail = f"is recorded on {'AB'[side is b]} only; name the same outputs on both sides"
            yield key, Comparison([Drift(detail, answer="blind")])
        elif STDOUT in other.outputs and not side.outputs[key].is_empty:
            yield key, Comparison([READ_OTHERWISE])


def _vouches(pair: Pair) -> bool:
    """A count in a library's remark is no result."""
    part = pair.a
    if {part.role, pair.b.role} & {"noise", "warning"}:
        return False
    if part.role in ("message", "fleeting"):
        return not all(number.is_integer() and number < 1e9 for number in part.numbers)
    return bool(part.length) or (part.kind != "printed" and part.digest != EMPTY_FILE)


def paired_numbers(
    a: Results, b: Results
) -> list[tuple[str, Sequence[float], Sequence[float]]] | None:
    """The numbers that differ between results that kept them all, by output. None where something
    else differs, which no tolerance would cover."""
    anything = compare_results(a, b, Tolerance(rtol=4.0))
    if anything.same is False or anything.blind:
        return None
    exact = compare_results(a, b).outputs
    return [
        (key, pair.a.numbers, pair.b.numbers)
        for key, comparison in exact.items()
        for pair in comparison.pairs
        if comparison.changed.get(pair.name) == "differs"
    ]
