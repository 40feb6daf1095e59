from __future__ import annotations

import os

import click

from envdiff.cli.console import note
from envdiff.cli.options import FILE, policy_option, python_option
from envdiff.cli.sides import read_sides
from envdiff.common.documents import read_text
from envdiff.common.files import write_file
from envdiff.common.text import plural
from envdiff.policy import gate
from envdiff.policy.files import DEFAULT_NAME, find_policy, parse_policy
from envdiff.ranking import rank
from envdiff.ranking.acceptance import entries_for


@click.command("accept")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE, required=False)
@click.option("--reason", default="known difference", metavar="TEXT", help="Why they are fine.")
@policy_option
@python_option
def command(
    a: str, b: str | None, reason: str, policy_path: str | None, python: str | None
) -> None:
    """Accept today's differences, so that only new ones fail.

    Each is added to the policy with its two values, and fails again if either changes.
    """
    from envdiff.policy.editing import with_accepted

    if not reason.strip():
        raise click.UsageError("--reason can't be empty")
    path = policy_path or find_policy() or DEFAULT_NAME
    text = read_text(path) if os.path.exists(path) else ""
    first, second, names = read_sides(a, b, python)
    policy = parse_policy(path, text)
    report = rank(first, second, policy)
    gate.check_comparable(report, names)
    entries = entries_for(report, first, second, reason)
    for gap in gate.blind_spots(report, policy):
        note(f"warning: {gap.key} could not be collected, so nothing of it is accepted")
    if entries:
        write_file(path, with_accepted(path, text, entries))
    note(f"accepted {plural(len(entries), 'new difference')}" + f" in {path}" * bool(entries))
