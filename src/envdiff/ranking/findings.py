"""Writing up a group of differences as one finding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import get_args

from envdiff.knowledge.facts import package_name
from envdiff.knowledge.weights import setting
from envdiff.model.report import EvidenceKind, Finding, Step, level_of
from envdiff.ranking.case import Case
from envdiff.ranking.commands import command_for
from envdiff.ranking.paths import paths_from
from envdiff.ranking.rules import blamed
from envdiff.ranking.scoring import Suspect


def write_up(case: Case, members: Sequence[Suspect], chance: float | None) -> Finding:
    """``members`` has the group's leader first. The group scores as its likeliest member.

    ``chance`` is that of being a cause, where the job is known to have drifted.
    """
    key, related = members[0].key, [member.key for member in members[1:]]
    strongest = max(members, key=lambda member: member.odds)
    speaker = _speaker(case, members[0], strongest)
    rule = next(iter(case.rules.get(speaker, ())), None)
    rules = {r.id: r for k in (speaker, key, *related) for r in case.rules.get(k, ())}.values()
    sources = [*(rule.source for rule in rules), case.subject(speaker).source]
    sources = list(dict.fromkeys(filter(None, sources)))
    kinds = {clue.evidence for clue in strongest.clues}
    kinds.add("documented" if sources else "heuristic")
    command = command_for(case, key)
    advice = (rule and rule.next) or command or case.subject(key).next or case.subject(speaker).next
    steps = strongest.steps
    if chance is not None:
        note = "its chance of being a cause, given that the job drifted"
        steps = [*steps, Step("evidence", round(chance, 4), note)]
    score = round(strongest.score if chance is None else chance, 3)
    is_worth_tracing = not strongest.cleared and level_of(score) != "none"
    partners = {other for rule in rules for other in blamed(case, rule)}
    return Finding(
        key=key,
        a=case.differences[key].a,
        b=case.differences[key].b,
        related=related,
        score=score,
        level=level_of(score),
        effect=(rule or case.subject(speaker)).effect,
        evidence=min(kinds, key=get_args(EvidenceKind).index),
        category=case.subject(key).category,
        why=rule.why if rule else _why(case, speaker),
        next=advice or "Make it the same on both sides, and run again.",
        command=command,
        rules=[rule.id for rule in rules],
        sources=sources,
        together_with=sorted(partners - {key, *related}),
        paths=paths_from(case, key, related, case.used) if is_worth_tracing else [],
        steps=steps,
        cleared=strongest.cleared,
    )


def _speaker(case: Case, leader: Suspect, strongest: Suspect) -> str:
    """A related key tells the story only if it is clearly the more telling one."""
    is_undocumented = leader.key not in case.rules and not case.subject(leader.key).source
    has_more_to_say = strongest.score > leader.score + setting("speaker_margin") or (
        strongest.key in case.rules and is_undocumented
    )
    # That numpy's BLAS is missing where numpy is, is no news.
    left_with_it = (
        leader.key.startswith("package.")
        and not strongest.key.startswith("package.")
        and None in case.values(leader.key)
        and None in case.values(strongest.key)
    )
    return strongest.key if has_more_to_say and not left_with_it else leader.key


def _why(case: Case, key: str) -> str:
    why, name = case.subject(key).why, package_name(key)
    if name is None:
        return why
    if signs := case.signs_of_numerics(key):
        why = f"{{name}} is not in the catalogue, but it {' and '.join(signs)}."
    if key.startswith("build."):
        why = f"The two sides have other builds of {{name}}. {why}"
    return why.replace("{name}", name)
