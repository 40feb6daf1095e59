from __future__ import annotations

import sys

import click

from envdiff.cli.console import (
    check_output,
    deliver,
    note,
    progress,
    require_posix,
    terminal_width,
    wants_color,
)
from envdiff.cli.options import format_option, job_outputs_option


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("job", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "--to",
    type=click.Choice(["x86-64-v2", "x86-64-v3", "x86-64-v4"]),
    default="x86-64-v3",
    show_default=True,
    help="The lowest CPU that must agree: SSE4.2, AVX2 or AVX-512.",
)
@click.option("-o", "env_file", metavar="FILE", help="Write the variables as NAME=value lines.")
@job_outputs_option
@click.option(
    "--emulation-limit",
    type=click.IntRange(0, 1_000_000),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="Stop a run under qemu after this, and check its calls so far. 0 emulates nothing.",
)
@format_option()
def command(
    job: tuple[str, ...],
    to: str,
    env_file: str | None,
    outputs: tuple[str, ...],
    emulation_limit: int,
    form: str,
) -> None:
    """Find the variables that make a job give the same bits on other CPUs.

    It runs the job about a dozen times, here and under qemu-x86_64 if that is installed, and also
    says what the job is sensitive to and which tolerance is fair. Exits 0 if the job is pinned, and
    1 if not.

    \b
      envdiff pin -o repro.env -- python job.py
    """
    require_posix("pin")
    from envdiff.pin.attempt import Request
    from envdiff.pin.experiment import pin
    from envdiff.render.pin import render

    check_output(env_file, *job, *outputs)
    with progress() as show:
        result = pin(Request(job, to, outputs, emulation_limit), show)
    is_pinned = result.outcome == "pinned"
    text = result.to_json() if form == "json" else render(result, terminal_width(), wants_color())
    if env_file == "-":
        click.echo(text, err=True, nl=False)
    else:
        deliver(text, None)
    if env_file and is_pinned:
        deliver(result.env_file(), env_file)
    if env_file not in (None, "-"):
        note(f"wrote {env_file}" if is_pinned else f"did not write {env_file}")
    sys.exit(0 if is_pinned else 1)
