"""Pairing each call of one run with the same call of the other."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from envdiff.measure.calls import leaves
from envdiff.measure.calls.leaves import Leaves
from envdiff.model.evidence.calls import Calls, Place


class Call(NamedTuple):
    place: Place
    group: str
    """The test or the rank that made it."""
    round: str
    """As in ``1.3.24``: which call of its function, then which round of each loop."""
    first_inner: int
    """The position of the first call that ended while this one ran."""
    is_concurrent: bool
    """Threads or workers share its place, so that its round means nothing."""
    has_unseen_inputs: bool
    elements: int
    inputs: Leaves
    outputs: Leaves
    position: int


class Pair(NamedTuple):
    a: Call
    b: Call
    other_inputs: list[str]
    other_outputs: list[str]


def read(record: Calls) -> list[Call]:
    places = record["places"]
    return [
        Call(places[row[0]], *row[1:7], leaves.parse(row[7]), leaves.parse(row[8]), position)
        for position, row in enumerate(record["calls"])
        if 0 <= row[0] < len(places)
    ]


def align(a: list[Call], b: list[Call]) -> list[Pair]:
    """In A's order. A call of a branch or a round that one side lacks has no pair."""
    by_round = dict(_keyed(b))
    by_inputs: dict[tuple[object, ...], Call] = {}
    for call in b:
        by_inputs.setdefault(_given(call), call)
    results = {(*_given(call), _digests(call.outputs)) for call in b}
    agreeing = {_given(call) for call in a if (*_given(call), _digests(call.outputs)) in results}
    pairs = []
    for key, call in _keyed(a):
        other, alike = by_round.get(key), by_inputs.get(_given(call))
        if call.is_concurrent or (other or call).is_concurrent or (alike or call).is_concurrent:
            # Where one input gives several results, each side may have caught other ones.
            other = None if _given(call) in agreeing else alike
        elif alike and other and leaves.differing(call.inputs, other.inputs):
            # The same work, in another order.
            other = None if _given(call) in agreeing else other
        if other is not None:
            inputs = leaves.differing(call.inputs, other.inputs)
            outputs = leaves.differing(call.outputs, other.outputs)
            # An equal number of another type matters only where it changed the result's type.
            if set(outputs).intersection(leaves.retyped(call.outputs, other.outputs)):
                inputs += leaves.retyped(call.inputs, other.inputs)
            pairs.append(Pair(call, other, inputs, outputs))
    return pairs


def _keyed(calls: list[Call]) -> Iterator[tuple[tuple[object, ...], Call]]:
    """A function that calls itself comes to one place twice in a round."""
    seen: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for call in calls:
        counts, where = seen[call.place["key"]], (call.group, call.round)
        counts[where] += 1
        yield (call.place["key"], *where, counts[where]), call


def _given(call: Call) -> tuple[object, ...]:
    return call.place["key"], call.group, _digests(call.inputs)


def _digests(found: Leaves) -> tuple[str, ...]:
    return tuple(leaf.digest for leaf in found.values())
