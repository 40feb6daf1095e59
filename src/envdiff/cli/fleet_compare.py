from __future__ import annotations

import glob
import os

import click

from envdiff.cli.console import check_output, deliver, terminal_width, wants_color
from envdiff.cli.options import FILE, report_options
from envdiff.common.errors import EnvdiffError
from envdiff.policy import Policy


class _Command(click.Command):
    """``--bad a b c``, which click has no notation for, becomes ``--bad a --bad b --bad c``."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled_out: list[str] = []
        for argument in args:
            if spelled_out[-2:-1] == ["--bad"] and not argument.startswith("-"):
                spelled_out.append("--bad")
            spelled_out.append(argument)
        return super().parse_args(ctx, spelled_out)


@click.command("compare", cls=_Command)
@click.argument("folder", type=click.Path(), required=False)
@click.option("--baseline", type=FILE, metavar="FILE", help="Compare with this, not the majority.")
@click.option("--bad", multiple=True, metavar="NODE...", help="Nodes known to give wrong numbers.")
@report_options
def command(
    folder: str | None,
    baseline: str | None,
    bad: tuple[str, ...],
    form: str,
    output: str | None,
    everything: bool,
    policy: Policy,
) -> int:
    """Group a folder's fingerprints, and rank how each group departs.

    Harmless differences split no group, except under --fail-on any. Exits as compare does.
    """
    from envdiff.cli.sides import public_name
    from envdiff.fleet.report import compare_fleet
    from envdiff.policy import gate
    from envdiff.readers import read_file
    from envdiff.render import View, wording
    from envdiff.render.fleet import render_fleet

    if folder is None:
        if len(bad) < 2:
            raise click.UsageError("Missing argument 'FOLDER'.")
        folder, bad = bad[-1], bad[:-1]
    check_output(output, baseline, *glob.glob(os.path.join(glob.escape(folder), "*.json")))
    names = [name for listed in bad for name in listed.split(",") if name]
    reference = read_file(baseline) if baseline else None
    if reference is not None and not (reference.facts or reference.candidates):
        raise EnvdiffError(f"{baseline} has no facts; choose another baseline")
    fleet = compare_fleet(folder, reference, names, policy, exact=policy.fail_on == "any")
    view = View(
        (public_name(baseline or ""), ""),
        policy,
        everything,
        terminal_width(output),
        wants_color(output),
    )
    deliver(render_fleet(form, fleet, view), output)
    usual = baseline or fleet.groups[0].nodes[0]
    answered = [group for group in fleet.groups if not gate.is_excused(group.report, policy)]
    return max(
        gate.exit_status(group.report, policy, (usual, wording.some(group.nodes, 3)))
        for group in answered or fleet.groups
    )
