"""``envdiff run``, from the first look at the inputs to the finished fingerprint."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from envdiff.agent.shared.record import Record
from envdiff.capture.asking import Progress
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural
from envdiff.jobs.facts import lineage
from envdiff.jobs.facts.snapshots import Snapshots
from envdiff.jobs.launcher import Job, Recording, Run, launch, signals
from envdiff.jobs.launcher.streams import Replay, fill_closed_streams


class Plan(NamedTuple):
    """The command line, under the names of its options."""

    request: Mapping[str, Any]
    """For the snapshot."""
    command: Sequence[str]
    destination: str
    outputs: Sequence[str]
    repeat: int
    no_calls: bool
    trace: bool
    trace_steps: int | None
    inputs: Mapping[str, str]
    configs: Mapping[str, str]

    @classmethod
    def of(cls, inputs: Sequence[str], configs: Sequence[str] = (), **given: Any) -> Plan:
        if given["destination"] == "-":
            raise EnvdiffError("stdout is the job's; give -o a file")
        return cls(inputs=_named_paths(inputs), configs=_named_paths(configs), **given)

    def paths(self) -> list[str]:
        # A shell leaves the ~ after = as it is.
        named = map(os.path.expanduser, [*self.inputs.values(), *self.configs.values()])
        return [*self.outputs, *named]


def _named_paths(values: Sequence[str]) -> dict[str, str]:
    paths: dict[str, str] = {}
    for value in values:
        name, _, path = value.partition("=")
        if not path or not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise EnvdiffError(f"{value!r} is not NAME=PATH, such as data=train.csv")
        if name in paths:
            raise EnvdiffError(f"the name {name!r} is given twice")
        paths[name] = path
    return paths


def _check_destination(plan: Plan) -> None:
    try:
        destination = os.path.realpath(os.path.join(os.getcwd(), plan.destination))
    except FileNotFoundError:
        raise EnvdiffError("the working directory has been deleted; change to another") from None
    for path in (*plan.paths(), *plan.command):
        if os.path.realpath(path) == destination != os.devnull:
            raise EnvdiffError(f"-o would overwrite {path}, which is the job's; name another file")
    for path in plan.outputs:
        if destination.startswith(os.path.join(os.path.realpath(path), "")):
            raise EnvdiffError(f"-o is inside {path}, and would count as output; put it elsewhere")


def record_run(
    plan: Plan,
    progress: Callable[[], contextlib.AbstractContextManager[Progress]],
    import_ahead: Sequence[str] = (),
) -> Record:
    """``progress`` opens a display. None is open while the job has the terminal."""
    _check_destination(plan)
    fill_closed_streams()
    given, tracked = Record(), [plan.destination, *plan.paths()]
    with progress() as on_progress:
        for name, path in plan.inputs.items():
            lineage.record_input(name, os.path.expanduser(path), given, on_progress)
    lineage.record_git(given, tracked)
    snapshots = Snapshots(plan.request)
    job = Job(
        plan.command,
        outputs=plan.outputs,
        recording=Recording(
            not plan.no_calls, plan.trace or bool(plan.trace_steps), plan.trace_steps
        ),
        import_ahead=["envdiff.jobs.facts.observed", *import_ahead],
    )
    runs = _run_all(job, plan.repeat, snapshots)
    from envdiff.jobs.facts.observed import record_of

    with progress() as on_progress:
        return record_of(runs, snapshots, given, tracked, on_progress)


def document_of(run: Run, request: Mapping[str, Any]) -> dict[str, Any]:
    """The fingerprint of one launch, while the job's interpreter still exists."""
    from envdiff.jobs.facts.observed import record_of

    return record_of([run], Snapshots(request), Record(), [], None).document()


def _run_all(job: Job, repeat: int, snapshots: Snapshots) -> list[Run]:
    """Stops at the first run that fails or is told to stop."""
    if repeat == 1:
        return [launch(job, snapshots.taken_early)]
    runs: list[Run] = []
    replay = Replay()
    while len(runs) < repeat and not (runs and runs[-1].is_cut_short):
        with replay.stdin() as stdin:
            runs.append(launch(job._replace(stdin=stdin), None if runs else snapshots.taken_early))
        job = job._replace(recording=Recording(calls=False))
    return runs


def conclude(record: Record, destination: str, note: Progress) -> NoReturn:
    """End with the warnings, what the file says about the user, and the job's status."""
    evidence, failed = record.evidence, record.failed
    for warning in record.warnings:
        note(f"warning: {warning['message']}")
    for key, reason in failed.items():
        note(f"warning: could not record {key}: {reason}")
    repeats = evidence.get("repeats")
    if repeats and repeats["runs"] > 1 and not repeats["unstable"]:
        note(f"the job gave the same output in all {repeats['runs']} runs")
    note(f"wrote {destination}, with {'; '.join(_user_data(record)) or 'none of your data'}")
    # Writing to that stream itself, the job would have failed.
    for key in failed.keys() & {"output.stdout", "output.stderr"}:
        if evidence["exit_status"] == 0:
            raise EnvdiffError(failed[key])
    signals.exit_as(evidence["exit_status"])


def _user_data(record: Record) -> Iterator[str]:
    """What the file holds of the user's own, beyond a snapshot."""
    from envdiff.measure.outputs import stored_data

    evidence = record.evidence
    known = {key for key, value in record.facts.items() if value is not None}
    yield from stored_data(evidence.get("outputs", {}))
    for name in evidence.get("configs", ()):
        yield f"the values of config {name} (secrets withheld)"
    for prefix, noun, what in (
        ("file.", "file", "names and digests of {} read"),
        ("env.", "variable", "{} read (secrets withheld)"),
        ("runtime.network.", "connection", "the lines of {} that failed"),
    ):
        read = record.facts.keys() & evidence.get("read_at", {}).keys()
        if count := sum(key.startswith(prefix) for key in read):
            yield what.format(plural(count, noun))
    if evidence.get("tests"):
        yield f"the names and outcomes of {plural(len(evidence['tests']), 'test')}"
    if evidence.get("calls", {}).get("calls"):
        yield "names and digests of its calls"
    for prefix, what in (
        ("input.", "digests of the inputs"),
        ("source.", "names and digests of its code"),
        ("seed.", "the seeds"),
        ("git.", "the git commit"),
        ("trace.", "module names and sketches of their tensors"),
    ):
        if any(key.startswith(prefix) for key in known):
            yield what
