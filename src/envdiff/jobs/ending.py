"""How ``run`` ends: with warnings, what the file says about the user, and the job's status."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural
from envdiff.jobs.signals import exit_as
from envdiff.measure.outputs import stored_data


def conclude(
    document: Mapping[str, Any], destination: str, note: Callable[[str], None]
) -> NoReturn:
    evidence, failed = document["evidence"], document["failed"]
    for warning in evidence.get("warnings", ()):
        note(f"warning: {warning['message']}")
    for key, reason in failed.items():
        note(f"warning: could not record {key}: {reason}")
    repeats = evidence.get("repeats")
    if repeats and repeats["runs"] > 1 and not repeats["unstable"]:
        note(f"the job gave the same output in all {repeats['runs']} runs")
    note(f"wrote {destination}, with {'; '.join(_user_data(document)) or 'none of your data'}")
    # Writing to that stream itself, the job would have failed.
    for key in failed.keys() & {"output.stdout", "output.stderr"}:
        if evidence["exit_status"] == 0:
            raise EnvdiffError(failed[key])
    exit_as(evidence["exit_status"])


def _user_data(document: Mapping[str, Any]) -> Iterator[str]:
    """What the file holds of the user's own, beyond a snapshot."""
    evidence = document["evidence"]
    known = {key for key, value in document["facts"].items() if value is not None}
    yield from stored_data(evidence.get("outputs", {}))
    for name in evidence.get("configs", ()):
        yield f"the values of config {name} (secrets withheld)"
    for prefix, noun, what in (
        ("file.", "file", "names and digests of {} read"),
        ("env.", "variable", "{} read (secrets withheld)"),
        ("runtime.network.", "connection", "the lines of {} that failed"),
    ):
        read = document["facts"].keys() & evidence.get("read_at", {}).keys()
        if count := sum(key.startswith(prefix) for key in read):
            yield what.format(plural(count, noun))
    if evidence.get("tests"):
        yield f"the names and outcomes of {plural(len(evidence['tests']), 'test')}"
    if evidence.get("calls"):
        yield "names and digests of its calls"
    for prefix, what in (
        ("input.", "digests of the inputs"),
        ("seed.", "the seeds"),
        ("git.", "the git commit"),
        ("trace.", "module names and sketches of their tensors"),
    ):
        if any(key.startswith(prefix) for key in known):
            yield what
