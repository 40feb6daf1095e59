"""Runs the probes of each installed library in a child of its own, and gathers the results."""

from __future__ import annotations

import contextlib
import sys
import time
from importlib.machinery import PathFinder
from typing import Callable

from ..launch import process
from ..shared.frames import Message
from ..shared.host import Host
from ..shared.record import Record
from .suites import LIBRARIES, Library

_STARTS = 3
"""After a probe has crashed its child, another child takes the rest, this many in all."""
_GPU_PROCESSES = 3
"""A GPU library tunes its kernels once in each process, so only another can pick other ones."""
_SECONDS_IN_ALL = 1500.0
"""Less than the caller waits, so that several hangs don't lose the whole snapshot."""


def run(host: Host, emit: Callable[[Message], None]) -> Record:
    record = _empty_record()
    wanted = host.request.get("probe_libraries")
    deadline = time.monotonic() + _SECONDS_IN_ALL
    for library in LIBRARIES:
        if wanted is not None and library.name not in wanted:
            continue
        if library.gpu and not host.request.get("probe_gpu"):
            continue
        if _is_installed(library.module, host.search_path):
            emit({"progress": f"probing {library.name}"})
            _probe(library, host.search_path, deadline, record)
            for _ in range(_GPU_PROCESSES - 1 if library.gpu else 0):
                _confirm(library, host.search_path, deadline, record)
    unrepeatable = record.evidence["probes"]["unrepeatable"]
    if unrepeatable:
        more = f" and {len(unrepeatable) - 3} more" if len(unrepeatable) > 3 else ""
        record.warn(
            "nondeterminism",
            f"{', '.join(unrepeatable[:3])}{more} gave other numbers when repeated, so a job that "
            "does the same can differ from run to run on this one machine.",
        )
    return record


def _empty_record() -> Record:
    record = Record()
    record.evidence["probes"] = {"samples": {}, "unrepeatable": []}
    return record


def _confirm(library: Library, search_path: list[str], deadline: float, record: Record) -> None:
    """Keep only the results that a fresh process does not contradict."""
    keys = [key for key in record.facts if key.startswith(f"probe.{library.name}.")]
    again = _empty_record()
    if keys:
        _probe(library, search_path, deadline, again)
    varied = again.evidence["probes"]["unrepeatable"]
    for key in keys:
        if again.facts.get(key, record.facts[key]) != record.facts[key] or key in varied:
            del record.facts[key], record.evidence["probes"]["samples"][key]
            record.unknown[key] = "it does not repeat itself in another process"
            record.evidence["probes"]["unrepeatable"].append(key)


def _is_installed(module: str, search_path: list[str]) -> bool:
    """Asks the finders, editable installs' among them, and imports nothing."""
    for finder in sys.meta_path:
        path = [*sys.path, *search_path] if finder is PathFinder else None
        with contextlib.suppress(Exception):
            spec = finder.find_spec(module, path)
            if spec is not None and spec.origin is not None:
                return True
    return False


def _probe(library: Library, search_path: list[str], deadline: float, record: Record) -> None:
    everything = f"probe.{library.name}.*"
    done: list[str] = []
    for _ in range(_STARTS):
        request = {"task": "probes.child", "library": library.name, "skip": done}
        seconds = max(1, min(library.seconds, round(deadline - time.monotonic())))
        try:
            answer = process.ask_child({**request, "search_path": search_path}, seconds)
        except OSError as error:
            record.failed[everything] = f"no process could be started: {error.strerror}"
            return
        running = None
        for message in answer.messages:
            running = message.get("running")
            if running is not None:
                done.append(running)
            _note(message, record)
        trouble = answer.trouble()
        if trouble is None:
            return
        if running is None or answer.timed_out:
            break
        record.failed[running] = f"{library.name} {trouble}"
    record.failed[everything] = f"{library.name} {trouble}"


def _note(message: Message, record: Record) -> None:
    record.facts.update(message.get("facts", {}))
    record.unknown.update(message.get("unknown", {}))
    record.failed.update(message.get("failed", {}))
    evidence = record.evidence["probes"]
    evidence["samples"].update(message.get("samples", {}))
    evidence["unrepeatable"] += message.get("unrepeatable", [])
    if "blas_threads" in message:
        evidence["blas_threads"] = message["blas_threads"]
