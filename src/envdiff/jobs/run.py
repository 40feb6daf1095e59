"""``envdiff run``, from the first look at the inputs to the finished fingerprint."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural
from envdiff.jobs import calls
from envdiff.jobs.facts import lineage, observed
from envdiff.jobs.facts.results import record_repeats, record_results
from envdiff.jobs.facts.snapshots import Snapshots
from envdiff.jobs.launcher import Job, Recording, Run, launch, resources, signals
from envdiff.jobs.launcher.journals import leaders
from envdiff.jobs.launcher.streams import Replay, fill_closed_streams
from envdiff.measure.outputs import stored_data


class Plan(NamedTuple):
    command: Sequence[str]
    destination: str
    request: Mapping[str, Any]
    """For the snapshot."""
    inputs: Mapping[str, str]
    configs: Mapping[str, str]
    outputs: Sequence[str]
    repeat: int
    recording: Recording

    def paths(self) -> list[str]:
        # A shell leaves the ~ after = as it is.
        return [
            *self.outputs,
            *map(os.path.expanduser, [*self.inputs.values(), *self.configs.values()]),
        ]


def named_paths(values: Sequence[str]) -> dict[str, str]:
    paths: dict[str, str] = {}
    for value in values:
        name, _, path = value.partition("=")
        if not path or not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise EnvdiffError(f"{value!r} is not NAME=PATH, such as data=train.csv")
        if name in paths:
            raise EnvdiffError(f"the name {name!r} is given twice")
        paths[name] = path
    return paths


def check_destination(plan: Plan) -> None:
    destination = os.path.realpath(plan.destination)
    for path in (*plan.paths(), *plan.command):
        if os.path.realpath(path) == destination != os.devnull:
            raise EnvdiffError(f"-o would overwrite {path}, which is the job's; name another file")
    for path in plan.outputs:
        if destination.startswith(os.path.join(os.path.realpath(path), "")):
            raise EnvdiffError(f"-o is inside {path}, and would count as output; put it elsewhere")


def record_run(
    plan: Plan, progress: Callable[[], contextlib.AbstractContextManager[Callable[[str], None]]]
) -> dict[str, Any]:
    """``progress`` opens a display. None is open while the job has the terminal."""
    fill_closed_streams()
    given, tracked = Record(), [plan.destination, *plan.paths()]
    with progress() as on_progress:
        for name, path in plan.inputs.items():
            lineage.record_input(name, os.path.expanduser(path), given, on_progress)
    lineage.record_git(given, tracked)
    snapshots = Snapshots(plan.request)
    runs = _run_all(plan, snapshots)
    with progress() as on_progress:
        return _document(runs, snapshots, given, tracked, on_progress)


def document_of(run: Run, request: Mapping[str, Any]) -> dict[str, Any]:
    """The fingerprint of one launch, while the job's interpreter still exists."""
    return _document([run], Snapshots(request), Record(), [], None)


def _run_all(plan: Plan, snapshots: Snapshots) -> list[Run]:
    """Stops at the first run that fails or is told to stop."""
    job = Job(plan.command, outputs=plan.outputs, recording=plan.recording)
    if plan.repeat == 1:
        return [launch(job, snapshots.taken_early)]
    runs: list[Run] = []
    with signals.Guard() as spool:
        replay = Replay(spool.folder)
        while len(runs) < plan.repeat and not (runs and _is_cut_short(runs[-1])):
            with replay.stdin() as stdin:
                watcher = None if runs else snapshots.taken_early
                runs.append(launch(job._replace(stdin=stdin), watcher))
            job = job._replace(recording=Recording(calls=False))
    return runs


def _is_cut_short(run: Run) -> bool:
    return run.status != 0 or run.interrupted


def _document(
    runs: Sequence[Run],
    snapshots: Snapshots,
    given: Record,
    tracked: Sequence[str],
    on_progress: Callable[[str], None] | None,
) -> dict[str, Any]:
    first, last = runs[0], runs[-1]
    redactor = Redactor(Host({}))
    record = observed.observe(first, snapshots, tracked, redactor, on_progress)
    record.merge(given)
    results = [run.results for run in runs if run is first or not _is_cut_short(run)]
    record_results(results, record, redactor)
    status = record.evidence["exit_status"] = last.results.status
    if status:
        which = f"run {len(runs)} of " if len(runs) > 1 else ""
        record.warn("job-failed", f"{which}the job {signals.describe_status(status)}")
    resources.record_resources(last.used, status, record.facts.get("limits.memory"), record)
    if len(runs) > 1:
        seeds = [observed.seed_facts(leaders(run.processes)[:1]) for run in runs if run.processes]
        uses_gpu = any(process.gpu for process in first.processes)
        record_repeats(results, seeds, dict(record.facts), uses_gpu, record)
    owners = record.evidence.pop("modules", {})
    if first.calls is not None:
        record.evidence["calls"] = calls.for_fingerprint(
            first.calls, owners, snapshots.is_excluded, redactor.text
        )
    # A private package may be named by its libraries.
    loaded = record.evidence.pop("loaded", None)
    if loaded is not None and not snapshots.request["exclude"]:
        record.evidence["loaded"] = list(map(redactor.text, loaded))
    record.warnings = [{**w, "message": redactor.text(w["message"])} for w in record.warnings]
    record.failed = {key: redactor.text(reason) for key, reason in record.failed.items()}
    return record.document()


def conclude(
    document: Mapping[str, Any], destination: str, note: Callable[[str], None]
) -> NoReturn:
    """End with the warnings, what the file says about the user, and the job's status."""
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
    signals.exit_as(evidence["exit_status"])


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
