"""The report for a terminal: one screen, unless everything is asked for."""

from __future__ import annotations

from collections import Counter

from envdiff.common.text import plural, shorten
from envdiff.model.report import Finding, Report
from envdiff.render import View, wording
from envdiff.render.terminal import Page

SCREEN_LINES = 40
_MOST_SUSPECTS = 5
_MOST_NOTES = 3


def report(report: Report, view: View) -> str:
    if view.everything:
        return _draw(report, view, report.findings, len(report.findings)).text()
    shown = wording.suspects(report, _MOST_SUSPECTS)
    # Each suspect keeps its reason and next step; paths and related keys go first, from the end.
    layouts = [(len(shown), detailed) for detailed in range(len(shown), 0, -1)]
    layouts += [(count, 1) for count in range(len(shown) - 1, 0, -1)]
    for count, detailed in layouts or [(0, 0)]:
        page = _draw(report, view, shown[:count], detailed)
        if len(page.lines) <= SCREEN_LINES:
            break
    return page.text()


def heading(verdict: str, drift: bool) -> tuple[str, str]:
    """The first word of a report, and its style."""
    word = "DRIFT" if drift and verdict in ("none", "low") else verdict.upper()
    return f"{word}  ", "high" if drift else verdict


def _draw(report: Report, view: View, shown: list[Finding], detailed: int) -> Page:
    page = Page(view.width, view.color)
    most = None if view.everything else _MOST_NOTES
    page.add(wording.verdict(report), *heading(report.verdict, bool(report.drift)))
    a, b = (shorten(label, 60) for label in view.labels)
    page.add(f"A is {a}, B is {b}; values read A -> B.")
    page.skip()
    # The sentences sum up probes and traces, but not the job's own outputs.
    lists_all = view.everything or not report.measured
    listed = [s for s in report.symptoms if lists_all or s.key.startswith("output.")]
    for symptom in listed[:most]:
        page.add(f"{symptom.key} {symptom.detail}", "* ", "strong", most)
    for sentence in report.measured[: most and most + 1]:
        page.add(sentence, "* ", "strong", most)
    for number, finding in enumerate(shown, 1):
        if finding.level != "none" or shown[number - 2].level != "none" or number == 1:
            page.skip()
        add_finding(page, report, finding, number, number <= detailed, view.everything)
    page.skip()
    for warning in report.warnings[:most]:
        page.add(
            f"{wording.side(warning.side)}: {warning.message}", "warning  ", "medium", most and 2
        )
    if view.everything:
        for accepted in report.accepted:
            page.add(f"{accepted.key}: {accepted.reason}", "accepted  ")
        for gap in report.not_compared:
            page.add(wording.gap(gap), "not compared  ")
    else:
        _add_footer(page, report, len(shown))
    return page


def add_finding(
    page: Page,
    report: Report,
    finding: Finding,
    number: int,
    detailed: bool,
    everything: bool,
    place: str = "on B  ",
) -> None:
    most = None if everything else 2
    values = wording.change(finding.key, finding.a, finding.b, 20_000 if everything else 44)
    page.add(f"{finding.key}: {values}", f"{number}. {finding.level:<7}", finding.level, most)
    if finding.level != "none":
        page.add(finding.why, "   ", most=most)
        if finding.together_with:
            page.add(wording.some(finding.together_with, 3), "   paired ", most=most)
        if detailed and (reasoning := wording.reasoning(finding)):
            page.add(reasoning, "   note   ", most=most)
        if detailed and finding.paths and len(finding.paths[0]) > 2:
            page.add(" -> ".join(finding.paths[0]), "   path   ", most=most)
    if everything:
        for key in finding.related:
            page.add(f"{key}: {wording.change(key, *report.differences[key])}", "   with   ")
    elif detailed and (related := _telling(finding)):
        named = [f"{related[0]} {wording.change(related[0], *report.differences[related[0]], 16)}"]
        page.add(wording.some(named + related[1:], 1), "   with   ", most=1)
    if finding.level == "none":
        return
    page.add(wording.expectation(finding), "   expect ")
    is_command = finding.next == finding.command
    if not is_command and (detailed or not finding.command):
        page.add(finding.next, "   next   ", most=most)
    # A command that is cut or wrapped would do something else.
    if finding.command and (everything or len(finding.command) < page.width - 10):
        page.add_whole(finding.command, f"   {place} ")
    elif finding.command:
        page.add("Give B the same value as A; --all has the command.", "   next   ")
    for source in finding.sources if everything else ():
        page.add_whole(source, "   source ")


def _telling(finding: Finding) -> list[str]:
    """That another version is another wheel goes without saying."""
    build = finding.key.replace("package.", "build.", 1)
    return [key for key in finding.related if key not in (f"{build}.digest", f"{build}.wheel")]


def _add_footer(page: Page, report: Report, shown: int) -> None:
    failed = [gap for gap in report.not_compared if gap.kind == "failed"]
    for gap in failed[:_MOST_NOTES]:
        page.add(wording.gap(gap), "failed   ", "high", 1)
    rest = Counter(finding.level for finding in report.findings[shown:])
    hidden = [
        rest and f"{plural(rest.total(), 'more finding')} ({wording.tally(rest)})",
        report.symptoms and plural(len(report.symptoms), "symptom"),
        report.accepted and f"{len(report.accepted)} accepted",
        report.warnings[_MOST_NOTES:]
        and plural(len(report.warnings) - _MOST_NOTES, "more warning"),
    ]
    if any(hidden):
        page.add(f"--all adds {', '.join(str(part) for part in hidden if part)}.")
    keys = list(dict.fromkeys(gap.key for gap in report.not_compared))
    if keys:
        page.add(f"Not compared ({len(keys)}): {wording.some(keys, 5)}.", most=2)
