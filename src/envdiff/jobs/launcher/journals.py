"""Reading what each Python process of a job recorded, and choosing the one that speaks for it."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass, field
from typing import Any

from envdiff.agent.collectors.live import parse_environ
from envdiff.agent.recorder.children import VARIABLE, without_folder
from envdiff.agent.recorder.journal import read_entries
from envdiff.agent.recorder.recorder import RANK_VARIABLES
from envdiff.capture.asking import Conditions


@dataclass
class Process:
    """A place is a file of the job's own and a line in it, or None."""

    name: str = ""
    """The time at which it started, and its pid."""
    start: dict[str, Any] = field(default_factory=dict)
    parent: str | None = None
    """The name of the process that this one is a fork of."""
    worker: bool = False
    unreached: bool = False
    """The recorder did not get into it, and it was seen from outside."""
    ranks: dict[str, int] = field(default_factory=dict)
    rank: int | None = None
    numeric: str | None = None
    """When it first imported a numeric library."""
    modules: set[str] = field(default_factory=set)
    direct: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    """The sources of the job's own modules."""
    sources: dict[str, str] = field(default_factory=dict)
    """The file of each module outside the standard library."""
    versions: dict[str, str] = field(default_factory=dict)
    seeds: dict[str, list[Any]] = field(default_factory=dict)
    facts: dict[str, Any] | None = None
    """None if it ended without a chance to report."""
    libraries: list[str] | None = None
    unseeded: list[str] = field(default_factory=list)
    gpu: bool = False
    trace: list[str] = field(default_factory=list)
    exception: str | None = None
    read: dict[str, tuple[str, Any, int | None, bool]] = field(default_factory=dict)
    """By absolute path, the files that it read before writing them, or tried to: whose doing that
    was, the place, the file's ctime, and False if the file was only named in a call."""
    stdin: str | None = None
    """The file that it read through its stdin."""
    written: set[str] = field(default_factory=set)
    variables_read: dict[str, tuple[str | None, Any]] = field(default_factory=dict)
    """The value and place of those that its own code asked for."""
    set_early: dict[str, str | None] = field(default_factory=dict)
    """The variables that it set before it loaded a numeric library."""
    set_late: dict[str, str | None] = field(default_factory=dict)
    set_by_imports: dict[str, str | None] = field(default_factory=dict)
    connections: dict[tuple[Any, object], str | None] = field(default_factory=dict)
    """By place and port, the error of the last attempt."""
    network_seconds: float = 0.0
    tests: dict[str, str] = field(default_factory=dict)
    """pytest's outcome of each test that it ran."""

    def add(self, name: str, value: Any) -> None:
        known = getattr(self, name)
        if isinstance(known, (set, dict)):
            known.update(value)
        elif isinstance(known, list):
            known.extend(value)
        elif not known:
            setattr(self, name, value)

    @property
    def environment(self) -> tuple[str, ...]:
        """Alike for processes that load the same packages."""
        return self.start["executable"], *self.start["search_path"]

    def started_under(self) -> Conditions:
        """As they would have been without envdiff."""
        start = self.start
        environ = parse_environ(start["environ"]) or {}
        search_path = without_folder(start["recorder"], environ.pop(VARIABLE, None))
        return Conditions(
            [start["executable"], *start["flags"]],
            environ if search_path is None else {**environ, VARIABLE: search_path},
            start["cwd"],
            start["affinity"],
            (start["limits"] or b"").decode(),
        )


def read_journals(folder: str) -> list[Process]:
    """In the order in which they started."""
    processes: dict[str, Process] = {}
    with contextlib.suppress(FileNotFoundError):
        for name in sorted(os.listdir(folder)):
            process = Process(name)
            for entry in read_entries(os.path.join(folder, name)):
                process.add(*entry)
            if process.parent in processes:
                parent = processes[process.parent]
                process.start = parent.start
                for kept in ("seeds", "set_early"):
                    setattr(process, kept, {**getattr(parent, kept), **getattr(process, kept)})
            if process.start:
                processes[name] = process
    _assign_ranks(list(processes.values()))
    return list(processes.values())


def _assign_ranks(processes: list[Process]) -> None:
    for source in ("group", *RANK_VARIABLES):
        if any(source in process.ranks for process in processes):
            # By name and by pid. A worker with no rank of its own has its parent's.
            ranks: dict[str, int | None] = {}
            for process in processes:
                inherited = ranks.get(process.parent or str(process.start.get("parent_pid")))
                process.rank = process.ranks.get(source, inherited if process.worker else None)
                ranks[process.name] = ranks[process.name.rpartition("-")[2]] = process.rank
            return


def leaders(processes: list[Process]) -> list[Process]:
    """One process for each rank, lowest first: the first of each to import a numeric library."""
    by_rank: dict[int | None, Process] = {}
    for process in sorted(processes, key=lambda p: (p.numeric is None, p.numeric or "")):
        by_rank.setdefault(process.rank, process)
    ranks = sorted(rank for rank in by_rank if rank is not None)
    return [by_rank[rank] for rank in ranks] or list(by_rank.values())
