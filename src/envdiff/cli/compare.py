from __future__ import annotations

import click

from envdiff.cli.console import check_output, deliver, note, terminal_width, wants_color
from envdiff.cli.options import FILE, python_option, report_options
from envdiff.cli.sides import read_sides
from envdiff.policy import Policy, gate
from envdiff.ranking import rank
from envdiff.render import View, render


@click.command("compare")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE, required=False)
@report_options
@python_option
def command(
    a: str,
    b: str | None,
    form: str,
    output: str | None,
    everything: bool,
    policy: Policy,
    python: str | None,
) -> int:
    """Rank the differences between A and B.

    Each is a fingerprint, or a listing such as pip freeze. Without B, it is this machine,
    unless A is an issue that holds two environments.

    Exits 1 on a finding at or above --fail-on or on measured drift, and 2 on trouble.
    """
    check_output(output, a, b)
    if form == "text" and output and output.endswith((".html", ".json", ".md", ".xml")):
        note(f"{output} gets plain text; --format chooses another")
    sides = read_sides(a, b, python)
    report = rank(*sides.within(policy), policy)
    gate.check_comparable(report, sides.names)
    view = View(sides.labels(), policy, everything, terminal_width(output), wants_color(output))
    deliver(render(form, report, view), output)
    return gate.exit_status(report, policy, sides.names)
