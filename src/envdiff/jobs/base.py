"""The snapshot under a run: of the interpreter that the job used, as its process started."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import sys
import threading
from collections.abc import Callable, Iterator

from envdiff import capture
from envdiff.agent.collectors.live import parse_environ
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.conditions import Conditions, snapshot_under, without
from envdiff.jobs.injection import Injection
from envdiff.jobs.journals import Process, leaders, read_journals
from envdiff.model.fingerprint import Fingerprint

_CGROUP_KEYS = ("limits.memory", "limits.swap", "limits.cpu_quota", "limits.cpuset")
_INTERPRETER_KEYS = ("python.*", "package.*", "build.*", "library.*", "blas.*", "cuda.*", "probe.*")
_FIRST_POLL_SECONDS = 0.01
_WATCH_SECONDS = 60


class BaseSnapshot:
    def __init__(self, options: capture.Options) -> None:
        self._options = options
        self._early: list[tuple[Conditions, Fingerprint]] = []

    @contextlib.contextmanager
    def taken_early(self, injection: Injection) -> Iterator[None]:
        """Take it while the job runs. That costs no time, and sees the environment before the
        job changes it or ``uv run`` deletes it. Probes wait: they would compete for the GPU."""
        self._injection = injection
        ended = threading.Event()
        thread = threading.Thread(target=self._watch, args=[ended], daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
        thread.join()

    def _watch(self, ended: threading.Event) -> None:
        plain = self._options._replace(probe=False, probe_gpu=False)
        pause = _FIRST_POLL_SECONDS
        while pause < _WATCH_SECONDS and not ended.wait(pause):
            pause *= 1.2
            for lead in leaders(read_journals(self._injection.journals))[:1]:
                if self._taken(lead) is None and (lead.numeric or not self._early):
                    with contextlib.suppress(EnvdiffError, OSError):
                        self._early.append((self._conditions(lead), self._take(lead, plain, None)))
                if lead.numeric and (lead.rank is not None or "torch" not in lead.modules):
                    return

    def _conditions(self, process: Process) -> Conditions:
        start = process.start
        return Conditions(
            [start["executable"], *start["flags"]],
            self._injection.removed_from(parse_environ(start["environ"]) or {}),
            start["cwd"],
            start["affinity"],
            (start["limits"] or b"").decode(),
        )

    def _taken(self, process: Process) -> Fingerprint | None:
        conditions = self._conditions(process)
        return next((taken for under, taken in self._early if under == conditions), None)

    def _take(
        self, process: Process, options: capture.Options, on_progress: Callable[[str], None] | None
    ) -> Fingerprint:
        conditions, start = self._conditions(process), process.start
        if os.path.exists(start["executable"]):
            with contextlib.suppress(EnvdiffError):
                taken = snapshot_under(conditions, options, on_progress, modules=True)
                if os.path.exists(start["executable"]):
                    return taken
        # A temporary environment is gone, but its packages are still in the installer's cache.
        conditions = conditions._replace(command=[start["real_executable"]])
        search_path = ["", *start["search_path"]]
        return snapshot_under(
            conditions, options, on_progress, modules=True, search_path=search_path
        )

    def of(self, lead: Process | None, on_progress: Callable[[str], None]) -> Fingerprint:
        if lead is None:
            return self._of_machine("no Python process of the job reported")
        try:
            early = None if self._options.probe else self._taken(lead)
            snapshot = early or self._take(lead, self._options, on_progress)
        except EnvdiffError:
            reason = "the job's interpreter could not be started again"
            machine = self._of_machine(reason)
            machine.failed.update(dict.fromkeys(_INTERPRETER_KEYS, reason))
            return machine
        if lead.start["cgroup"] != _own_cgroup():
            return without(snapshot, _CGROUP_KEYS, "the job ran in a cgroup of its own")
        return snapshot

    def _of_machine(self, reason: str) -> Fingerprint:
        """What holds whichever Python the job used, if any."""
        options = self._options._replace(probe=False, probe_gpu=False)
        snapshot = without(
            capture.snapshot_local(sys.executable, options), _INTERPRETER_KEYS, reason
        )
        return dataclasses.replace(snapshot, evidence={})


def _own_cgroup() -> bytes | None:
    with contextlib.suppress(OSError), open("/proc/self/cgroup", "rb") as file:
        return file.read()
    return None
