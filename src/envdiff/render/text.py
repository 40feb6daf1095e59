"""The report for a terminal: one screen, unless everything is asked for."""

from __future__ import annotations

from envdiff.common.text import plural, shorten
from envdiff.model.report import Finding, Level, Report, Symptom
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


def add_heading(page: Page, sentence: str, badge: tuple[str, Level]) -> None:
    page.add(sentence, f"{badge[0].upper()}  ", badge[1])


def _draw(report: Report, view: View, shown: list[Finding], detailed: int) -> Page:
    page = Page(view.width, view.color)
    most = None if view.everything else _MOST_NOTES
    for number, sentence in enumerate(report.opening):
        page.add(sentence, most=most)
        if view.source and not number:
            page.add(view.source, "    | ", most=1)
    page.skip()
    add_heading(page, wording.verdict(report), wording.badge_of(report))
    a, b = (shorten(label, 60) for label in view.labels)
    page.add(f"A is {a}, B is {b}; values read A -> B.")
    page.skip()
    _add_results(page, report, most)
    for number, finding in enumerate(shown, 1):
        if finding.level != "none" or shown[number - 2].level != "none" or number == 1:
            page.skip()
        add_finding(page, report, finding, number, number <= detailed, view.everything)
    page.skip()
    for sentence in wording.ruled_out(report)[: most and 2]:
        page.add(sentence, "ruled out  ", most=most and 2)
    for warning in report.warnings[:most]:
        page.add(wording.warning(warning), "warning  ", "medium", most)
    if view.everything:
        for accepted in report.accepted:
            page.add(f"{accepted.key}: {accepted.reason}", "accepted  ")
        for gap in wording.gaps(report.not_compared):
            page.add(gap, "not compared  ")
    else:
        _add_footer(page, report, len(shown))
    page.skip()
    if report.tied:
        page.add(wording.tie(report))
    if report.next:
        (page.add_whole if wording.is_command(report.next) else page.add)(report.next, "Next: ")
    return page


def _add_results(page: Page, report: Report, most: int | None) -> None:
    for sentence in report.inconclusive[:most]:
        page.add(sentence, "? ", "medium", most and most + 1)
    for test in report.tests[: most and most + 2]:
        page.add(wording.changed_test(test), "* ", "strong", most)
    listed = report.symptoms if most is None else wording.results(report)
    for number, symptom in enumerate(listed[:most]):
        page.add(wording.symptom(symptom), "* ", "strong", most)
        _add_values(page, symptom, most and (1 if number else most))
    for sentence in report.measured[: most and most + 1]:
        page.add(sentence, "* ", "strong", most)


def _add_values(page: Page, symptom: Symptom, most: int | None) -> None:
    rows = [wording.value_row(value) for value in symptom.worst[:most]]
    places, values = (max((len(row[n]) for row in rows), default=0) for n in (0, 1))
    for place, a, b, _ in rows:
        page.add(f"{place:{min(places, 30)}}  {a:>{min(values, 24)}} -> {b}", "    ", most=2)


def add_finding(
    page: Page,
    report: Report,
    finding: Finding,
    number: int,
    detailed: bool,
    everything: bool,
    place: str = "on B",
) -> None:
    most = None if everything else 2

    def row(label: str, text: str | None, most: int | None = most) -> None:
        if text:
            page.add(text, f"   {label:<7}", most=most)

    values = wording.change(finding.key, finding.a, finding.b, 20_000 if everything else 44)
    label = f"{number}. {wording.rating(finding, report):<7}"
    page.add(f"{finding.key}: {values}", label, finding.level, most)
    # Where the job is known to have drifted, what usually happens is no longer news.
    is_brief = report.scores_are_chances and not everything
    if finding.level != "none":
        page.add(finding.why, "   ", most=most)
        row("paired", wording.some(finding.together_with, 3))
        has_path = detailed and finding.paths and len(finding.paths[0]) > 2 and not is_brief
        note = wording.reasoning(finding, report) if detailed else None
        row("note", None if has_path and " -> " in str(note) else note)
        if has_path:
            row("path", " -> ".join(finding.paths[0]))
    if everything:
        for sentence in wording.related(finding, report):
            row("also", sentence)
    elif detailed and (related := _telling(finding)):
        more = f", and {len(related) - 1} more" * (len(related) > 1)
        values = wording.change(related[0], *report.differences[related[0]], 16)
        row("also", f"{related[0]} {values}{more}", 1)
    if finding.level == "none":
        return
    row("expect", None if is_brief else wording.expectation(finding))
    has_advice = finding.next != finding.command and not (is_brief and report.next)
    row("next", finding.next if has_advice and (detailed or not finding.command) else None)
    # A command that is cut or wrapped would do something else.
    if finding.command and (everything or len(finding.command) < 2 * page.width):
        page.add_whole(finding.command, f"   {place:<7}")
    elif finding.command:
        row("next", "Give B the same value as A; --all has the command.")
    for source in finding.sources if everything else ():
        page.add_whole(source, "   source ")


def _telling(finding: Finding) -> list[str]:
    """That another version is another wheel goes without saying."""
    build = finding.key.replace("package.", "build.", 1)
    return [key for key in finding.related if key not in (f"{build}.digest", f"{build}.wheel")]


def _add_footer(page: Page, report: Report, shown: int) -> None:
    for gap in wording.gaps(report.failures)[:_MOST_NOTES]:
        page.add(gap, "failed   ", "high", 2)
    rest = report.findings[shown:]
    counts = {
        "more test": len(report.tests[_MOST_NOTES + 2 :]),
        "more symptom": len(report.symptoms) - len(wording.results(report)[:_MOST_NOTES]),
        "more warning": len(report.warnings[_MOST_NOTES:]),
    }
    levels = f" ({wording.tally(rest)})" if any(f.level != "none" for f in rest) else ""
    hidden = [plural(len(rest), "more finding") + levels] if rest else []
    hidden += [plural(count, noun) for noun, count in counts.items() if count]
    hidden += [f"{len(report.accepted)} accepted"] if report.accepted else []
    if hidden:
        page.add(f"--all adds {', '.join(hidden)}.")
    keys = [gap.key for gap in report.not_compared]
    # That neither side is in a repository is no news.
    keys = [key for key in dict.fromkeys(keys) if key != "git.*" or keys.count(key) == 1]
    if keys:
        page.add(f"Not compared, as one side or both can't tell: {wording.some(keys, 5)}.", most=2)
