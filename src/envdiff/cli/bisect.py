from __future__ import annotations

import contextlib
import os
import shutil
import sys
from typing import TYPE_CHECKING

import click

from envdiff.cli.console import deliver, note, progress, require_posix, terminal_width, wants_color
from envdiff.cli.options import Finite, format_option, job_outputs_option, tolerance_options
from envdiff.common.errors import EnvdiffError

if TYPE_CHECKING:
    from envdiff.bisect.result import Trial
    from envdiff.jobs.dimensions.plan import Plan


class _WithJob(click.Command):
    """B is optional, so only the ``--`` tells where the files end."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            ctx.meta["job"] = tuple(args[args.index("--") + 1 :])
            args = args[: args.index("--")]
        return super().parse_args(ctx, args)


@click.command(cls=_WithJob)
@click.argument("words", nargs=-1, required=True, metavar="A [B] -- COMMAND...")
@click.option(
    "--export",
    metavar="FOLDER",
    help="Write the fix that was tried, and a script that shows the drift without your code.",
)
@click.option("-y", "--yes", is_flag=True, help="Install what the files name without asking.")
@tolerance_options
@click.option(
    "--repeat",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Run each mix up to N times, for drift that appears only sometimes.",
)
@job_outputs_option
@click.option("--releases", is_flag=True, help="Find the first release of the package at fault.")
@click.option(
    "--timeout",
    type=Finite(0, min_open=True),
    default=1800.0,
    metavar="SECONDS",
    help="The time limit of each run.  [default: 1800]",
)
@format_option()
def command(
    words: tuple[str, ...],
    export: str | None,
    yes: bool,
    rtol: float | None,
    atol: float | None,
    repeat: int,
    outputs: tuple[str, ...],
    releases: bool,
    timeout: float,
    form: str,
) -> None:
    """Prove which differences cause the drift, by running a job in mixes of A and B.

    Without B, this machine is B. Its environment is never changed. Exits 0 if a cause is found,
    and 1 if not. After Ctrl-C, the same command resumes.

    \b
      envdiff run -o good.json -- python job.py                # where it is right
      envdiff bisect good.json --export fix -- python job.py   # where it is wrong
    """
    require_posix("bisect")
    from envdiff.bisect.experiment import Request, bisect
    from envdiff.bisect.stages import Console
    from envdiff.cli.sides import public_name
    from envdiff.measure.outputs import Tolerance
    from envdiff.readers import read_file
    from envdiff.render.bisection import progress_line, render

    job = click.get_current_context().meta.get("job")
    files, job = (words, job) if job is not None else (words[:2], words[2:])
    is_program = len(words) > 2 and not os.path.exists(words[1]) and shutil.which(words[1])
    if len(files) > 2 or not job or is_program:
        raise click.UsageError("give one or two files, then -- and the job's command")
    if files == ("-", "-"):
        raise EnvdiffError("only one of A and B can be stdin; save the other to a file")
    a, *b = map(read_file, files)
    tolerance = Tolerance(rtol or 0.0, atol or 0.0)
    request = Request(files, job, outputs, timeout, tolerance, repeat, releases, export)
    with contextlib.ExitStack() as stack:
        shows = [stack.enter_context(progress())]
        trials: dict[bool, list[Trial]] = {False: [], True: []}

        def on_trial(trial: Trial, is_call: bool) -> None:
            trials[is_call].append(trial)
            shows[-1](progress_line(trials[is_call], is_call))

        def ask(plan: Plan) -> None:
            if not yes:
                stack.close()
                _ask(plan, releases)
                shows.append(stack.enter_context(progress()))

        try:
            console = Console(lambda message: shows[-1](message), on_trial, ask)
            result = bisect(a, b[0] if b else None, request, console)
        except KeyboardInterrupt:
            note("interrupted; the same command resumes")
            raise
    names = [*map(public_name, files), "this machine"][:2]
    width, color = terminal_width(), wants_color()
    deliver(result.to_json() if form == "json" else render(result, names, width, color), None)
    sys.exit(0 if result.outcome == "found" else 1)


def _ask(plan: Plan, releases: bool) -> None:
    from envdiff.render.bisection import consent

    click.echo(consent(plan, releases), err=True)
    if sys.stdin is None or not sys.stdin.isatty():
        raise EnvdiffError("there is no terminal to ask on; pass --yes to install the above")
    click.echo("Install these and run the command? [y/N] ", err=True, nl=False)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise EnvdiffError("nothing was installed; answer y, or pass --yes")
