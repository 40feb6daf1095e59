"""What is known about this very change."""

from __future__ import annotations

from envdiff.knowledge.weights import setting
from envdiff.model.report import Hazard
from envdiff.ranking.case import Case
from envdiff.ranking.rules import all_rules, meets
from envdiff.ranking.signal import Clue, Measurement


def measure(case: Case) -> Measurement:
    clues = []
    for key, rules in case.rules.items():
        for position, rule in enumerate(rules):
            amount = setting("each_further_rule") ** position
            floor = setting(f"floor.{rule.strength}")
            clues.append(Clue(key, f"rule.{rule.strength}", rule.id, amount, floor=floor))
            if rule.strength == "harmless":
                break
    return Measurement(clues, warnings=_shared_faults(case))


def _shared_faults(case: Case) -> list[Hazard]:
    """A diff can't show a bug that both sides have."""
    return [
        Hazard(rule.id, "both", f"{rule.why} {rule.next}".strip())
        for rule in all_rules(case)
        if rule.fault == "true"
        and rule.when
        and all(meets(side, rule.when) and meets(side, rule.given) for side in case.sides)
    ]
