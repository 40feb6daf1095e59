from __future__ import annotations

import click

from envdiff.capture import Options
from envdiff.capture.standalone import standalone_script
from envdiff.cli.console import deliver
from envdiff.cli.options import output_option, snapshot_options


@click.command("standalone")
@output_option
@snapshot_options
def command(output: str | None, options: Options) -> None:
    """Write a script that takes a snapshot, or records a run, without envdiff.

    Whoever reports a bug runs it with any Python 3.8 or later. The options are built into it.
    """
    deliver(standalone_script(options), output)
