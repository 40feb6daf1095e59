"""What every format says, and in which words. It is plain text: each format escapes it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from envdiff.common.text import describe, plural, shorten
from envdiff.knowledge.subject import EFFECTS
from envdiff.measure.scale import error_text
from envdiff.model.report import (
    LEVELS,
    ChangedTest,
    DifferingValue,
    Divergence,
    Finding,
    Hazard,
    Level,
    NotCompared,
    Report,
    Symptom,
)

Table = tuple[Sequence[str], Sequence[Sequence[str]]]
"""A header and its rows."""

_OUTLOOKS: dict[Level, str] = {
    "high": "Drift is likely",
    "medium": "Drift is possible",
    "low": "Drift is unlikely",
    "none": "No known cause of drift",
}
_DIGEST_TAIL = re.compile(r"(?<=^sha256:[0-9a-f]{12})[0-9a-f]+$")
_SIDES = {"a": "A", "b": "B", "both": "both"}


def badge(verdict: Level, drifted: bool, unsure: bool = False) -> tuple[str, Level]:
    """The word that a report is headed with, and the level whose colour it takes."""
    if verdict in ("none", "low") and (drifted or unsure):
        return ("drift", "high") if drifted else ("unsure", "medium")
    return verdict, "high" if drifted else verdict


def badge_of(report: Report) -> tuple[str, Level]:
    if report.is_tolerated:
        return "tolerated", "low"
    if report.drift is False and report.verdict == "none" and not report.failures:
        return "same", "none"
    return badge(report.verdict, report.has_drifted, bool(report.inconclusive or report.failures))


def verdict(report: Report) -> str:
    measured = None
    if report.has_drifted:
        measured = "Drift was measured"
    elif report.inconclusive:
        measured = "The results could not all be compared"
    elif report.is_tolerated:
        measured = "Drift is within the tolerance"
    elif report.drift is False:
        measured = "The measured results agree"
    if report.findings:
        counts = f"{plural(len(report.findings), 'finding')} ({tally(report.findings)})"
        return f"{measured or _OUTLOOKS[report.verdict]}: {counts}."
    others = "other " * bool(report.accepted)
    if measured is None:
        but = ", but some could not be collected" if report.failures else ""
        return f"No {others}differences in {plural(report.compared, 'fact')}{but}."
    return f"{measured}, and no {others}recorded fact differs."


def tally(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.level for finding in findings)
    words = {level: "negligible" if level == "none" else level for level in reversed(LEVELS)}
    return ", ".join(f"{counts[level]} {word}" for level, word in words.items() if counts[level])


def suspects(report: Report, most: int) -> list[Finding]:
    """Those worth an entry: medium and up, or else the best of the low ones."""
    likely = [f for f in report.findings if f.level in ("high", "medium") or f.key in report.tied]
    return likely[:most] or [finding for finding in report.findings if finding.level == "low"][:3]


def rating(finding: Finding, report: Report) -> str:
    if not report.scores_are_chances:
        return finding.level
    return "<1%" if finding.score < 0.005 else f"{min(finding.score, 0.99):.0%}"


def change(key: str, a: object, b: object, width: int = 200) -> str:
    texts = [describe(key, value) for value in (a, b)]
    brief = [_DIGEST_TAIL.sub("", text) for text in texts]
    return " -> ".join(shorten(text, width) for text in (texts if brief[0] == brief[1] else brief))


def related(finding: Finding, report: Report) -> list[str]:
    return [f"{key}: {change(key, *report.differences[key])}" for key in finding.related]


def expectation(finding: Finding) -> str:
    return f"{EFFECTS[finding.effect]} ({finding.effect}, {finding.evidence})"


def reasoning(finding: Finding, report: Report) -> str | None:
    """What reach or measurement made of it, which its ``why`` doesn't tell."""
    # Where scores are chances, the last step only turns one into the other.
    steps = finding.steps[:-1] if report.scores_are_chances else finding.steps
    moves = sorted(pairwise(steps), key=lambda move: -abs(move[1].score - move[0].score))
    notes = [now.note for _, now in moves if now.step == "evidence"]
    lowered = [now.note for then, now in moves if now.score < then.score]
    return finding.cleared or next(iter(notes + lowered), None)


def suspect_table(findings: Sequence[Finding], report: Report) -> Table:
    rows = []
    for finding in findings:
        key, paired = finding.key, some(finding.together_with, 3)
        why = finding.why + f" Together with {paired}." * bool(paired)
        a, b = describe(key, finding.a), describe(key, finding.b)
        rows.append((rating(finding, report), key, a, b, why, finding.effect, finding.next))
    return ("Level", "Difference", "A", "B", "Why", "Effect", "Next"), rows


def appendix(report: Report) -> dict[str, Table]:
    """The tables that close a long report, by their titles."""
    tests = [
        (id, a or "not run", b or "not run", place(first) if first else "")
        for id, a, b, first in report.tests
    ]
    symptoms = [(s.key, _error(s.max_relative_error), s.detail) for s in report.symptoms]
    return {
        "Tests": (("Test", "A", "B", "First difference"), tests),
        "Symptoms": (("Key", "Relative error", "Result"), symptoms),
        "Accepted": (("Key", "Reason"), report.accepted),
        "Not compared": (("Key", "Side", "Kind", "Reason"), report.not_compared),
    }


def evidence(report: Report, most: int = 10) -> list[str]:
    """All that was measured, or could not be, in sentences."""
    return [
        *report.inconclusive[:most],
        *map(changed_test, report.tests[:most]),
        *map(symptom, results(report)[:most]),
        *report.measured[:most],
        *(f"Ruled out {sentence}" for sentence in ruled_out(report)[:3]),
    ]


def ruled_out(report: Report) -> list[str]:
    """What the job's record clears, of the differences that one would else suspect."""
    keys: dict[str, list[str]] = {}
    suspected = sorted(report.findings, key=lambda f: -max((s.score for s in f.steps), default=0))
    for finding in suspected if report.has_drifted else ():
        if finding.cleared:
            keys.setdefault(finding.cleared, []).append(finding.key)
    return [f"{some(cleared, 3)}: {reason}" for reason, cleared in keys.items()]


def tie(report: Report) -> str:
    keys = " and ".join(report.tied) if len(report.tied) == 2 else some(report.tied, 3)
    return f"The evidence can't tell {keys} apart." if keys else ""


def is_command(step: str) -> bool:
    return step.startswith("envdiff ")


def results(report: Report) -> list[Symptom]:
    """The symptoms to name one by one. The report's sentences sum up probes and traces."""
    is_summed_up = bool(report.measured or report.opening)
    listed = [s for s in report.symptoms if not is_summed_up or s.key.startswith("output.")]
    return sorted(listed, key=lambda symptom: bool(symptom.within_tolerance))


def symptom(entry: Symptom) -> str:
    is_said = not entry.within_tolerance or "tolerance" in entry.detail
    return f"{entry.key} {entry.detail}" + ("" if is_said else ", within the tolerance")


def value_row(value: DifferingValue) -> tuple[str, str, str, str]:
    """Place, A, B and relative error."""
    a, b = (shorten(describe("", side), 60) for side in (value.a, value.b))
    return value.place, a, b, _error(value.error)


def _error(error: float | None) -> str:
    return "" if error is None else error_text(error)


def place(first: Divergence) -> str:
    line = f"{first.get('file')}:{first.get('line')}, " if first.get("file") else ""
    return f"{line}in {first['name']}"


def changed_test(test: ChangedTest) -> str:
    where = f"; it first differs at {place(test.first_divergence)}" if test.first_divergence else ""
    return f"{test.id}: {test.a or 'not run'} -> {test.b or 'not run'}{where}"


def warning(entry: Hazard) -> str:
    return f"{_SIDES[entry.side]}: {entry.message}"


def gap(entry: NotCompared) -> str:
    return f"{entry.key} {entry.kind} on {_SIDES[entry.side]}: {entry.reason}"


def gaps(entries: Sequence[NotCompared]) -> list[str]:
    """In sentences, with what holds for each side said once of both."""
    sides = Counter((key, kind, reason) for key, _, kind, reason in entries)
    merged = (e._replace(side="both") if sides[e.key, e.kind, e.reason] > 1 else e for e in entries)
    return list(map(gap, dict.fromkeys(merged)))


def some(names: Sequence[str], most: int) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
