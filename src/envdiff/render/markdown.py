"""The report for a job summary or a pull-request comment."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from envdiff.common.text import describe, shorten
from envdiff.model.report import Finding, Report
from envdiff.render import View, wording
from envdiff.render.markdown_text import markdown

COMMENT_LIMIT = 65_536
_MOST_SUSPECTS = 8
_MOST_NOTES = 10
_CELL = 300


def report(report: Report, view: View) -> str:
    """Within a comment's limit, by leaving out the least likely rows, unless all are asked for."""
    rows = None if view.everything else 1024
    while True:
        text = "\n".join(_lines(report, view, rows)) + "\n"
        if not rows or len(text) <= COMMENT_LIMIT:
            return text
        rows //= 2


def _lines(report: Report, view: View, rows: int | None) -> Iterable[str]:
    yield f"### envdiff: {report.verdict}\n"
    yield f"{wording.verdict(report)} A is {cell(view.labels[0])}, B is {cell(view.labels[1])}.\n"
    yield from bullets(report.measured[:_MOST_NOTES])
    yield from suspect_table(wording.suspects(report, _MOST_SUSPECTS))
    warnings = [f"Warning ({wording.side(w.side)}): {w.message}" for w in report.warnings]
    failed = [wording.gap(gap) for gap in report.not_compared if gap.kind == "failed"]
    yield from bullets(failed[:_MOST_NOTES] + warnings[: rows and _MOST_NOTES])
    differences = [
        (finding.level, key, *(describe(key, value) for value in report.differences[key]))
        for finding in report.findings
        for key in (finding.key, *finding.related)
    ]
    yield from folded("Differences", ("Level", "Key", "A", "B"), differences, rows)
    yield from folded(
        "Symptoms", ("Key", "Result"), [(s.key, s.detail) for s in report.symptoms], rows
    )
    yield from folded("Accepted", ("Key", "Reason"), report.accepted, rows)
    yield from folded("Not compared", ("Key", "Side", "Kind", "Reason"), report.not_compared, rows)


def cell(text: str) -> str:
    return markdown(shorten(text, _CELL))


def bullets(sentences: Sequence[str]) -> Iterable[str]:
    yield from (f"- {cell(sentence)}" for sentence in sentences)
    if sentences:
        yield ""


def suspect_table(findings: Sequence[Finding]) -> Iterable[str]:
    rows = [
        (f.level, f.key, describe(f.key, f.a), describe(f.key, f.b), _why(f), f.effect, f.next)
        for f in findings
    ]
    return table(("Level", "Difference", "A", "B", "Why", "Effect", "Next"), rows)


def _why(finding: Finding) -> str:
    pair = f" Together with {wording.some(finding.together_with, 3)}."
    return finding.why + (pair if finding.together_with else "")


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterable[str]:
    if rows:
        yield f"| {' | '.join(header)} |\n|{'---|' * len(header)}"
        yield from (f"| {' | '.join(map(cell, row))} |" for row in rows)
        yield ""


def folded(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], most: int | None
) -> Iterable[str]:
    if rows:
        yield f"<details><summary>{title} ({len(rows)})</summary>\n"
        yield from table(header, rows[:most])
        if most is not None and len(rows) > most:
            yield f"{len(rows) - most} more are left out; `--all` lists them.\n"
        yield "</details>\n"
