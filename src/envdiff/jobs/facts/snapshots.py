"""Snapshots of the interpreters that a job used, under the conditions that its processes had."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from envdiff.agent.shared.host import read_bytes, start_environment
from envdiff.agent.shared.names import normalize
from envdiff.agent.shared.record import Record
from envdiff.capture.asking import Conditions, Progress, snapshot_under
from envdiff.common.errors import EnvdiffError
from envdiff.common.patterns import glob
from envdiff.jobs.launcher.injection import Injection
from envdiff.jobs.launcher.journals import Process, leaders, read_journals
from envdiff.jobs.process.variables import with_changes

if TYPE_CHECKING:
    from envdiff.jobs.facts.loaded_code import LoadedCode

_CGROUP_KEYS = ("limits.memory", "limits.swap", "limits.cpu_quota", "limits.cpuset")
_INTERPRETER_KEYS = ("python.*", "package.*", "build.*", "library.*", "blas.*", "cuda.*", "probe.*")
_FIRST_POLL_SECONDS = 0.01
_WATCH_SECONDS = 60


class Snapshots:
    def __init__(self, request: Mapping[str, Any]) -> None:
        self.request = {**request, "modules": True}
        self._plain = {**self.request, "probe": False, "probe_gpu": False}
        self._taken: list[tuple[Conditions, Record]] = []

    @contextlib.contextmanager
    def taken_early(self, injection: Injection) -> Iterator[None]:
        """Take one while the job runs. That costs no time, and sees the environment before the
        job changes it or ``uv run`` deletes it. Probes wait: they would compete for the GPU."""
        ended = threading.Event()
        thread = threading.Thread(target=self._watch, args=[injection, ended], daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
        thread.join()

    def _watch(self, injection: Injection, ended: threading.Event) -> None:
        pause = _FIRST_POLL_SECONDS
        while pause < _WATCH_SECONDS and not ended.wait(pause):
            pause *= 1.2
            for lead in leaders(read_journals(injection.journals))[:1]:
                if lead.numeric or not self._taken:
                    with contextlib.suppress(EnvdiffError, OSError):
                        self.plain(lead, lead.started_under())
                        if lead.numeric:
                            self.plain(lead, self.computed_under(lead))
                if lead.numeric and (lead.rank is not None or "torch" not in lead.modules):
                    return

    def plain(self, process: Process, conditions: Conditions) -> Record:
        """Without probes. The caller gets a copy of its own."""
        if all(under != conditions for under, _ in self._taken):
            self._taken.append((conditions, _take(process, conditions, self._plain, None)))
        taken = next(taken for under, taken in self._taken if under == conditions)
        return Record.of(taken.document())

    def of_job(self, lead: Process, loaded: LoadedCode, on_progress: Progress | None) -> Record:
        """With what the job did to its own variables and import path."""
        started = lead.started_under()
        effective = self.computed_under(lead, loaded.changed_path)
        try:
            as_started = self.plain(lead, started).facts
            if self.request["probe"]:
                record = _take(lead, effective, self.request, on_progress)
            else:
                record = self.plain(lead, effective)
        except EnvdiffError:
            reason = "the job's interpreter could not be started again"
            record = self.of_machine(reason)
            record.failed.update(dict.fromkeys(_INTERPRETER_KEYS, reason))
            return record
        loaded.correct_versions(record)
        keys = (key for key in {*as_started, *record.facts} if not key.startswith("probe."))
        record.evidence["as_started"] = {
            key: as_started.get(key) for key in keys if as_started.get(key) != record.facts.get(key)
        }
        if (lead.start["cgroup"] or None) != read_bytes("/proc/self/cgroup"):
            record.forget(_CGROUP_KEYS, "the job ran in a cgroup of its own")
        return record

    def computed_under(self, process: Process, search_path: list[str] | None = None) -> Conditions:
        environ = self.variables_of(process)
        return process.started_under()._replace(environ=environ, search_path=search_path)

    def variables_of(self, process: Process) -> dict[str, str]:
        return with_changes(process.started_under().environ, process.set_early, self.request)

    def is_excluded(self, package: str) -> bool:
        return any(glob(normalize(name), normalize(package)) for name in self.request["exclude"])

    def of_machine(self, reason: str) -> Record:
        """What holds whichever Python the job used, if any."""
        record = snapshot_under(Conditions([sys.executable], start_environment()), self._plain)
        record.forget(_INTERPRETER_KEYS, reason)
        record.evidence, record.warnings = {}, []
        return record


def _take(
    process: Process,
    conditions: Conditions,
    request: Mapping[str, Any],
    on_progress: Progress | None,
) -> Record:
    start = process.start
    if os.path.exists(start["executable"]):
        with contextlib.suppress(EnvdiffError):
            taken = snapshot_under(conditions, request, on_progress)
            if os.path.exists(start["executable"]):
                return taken
    if not start["search_path"]:
        raise EnvdiffError("its environment is gone")
    # A temporary environment is gone, but its packages are still in the installer's cache.
    search_path = conditions.search_path or ["", *start["search_path"]]
    conditions = conditions._replace(command=[start["real_executable"]], search_path=search_path)
    return snapshot_under(conditions, request, on_progress)
