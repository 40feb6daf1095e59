"""The two sides of a comparison: files, or a file and this machine."""

from __future__ import annotations

import os
from typing import NamedTuple

import click

from envdiff.cli.console import progress
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Scalar
from envdiff.policy import Policy
from envdiff.readers import read_environments, read_file


class Sides(NamedTuple):
    a: Fingerprint
    b: Fingerprint
    names: tuple[str, str]
    """What to call them on stderr: their paths as they were typed."""

    def with_outputs(self, policy: Policy) -> tuple[Fingerprint, Fingerprint]:
        """A tolerance must hold for every number, so large outputs are read again if at hand."""
        if not (policy.rtol or policy.atol or policy.outputs):
            return self.a, self.b
        from envdiff.measure.outputs import with_files_at_hand

        a, b = ([os.path.dirname(name) or ".", "."] for name in self.names)
        return with_files_at_hand(self.a, a), with_files_at_hand(self.b, b)

    def labels(self) -> tuple[str, str]:
        """What to call them in a report, which is passed on and so tells of no folders."""
        a, b = (public_name(name) for name in self.names)
        if a == b:
            a, b = (public_name(name, folders=1) for name in self.names)
        return str(self.a.about.get("label") or a), str(self.b.about.get("label") or b)


def public_name(path: str, folders: int = 0) -> str:
    """A path that stays under the working directory as it is, and another by its last names."""
    if not os.path.dirname(path):
        return path
    from envdiff.agent.shared.redact import Redactor

    redactor = Redactor()
    if not os.path.isabs(path) and ".." not in path:
        return redactor.text(path)
    return "/".join(redactor.names(os.path.abspath(path)).split(os.sep)[-1 - folders :])


def read_sides(a: str, b: str | None, python: str | None) -> Sides:
    if a == b == "-":
        raise click.UsageError("only one side can be stdin")
    found = read_environments(a) if b is None else [read_file(a), read_file(b)]
    first, second = ("stdin" if path == "-" else path for path in (a, b))
    if len(found) == 1:
        return Sides(found[0], _this_machine(found[0], python), (str(first), "this machine"))
    if python is not None:
        raise click.UsageError("--python says what to measure in place of B; give one or the other")
    names = (str(first), second) if second else (f"{first} (first)", f"{first} (second)")
    return Sides(found[0], found[1], names)


def _this_machine(baseline: Fingerprint, python: str | None) -> Fingerprint:
    """Measured as the baseline was, with its extra variables and its probes."""
    from envdiff.capture import Options
    from envdiff.cli.snapshot import snapshot_here

    options = Options(probe=any(key.startswith("probe.") for key in baseline.facts))
    allowed = options.request()["variables"]
    named = {key.removeprefix("env.") for key in baseline.facts if key.startswith("env.")}
    # A baseline may be a stranger's, so of the variables that it adds, only plain values are read.
    added = {name: "plain" for name in named - allowed.keys() if "*" not in name}
    with progress() as show:
        here = snapshot_here(python, options, show, variables=added | allowed)
    for name in added:
        if here.facts.get(key := f"env.{name}") == UNREADABLE:
            here.facts[key] = _same_or_other(name, baseline.facts[key])
    return here


def _same_or_other(name: str, stated: Scalar) -> Scalar:
    """Whether a variable has the baseline's value, without telling what else it has."""
    from envdiff.agent.shared.redact import Redactor, is_secret_name

    own = Redactor().value(os.environ.get(name, ""))
    if is_secret_name(name) or UNREADABLE in (own, stated):
        return UNREADABLE
    return stated if own == stated else "<another value>"
