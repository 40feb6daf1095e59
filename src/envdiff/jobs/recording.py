"""``envdiff run``, from the first look at the inputs to the finished fingerprint."""

from __future__ import annotations

import contextlib
import dataclasses
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.capture import Options
from envdiff.jobs import lineage, observed, repeats, resources, signals
from envdiff.jobs.base import BaseSnapshot
from envdiff.jobs.injection import Recording
from envdiff.jobs.job import Ending
from envdiff.jobs.journals import leaders
from envdiff.jobs.launcher import Job, Run, launch
from envdiff.jobs.results import Results
from envdiff.jobs.streams import Replay, fill_closed_streams
from envdiff.model.evidence import checked
from envdiff.model.fingerprint import Fingerprint

Progress = Callable[[], contextlib.AbstractContextManager[Callable[[str], None]]]
"""Opens a display of progress. None is open while the job has the terminal."""


class Plan(NamedTuple):
    command: Sequence[str]
    destination: str
    options: Options
    inputs: Mapping[str, str]
    configs: Mapping[str, str]
    outputs: Sequence[str]
    repeat: int
    recording: Recording


def record_run(plan: Plan, progress: Progress) -> tuple[Fingerprint, int]:
    """The fingerprint, and the job's status: negative for a signal."""
    fill_closed_streams()
    redactor = Redactor(Host({}))
    record = _before_running(plan, redactor, progress)
    results = Results(plan.outputs, redactor)
    base = BaseSnapshot(plan.options)
    runs = _run_all(plan, base, results)
    lead = next(iter(leaders(runs[0].processes)), None)
    with progress() as on_progress:
        snapshot = base.of(lead, on_progress)
    record.merge(observed.observe(runs[0].processes, snapshot))
    results.record(record)
    _after_running(plan, runs, results, snapshot, record)
    if plan.options.exclude:  # a private package may be named by its libraries
        record.evidence.pop("loaded", None)
    return _combined(snapshot, record, redactor), runs[-1].status or 0


def _before_running(plan: Plan, redactor: Redactor, progress: Progress) -> Record:
    record = Record()
    for name, path in plan.configs.items():
        from envdiff.jobs.configs import record_config

        record_config(name, path, record, redactor)
    with progress() as on_progress:
        for name, path in plan.inputs.items():
            lineage.record_input(name, path, record, on_progress)
    tracked = [plan.destination, *plan.outputs, *plan.inputs.values(), *plan.configs.values()]
    lineage.record_git(record, tracked)
    return record


def _run_all(plan: Plan, base: BaseSnapshot, results: Results) -> list[Run]:
    """Stops at the first run that fails or is told to stop."""
    runs: list[Run] = []
    with tempfile.TemporaryDirectory() if plan.repeat > 1 else contextlib.nullcontext("") as spool:
        replay = Replay(spool)
        while len(runs) < plan.repeat:
            recording = Recording(calls=plan.recording.calls) if runs else plan.recording
            with replay.stdin() if plan.repeat > 1 else contextlib.nullcontext() as stdin:
                job = Job(plan.command, stdin=stdin, outputs=plan.outputs, recording=recording)
                run = launch(job, None if runs else base.taken_early)
            is_cut_short = run.status != 0 or run.interrupted
            if not (runs and is_cut_short):
                results.gather(Ending(run.status or 0, run.log), len(leaders(run.processes)) > 1)
            runs.append(run)
            if is_cut_short:
                break
    return runs


def _after_running(
    plan: Plan, runs: list[Run], results: Results, snapshot: Fingerprint, record: Record
) -> None:
    last = runs[-1]
    record.evidence["exit_status"] = last.status
    if last.status:
        which = f"run {len(runs)} of " if len(runs) > 1 else ""
        record.warn("job-failed", f"{which}the job {signals.describe_status(last.status)}")
    resources.record_resources(
        last.used, last.status or 0, snapshot.facts.get("limits.memory"), record
    )
    if len(runs) > 1:
        seeds = [observed.seed_facts(leaders(run.processes)[:1]) for run in runs if run.processes]
        uses_gpu = any(process.gpu for process in runs[0].processes)
        repeats.record_repeats(results.runs, seeds, snapshot.facts, uses_gpu, record)
    if plan.options.probe:
        from envdiff.jobs.own_code import probes_like

        files = {file for process in runs[0].processes for file in process.files}
        if (alike := probes_like(files, plan.command, sorted(snapshot.facts))) is not None:
            record.evidence["probes_like_the_job"] = alike
    if plan.recording.trace and not any(process.trace for process in runs[0].processes):
        record.unknown["trace.*"] = "nothing was traced"
        record.warn(
            "empty-trace",
            "nothing was traced: no process that ended normally called a torch module or "
            "envdiff.watch",
        )


def _combined(snapshot: Fingerprint, record: Record, redactor: Redactor) -> Fingerprint:
    evidence = {**snapshot.evidence, **record.evidence}
    evidence.pop("modules", None)
    if "loaded" in evidence:
        evidence["loaded"] = list(map(redactor.text, evidence["loaded"]))
    warnings = [{**w, "message": redactor.text(w["message"])} for w in record.warnings]
    if warnings:
        evidence["warnings"] = [*snapshot.evidence.get("warnings", []), *warnings]
    return dataclasses.replace(
        snapshot,
        facts={**snapshot.facts, **record.facts},
        unknown={**snapshot.unknown, **record.unknown},
        failed={**snapshot.failed, **{k: redactor.text(v) for k, v in record.failed.items()}},
        evidence=checked(evidence)[0],
    )
