from __future__ import annotations

import math
import os
import sys
from typing import TYPE_CHECKING

import click

from envdiff.cli.console import deliver, note, progress, terminal_width, wants_color
from envdiff.common.errors import EnvdiffError

if TYPE_CHECKING:
    from envdiff.bisect.experiment import Experiment
    from envdiff.bisect.result import Trial


def _finite(context: click.Context, parameter: click.Parameter, value: float) -> float:
    if not math.isfinite(value):
        raise click.BadParameter(f"{value} is not a finite number")
    return value


@click.command()
@click.argument("a")
@click.argument("b")
@click.argument("job", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("-y", "--yes", is_flag=True, help="Install what the files name without asking.")
@click.option(
    "--rtol",
    type=click.FloatRange(0),
    default=0.0,
    callback=_finite,
    metavar="X",
    help="Relative tolerance. By default, numbers must be equal bit for bit.",
)
@click.option(
    "--atol",
    type=click.FloatRange(0),
    default=0.0,
    callback=_finite,
    metavar="X",
    help="Absolute tolerance.",
)
@click.option(
    "--repeat",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Run each mix up to N times, for drift that appears only sometimes.",
)
@click.option(
    "--output",
    "outputs",
    multiple=True,
    metavar="PATH",
    help="A file or folder that the job writes, to compare instead of what it prints.",
)
@click.option("--releases", is_flag=True, help="Find a guilty package's first release to drift.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=1800.0,
    callback=_finite,
    metavar="SECONDS",
    help="The time limit of each run.  [default: 1800]",
)
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text")
def command(
    a: str,
    b: str,
    job: tuple[str, ...],
    yes: bool,
    rtol: float,
    atol: float,
    repeat: int,
    outputs: tuple[str, ...],
    releases: bool,
    timeout: float,
    style: str,
) -> None:
    """Prove which differences cause the drift, by running a job in mixes of A and B.

    Both sides are rebuilt here with uv, in throw-away environments. Exits 0 if a cause is found,
    and 1 if not. After Ctrl-C, the same command resumes.

    \b
      envdiff bisect dev.json prod.json -- python repro.py
    """
    if os.name != "posix":
        raise EnvdiffError("bisect needs Linux or macOS; on Windows, use WSL")
    from envdiff.bisect.experiment import Experiment, Request
    from envdiff.bisect.job import Job
    from envdiff.bisect.runs import Tolerance
    from envdiff.readers import read_file
    from envdiff.render.bisection import progress_line, render

    if a == b == "-":
        raise EnvdiffError("only one of A and B can be stdin; save the other to a file")
    request = Request((a, b), Job(job, outputs, timeout), Tolerance(rtol, atol), repeat, releases)
    experiment = Experiment(read_file(a), read_file(b), request)
    if not yes:
        _ask(experiment, releases)
    with progress() as show:
        trials: list[Trial] = []

        def on_trial(trial: Trial) -> None:
            trials.append(trial)
            show(progress_line(trials, len(experiment.plan.changes)))

        try:
            result = experiment.run(show, on_trial)
        except KeyboardInterrupt:
            note("interrupted; the same command resumes")
            raise
    text = result.to_json() if style == "json" else render(result, terminal_width(), wants_color())
    deliver(text, None)
    sys.exit(0 if result.outcome == "found" else 1)


def _ask(experiment: Experiment, releases: bool) -> None:
    from envdiff.render.bisection import consent

    click.echo(consent(experiment, releases), err=True)
    if sys.stdin is None or not sys.stdin.isatty():
        raise EnvdiffError("there is no terminal to ask on; pass --yes to install the above")
    click.echo("Install these and run the command? [y/N] ", err=True, nl=False)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise EnvdiffError("nothing was installed; answer y, or pass --yes")
