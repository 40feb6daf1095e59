from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from envdiff.cli.console import check_output, note, progress
from envdiff.cli.options import snapshot_options
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural

if TYPE_CHECKING:
    from envdiff.capture import Options
    from envdiff.model.fingerprint import Fingerprint


def _named_paths(
    context: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> dict[str, str]:
    paths: dict[str, str] = {}
    for value in values:
        name, _, path = value.partition("=")
        if not path or not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise click.BadParameter(f"{value!r} is not NAME=PATH, such as data=train.csv")
        if name in paths:
            raise click.BadParameter(f"the name {name!r} is given twice")
        # A shell leaves the ~ after = as it is.
        paths[name] = os.path.expanduser(path)
    return paths


@click.command(context_settings={"allow_interspersed_args": False})
@click.option(
    "-o", "destination", required=True, metavar="FILE", help="Write the fingerprint here."
)
@click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="NAME=PATH",
    callback=_named_paths,
    help="Record the digest of a file or folder: data, weights.",
)
@click.option(
    "--config",
    "configs",
    multiple=True,
    metavar="NAME=PATH",
    callback=_named_paths,
    help="Record a YAML, JSON or TOML file, without its secrets.",
)
@click.option(
    "--output",
    "outputs",
    multiple=True,
    metavar="PATH",
    help="A file or folder that the job writes, to compare instead of what it prints.",
)
@click.option(
    "--repeat",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Run N times, to see whether the job repeats itself.",
)
@click.option("--no-calls", is_flag=True, help="Don't record the calls that the job's code makes.")
@click.option("--trace", is_flag=True, help="Sketch the values in torch modules and envdiff.watch.")
@click.option("--trace-steps", type=click.IntRange(1), metavar="N", help="Trace the first N steps.")
@snapshot_options
@click.argument("job", nargs=-1, required=True, metavar="-- COMMAND...")
def command(
    job: tuple[str, ...],
    destination: str,
    inputs: dict[str, str],
    configs: dict[str, str],
    outputs: tuple[str, ...],
    repeat: int,
    no_calls: bool,
    trace: bool,
    trace_steps: int | None,
    options: Options,
) -> None:
    """Run a job, and fingerprint what it loaded, was given and produced.

    Exits as the command did, or with 125 if envdiff itself fails.

    \b
      envdiff run -o dev.json -- python job.py
    """
    if os.name != "posix":
        raise EnvdiffError("run needs Linux or macOS; on Windows, use WSL")
    from envdiff.jobs.injection import Recording
    from envdiff.jobs.launcher import NotStartedError
    from envdiff.jobs.recording import Plan, record_run
    from envdiff.jobs.signals import exit_as

    if destination == "-":
        raise EnvdiffError("stdout is the job's; give -o a file")
    check_output(destination)
    for path in (*outputs, *inputs.values(), *configs.values(), *job):
        if os.path.realpath(path) == os.path.realpath(destination) != os.devnull:
            raise EnvdiffError(f"-o would overwrite {path}, which is the job's; name another file")
    for path in outputs:
        if os.path.realpath(destination).startswith(os.path.join(os.path.realpath(path), "")):
            raise EnvdiffError(f"-o is inside {path}, and would count as output; put it elsewhere")
    recording = Recording(not no_calls, trace or trace_steps is not None, trace_steps)
    plan = Plan(job, destination, options, inputs, configs, outputs, repeat, recording)
    try:
        fingerprint, status = record_run(plan, progress)
    except NotStartedError as error:
        note(f"error: {error}")
        exit_as(error.status)
    fingerprint.save(destination)
    for line in _remarks(fingerprint):
        note(line)
    note(f"wrote {destination}, with {', '.join(_user_data(fingerprint)) or 'none of your data'}")
    # Writing to stdout itself, the job would have failed.
    if status == 0 and not outputs and "output.stdout" in fingerprint.failed:
        raise EnvdiffError(fingerprint.failed["output.stdout"])
    exit_as(status)


def _remarks(fingerprint: Fingerprint) -> Iterator[str]:
    for warning in fingerprint.evidence.get("warnings", ()):
        yield f"warning: {warning['message']}"
    for key, reason in fingerprint.failed.items():
        yield f"warning: could not record {key}: {reason}"
    repeats = fingerprint.evidence.get("repeats")
    if repeats and repeats["runs"] > 1 and not repeats["unstable"]:
        yield f"the job gave the same output in all {repeats['runs']} runs"


def _user_data(fingerprint: Fingerprint) -> Iterator[str]:
    """What the file holds of the user's own, beyond a snapshot."""
    from envdiff.measure.outputs import from_document

    known = {key for key, value in fingerprint.facts.items() if value is not None}
    for key, document in fingerprint.evidence.get("outputs", {}).items():
        if key in known and (output := from_document(document)):
            count = sum(len(part.numbers) for part in output.parts.values())
            source = "what the job printed" if key == "output.stdout" else key.partition(".")[2]
            names = " and field names" if output.parts.keys() - {"", "digests"} else ""
            yield f"{plural(count, 'number') if count else 'a digest'}{names} from {source}"
    for name in fingerprint.evidence.get("configs", ()):
        yield f"the values of config {name} (secrets withheld)"
    for prefix, what in (
        ("input.", "digests of the inputs"),
        ("seed.", "the seeds"),
        ("git.", "the git commit"),
        ("trace.", "module names and sketches of their tensors"),
    ):
        if any(key.startswith(prefix) for key in known):
            yield what
