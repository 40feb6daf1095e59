"""How the job's other processes differ from the one that speaks for it: ``worker.<key>``."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from envdiff.agent.shared.record import Record
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.facts.inputs import one_value
from envdiff.jobs.facts.loaded_code import LoadedCode
from envdiff.jobs.facts.snapshots import Snapshots
from envdiff.jobs.launcher.journals import Process
from envdiff.jobs.process import variables

_MOST_ENVIRONMENTS = 8
_MOST_VARIANTS = 200


def record_workers(
    lead: Process, processes: Sequence[Process], snapshots: Snapshots, record: Record
) -> None:
    # What only started the job, as conda and poetry do, computes nothing.
    workers = [
        p for p in processes if p is not lead and (p.numeric or p.files or p.name > lead.name)
    ]
    values: dict[str, set[object]] = defaultdict(set)
    for key, value in (
        *_variables(lead, workers, snapshots),
        *_software(lead, workers, processes, snapshots, record),
        *(fact for worker in workers for fact in (worker.facts or {}).items()),
    ):
        # Two values that differ may have been withheld alike.
        if value != record.facts.get(key) or key.startswith("env."):
            values[f"worker.{key}"].add("absent" if value is None else value)
    record.facts.update({key: one_value(distinct) for key, distinct in values.items()})
    record.complete.append("worker.*")
    if any(worker.numeric and worker.facts is None for worker in workers):
        record.unknown["worker.runtime.*"] = "a worker ended without a chance to report"


def _variables(
    lead: Process, workers: Sequence[Process], snapshots: Snapshots
) -> Iterator[tuple[str, Any]]:
    def listed(process: Process) -> frozenset[tuple[str, str]]:
        return frozenset(snapshots.variables_of(process).items())

    own = listed(lead)
    variants = {listed(worker) for worker in workers[:_MOST_VARIANTS]} - {own}
    for variant in variants:
        values = dict(variant)
        changes = {name: values.get(name) for name, _ in variant ^ own}
        # What a package sets as it loads is its own affair, though children inherit it.
        changes = dict(changes.items() - lead.set_by_imports.items())
        yield from variables.facts_of(changes, snapshots.request).items()


def _software(
    lead: Process,
    workers: Sequence[Process],
    processes: Sequence[Process],
    snapshots: Snapshots,
    record: Record,
) -> Iterator[tuple[str, Any]]:
    """The interpreter of each other environment, and the packages that were loaded from it."""
    used = {worker.environment for worker in workers} - {lead.environment}
    firsts = {p.environment: p for p in reversed(processes) if p.environment in used}
    for process in sorted(firsts.values(), key=lambda p: p.name)[:_MOST_ENVIRONMENTS]:
        with contextlib.suppress(EnvdiffError):
            loaded = LoadedCode(process, processes)
            conditions = snapshots.computed_under(process, loaded.changed_path)
            snapshot = snapshots.plain(process, conditions)
            loaded.correct_versions(snapshot)
            digests = loaded.digests()
            for key, value in snapshot.facts.items():
                section, name, *_ = key.split(".")
                is_used = name in digests or process.unreached
                if section == "python" or (section in ("package", "build") and is_used):
                    yield key, value
            names = (name for name in digests if f"package.{name}" in snapshot.facts)
            yield from ((f"code.{name}", digests[name]) for name in names)
            used.remove(process.environment)
    if used:
        record.unknown["worker.package.*"] = "not every environment of the job could be read"


def check_ranks(lead: Process, others: Sequence[Process], record: Record) -> None:
    """Seeds are left out, since each rank usually has its own."""

    def state(process: Process) -> dict[str, Any]:
        return {**(process.facts or {}), "the interpreter": process.start["executable"]}

    expected = state(lead)
    differing = {
        other.rank: sorted(
            k for k, value in state(other).items() if expected.get(k, value) != value
        )
        for other in others
    }
    if ranks := [str(rank) for rank, keys in differing.items() if keys]:
        keys = sorted({key for keys in differing.values() for key in keys})
        record.warn(
            "ranks-disagree",
            f"rank {', '.join(ranks[:8])} and rank {lead.rank} disagree on {', '.join(keys)}",
        )
