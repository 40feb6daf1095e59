"""The fact, or pair of facts, that best separates the bad nodes from the good."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from envdiff.common.errors import EnvdiffError, suggestion
from envdiff.fleet.census import UNKNOWN, Census
from envdiff.model.fingerprint import Gap, Value
from envdiff.model.report import Finding
from envdiff.policy import Policy
from envdiff.ranking import rank
from envdiff.ranking.differences.facts import SYMPTOM_PREFIXES, options

_MOST_SUSPECTS = 10
_MOST_PAIRED = 80
_MOST_VALUES = 4
# A harmless fact that fits perfectly counts for less than a real cause that fits well.
_WEIGHT_OF_COINCIDENCE = 0.2
_GAIN_THAT_EARNS_A_PAIR = 1.05


class Suspect(NamedTuple):
    keys: list[str]
    values: list[list[Value]]
    """For each key, the values that the matching nodes have."""
    bad: int
    good: int
    """How many of the bad nodes match, and how many of the others."""
    score: float
    why: str


class _Trait(NamedTuple):
    key: str
    values: tuple[Value, ...]
    nodes: int
    """A set of nodes, one bit each."""


def find_suspects(census: Census, bad_names: Sequence[str], policy: Policy) -> list[Suspect]:
    answered = sum(
        1 << index
        for index, node in enumerate(census.nodes)
        if "*" not in census.coverages[node.coverage].failed
    )
    bad = _mask_of(census, bad_names) & answered
    if bad in (0, answered):
        raise EnvdiffError("--bad needs fingerprints of at least one bad node and one good one")
    holders = _holders(census, answered)
    traits = [trait for key, masks in holders.items() for trait in _traits(key, masks, bad)]
    findings = _as_findings(census, holders, traits, bad, policy)
    traits = [trait for trait in traits if trait.key in findings]
    bits_needed = math.log(answered.bit_count() / bad.bit_count())

    def separation(nodes: int) -> float:
        """How much of the way from all nodes to the bad ones a match narrows it down.

        Good nodes that match cost little, since not every bad node may have been noticed.
        """
        hits = (nodes & bad).bit_count()
        if not hits:
            return 0.0
        lift = hits / nodes.bit_count() * answered.bit_count() / bad.bit_count()
        return hits / bad.bit_count() * max(math.log(lift), 0) / bits_needed

    def weight(trait: _Trait) -> float:
        finding = findings[trait.key]
        plausibility = _WEIGHT_OF_COINCIDENCE + (1 - _WEIGHT_OF_COINCIDENCE) * math.sqrt(
            finding.score
        )
        return (
            plausibility
            * 0.9 ** (len(trait.values) - 1)
            * (1 if finding.key == trait.key else 0.99)
        )

    alone = {trait: separation(trait.nodes) for trait in traits}
    scored: list[tuple[float, tuple[_Trait, ...]]] = [(alone[t] * weight(t), (t,)) for t in traits]
    likeliest = sorted(traits, key=lambda t: -weight(t) * (t.nodes & bad).bit_count())
    for first, second in itertools.combinations(likeliest[:_MOST_PAIRED], 2):
        together = separation(first.nodes & second.nodes)
        if together > _GAIN_THAT_EARNS_A_PAIR * max(alone[first], alone[second]):
            scored.append((together * min(weight(first), weight(second)), (first, second)))

    # A GPU's model and its capability are one suspect.
    suspects: dict[frozenset[str], Suspect] = {}
    for score, parts in sorted(scored, key=lambda entry: -entry[0]):
        changes = frozenset(findings[part.key].key for part in parts)
        if score > 0 and changes not in suspects and len(suspects) < _MOST_SUSPECTS:
            nodes = parts[0].nodes & parts[-1].nodes
            suspects[changes] = Suspect(
                keys=[part.key for part in parts],
                values=[list(part.values) for part in parts],
                bad=(nodes & bad).bit_count(),
                good=(nodes & ~bad).bit_count(),
                score=round(score, 3),
                why=" ".join(dict.fromkeys(findings[part.key].why for part in parts)),
            )
    return list(suspects.values())


def _mask_of(census: Census, names: Sequence[str]) -> int:
    positions = {node.name: index for index, node in enumerate(census.nodes)}
    for name in names:
        if name not in positions:
            hint = suggestion(name, positions) or "; a node's name is its file's stem"
            raise EnvdiffError(f"--bad: no node is called {name!r}{hint}")
    return sum(1 << positions[name] for name in set(names))


def _holders(census: Census, answered: int) -> dict[str, dict[Value, int]]:
    """For each key that varies, the nodes that have each value."""
    masks: dict[str, dict[Value | Gap, int]] = defaultdict(lambda: defaultdict(int))
    by_coverage: dict[int, int] = defaultdict(int)
    for index, node in enumerate(census.nodes):
        bit = 1 << index
        by_coverage[node.coverage] |= bit
        for key, value in node.departures:
            masks[key][value] |= bit
    for key, by_value in masks.items():
        rest = answered & ~sum(by_value.values())
        for coverage, nodes in by_coverage.items():
            by_value[census.usual(key, coverage)] |= nodes & rest
    return {
        key: {value: nodes for value, nodes in by_value.items() if nodes and value != UNKNOWN}
        for key, by_value in sorted(masks.items())
        if not key.startswith(SYMPTOM_PREFIXES)
    }


def _traits(key: str, masks: dict[Value, int], bad: int) -> list[_Trait]:
    """Each of the bad nodes' commonest values, and all of them as one: any of the older cards."""
    held = [value for value, nodes in masks.items() if nodes & bad]
    held.sort(key=lambda value: -(masks[value] & bad).bit_count())
    choices: list[tuple[Value, ...]] = [(value,) for value in held[:_MOST_VALUES]]
    choices += [tuple(held)] if 1 < len(held) <= _MOST_VALUES else []
    return [_Trait(key, c, sum(masks[v] for v in c)) for c in choices if len(c) < len(masks)]


def _as_findings(
    census: Census,
    holders: dict[str, dict[Value, int]],
    traits: list[_Trait],
    bad: int,
    policy: Policy,
) -> dict[str, Finding]:
    """Rank a typical bad node against one that has the good nodes' value of every trait."""
    sample = census.fingerprint(census.nodes[bad.bit_length() - 1])
    theirs, others = dict(sample.facts), dict(sample.facts)
    for key, values, _ in reversed(traits):
        rivals = {
            value: nodes & ~bad for value, nodes in holders[key].items() if value != values[0]
        }
        theirs[key] = options(values[0])[0]
        others[key] = options(max(rivals, key=lambda value: rivals[value].bit_count()))[0]
    report = rank(replace(sample, facts=others), replace(sample, facts=theirs), policy)
    return {key: finding for finding in report.findings for key in (finding.key, *finding.related)}
