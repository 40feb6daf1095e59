"""Reading what each Python process of a job recorded, and choosing the one that speaks for it."""

from __future__ import annotations

import contextlib
import marshal
import os
from dataclasses import dataclass, field
from typing import Any

from envdiff.agent.recorder.recorder import RANK_VARIABLES


@dataclass
class Process:
    start: dict[str, Any] = field(default_factory=dict)
    parent: str | None = None
    """The journal of the process that this one is a fork of."""
    worker: bool = False
    ranks: dict[str, int] = field(default_factory=dict)
    rank: int | None = None
    numeric: str | None = None
    """When it first imported a numeric library."""
    modules: set[str] = field(default_factory=set)
    direct: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    """The sources of the job's own modules."""
    seeds: dict[str, list[Any]] = field(default_factory=dict)
    facts: dict[str, Any] | None = None
    """None if it ended without a chance to report."""
    libraries: list[str] | None = None
    unseeded: list[str] = field(default_factory=list)
    gpu: bool = False
    trace: str | None = None
    calls: Any = None
    exception: str | None = None
    read: dict[str, Any] = field(default_factory=dict)
    """By absolute path, the files that it read before writing them, or tried to."""
    written: set[str] = field(default_factory=set)

    def add(self, name: str, value: Any) -> None:
        known = getattr(self, name)
        if isinstance(known, (set, dict)):
            known.update(value)
        elif not known or name == "calls":
            setattr(self, name, value)


def read_journals(folder: str) -> list[Process]:
    """In the order in which they started."""
    processes: dict[str, Process] = {}
    with contextlib.suppress(FileNotFoundError):
        for name in sorted(os.listdir(folder)):
            process = _read(os.path.join(folder, name))
            if process.parent in processes:
                parent = processes[process.parent]
                process.start = parent.start
                process.seeds = {**parent.seeds, **process.seeds}
            if process.start:
                processes[name] = process
    _assign_ranks(list(processes.values()))
    return list(processes.values())


def _read(path: str) -> Process:
    process = Process()
    # The last entry is cut off if the process was killed while writing it.
    with open(path, "rb") as file, contextlib.suppress(EOFError, ValueError, TypeError):
        while True:
            for name, value in marshal.load(file).items():
                process.add(name, value)
    return process


def _assign_ranks(processes: list[Process]) -> None:
    for source in ("group", *RANK_VARIABLES):
        if any(source in process.ranks for process in processes):
            for process in processes:
                process.rank = process.ranks.get(source)
            return


def leaders(processes: list[Process]) -> list[Process]:
    """One process for each rank, lowest first: the first of each to import a numeric library."""
    by_rank: dict[int | None, Process] = {}
    for process in sorted(processes, key=lambda p: (p.numeric is None, p.numeric or "")):
        by_rank.setdefault(process.rank, process)
    ranks = sorted(rank for rank in by_rank if rank is not None)
    return [by_rank[rank] for rank in ranks] or list(by_rank.values())
