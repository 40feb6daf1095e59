"""The calls at which two runs begin to differ."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from envdiff.agent.recorder.calls.digests import short_digest
from envdiff.measure.calls import leaves
from envdiff.measure.calls.alignment import Pair, align, read
from envdiff.measure.scale import Size, size_of
from envdiff.model.evidence.calls import Calls, Place, Ran

_MOST = 20
_LIBRARY_CALLS = ("call", "comprehension")


class Executed(NamedTuple):
    """What ran inside a call, on either side."""

    packages: dict[str, bool | None]
    """Each with whether its Python code that ran is the same on both sides; None if unknown."""
    compiled: set[str]
    """The packages whose extension modules ran."""
    libraries: dict[str, str]
    """Native libraries, such as ``openblas`` and ``libm``, each with the package it came in."""
    one_sided: set[str]
    """The packages and libraries that surely ran on one side only."""
    all_packages_seen: bool
    all_libraries_seen: bool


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
    return [_describe(pair, pairs, origins) for pair in list(chosen.values())[:_MOST]]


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


def _describe(pair: Pair, pairs: list[Pair], origins: dict[str, Pair]) -> CallDifference:
    a, b = pair.a, pair.b
    names = leaves.public(pair.other_outputs) or pair.other_outputs
    names = names or leaves.retyped(a.outputs, b.outputs)
    changes = [(a.outputs[name], b.outputs[name]) for name in names]
    sized = [(leaves.relative_error(x, y), (x.type, y.type)) for x, y in changes]
    error, types = max(sized, key=lambda found: found[0] or 0.0, default=(None, ("", "")))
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
        error,
        None
        if error is None
        else size_of(error, *(t if t != "float" else "float64" for t in types)),
        types,
        max(a.elements, b.elements),
        _executed(a.place, b.place),
        agreed[-1] if agreed and not a.is_concurrent else None,
    )


def _executed(a: Place, b: Place) -> Executed:
    unseen: Ran = {"code": {}, "compiled": [], "libraries": None}
    first, second = a["ran"] or unseen, b["ran"] or unseen
    is_whole = all(p["ran"] and None not in p["ran"]["code"].values() for p in (a, b))
    compiled = {*first["compiled"], *second["compiled"]}
    libraries = {**(second["libraries"] or {}), **(first["libraries"] or {})}
    names = {*first["code"], *second["code"], *compiled, a["package"]} - {""}
    packages = {
        name: first["code"].get(name) == second["code"].get(name) if is_whole else None
        for name in sorted(names)
    }
    natively_seen = any(side["libraries"] is not None for side in (first, second))
    one_sided = first["code"].keys() ^ second["code"].keys() if is_whole else set()
    if first["libraries"] is not None and second["libraries"] is not None:
        natives = [{*ran["compiled"], *(ran["libraries"] or ())} for ran in (first, second)]
        one_sided |= (natives[0] ^ natives[1]) - (first["code"].keys() & second["code"].keys())
    return Executed(packages, compiled, libraries, one_sided, is_whole, natively_seen)
