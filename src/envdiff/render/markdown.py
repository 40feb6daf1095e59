"""The report for a job summary or a pull-request comment."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from envdiff.common.text import describe, shorten, visible
from envdiff.model.report import Report
from envdiff.render import View, wording

COMMENT_LIMIT = 65_536
_MOST_SUSPECTS = 8
_MOST_NOTES = 10
_CELL = 300
_SPECIAL = re.compile(r"[\\`*\[\]|~$!#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)](?= )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# GitHub links mentions, issues, addresses and emoji after it has undone every escape.
_LINKED = re.compile(r"@|#(?=\d)|:(?=//|[a-z_]\w{0,40}:)|\bwww(?=\.)|\bGH-(?=\d)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "&#8203;"


def report(report: Report, view: View) -> str:
    return fitted(lambda rows: _lines(report, view, rows), None if view.everything else 1024)


def fitted(lines: Callable[[int | None], Iterable[str]], most: int | None) -> str:
    """Within a comment's limit, by leaving out the least likely, unless there is no ``most``."""
    while len(text := "\n".join(lines(most)) + "\n") > COMMENT_LIMIT and most:
        most //= 2
    return text


def _lines(report: Report, view: View, rows: int | None) -> Iterable[str]:
    yield f"### envdiff: {wording.badge_of(report)[0]}\n"
    if report.opening:
        yield " ".join([f"**{cell(report.opening[0])}**", *map(cell, report.opening[1:])]) + "\n"
    if view.source:
        yield f"    {visible(view.source)}\n"
    yield f"{wording.verdict(report)} A is {cell(view.labels[0])}, B is {cell(view.labels[1])}.\n"
    yield from bullets(wording.evidence(report, _MOST_NOTES))
    values = [(s.key, *wording.value_row(v)) for s in wording.results(report) for v in s.worst[:3]]
    yield from table(("Output", "Where", "A", "B", "Error"), values[:_MOST_NOTES])
    yield from table(*wording.suspect_table(wording.suspects(report, _MOST_SUSPECTS), report))
    if report.next:
        yield f"{escaped(wording.tie(report))} **Next:** {escaped(report.next)}\n".lstrip()
    warnings = [f"Warning on {wording.warning(warning)}" for warning in report.warnings]
    failed = wording.gaps(report.failures)
    yield from bullets(failed[:_MOST_NOTES] + warnings[: rows and _MOST_NOTES])
    differences = [
        (finding.level, key, *(describe(key, value) for value in report.differences[key]))
        for finding in report.findings
        for key in (finding.key, *finding.related)
    ]
    tables = {"Differences": (("Level", "Key", "A", "B"), differences), **wording.appendix(report)}
    for title, (header, listed) in tables.items():
        if listed:
            yield f"<details><summary>{title} ({len(listed)})</summary>\n"
            yield from table(header, listed[:rows])
            if rows is not None and len(listed) > rows:
                yield f"{len(listed) - rows} more are left out; `--all` lists them.\n"
            yield "</details>\n"


def escaped(text: str) -> str:
    """Text that reads as typed in a paragraph or a table's cell, and links or notifies nothing."""
    text = _SPECIAL.sub(r"\\\g<0>", visible(text).translate(_ENTITIES))
    return _LINKED.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)


def cell(text: str) -> str:
    return escaped(shorten(text, _CELL))


def bullets(sentences: Sequence[str]) -> Iterable[str]:
    yield from (f"- {cell(sentence)}" for sentence in sentences)
    if sentences:
        yield ""


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterable[str]:
    if rows:
        yield f"| {' | '.join(header)} |\n|{'---|' * len(header)}"
        yield from (f"| {' | '.join(map(cell, row))} |" for row in rows)
        yield ""
