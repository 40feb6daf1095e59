from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from envdiff.capture import Options, fingerprint_of, snapshot_local
from envdiff.capture.interpreter import choose
from envdiff.cli.console import check_output, deliver, note, progress
from envdiff.cli.options import output_option, python_option, snapshot_options
from envdiff.common.text import plural

if TYPE_CHECKING:
    from envdiff.model.fingerprint import Fingerprint

_WARNINGS_SHOWN = 5


@click.command("snapshot")
@output_option
@python_option
@click.option("--pid", type=click.IntRange(1), metavar="PID", help="Read a running process.")
@click.option("--ssh", metavar="HOST", help="Measure a machine over ssh.")
@click.option("--via", metavar="COMMAND", help="Measure through a command: 'docker exec -i web'.")
@snapshot_options
def command(
    output: str | None,
    python: str | None,
    pid: int | None,
    ssh: str | None,
    via: str | None,
    options: Options,
) -> None:
    """Record an environment's fingerprint."""
    if pid is not None and (python, ssh, via) != (None, None, None):
        raise click.UsageError(
            "--pid reads a process here, so it takes no --python, --ssh or --via"
        )
    check_output(output, *filter(None, [python]))
    with progress() as show:
        if pid is not None:
            from envdiff.jobs.process.service import snapshot_process

            fingerprint = fingerprint_of(snapshot_process(pid, options.request(), show))
        elif ssh is not None or via is not None:
            from envdiff.capture.remote import snapshot_remote

            fingerprint = snapshot_remote(
                ssh=ssh, via=via, python=python, options=options, on_progress=show
            )
        else:
            fingerprint = snapshot_here(python, options, show)
    deliver(fingerprint.to_json(), output)
    _report_trouble(fingerprint)
    if output not in (None, "-"):
        packages = sum(key.startswith("package.") for key in fingerprint.facts)
        note(f"wrote {output}: {plural(packages, 'package')}, id {fingerprint.id[:19]}")


def snapshot_here(
    python: str | None, options: Options, show: Callable[[str], None], **request: object
) -> Fingerprint:
    interpreter = choose(python)
    fingerprint = snapshot_local(interpreter.path, options, show, **request)
    note(f"measured {interpreter.path} ({interpreter.why})")
    return fingerprint


def _report_trouble(fingerprint: Fingerprint) -> None:
    for pattern, reason in sorted(fingerprint.failed.items()):
        note(f"{pattern} failed: {reason}")
    warnings = fingerprint.evidence.get("warnings", [])
    for warning in warnings[:_WARNINGS_SHOWN]:
        note(f"warning: {warning['message']}")
    if len(warnings) > _WARNINGS_SHOWN:
        note(f"{len(warnings) - _WARNINGS_SHOWN} more warnings are in the fingerprint")
