"""Nodes that differ only in how much is known of them, as a probed one and a plain one do."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from envdiff.fleet.census import Census, Node
from envdiff.model.fingerprint import UNREADABLE, Gap, Value
from envdiff.ranking.differences.facts import differs

# Every two are compared, so a fleet in which each node is unlike the rest needs a bound.
_MOST_CLUSTERS = 100


class _Cluster(NamedTuple):
    nodes: list[Node]
    facts: dict[str, Value]
    """Of the keys that vary in the fleet, those that are known here."""
    known: int
    failed: bool


def united(
    census: Census, members: list[list[Node]], matters: Callable[[str], bool]
) -> list[list[Node]]:
    """Joins what shows no difference. The reference is first, and in each the best-known node."""
    members = sorted(members, key=len, reverse=True)
    clusters = _describe(census, members[:_MOST_CLUSTERS], matters)
    alike = [{number} for number in range(len(clusters))]
    for (i, first), (j, second) in combinations(enumerate(clusters), 2):
        if not (first.failed or second.failed or _conflict(first, second)):
            alike[i].add(j)
            alike[j].add(i)

    groups: list[list[int]] = []
    for number, peers in enumerate(alike):
        ordered = sorted(peers, key=lambda peer: (-clusters[peer].known, peer))
        is_closed = all(alike[peer] == peers for peer in peers)
        # A listing of three packages agrees with a snapshot, and is still not its equal.
        if not is_closed or 2 * clusters[ordered[-1]].known < clusters[ordered[0]].known:
            groups.append([number])
        elif number == min(peers):
            groups.append(ordered)

    def size(group: list[int]) -> int:
        return sum(len(clusters[number].nodes) for number in group)

    groups.sort(key=size, reverse=True)
    # A majority that is blind to what others disagree on would pass them all.
    peers = alike[groups[0][0]]
    torn = [group for group in groups if group[0] in peers and not peers <= alike[group[0]]]
    groups.sort(key=lambda group: group not in torn[:1])
    joined = [[node for number in group for node in clusters[number].nodes] for group in groups]
    return joined + members[_MOST_CLUSTERS:]


def _describe(
    census: Census, members: list[list[Node]], matters: Callable[[str], bool]
) -> list[_Cluster]:
    varying = {key for nodes in members for key, _ in nodes[0].departures}
    shared, keys = len(census.common.facts.keys() - varying), list(filter(matters, varying))
    clusters = []
    for nodes in members:
        own, coverage = dict(nodes[0].departures), nodes[0].coverage
        values = {key: own[key] if key in own else census.usual(key, coverage) for key in keys}
        facts = {k: v for k, v in values.items() if not isinstance(v, Gap)}
        known = shared + sum(value != UNREADABLE for value in facts.values())
        clusters.append(_Cluster(nodes, facts, known, bool(census.coverages[coverage].failed)))
    return clusters


def _conflict(first: _Cluster, second: _Cluster) -> bool:
    unlike = (
        item for item in first.facts.items() - second.facts.items() if item[0] in second.facts
    )
    return any(differs(key, value, second.facts[key]) for key, value in unlike)
