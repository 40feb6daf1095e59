"""The two sides of a comparison: files, or a file and this machine."""

from __future__ import annotations

import os

import click

from envdiff.cli.console import progress
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Scalar
from envdiff.readers import read_file


def read_sides(
    a: str, b: str | None, python: str | None
) -> tuple[Fingerprint, Fingerprint, tuple[str, str]]:
    """Both fingerprints, and what to call them."""
    if a == b == "-":
        raise click.UsageError("only one side can be stdin")
    if b is not None and python is not None:
        raise click.UsageError("--python says what to measure in place of B; give one or the other")
    first = read_file(a)
    second = _this_machine(first, python) if b is None else read_file(b)
    names = ["this machine" if p is None else "stdin" if p == "-" else p for p in (a, b)]
    return first, second, (names[0], names[1])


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
    from envdiff.agent.shared.host import Host
    from envdiff.agent.shared.redact import Redactor, is_secret_name

    own = Redactor(Host({})).value(os.environ.get(name, ""))
    if is_secret_name(name) or UNREADABLE in (own, stated):
        return UNREADABLE
    return stated if own == stated else "<another value>"
