"""The report as annotations for GitHub Actions, each on the line that it is about."""

from __future__ import annotations

import os
from collections.abc import Iterator

from envdiff.common.text import inert_in_logs, shorten, visible
from envdiff.model.report import Report
from envdiff.policy import gate
from envdiff.render import View, places, wording

# GitHub shows no more than these of each kind for a step.
_MOST = 10


def annotate(report: Report, view: View) -> Iterator[str]:
    kind = "warning" if view.policy.fail_on == "never" else "error"
    failing = gate.failing_findings(report, view.policy)
    if drifted := report.failing_symptoms:
        said = [*report.opening, *map(wording.symptom, drifted[:3])]
        yield _command(kind, "Results differ", said, *places.of(report.first_divergence))
    for test in report.tests[:_MOST]:
        said = [wording.changed_test(test)]
        yield _command(kind, "A test's outcome differs", said, *places.of(test.first_divergence))
    for sentence in report.inconclusive[:_MOST]:
        yield _command(kind, "Not compared", [sentence])
    findings = failing[:_MOST] or wording.suspects(report, _MOST)
    lines = places.pin_lines(view.path_of_b, findings)
    for finding in findings:
        title = f"{finding.key}: {wording.change(finding.key, finding.a, finding.b, 40)}"
        where = (view.path_of_b, lines[finding.key]) if finding.key in lines else ()
        yield _command(kind if failing else "warning", title, [finding.why, finding.next], *where)


def _command(
    kind: str, title: str, sentences: list[str], path: str | None = None, line: int | None = None
) -> str:
    fields = {"title": title}
    if path and line:
        root = os.environ.get("GITHUB_WORKSPACE") or "."
        fields |= {"file": os.path.relpath(visible(path), root), "line": str(line)}
    listed = ",".join(
        f"{name}={_escaped(text).replace(':', '%3A').replace(',', '%2C')}"
        for name, text in fields.items()
    )
    return f"::{kind} {listed}::{'%0A'.join(map(_escaped, sentences))}\n"


def _escaped(text: str) -> str:
    return inert_in_logs(visible(shorten(text, 500))).replace("%", "%25")
