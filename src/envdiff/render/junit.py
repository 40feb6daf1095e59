"""The report as test results: what fails here is exactly what fails the gate."""

from __future__ import annotations

from collections.abc import Iterable
from xml.etree import ElementTree

from envdiff.common.text import visible
from envdiff.model.report import Report
from envdiff.policy import Policy, gate
from envdiff.render import View, wording


def report(report: Report, view: View) -> str:
    return document([suite(f"{view.labels[0]} against {view.labels[1]}", report, view.policy)])


def document(suites: Iterable[ElementTree.Element]) -> str:
    root = ElementTree.Element("testsuites", name="envdiff")
    root.extend(list(suites))
    _count(root)
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def suite(name: str, report: Report, policy: Policy) -> ElementTree.Element:
    element = ElementTree.Element("testsuite", name=visible(name))
    is_gated = policy.fail_on != "never"

    def add(kind: str, key: str, outcome: str, message: str, *details: str) -> None:
        case = ElementTree.SubElement(
            element, "testcase", classname=f"envdiff.{kind}", name=visible(key)
        )
        attributes = {} if outcome == "system-out" else {"message": visible(message)}
        lines = map(visible, (message, *details))
        ElementTree.SubElement(case, outcome, attributes).text = "\n".join(lines)

    measured = (*report.opening, *report.measured)
    add("summary", "verdict", "system-out", wording.verdict(report), *measured)
    failed = {finding.key for finding in gate.failing_findings(report, policy)}
    for finding in report.findings:
        add(
            finding.category,
            finding.key,
            "failure" if finding.key in failed else "system-out",
            f"{finding.level}: {wording.change(finding.key, finding.a, finding.b)}",
            finding.why,
            f"Expect {wording.expectation(finding)}.",
            f"Next: {finding.next}",
            *(f"With {sentence}" for sentence in wording.related(finding, report)),
        )
    failure, error = ("failure", "error") if is_gated else ("system-out", "system-out")
    for symptom in report.symptoms:
        values = ("{}: {} -> {}".format(*wording.value_row(value)) for value in symptom.worst)
        outcome = "system-out" if symptom.within_tolerance else failure
        add("symptom", symptom.key, outcome, symptom.detail, *report.opening, *values)
    for test in report.tests:
        add("test", test.id, failure, wording.changed_test(test))
    for number, sentence in enumerate(report.inconclusive, 1):
        add("inconclusive", f"result {number}", error, sentence)
    for accepted in report.accepted:
        add("accepted", accepted.key, "skipped", f"accepted: {accepted.reason}")
    blind = set(gate.blind_spots(report, policy))
    for gap in report.not_compared:
        outcome = error if gap in blind else "skipped"
        add("not-compared", f"{gap.key} ({gap.side})", outcome, wording.gap(gap))
    for warning in report.warnings:
        add("warning", f"{warning.id} ({warning.side})", "system-out", warning.message)
    _count(element)
    return element


def _count(element: ElementTree.Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
