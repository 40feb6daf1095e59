"""Watching a running job through /proc: its memory, and Pythons that the recorder did not reach."""

from __future__ import annotations

import contextlib
import os
import threading
import time

from envdiff.agent.recorder import procfs
from envdiff.agent.recorder.children import VARIABLE
from envdiff.agent.recorder.inputs import NUMERIC_MODULES
from envdiff.agent.recorder.journal import Journal
from envdiff.agent.shared.host import read_bytes
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher import guard
from envdiff.jobs.launcher.injection import Injection
from envdiff.jobs.process import libraries
from envdiff.jobs.process.live import PYTHON, LiveProcess

# A script's Python may be gone in a moment. A recorded Python hands the recorder on by itself.
_SHORTEST_PAUSE, _PAUSE_IF_RECORDED, _LONGEST_PAUSE = 0.003, 0.1, 0.25
_MEMORY_SECONDS = 1.0


class Monitor:
    def __init__(self, pid: int, injection: Injection) -> None:
        self.memory: list[int] = []
        """The resident bytes of all the job's processes, each second."""
        self._pid = pid
        self._injection = injection
        self._is_of_job = {pid: True}
        self._journals: dict[int, Journal] = {}
        self._numeric: set[int] = set()
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def finish(self) -> None:
        self._ended.set()
        self._thread.join()

    def _watch(self) -> None:
        started, pause = time.monotonic(), _SHORTEST_PAUSE
        while not self._ended.wait(pause) and (pids := self._pids()):
            seconds = time.monotonic() - started
            if seconds > _MEMORY_SECONDS * (len(self.memory) + 1):
                self.memory.append(sum(map(self._resident_bytes, pids)))
            recorded = {*guard.journal_pids(self._injection.folder)} - self._journals.keys()
            for pid in pids - recorded:
                with contextlib.suppress(OSError, ValueError, EnvdiffError):
                    self._look_at(pid)
            shortest = _PAUSE_IF_RECORDED if self._pid in recorded else _SHORTEST_PAUSE
            pause = min(max(shortest, seconds / 50), _LONGEST_PAUSE)

    def _pids(self) -> set[int]:
        known, self._is_of_job = self._is_of_job, {}
        for pid in guard.running_pids():
            if pid not in known:
                known[pid] = known.get(guard.parent_of(pid) or 0, False)
            self._is_of_job[pid] = known[pid]
        return {pid for pid, is_of_job in self._is_of_job.items() if is_of_job}

    def _resident_bytes(self, pid: int) -> int:
        pages = (read_bytes(f"/proc/{pid}/statm") or b"0 0").split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")

    def _look_at(self, pid: int) -> None:
        """Write the journal that such a Python would have, as far as /proc tells it."""
        if pid not in self._journals:
            if not PYTHON.fullmatch(os.path.basename(os.readlink(f"/proc/{pid}/exe"))):
                return
            if (start := self._unreached_start(LiveProcess(pid))) is None:
                return
            self._journals[pid] = Journal(self._injection.journals, pid)
            self._journals[pid].write(start=start, unreached=True)
        loaded = () if pid in self._numeric else procfs.loaded_libraries(pid)
        if libraries.owners(loaded).intersection(NUMERIC_MODULES):
            self._numeric.add(pid)
            self._journals[pid].write(numeric=self._journals[pid].now())

    def _unreached_start(self, process: LiveProcess) -> dict[str, object] | None:
        """A Python that ignores its variables is asking to be left alone."""
        folder, flags = self._injection.folder, process.path_flags()
        pids = (process.pid, guard.parent_of(process.pid))
        is_fork = len({read_bytes(f"/proc/{pid}/cmdline") for pid in pids}) == 1
        if not process.environ or is_fork or {"-I", "-E", "-S"}.intersection(flags):
            return None
        if folder in process.environ.get(VARIABLE, ""):
            return None
        return {
            "executable": process.interpreter()[0],
            "flags": flags,
            "search_path": [],
            "recorder": folder,
            **procfs.conditions(process.pid),
        }
