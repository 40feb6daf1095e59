"""Step 2: what is known about this very change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from envdiff.common.versions import is_step
from envdiff.knowledge.conditions import Test
from envdiff.knowledge.rules import STRENGTHS, Rule, bundled_rules
from envdiff.model.report import Hazard
from envdiff.ranking.case import Case
from envdiff.ranking.side import Side
from envdiff.ranking.suspect import Suspect

# Crossing six boundaries is not six times as telling as crossing one.
_EACH_FURTHER_RULE = 0.3


def apply_rules(case: Case, suspects: Mapping[str, Suspect]) -> None:
    for rule in _rules(case):
        keys = blamed(case, rule)
        for key in keys:
            suspects[key].rules.append(rule)
            suspects[key].together_with |= keys - {key}
    for suspect in suspects.values():
        suspect.rules.sort(key=lambda rule: _precedence(case, rule))
        for position, rule in enumerate(suspect.rules):
            weight, floor = STRENGTHS[rule.strength]
            weight *= _EACH_FURTHER_RULE**position
            if suspect.score < floor:
                weight = max(weight, (floor - suspect.score) / (1 - suspect.score))
            suspect.move("rule", weight, rule.id)
            if weight < 0:
                break


def shared_faults(case: Case) -> list[Hazard]:
    """A diff can't show a bug that both sides have."""
    return [
        Hazard(rule.id, "both", f"{rule.why} {rule.next}".strip())
        for rule in _rules(case)
        if rule.fault == "true"
        and rule.when
        and all(_meets(side, rule.when) and _meets(side, rule.given) for side in case.sides)
    ]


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
        return keys if any(_meets(side, rule.given) for side in case.sides) else set()
    for side, other in (case.sides, case.sides[::-1]):
        if _meets(side, rule.when) and _meets(side, rule.given):
            broken = [p for p, test in rule.when.items() if other.satisfies(p, test) is False]
            if culprits := {key for pattern in broken for key in _differing(case, pattern)}:
                return keys | culprits
    return set()


def _rules(case: Case) -> Iterable[Rule]:
    """A user's rule replaces a bundled one of the same id."""
    return {rule.id: rule for rule in (*bundled_rules(), *case.policy.rules)}.values()


def _precedence(case: Case, rule: Rule) -> tuple[object, ...]:
    """The user's word first, then a known non-issue, then the strongest and most specific."""
    strength = STRENGTHS[rule.strength].weight
    tests = len(rule.when) + len(rule.changed)
    return rule not in case.policy.rules, strength > 0, -strength, -tests, not rule.when, rule.id


def _meets(side: Side, tests: Mapping[str, Test]) -> bool:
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
