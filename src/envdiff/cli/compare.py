from __future__ import annotations

import os
import shlex
from dataclasses import replace

import click

from envdiff.cli.console import check_output, deliver, note, to_stderr
from envdiff.cli.options import FILE, python_option, report_options
from envdiff.cli.sides import public_name, read_sides
from envdiff.model.report import Report
from envdiff.policy import gate
from envdiff.ranking import rank
from envdiff.render import View, render


@click.command("compare")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE, required=False)
@report_options
@click.option("--github", is_flag=True, help="Also annotate lines, and write the job summary.")
@python_option
def command(
    a: str,
    b: str | None,
    form: str,
    output: str | None,
    view: View,
    github: bool,
    python: str | None,
) -> int:
    """Rank the differences between A and B.

    Each is a fingerprint, or a listing such as pip freeze. Without B, A is compared with this
    machine, unless it is an issue that holds two environments.

    Exits 1 on a finding at or above --fail-on or on drift beyond the tolerance, and 2 if it could
    not compare.
    """
    check_output(output, a, b)
    if form == "text" and output and output.endswith((".html", ".json", ".md", ".xml")):
        note(f"{output} gets plain text; --format chooses another")
    sides, policy = read_sides(a, b, python), view.policy
    report = rank(*sides.with_outputs(policy), policy)
    gate.check_comparable(report, sides.names)
    runs = ["exit_status" in side.evidence for side in (sides.a, sides.b)]
    if runs[0] != runs[1]:
        run, other = "AB" if runs[0] else "BA"
        said = (
            f"{run} is a run and {other} is not, so the job's results were not compared. "
            f"Record {other} with `envdiff run` too."
        )
        report = replace(report, measured=[said, *report.measured])
    if report.next and os.path.isfile(a):
        named = f" {shlex.quote(public_name(a))} "
        report = replace(report, next=report.next.replace(" A.json ", named))
    view = view._replace(labels=sides.labels(), path_of_b=b or "")
    if report.first_divergence:
        from envdiff.render.places import source_line

        view = view._replace(source=source_line(report.first_divergence))
    deliver(render(form, report, view), output)
    if github:
        _tell_github(report, view)
    return gate.exit_status(report, policy, sides.names)


def _tell_github(report: Report, view: View) -> None:
    from envdiff.common.files import append_file
    from envdiff.render.github import annotate

    # A runner reads stderr too, and stdout holds the report alone.
    to_stderr("".join(annotate(report, view)))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        append_file(summary, render("markdown", report, view._replace(everything=False)))
