"""Writing up a group of differences as one finding."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from envdiff.model.report import Finding, level_of
from envdiff.ranking.case import Case
from envdiff.ranking.commands import command_for
from envdiff.ranking.evidence import Evidence
from envdiff.ranking.paths import paths_from
from envdiff.ranking.suspect import Suspect

# A related key tells the story only if it is clearly the more telling one.
_MARGIN = 0.1


def write_up(
    case: Case, members: Sequence[Suspect], evidence: Evidence, used: Collection[str]
) -> Finding:
    """``members`` has the group's leader first. The group scores as its likeliest member."""
    leader, related = members[0], [member.key for member in members[1:]]
    strongest = max(members, key=lambda member: member.score)
    has_more_to_say = strongest.score > leader.score + _MARGIN or (
        strongest.rules and not leader.rules and not leader.subject.source
    )
    is_telling = has_more_to_say and not _left_with(case, strongest.key, leader.key)
    speaker = strongest if is_telling else leader
    rule = speaker.rules[0] if speaker.rules else None
    effect = rule.effect if rule else speaker.subject.effect
    clues = evidence.apply(strongest, [leader.key, *related], effect)

    rules = {rule.id: rule for member in (speaker, *members) for rule in member.rules}.values()
    sources = [*(rule.source for rule in rules), speaker.subject.source]
    sources = list(dict.fromkeys(filter(None, sources)))
    kinds = {clue.evidence for clue in clues} | ({"documented"} if sources else set())
    command = command_for(case, leader.key)
    advice = (rule and rule.next) or command or leader.subject.next or speaker.subject.next
    score = round(strongest.score, 3)
    is_worth_tracing = strongest.reaches_job and level_of(score) != "none"
    partners = {key for member in members for key in member.together_with}
    return Finding(
        key=leader.key,
        a=case.differences[leader.key].a,
        b=case.differences[leader.key].b,
        related=related,
        score=score,
        level=level_of(score),
        effect=effect,
        evidence=next((kind for kind in ("measured", "documented") if kind in kinds), "heuristic"),
        category=leader.subject.category,
        why=rule.why if rule else speaker.why,
        next=advice or "Make it the same on both sides, and run again.",
        command=command,
        rules=[rule.id for rule in rules],
        sources=sources,
        together_with=sorted(partners - {leader.key, *related}),
        paths=paths_from(case, leader.key, related, used) if is_worth_tracing else [],
        steps=strongest.steps,
    )


def _left_with(case: Case, key: str, leader: str) -> bool:
    """That numpy's BLAS is missing where numpy is, is no news."""
    is_part_of_package = leader.startswith("package.") and not key.startswith("package.")
    return is_part_of_package and None in case.values(leader) and None in case.values(key)
