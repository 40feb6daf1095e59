"""``envdiff run``, from the first look at the inputs to the finished fingerprint."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import signal
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.capture import Options
from envdiff.jobs import lineage, observed, repeats, resources, signals
from envdiff.jobs.base import BaseSnapshot
from envdiff.jobs.injection import Injection
from envdiff.jobs.job import Ending, run_job
from envdiff.jobs.journals import Process, leaders, read_journals
from envdiff.jobs.results import Results
from envdiff.jobs.streams import Replay, fill_closed_streams
from envdiff.model.evidence import checked
from envdiff.model.fingerprint import Fingerprint

Progress = Callable[[], contextlib.AbstractContextManager[Callable[[str], None]]]
"""Opens a display of progress. None is open while the job has the terminal."""

_STOP_SIGNALS = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM}


class Plan(NamedTuple):
    command: Sequence[str]
    destination: str
    options: Options
    inputs: Mapping[str, str]
    configs: Mapping[str, str]
    outputs: Sequence[str]
    repeat: int
    trace: bool
    trace_steps: int | None


class _Run(NamedTuple):
    ending: Ending
    processes: list[Process]


def record_run(plan: Plan, progress: Progress) -> tuple[Fingerprint, int]:
    """The fingerprint, and the job's status: negative for a signal."""
    fill_closed_streams()
    redactor = Redactor(Host({}))
    record = _before_running(plan, redactor, progress)
    results = Results(plan.outputs, redactor)
    with (
        tempfile.TemporaryDirectory(prefix="envdiff-", ignore_cleanup_errors=True) as scratch,
        signals.forwarder(scratch) as forwarder,
    ):
        base, runs = _run_all(plan, os.path.abspath(scratch), forwarder, results)
    lead = next(iter(leaders(runs[0].processes)), None)
    with progress() as on_progress:
        snapshot = base.of(lead, on_progress)
    record.merge(observed.observe(runs[0].processes, snapshot))
    results.record(record)
    _after_running(plan, runs, results, snapshot, record)
    if plan.options.exclude:  # a private package may be named by its libraries
        record.evidence.pop("loaded", None)
    return _combined(snapshot, record, redactor), runs[-1].ending.status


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


def _run_all(
    plan: Plan, scratch: str, forwarder: signals.Forwarder, results: Results
) -> tuple[BaseSnapshot, list[_Run]]:
    """Stops at the first run that fails or is told to stop."""
    replay = Replay(scratch)

    def run(injection: Injection, is_first: bool) -> _Run:
        with replay.stdin() if plan.repeat > 1 else contextlib.nullcontext() as stdin:
            ending = run_job(plan.command, injection, forwarder, stdin, listen=not plan.outputs)
        processes = read_journals(injection.journals)
        if is_first or not (ending.status or _STOP_SIGNALS.intersection(forwarder.received)):
            results.gather(ending, several_ranks=len(leaders(processes)) > 1)
        return _Run(ending, processes)

    injection = Injection(os.path.join(scratch, "1"), plan.trace, plan.trace_steps)
    base = BaseSnapshot(injection, plan.options)
    with base.taken_early():
        runs = [run(injection, True)]
    for number in range(2, plan.repeat + 1):
        if runs[-1].ending.status or _STOP_SIGNALS.intersection(forwarder.received):
            break
        runs.append(run(Injection(os.path.join(scratch, str(number)), False, None), False))
    return base, runs


def _after_running(
    plan: Plan, runs: list[_Run], results: Results, snapshot: Fingerprint, record: Record
) -> None:
    last = runs[-1].ending
    record.evidence["exit_status"] = last.status
    if last.status:
        which = f"run {len(runs)} of " if len(runs) > 1 else ""
        record.warn("job-failed", f"{which}the job {signals.describe_status(last.status)}")
    resources.record_resources(last.used, last.status, snapshot.facts.get("limits.memory"), record)
    if len(runs) > 1:
        seeds = [observed.seed_facts(leaders(run.processes)[:1]) for run in runs if run.processes]
        uses_gpu = any(process.gpu for process in runs[0].processes)
        repeats.record_repeats(results.runs, seeds, snapshot.facts, uses_gpu, record)
    if plan.options.probe:
        from envdiff.jobs.own_code import probes_like

        files = {file for process in runs[0].processes for file in process.files}
        if (alike := probes_like(files, plan.command, sorted(snapshot.facts))) is not None:
            record.evidence["probes_like_the_job"] = alike
    if plan.trace and not any(process.trace for process in runs[0].processes):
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
