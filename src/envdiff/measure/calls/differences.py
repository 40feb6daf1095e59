"""The calls at which two runs begin to differ."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from envdiff.agent.recorder.calls.digests import FIRST_ROUNDS, short_digest
from envdiff.measure.calls import leaves
from envdiff.measure.calls.alignment import Pair, align, read
from envdiff.measure.calls.executed import Executed, executed_in
from envdiff.measure.scale import Size, size_of
from envdiff.model.evidence.calls import Calls, Place

_MOST = 20
_LIBRARY_CALLS = ("call", "comprehension")


class CallDifference(NamedTuple):
    place: Place
    """As A has it."""
    group: str
    round: str
    same_inputs: bool | None
    error: float | None
    size: Size | None
    types: tuple[str, str]
    elements: int
    """The size of the largest array that went in or came out."""
    executed: Executed
    agreed_until: str | None
    """The last round in which this place gave the same bits."""
    has_grown: bool = False
    """Rounding was seen to grow from here into more, with nothing else coming in."""


def group_of_test(node_id: str) -> str:
    return f"test {short_digest(node_id.encode('utf-8', 'surrogateescape'))}"


def differing_calls(a: Calls, b: Calls, group: str | None = None) -> list[CallDifference]:
    """The first difference, then each later place that gives other bits for the same inputs."""
    pairs = align(read(a), read(b))
    pairs = [pair for pair in pairs if group in (None, pair.a.group)]
    origins = {
        _change(pair.a.outputs, pair.b.outputs, name): pair
        for pair in reversed(pairs)
        for name in (*pair.other_outputs, *leaves.retyped(pair.a.outputs, pair.b.outputs))
    }
    sources = [p for p in pairs if leaves.public(p.other_outputs) and not _fed(p, origins)]
    first = _first(pairs, origins, sources)
    if first is None:
        return []
    chosen: dict[str, Pair] = {}
    for pair in (first, *(p for p in sources if _same_inputs(p, origins))):
        if pair is first or pair.a.place["kind"] != "own":
            chosen.setdefault(pair.a.place["key"], pair)
    found = [_describe(pair, pairs, origins) for pair in list(chosen.values())[:_MOST]]
    return [found[0]._replace(has_grown=_has_grown(pairs, origins)), *found[1:]]


def _has_grown(pairs: list[Pair], origins: dict[str, Pair]) -> bool:
    """Whether the first error beyond rounding came from earlier ones, or from skipped rounds."""
    has_skipped = False
    for pair in pairs:
        rounds = (int(n) for n in pair.a.round.split(".") if n.isdecimal() and len(n) < 19)
        has_skipped |= max(rounds, default=0) > FIRST_ROUNDS
        if leaves.public(pair.other_outputs) and _error(pair)[1] != "rounding":
            fed = _fed(pair, origins)
            return bool(fed) and (has_skipped or all(_origin(pair, n, origins) for n in fed))
    return False


def _change(a: leaves.Leaves, b: leaves.Leaves, name: str) -> str:
    return f"{a[name].digest} {b[name].digest}"


def _fed(pair: Pair, origins: dict[str, Pair]) -> list[str]:
    """The inputs that differ. An object's private state counts only if a call made it differ."""
    return [
        name
        for name in pair.other_inputs
        if leaves.public([name]) or _origin(pair, name, origins) is not None
    ]


def _origin(pair: Pair, name: str, origins: dict[str, Pair]) -> Pair | None:
    origin = origins.get(_change(pair.a.inputs, pair.b.inputs, name))
    return origin if origin and origin.a.position < pair.a.position else None


def _first(pairs: list[Pair], origins: dict[str, Pair], sources: list[Pair]) -> Pair | None:
    first = next((pair for pair in pairs if leaves.public(pair.other_outputs)), None)
    # Failing that, only what the job prints was seen to differ.
    first = first or next((p for p in pairs if not p.a.outputs and _fed(p, origins)), None)
    visited: set[int] = set()
    while first is not None and len(visited) < _MOST:
        visited.add(first.a.position)
        causes = _causes(first, pairs, origins, sources)
        cause = next((pair for pair in causes if pair.a.position not in visited), None)
        if cause is None:
            break
        first = cause
    return first


def _causes(
    pair: Pair, pairs: list[Pair], origins: dict[str, Pair], sources: list[Pair]
) -> Iterator[Pair]:
    """What may have made a call's inputs differ, the surest first."""
    fed = _fed(pair, origins)
    yield from filter(None, (_origin(pair, name, origins) for name in fed))
    if not fed and pair.a.place["kind"] not in ("loop", "result", "own"):
        return
    for other in pairs:
        is_around = other.a.first_inner <= pair.a.position < other.a.position
        if is_around and other.a.group == pair.a.group and not other.a.is_concurrent:
            kind, was_fed = other.a.place["kind"], bool(_fed(other, origins))
            # A library that calls back, as an optimiser does, made the arguments itself.
            calls_back = fed and kind in _LIBRARY_CALLS and leaves.public(other.other_outputs)
            if calls_back or (kind == "own" and was_fed):
                yield other
    # The drift began in a round that was not watched, and shows in a later one that was.
    for other in sources:
        is_call = other.a.place["kind"] in (*_LIBRARY_CALLS, "operator")
        if is_call and other.a.position > pair.a.position and _share_a_loop(pair, other):
            yield other


def _share_a_loop(pair: Pair, other: Pair) -> bool:
    here, there = pair.a.place, other.a.place
    is_same_function = (here["file"], here["function"]) == (there["file"], there["function"])
    return is_same_function and "." in pair.a.round and "." in other.a.round


def _same_inputs(pair: Pair, origins: dict[str, Pair]) -> bool | None:
    if _fed(pair, origins):
        return False
    is_in_doubt = pair.other_inputs or pair.a.has_unseen_inputs or pair.b.has_unseen_inputs
    return None if is_in_doubt else True


def _error(pair: Pair) -> tuple[float | None, Size | None, tuple[str, str]]:
    """Of the output that changed most, with its type on each side."""
    a, b = pair.a.outputs, pair.b.outputs
    names = leaves.public(pair.other_outputs) or pair.other_outputs or leaves.retyped(a, b)
    sized = [(leaves.relative_error(a[n], b[n]), (a[n].type, b[n].type)) for n in names]
    error, types = max(sized, key=lambda found: found[0] or 0.0, default=(None, ("", "")))
    widths = ("float64" if name == "float" else name for name in types)
    return error, None if error is None else size_of(error, *widths), types


def _describe(pair: Pair, pairs: list[Pair], origins: dict[str, Pair]) -> CallDifference:
    a, b = pair.a, pair.b
    agreed = [
        other.a.round
        for other in pairs
        if other.a.place is a.place and other.a.position < a.position and not other.other_outputs
    ]
    return CallDifference(
        a.place,
        a.group,
        a.round,
        _same_inputs(pair, origins),
        *_error(pair),
        max(a.elements, b.elements),
        executed_in(a.place, b.place),
        agreed[-1] if agreed and not a.is_concurrent else None,
    )
