from __future__ import annotations

import os

import click

from envdiff.cli.console import note
from envdiff.cli.options import FILE, fail_on_option, policy_option, python_option
from envdiff.cli.sides import read_sides
from envdiff.common.documents import read_text
from envdiff.common.files import check_writable, locked, rewrite_lines
from envdiff.common.text import plural
from envdiff.model.report import Threshold
from envdiff.policy import Acceptance, gate
from envdiff.policy.files import DEFAULT_NAME, find_policy, parse_policy
from envdiff.ranking import acceptance, rank


@click.command("accept")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE, required=False)
@click.option("--reason", default="known difference", metavar="TEXT", help="Why they are fine.")
@click.option("--prune", is_flag=True, help="Also drop the entries that no longer match.")
@fail_on_option
@policy_option
@python_option
def command(
    a: str,
    b: str | None,
    reason: str,
    prune: bool,
    fail_on: Threshold | None,
    policy_path: str | None,
    python: str | None,
) -> None:
    """Accept today's differences, so that only new ones fail.

    Each failing finding is added to the policy with its values and consequences, and fails again
    if one of them changes.
    """
    from envdiff.policy.editing import edited

    if not reason.strip():
        raise click.UsageError("--reason can't be empty")
    path = policy_path or find_policy() or DEFAULT_NAME
    check_writable(path)
    sides = read_sides(a, b, python)
    with locked(path):
        text = read_text(path) if os.path.exists(path) else ""
        policy = parse_policy(path, text)
        threshold = fail_on or policy.fail_on
        policy = policy._replace(fail_on="high" if threshold == "never" else threshold)
        first, second = sides.with_outputs(policy)
        whole = rank(first, second, policy._replace(accept=()))
        gate.check_comparable(whole, sides.names)
        stale = acceptance.stale(policy.accept, whole, first, second)
        added: list[Acceptance] = []
        # With one suspect set aside, the evidence can point at the next.
        while True:
            report = rank(first, second, policy._replace(accept=[*policy.accept, *added]))
            entries = acceptance.entries_for(report, policy, first, second, reason)
            if not (entries := [entry for entry in entries if entry not in added]):
                break
            added += entries
        if added or (prune and stale):
            rewrite_lines(path, text, edited(path, text, added, stale if prune else ()))
    for gap in gate.blind_spots(report, policy):
        note(f"warning: {gap.key} could not be collected, so nothing of it is accepted")
    for key in [*(s.key for s in report.failing_symptoms), *(t.id for t in report.tests[:3])]:
        note(f"warning: {key} can't be accepted, and still fails")
    note(f"accepted {plural(len(added), 'new difference')}" + f" in {path}" * bool(added))
    if report.findings:
        rest = plural(len(report.findings), "finding")
        note(f"left out {rest} below {policy.fail_on}; --fail-on any accepts all")
    if stale:
        keys = ", ".join(entry.key for entry in stale)
        note(f"dropped {keys}" if prune else f"no longer matching: {keys}; --prune drops them")
