"""Which rules apply to two fingerprints, and which differences each holds responsible."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from envdiff.common.patterns import glob
from envdiff.common.versions import is_step
from envdiff.knowledge.conditions import Test
from envdiff.knowledge.rules import STRENGTHS, Rule, bundled_rules
from envdiff.ranking.side import Side

if TYPE_CHECKING:
    from envdiff.ranking.case import Case

_OPERATORS = {"@": "matmul", "**": "power"}


def rules_by_key(case: Case) -> dict[str, list[Rule]]:
    found = defaultdict(list)
    for rule in all_rules(case):
        for key in blamed(case, rule):
            found[key].append(rule)
    return {k: sorted(rules, key=lambda r: _precedence(case, r)) for k, rules in found.items()}


def blamed(case: Case, rule: Rule) -> set[str]:
    """The differing keys that a rule holds responsible; none if it does not apply."""
    keys: set[str] = set()
    for pattern in rule.changed:
        changed = _differing(case, pattern)
        changed = {key for key in changed if is_step(*case.values(key), rule.step)}
        if not changed:
            return set()
        keys |= changed
    if rule.when and not any(_differing(case, pattern) for pattern in rule.when):
        return set()
    if not rule.when:
        return keys if any(meets(side, rule.given) for side in case.sides) else set()
    for side, other in (case.sides, case.sides[::-1]):
        if meets(side, rule.when) and meets(side, rule.given):
            broken = [p for p, test in rule.when.items() if other.satisfies(p, test) is False]
            if culprits := {key for pattern in broken for key in _differing(case, pattern)}:
                return keys | culprits
    return set()


def all_rules(case: Case) -> Iterable[Rule]:
    """Less those on code that the job did not call. A user's replaces a bundled one of its id."""
    rules = {rule.id: rule for rule in (*bundled_rules(), *case.policy.rules)}.values()
    return [
        r for r in rules if not r.calls or case.called is None or is_called(r.calls, case.called)
    ]


def words_of(callee: str) -> list[str]:
    return _OPERATORS.get(callee.removesuffix("="), callee).split(".")


def is_called(patterns: Iterable[str], words: Collection[str]) -> bool:
    """Whether one of the patterns is a part of a callee's name."""
    return any(glob(pattern, word) for pattern in patterns for word in words)


def _precedence(case: Case, rule: Rule) -> tuple[object, ...]:
    """The user's word first, then a known non-issue, then the strongest and most specific."""
    tests = len(rule.when) + len(rule.changed)
    strength = STRENGTHS.index(rule.strength)
    return rule not in case.policy.rules, strength, -tests, not rule.when, rule.id


def meets(side: Side, tests: Mapping[str, Test]) -> bool:
    return all(side.satisfies(pattern, test) for pattern, test in tests.items())


def _differing(case: Case, pattern: str) -> set[str]:
    """The differences behind a pattern. An implied fact stands on the one that implies it."""
    first, second = case.sides
    keys = {key for side in case.sides for key in side.keys(pattern)}
    found = keys & case.differences.keys()
    for key in keys - found:
        origins = {first.origin(key), second.origin(key)} & case.differences.keys()
        if origins and first.value(key) != second.value(key):
            found |= origins
    return found
