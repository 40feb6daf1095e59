"""A fleet's report in each format, made of the same parts as the report on two sides."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from envdiff.common.text import describe, plural, shorten
from envdiff.fleet.grouping import Group
from envdiff.fleet.report import FleetReport
from envdiff.render import View, markdown, wording
from envdiff.render.terminal import Page
from envdiff.render.text import SCREEN_LINES, add_finding, add_heading

_MOST_SUSPECTS = 3
_GROUPS_IN_MARKDOWN = 12
_GRID = 40


def render_fleet(form: str, fleet: FleetReport, view: View) -> str:
    if form == "json":
        return fleet.to_json()
    return {"text": _text, "markdown": _markdown, "html": _html, "junit": _junit}[form](fleet, view)


def headline(fleet: FleetReport, baseline: str) -> str:
    """As in "497 nodes agree; 3 have gpu.driver 535 instead of 550"."""
    first, *_ = fleet.groups
    others = [group for group in fleet.groups if not group.is_reference]
    agreeing = len(first.nodes) if first.is_reference else 0
    verb = "agrees" if agreeing == 1 else "agree"
    parts = [f"{plural(agreeing, 'node')} {verb}{f' with {baseline}' if baseline else ''}"]
    counts: Counter[str] = Counter()
    for group in others:
        counts[_departure(group)] += len(group.nodes)
    for text, count in list(counts.items())[:2]:
        parts.append(f"{count:,} {text.replace('have', 'has', 1) if count == 1 else text}")
    if rest := sum(list(counts.values())[2:]):
        parts.append(f"{rest:,} more in other ways")
    return "; ".join(parts) + "."


def _departure(group: Group) -> str:
    if group.report.findings and (group.report.verdict != "none" or not group.report.drift):
        top = group.report.findings[0]
        usual, theirs = (shorten(describe(top.key, value), 40) for value in (top.a, top.b))
        return f"have {top.key} {theirs} instead of {usual}"
    if group.report.drift:
        return "have other measured results"
    if group.report.failures:
        return "could not be measured" + " in full" * bool(group.report.compared)
    return "have no difference in what is recorded of both"


def _suspects(fleet: FleetReport) -> list[tuple[str, str, str]]:
    """What sets the bad nodes apart, how well it fits, and why it may matter."""
    rows = []
    for suspect in fleet.suspects or ():
        pairs = zip(suspect.keys, suspect.values, strict=True)
        trait = " together with ".join(f"{k} {shorten(describe(k, v), 80)}" for k, v in pairs)
        bad, others = plural(len(fleet.bad), "bad node"), plural(suspect.good, "other")
        rows.append((trait, f"{suspect.bad} of {bad}, and {others}", suspect.why))
    return rows


def title(group: Group, most: int = 4) -> str:
    return f"{plural(len(group.nodes), 'node')}: {wording.some(group.nodes, most)}"


def _notes(group: Group) -> list[str]:
    """What a group's findings don't tell."""
    failed = [gap for gap in group.report.failures if gap.side == "b"]
    symptoms = list(map(wording.symptom, group.report.symptoms))
    return [
        *group.report.opening[:1],
        *group.report.inconclusive,
        *([wording.some(symptoms, 1)] if symptoms else []),
        *(f"{gap.key} failed: {gap.reason}" for gap in failed),
        *(
            f"Warning: {w.message}"
            for w in group.report.warnings
            if group.is_reference or w.side == "b"
        ),
    ]


def _text(fleet: FleetReport, view: View) -> str:
    page = Page(view.width, view.color)
    most = None if view.everything else 2
    drifted = any(group.report.has_drifted for group in fleet.groups)
    add_heading(page, headline(fleet, view.labels[0]), wording.badge(fleet.verdict, drifted))
    if fleet.suspects is not None:
        page.skip()
        page.add(
            "What sets the bad nodes apart:"
            if fleet.suspects
            else "No recorded fact sets the bad nodes apart."
        )
        for number, (trait, fit, why) in enumerate(_suspects(fleet)[: most and _MOST_SUSPECTS], 1):
            page.add(f"{trait} ({fit})", f"{number}. ", "strong", most and 3)
            if number == 1 or view.everything:
                page.add(why, "   ", most=most and 4)
    for number, group in enumerate(fleet.groups):
        start = len(page.lines)
        _add_group(page, group, view.everything)
        if most and number and len(page.lines) > SCREEN_LINES - 2:
            del page.lines[start:]
            page.skip()
            page.add(f"--all adds {plural(len(fleet.groups) - number, 'more group')}.")
            break
    return page.text()


def _add_group(page: Page, group: Group, everything: bool) -> None:
    most = None if everything else 2
    label = "Reference, " if group.is_reference else "Group of "
    page.skip()
    page.add(title(group, len(group.nodes) if everything else 4), label, "strong", most)
    if group.varying and group.is_reference:
        page.add(
            f"They vary only harmlessly, in {wording.some(group.varying, 3)}.", "   ", most=most
        )
    for note in _notes(group)[:most]:
        page.add(note, "   ", most=most)
    findings = group.report.findings
    shown = findings if everything else wording.suspects(group.report, 2)[:2] or findings[:1]
    for number, finding in enumerate(shown, 1):
        add_finding(page, group.report, finding, number, everything, everything, "there")
    if len(findings) > len(shown):
        page.add(f"--all adds {plural(len(findings) - len(shown), 'more finding')}.", "   ")


def _markdown(fleet: FleetReport, view: View) -> str:
    def lines(most: int | None) -> Iterable[str]:
        yield f"### envdiff fleet: {fleet.verdict}\n"
        yield markdown.cell(headline(fleet, view.labels[0])) + "\n"
        yield from markdown.table(
            ("What sets the bad nodes apart", "Matches", "Why"), _suspects(fleet)
        )
        for group in fleet.groups[:most]:
            yield f"#### {'Reference, ' * group.is_reference}{markdown.cell(title(group))}\n"
            yield from markdown.bullets(_notes(group)[:5])
            findings = group.report.findings[: None if view.everything else 5]
            yield from markdown.table(*wording.suspect_table(findings, group.report))
        if most is not None and len(fleet.groups) > most:
            yield f"{plural(len(fleet.groups) - most, 'more group')} left out; `--all` lists them."

    return markdown.fitted(lines, None if view.everything else _GROUPS_IN_MARKDOWN)


def _html(fleet: FleetReport, view: View) -> str:
    from envdiff.render.html import page

    groups = fleet.groups if view.everything else fleet.groups[:_GRID]
    ranked = sorted((f for g in groups for f in g.report.findings), key=lambda f: -f.score)
    usual = {finding.key: finding.a for finding in ranked}
    return page(
        "fleet.html",
        fleet=fleet,
        headline=headline(fleet, view.labels[0]),
        groups=[(group, title(group), _notes(group)) for group in groups],
        suspects=_suspects(fleet),
        usual=list(usual.items())[: None if view.everything else _GRID],
        levels=[
            {key: f.level for f in group.report.findings for key in (f.key, *f.related)}
            for group in groups
        ],
    )


def _junit(fleet: FleetReport, view: View) -> str:
    from envdiff.render import junit

    return junit.document(junit.suite(title(g), g.report, view.policy) for g in fleet.groups)
