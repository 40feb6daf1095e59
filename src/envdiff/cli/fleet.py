from __future__ import annotations

import glob
import os
from typing import TYPE_CHECKING

import click

from envdiff.cli.console import check_output, deliver, note, progress
from envdiff.cli.options import FILE, report_options, snapshot_options
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural, shorten

if TYPE_CHECKING:
    from envdiff.capture import Options
    from envdiff.fleet.collecting import Tally
    from envdiff.fleet.engines import Engine, Outcome
    from envdiff.render import View


@click.group("fleet")
def command() -> None:
    """Snapshot a whole cluster, and find the nodes that differ."""


@command.command("snapshot")
@click.option(
    "-o",
    "--output",
    "folder",
    metavar="FOLDER",
    type=click.Path(),
    required=True,
    help="Where to write NODE.json for each node.",
)
@click.option("--ray", metavar="ADDRESS", help="Each live Ray node: auto, HOST:PORT or ray://...")
@click.option("--slurm", is_flag=True, help="Each node of this allocation, else of the cluster.")
@click.option("--hosts", metavar="FILE", type=click.Path(), help="Each host in a file, over ssh.")
@click.option(
    "--via", metavar="TEMPLATE", help="With --hosts, instead of ssh: 'kubectl exec -i {host} --'."
)
@click.option("--python", metavar="PATH", help="The interpreter or environment on the nodes.")
@click.option(
    "--parallel",
    metavar="N",
    type=click.IntRange(min=1),
    default=32,
    show_default=True,
    help="How many nodes to ask at once.",
)
@click.option("--retry-failed", is_flag=True, help="Ask only nodes with no answer in the folder.")
@snapshot_options
def snapshot(
    folder: str,
    ray: str | None,
    slurm: bool,
    hosts: str | None,
    via: str | None,
    python: str | None,
    parallel: int,
    retry_failed: bool,
    options: Options,
) -> None:
    """Fingerprint every node of a cluster. The nodes need no envdiff.

    A node that is dead or slow is recorded as failed, and holds up no other.
    """
    from envdiff.fleet.collecting import collect

    if [ray is not None, slurm, hosts is not None].count(True) != 1:
        raise click.UsageError("give one of --ray ADDRESS, --slurm and --hosts FILE")
    if via is not None and hosts is None:
        raise click.UsageError("--via goes with --hosts FILE")
    if folder == "-":
        raise click.UsageError("-o takes a folder, since each node has a file of its own")

    with progress() as show:

        def on_arrival(node: str, outcome: Outcome, done: int, total: int) -> None:
            if isinstance(outcome, str):
                note(f"{done}/{total} {node} failed: {outcome}")
            elif outcome.failed:
                note(f"{done}/{total} {node} could not read {', '.join(sorted(outcome.failed))}")
            else:
                show(f"{done}/{total} {node}")

        show("looking for nodes")
        engine = _engine(ray, hosts, via, python, options)
        show(f"found {plural(len(engine.nodes), 'node')}")
        tally = collect(
            engine,
            folder,
            options,
            parallel=parallel,
            retry_failed=retry_failed,
            on_arrival=on_arrival,
        )
    _sum_up(tally, folder)


def _engine(
    ray: str | None, hosts: str | None, via: str | None, python: str | None, options: Options
) -> Engine:
    from envdiff.fleet.engines.hosts import Hosts
    from envdiff.fleet.engines.ray import Ray
    from envdiff.fleet.engines.slurm import Slurm

    if ray is not None:
        return Ray(ray, python, options)
    return Slurm(python) if hosts is None else Hosts(hosts, via, python)


def _sum_up(tally: Tally, folder: str) -> None:
    if tally.strangers:
        names = shorten(", ".join(tally.strangers), 100)
        note(f"{folder} also holds files of other nodes, which `fleet compare` counts: {names}")
    answered = len(tally.asked) - len(tally.failed)
    if not answered and not tally.kept:
        raise EnvdiffError(f"no node answered; the reasons are above, and in the files in {folder}")
    parts = [f"{answered:,} of {plural(len(tally.asked), 'node')} answered"] if tally.asked else []
    if tally.kept:
        parts.append(f"{plural(len(tally.kept), 'node')} had answered before")
    if tally.failed:
        parts.append(f"--retry-failed asks only the {len(tally.failed):,} that failed")
    note(f"{folder}: {'; '.join(parts)}")


class _Command(click.Command):
    """``--bad a b c``, which click has no notation for, becomes ``--bad a --bad b --bad c``."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled_out: list[str] = []
        for argument in args:
            if spelled_out[-2:-1] == ["--bad"] and not argument.startswith("-"):
                spelled_out.append("--bad")
            spelled_out.append(argument)
        return super().parse_args(ctx, spelled_out)


@command.command("compare", cls=_Command)
@click.argument("folder", type=click.Path(), required=False)
@click.option("--baseline", type=FILE, metavar="FILE", help="Compare with this, not the majority.")
@click.option("--bad", multiple=True, metavar="NODE...", help="Nodes known to give wrong numbers.")
@report_options
def compare(
    folder: str | None,
    baseline: str | None,
    bad: tuple[str, ...],
    form: str,
    output: str | None,
    view: View,
) -> int:
    """Group a folder's fingerprints, and rank how each group departs.

    Harmless differences split no group, except under --fail-on any. Exits as compare does.
    """
    from envdiff.cli.sides import public_name
    from envdiff.fleet.report import compare_fleet
    from envdiff.policy import gate
    from envdiff.readers import read_file
    from envdiff.render import wording
    from envdiff.render.fleet import render_fleet

    if folder is None:
        if len(bad) < 2:
            raise click.UsageError("Missing argument 'FOLDER'.")
        folder, bad = bad[-1], bad[:-1]
    check_output(output, baseline, *glob.glob(os.path.join(glob.escape(folder), "*.json")))
    policy = view.policy
    names = [name for listed in bad for name in listed.split(",") if name]
    reference = read_file(baseline) if baseline else None
    if reference is not None and not (reference.facts or reference.candidates):
        raise EnvdiffError(f"{baseline} has no facts; choose another baseline")
    fleet = compare_fleet(folder, reference, names, policy, exact=policy.fail_on == "any")
    view = view._replace(labels=(public_name(baseline or ""), ""))
    deliver(render_fleet(form, fleet, view), output)
    usual = baseline or fleet.groups[0].nodes[0]
    answered = [group for group in fleet.groups if not gate.is_excused(group.report, policy)]
    return max(
        gate.exit_status(group.report, policy, (usual, wording.some(group.nodes, 3)))
        for group in answered or fleet.groups
    )
