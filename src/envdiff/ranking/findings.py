"""Writing up a group of differences as one finding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import get_args

from envdiff.knowledge.facts import fact, package_name, plain_key
from envdiff.knowledge.rules import Rule
from envdiff.knowledge.weights import setting, weights
from envdiff.model.report import EvidenceKind, Finding, Step, level_of
from envdiff.ranking.case import Case
from envdiff.ranking.commands import command_for
from envdiff.ranking.paths import paths_from
from envdiff.ranking.rules import blamed
from envdiff.ranking.scoring import Suspect, given_drift, weigh


def ranked(case: Case) -> tuple[list[Finding], list[str]]:
    """The findings, likeliest first, and the keys of those that the evidence can't tell apart."""
    scored = [(max(member.odds for member in group), group) for group in weigh(case)]
    scored.sort(key=lambda entry: (-entry[0], entry[1][0].key))
    if not case.job_drifted:
        return [_write_up(case, group, None) for _, group in scored], []
    odds = [each for each, _ in scored]
    chances = given_drift(odds)
    findings = [_write_up(case, g, chance) for (_, g), chance in zip(scored, chances, strict=True)]
    close = [
        finding.key
        for finding, each in zip(findings, odds, strict=True)
        if weights()["drift.sharpness"] * (odds[0] - each) < setting("tie")
        and finding.level != "none"
        and not finding.cleared
    ]
    return findings, close if len(close) > 1 else []


def _write_up(case: Case, members: Sequence[Suspect], chance: float | None) -> Finding:
    """``members`` has the group's leader first. The group scores as its likeliest member.

    ``chance`` is that of being a cause, where the job is known to have drifted.
    """
    key, related = members[0].key, [member.key for member in members[1:]]
    strongest = max(members, key=lambda member: member.odds)
    speaker = _speaker(case, members[0], strongest)
    rule = None if strongest.cleared else _telling_rule(case, speaker)
    rules = {r.id: r for k in (speaker, key, *related) for r in case.rules.get(k, ())}.values()
    sources = [*(rule.source for rule in rules), case.subject(speaker).source]
    sources = list(dict.fromkeys(filter(None, sources)))
    kinds = {clue.evidence for clue in strongest.clues}
    kinds.add("documented" if sources else "heuristic")
    command = command_for(case, key)
    advice = (rule and rule.next) or command or case.subject(key).next or case.subject(speaker).next
    score, steps = strongest.score, strongest.steps
    if chance is not None:
        score, note = chance, "its chance of being a cause, given that the job drifted"
        steps = [*steps, Step("evidence", round(score, 4), note)]
    elif case.job_agrees and score > setting("most_if_the_job_agrees"):
        score = setting("most_if_the_job_agrees")
        steps = [*steps, Step("evidence", score, "the job's results agree")]
    score = round(score, 3)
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
        category="inputs" if case.is_input(key) else case.subject(key).category,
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


def _telling_rule(case: Case, key: str) -> Rule | None:
    """Not one on a single function, unless the job is known to call it."""
    for rule in case.rules.get(key, ()):
        if not rule.calls or case.called is not None:
            return rule
        if case.imported is None and rule.strength != "narrow":
            return rule
    return None


def _why(case: Case, key: str) -> str:
    why, name = case.subject(key).why, package_name(key)
    if signs := case.signs_of_numerics(key):
        why = f"{{name}} is not in the catalogue, but it {' and '.join(signs)}."
    if key.startswith("build."):
        why = f"The two sides have other builds of {{name}}. {why}"
    elif plain_key(key) != key:
        why = f"{fact(key).why} {why}"
    elif key.startswith("env.") and case.is_input(key):
        why = "The job's own code reads this variable."
    return why.replace("{name}", name or key)
