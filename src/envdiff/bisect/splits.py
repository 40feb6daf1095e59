"""Choosing the next mix between two that behave differently."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterable, Iterator, Mapping

from envdiff.bisect.judge import Verdict
from envdiff.jobs.dimensions.plan import Keys

_EVERY_SUBSET_UP_TO = 4
_DETOURS = 32


class Ties:
    """Which changes can't be made without which others."""

    def __init__(self, keys: Iterable[str], needs: Iterable[tuple[str, str]]) -> None:
        """A pair in ``needs`` says that A's value of the first needs A's value of the second."""
        direct: dict[str, set[str]] = {key: set() for key in keys}
        for key, needed in needs:
            direct[key].add(needed)
        self._towards_a = {key: _reachable(key, direct) for key in direct}
        self._towards_b: dict[str, set[str]] = {key: set() for key in direct}
        for key, reached in self._towards_a.items():
            for other in reached:
                self._towards_b[other].add(key)

    def along(self, start: Keys, flipped: Iterable[str]) -> Keys:
        """All that must change sides when ``flipped`` do, in the mix that has ``start`` from A."""
        return frozenset(
            other
            for key in flipped
            for other in (self._towards_b if key in start else self._towards_a)[key]
            if (other in start) == (key in start)
        )

    def group(self, key: str) -> Keys:
        """The changes that only ever move together with this one."""
        return frozenset(self._towards_a[key] & self._towards_b[key])


def _reachable(start: str, edges: Mapping[str, set[str]]) -> set[str]:
    found, waiting = {start}, [start]
    while waiting:
        new = edges[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def best_split(
    start: Keys, goal: Keys, weights: Mapping[str, float], ties: Ties, seen: Mapping[Keys, Verdict]
) -> Keys | None:
    """The mix between two that should tell most: one that halves the odds, and is likely to run."""
    between = start ^ goal
    order = sorted(between, key=lambda key: (-weights[key], key))
    total = sum(weights[key] for key in order)
    breakages = [_suspect_pairs(mix, weights, seen) for mix in seen if seen[mix] is None]

    def worth(mix: Keys) -> float:
        share = math.fsum(weights[key] for key in mix ^ start) / total
        chance = math.prod(1 - _risk(mix, pairs) for pairs in breakages)
        # A subset ties with its complement, and the first of the two may serve in the proof too.
        return round(share * (1 - share) * chance, 12)

    mixes = (
        start ^ (ties.along(start, keys) & between) for keys in _subsets(order, bool(breakages))
    )
    usable = [m for m in dict.fromkeys(mixes) if m not in (start, goal) and seen.get(m, "new")]
    return max(usable, key=worth, default=None)


def _subsets(order: list[str], with_detours: bool) -> Iterator[Iterable[str]]:
    yield from (order[:size] for size in range(1, len(order)))
    # Where the likeliest change drags all the others along, those must go first.
    yield from (order[size:] for size in range(1, len(order)))
    yield from ([key] for key in order)
    if with_detours and len(order) <= _EVERY_SUBSET_UP_TO:
        for size in range(2, len(order)):
            yield from itertools.combinations(order, size)
    elif with_detours:
        draws = random.Random(" ".join(order))
        yield from ([key for key in order if draws.random() < 0.5] for _ in range(_DETOURS))


def _suspect_pairs(
    broken: Keys, keys: Iterable[str], seen: Mapping[Keys, Verdict]
) -> dict[str, Keys]:
    """Both sides work, so a mix most often breaks on one value of B's beside one of A's."""
    working = [mix for mix in seen if seen[mix] is not None]
    kept = frozenset(keys) - broken
    return {key: kept.intersection(*(mix for mix in working if key in mix)) for key in broken}


def _risk(mix: Keys, pairs: Mapping[str, Keys]) -> float:
    shared = sum(len(kept - mix) for key, kept in pairs.items() if key in mix)
    return shared / (sum(map(len, pairs.values())) + 1)
