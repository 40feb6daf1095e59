from __future__ import annotations

from typing import TYPE_CHECKING

import click

from envdiff.cli.console import note, progress
from envdiff.cli.options import snapshot_options
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural, shorten

if TYPE_CHECKING:
    from envdiff.capture import Options
    from envdiff.fleet.collecting import Tally
    from envdiff.fleet.engines import Engine, Outcome


@click.command("snapshot")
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
def command(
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
