from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import click

from envdiff.agent.shared.record import Record
from envdiff.cli.console import check_output, note, progress, require_posix
from envdiff.cli.options import job_outputs_option, snapshot_options

if TYPE_CHECKING:
    from envdiff.capture import Options


@click.command(context_settings={"allow_interspersed_args": False})
@click.option(
    "-o", "destination", required=True, metavar="FILE", help="Write the fingerprint here."
)
@click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="NAME=PATH",
    help="Record the digest of a file or folder: data, weights.",
)
@click.option(
    "--config",
    "configs",
    multiple=True,
    metavar="NAME=PATH",
    help="Record a YAML, JSON or TOML file, without its secrets.",
)
@job_outputs_option
@click.option(
    "--repeat",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Run N times, to see whether the job repeats itself.",
)
@click.option("--no-calls", is_flag=True, help="Don't record the calls that the job's code makes.")
@click.option("--trace", is_flag=True, help="Find the layer where a model first differs.")
@click.option("--trace-steps", type=click.IntRange(1), metavar="N", help="Trace the first N steps.")
@click.option("--ssh", metavar="HOST", help="Run the job on a machine that has no envdiff.")
@click.option("--via", metavar="COMMAND", help="The same, through a command: 'docker exec -i app'.")
@click.option(
    "--python", metavar="PATH", help="With --ssh or --via: any Python 3.8 or later there."
)
@snapshot_options
@click.argument("job", nargs=-1, required=True, metavar="-- COMMAND...")
def command(
    job: tuple[str, ...],
    ssh: str | None,
    via: str | None,
    python: str | None,
    options: Options,
    **given: Any,
) -> None:
    """Run a job, and record its environment, inputs, calls and results.

    Exits as the command did, or with 125 if envdiff itself fails.

    \b
      envdiff run -o dev.json -- python job.py
    """
    require_posix("run")
    from envdiff.capture import fingerprint_of
    from envdiff.jobs.launcher import NotStartedError, signals
    from envdiff.jobs.run import Plan, conclude, record_run

    plan = Plan.of(request=options.request(), command=job, **given)
    # Through `docker exec` with a mounted folder too, the job's files may be these very ones.
    check_output(plan.destination, *plan.command, *plan.paths())
    configs = Record()

    def read_config(name: str, content: bytes | None = None) -> None:
        """Always here, since another machine may have no parser for YAML or TOML."""
        from envdiff.jobs.facts.configs import record_config

        record_config(name, os.path.expanduser(plan.configs[name]), configs, content)

    if ssh is not None or via is not None:
        from envdiff.capture.remote import route_to
        from envdiff.jobs.remote.near_end import record_elsewhere

        with route_to(ssh, via, python) as route:
            record = record_elsewhere(plan, route, read_config)
    elif python is not None:
        raise click.UsageError("--python is for --ssh and --via; here, name it in the command")
    else:
        for name in plan.configs:
            read_config(name)
        try:
            record = record_run(plan, progress, ["envdiff.model.fingerprint"])
        except NotStartedError as error:
            note(f"error: {error}")
            signals.exit_as(error.status)
    record.merge(configs)
    fingerprint_of(record).save(plan.destination)
    conclude(record, plan.destination, note)
