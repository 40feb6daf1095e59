"""The sentences that every format shares. They are plain text: each format escapes them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from envdiff.common.text import describe, plural, shorten
from envdiff.knowledge.subject import EFFECTS
from envdiff.model.report import LEVELS, Finding, Level, NotCompared, Report

_OPENINGS: dict[str | bool, str] = {
    True: "Drift was measured",
    False: "No drift was measured",
    "high": "Drift is likely",
    "medium": "Drift is possible",
    "low": "Drift is unlikely",
    "none": "No known cause of drift",
}
_SIDES = {"a": "A", "b": "B", "both": "both"}


def verdict(report: Report) -> str:
    opening = _OPENINGS[report.verdict if report.drift is None else report.drift]
    if report.findings:
        counts = Counter(finding.level for finding in report.findings)
        return f"{opening}: {plural(len(report.findings), 'finding')} ({tally(counts)})."
    others = "other " * bool(report.accepted)
    if report.drift is None:
        return f"No {others}differences in {plural(report.compared, 'fact')}."
    return f"{opening}, and no {others}recorded fact differs."


def tally(counts: Counter[Level]) -> str:
    return ", ".join(f"{counts[level]} {level}" for level in reversed(LEVELS) if counts[level])


def suspects(report: Report, most: int) -> list[Finding]:
    """Those worth a full entry: medium and up, or else the best of the low ones."""
    likely = [finding for finding in report.findings if finding.level in ("high", "medium")]
    return likely[:most] or [finding for finding in report.findings if finding.level == "low"][:3]


def change(key: str, a: object, b: object, width: int = 200) -> str:
    return f"{shorten(describe(key, a), width)} -> {shorten(describe(key, b), width)}"


def expectation(finding: Finding) -> str:
    return f"{EFFECTS[finding.effect]} ({finding.effect}, {finding.evidence})"


def some(names: Sequence[str], most: int) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def reasoning(finding: Finding) -> str | None:
    """What reach or measurement made of it, which its ``why`` doesn't tell."""
    moves = sorted(pairwise(finding.steps), key=lambda move: -abs(move[1].score - move[0].score))
    notes = [now.note for _, now in moves if now.step == "evidence"]
    sunk = [now.note for then, now in moves if now.score < then.score]
    return next(iter(notes + sunk), None)


def side(name: str) -> str:
    return _SIDES.get(name, name)


def gap(entry: NotCompared) -> str:
    return f"{entry.key} {entry.kind} on {side(entry.side)}: {entry.reason}"
