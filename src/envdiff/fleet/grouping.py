"""Grouping equivalent nodes, and ranking how each group departs from the reference."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from envdiff.common.patterns import GlobMap
from envdiff.fleet.census import Census, Item, Node
from envdiff.fleet.equivalence import united
from envdiff.knowledge.catalogue import Catalogue
from envdiff.knowledge.facts import fact, subject_of
from envdiff.knowledge.rules import bundled_rules
from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import Report, level_of
from envdiff.policy import ANY, Policy
from envdiff.ranking import rank
from envdiff.ranking.acceptance import without
from envdiff.ranking.differences.equality import equal

# "3.10" matches both 3.10.4 and 3.10.12, so that kind of equality can't make groups.
_GROUPING_EQUALITIES = ("memory", "version", "text", "locale", "architecture")
_MOST_SPELLINGS = 50


class Group(NamedTuple):
    nodes: list[str]
    report: Report
    is_reference: bool
    varying: list[str]
    """Harmless or accepted keys that differ among its own nodes."""


def group_nodes(
    census: Census, baseline: Fingerprint | None, policy: Policy, exact: bool
) -> list[Group]:
    """The reference first, then the riskiest. Unless ``exact``, harmless keys split no group."""
    matters = (lambda key: True) if exact else _relevance(policy)
    members = united(census, _partition(census, matters), matters)
    samples = [_sample(census, nodes, matters) for nodes in members]
    usual = next(fingerprint for fingerprint, _ in samples if fingerprint.facts)
    groups = [
        Group(
            sorted(node.name for node in nodes),
            rank(baseline or usual, sample, policy),
            False,
            varying,
        )
        for nodes, (sample, varying) in zip(members, samples, strict=True)
    ]
    for index, (group, (sample, _)) in enumerate(zip(groups, samples, strict=True)):
        agrees = group.report.compared and group.report.verdict == "none" and not group.report.drift
        if sample is usual if baseline is None else agrees:
            groups[index] = group._replace(is_reference=True)
            break
    return sorted(groups, key=_order)


def _order(group: Group) -> tuple[bool, bool, float]:
    top = group.report.findings[0].score if group.report.findings else 0
    return not group.is_reference, not group.report.drift, -top


def _relevance(policy: Policy) -> Callable[[str], bool]:
    """Whether some difference in a key could be a finding above ``none``."""
    catalogue = Catalogue(policy.roles)
    rules = (*bundled_rules(), *policy.rules)
    ruled = GlobMap({key: True for rule in rules for key in (*rule.when, *rule.changed)})
    accepted = GlobMap({e.key: True for e in policy.accept if e.a is ANY and e.b is ANY})

    @cache
    def matters(key: str) -> bool:
        is_suspect = level_of(subject_of(key, catalogue).prior) != "none" or ruled.get(key)
        return bool(is_suspect) and not accepted.get(key)

    return matters


def _partition(census: Census, matters: Callable[[str], bool]) -> list[list[Node]]:
    spellings: dict[str, list[Item]] = defaultdict(list)

    @cache
    def canonical(item: Item) -> Item | None:
        """One spelling for equal values, and None for what is no departure after all."""
        key, value = item
        if not matters(key):
            return None
        if fact(key).details.get("equality") not in _GROUPING_EQUALITIES or isinstance(
            value, tuple
        ):
            return item
        if key in census.common.facts and equal(key, value, census.common.facts[key]):
            return None
        for other in spellings[key][:_MOST_SPELLINGS]:
            if not isinstance(other[1], tuple) and equal(key, value, other[1]):
                return other
        spellings[key].append(item)
        return item

    members = defaultdict(list)
    for node in census.nodes:
        members[node.coverage, frozenset(map(canonical, node.departures)) - {None}].append(node)
    return list(members.values())


def _sample(
    census: Census, nodes: list[Node], matters: Callable[[str], bool]
) -> tuple[Fingerprint, list[str]]:
    """One node stands for its group, less what isn't true of all of them."""
    counts = Counter(item for node in nodes for item in node.departures)
    varying = {key for (key, _), count in counts.items() if count < len(nodes) and not matters(key)}
    sample = census.fingerprint(nodes[0])
    reasons = dict.fromkeys(varying, "varies from node to node")
    sample = without(sample, varying)
    return replace(sample, unknown={**sample.unknown, **reasons}), sorted(varying)
