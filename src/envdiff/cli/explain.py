from __future__ import annotations

import click

from envdiff.cli.console import deliver, terminal_width
from envdiff.cli.options import load_policy, policy_option
from envdiff.render.explanation import explain


@click.command("explain")
@click.argument("key")
@policy_option
def command(key: str, policy_path: str | None) -> None:
    """Say what is known about a package, variable or other fact.

    KEY is a fact such as gpu.model, the name of a package or variable, or a rule's id.
    """
    deliver(explain(key, load_policy(policy_path), terminal_width()), None)
