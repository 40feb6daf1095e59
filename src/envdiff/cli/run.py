from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

from envdiff.agent.shared.record import Record
from envdiff.cli.console import check_output, note, progress
from envdiff.cli.options import snapshot_options
from envdiff.common.errors import EnvdiffError

if TYPE_CHECKING:
    from envdiff.capture import Options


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
    from envdiff.jobs.ending import conclude
    from envdiff.jobs.injection import Recording
    from envdiff.jobs.launcher import NotStartedError
    from envdiff.jobs.recording import Plan, check_destination, record_run
    from envdiff.jobs.signals import exit_as
    from envdiff.model.fingerprint import from_document

    recording = Recording(not no_calls, trace or trace_steps is not None, trace_steps)
    plan = Plan(job, destination, options.request(), inputs, configs, outputs, repeat, recording)
    check_destination(plan)
    check_output(destination, *job, *plan.paths())
    settings = _read_configs(configs)
    try:
        record = Record.of(record_run(plan, progress))
    except NotStartedError as error:
        note(f"error: {error}")
        exit_as(error.status)
    record.merge(settings)
    from_document(record.document()).save(destination)
    conclude(record.document(), destination, note)


def _read_configs(paths: Mapping[str, str]) -> Record:
    record = Record()
    for name, path in paths.items():
        from envdiff.agent.shared.host import Host
        from envdiff.agent.shared.redact import Redactor
        from envdiff.jobs.configs import record_config

        record_config(name, path, record, Redactor(Host({})))
    return record
