"""Options that several commands share."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from envdiff.cli.console import check_output, note, terminal_width, wants_color

if TYPE_CHECKING:
    from envdiff.model.report import Threshold
    from envdiff.policy import Policy

Command = Callable[..., Any]

FILE = click.Path(allow_dash=True, readable=False)
output_option = click.option("-o", "--output", type=FILE, metavar="FILE", help="Write to FILE.")
python_option = click.option(
    "--python", type=FILE, metavar="PATH", help="The interpreter or environment to measure."
)
job_outputs_option = click.option(
    "--output",
    "outputs",
    multiple=True,
    metavar="PATH",
    help="A file or folder that the job writes, to compare instead of what it prints.",
)
policy_option = click.option(
    "--policy",
    "policy_path",
    type=FILE,
    metavar="FILE",
    help="The policy.  [default: envdiff.yaml, or pyproject.toml's tool.envdiff]",
)


class Finite(click.FloatRange):
    """A range lets NaN and infinity through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


def format_option(*others: str, help: str | None = None) -> Callable[[Command], Command]:
    """Passes ``form``: text, json, or one of the others."""
    forms = click.Choice(["text", "json", *others])
    return click.option(
        "--format", "form", type=forms, default="text", show_default=True, help=help
    )


def tolerance_options(function: Command) -> Command:
    """Passes ``rtol`` and ``atol``, which are None unless they were given."""
    option = functools.partial(click.option, type=Finite(0), metavar="X")
    return _with_options(
        function,
        option("--rtol", help="Let outputs differ by this share of a value."),
        option("--atol", help="Let outputs differ by this much, plus --rtol."),
    )


def fail_on_option(function: Command) -> Command:
    from envdiff.model.report import THRESHOLDS

    explained = "Fail on a finding of this level or higher.  [default: high]"
    return click.option("--fail-on", type=click.Choice(THRESHOLDS), help=explained)(function)


def _with_options(function: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        function = option(function)
    return function


def snapshot_options(function: Command) -> Command:
    """Passes what to record as ``options``."""

    @functools.wraps(function)
    def with_options(**arguments: Any) -> Any:
        from envdiff.capture import Options

        options = Options(**{name: arguments.pop(name) for name in Options._fields})
        if options.variables:
            _check_variables(options.variables)
        return function(
            options=options._replace(probe=options.probe or options.probe_gpu), **arguments
        )

    return _with_options(
        with_options,
        click.option("--probe", is_flag=True, help="Also measure basic operations, on the CPU."),
        click.option("--probe-gpu", is_flag=True, help="Like --probe, on the GPU too."),
        click.option(
            "--env", "variables", multiple=True, metavar="NAME", help="Also record this variable."
        ),
        click.option(
            "--exclude",
            multiple=True,
            metavar="PACKAGE",
            help="Leave out a private package; * matches.",
        ),
        click.option("--label", metavar="TEXT", help="A name for this side in reports."),
        click.option(
            "--collector-timeout",
            "timeout",
            type=Finite(0, 86400, min_open=True),
            default=30.0,
            metavar="SECONDS",
            help="Give up on a step that hangs, such as asking the GPU driver.  [default: 30]",
        ),
    )


def _check_variables(names: Sequence[str]) -> None:
    from envdiff.agent.shared.redact import is_secret_name

    # Not quoted in the message: with Docker's NAME=VALUE, or $NAME, it would hold the value.
    if not all(re.fullmatch(r"[^\W\d][\w.-]*\*?", name) for name in names):
        raise click.UsageError("--env takes only a variable's name; set its value in the shell")
    for name in filter(is_secret_name, names):
        note(f"{name} is named like a secret, so only whether it is set is recorded")


def report_options(function: Command) -> Command:
    """Passes ``view``: how to show the report, and the policy with the flags laid over it."""

    @functools.wraps(function)
    def with_policy(
        everything: bool,
        policy_path: str | None,
        fail_on: Threshold | None,
        rtol: float | None,
        atol: float | None,
        uses: tuple[str, ...],
        allow_unknown: tuple[str, ...],
        **arguments: Any,
    ) -> Any:
        from envdiff.agent.shared.names import normal_key
        from envdiff.policy import package_names
        from envdiff.render import View

        output = arguments["output"]
        check_output(output, policy_path)
        policy = load_policy(policy_path)
        policy = policy._replace(
            fail_on=fail_on or policy.fail_on,
            rtol=policy.rtol if rtol is None else rtol,
            atol=policy.atol if atol is None else atol,
            uses=[*policy.uses, *package_names(uses)],
            allow_unknown=[*policy.allow_unknown, *map(normal_key, allow_unknown)],
        )
        view = View(("A", "B"), policy, everything, terminal_width(output), wants_color(output))
        return function(view=view, **arguments)

    return _with_options(
        with_policy,
        format_option("markdown", "html", "junit"),
        output_option,
        click.option("--all", "everything", is_flag=True, help="List every difference."),
        fail_on_option,
        tolerance_options,
        click.option(
            "--uses",
            multiple=True,
            metavar="PACKAGE",
            help="What the job uses; what can't reach it ranks lower.",
        ),
        policy_option,
        click.option(
            "--allow-unknown",
            multiple=True,
            metavar="PATTERN",
            help="Pass although these facts could not be read, as in 'gpu.*'.",
        ),
    )


def load_policy(path: str | None) -> Policy:
    from envdiff.policy import Policy
    from envdiff.policy.files import find_policy, read_policy

    found = path or find_policy()
    if found and not path:
        note(f"using the policy in {found}")
    return read_policy(found) if found else Policy()
