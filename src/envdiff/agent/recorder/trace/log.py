"""The trace as it is recorded: events that point into tables, within a fixed size."""

from __future__ import annotations

import hashlib
import threading
from typing import Any, NamedTuple

from .sketch import Sketch

VERSION = 1
WATCH = "watch:"
"""Starts the ``model`` of a checkpoint."""

MAX_BYTES = 1_600_000
MAX_NAME = 300
MAX_ERRORS = 3
_EVENT_BYTES = 20


class Module(NamedTuple):
    """``name`` is as ``named_modules()`` gives it, so it is empty for the model itself."""

    model: str
    name: str
    type: str
    package: str = ""
    """The top-level package that defines its class."""


class Log:
    def __init__(self, steps: int, watches: int) -> None:
        self.steps = steps
        self.watches = watches
        self.closed = False
        self.errors: list[str] = []
        self.events: list[tuple[int, int, int]] = []
        self._modules: dict[Module, int] = {}
        self._sites: dict[tuple[int, str, str, int | None], int] = {}
        self._sketches: dict[Sketch, int] = {}
        self._calls: dict[tuple[str, str], int] = {}
        self._threads: dict[str, set[threading.Thread]] = {}
        self._cut: dict[str, int] = {}
        self._bytes = 0
        self._lock = threading.RLock()

    def module(self, model: str, name: str, type: str, package: str = "") -> int:
        return self._index(self._modules, Module(model[:MAX_NAME], name[:MAX_NAME], type, package))

    def exhausted(self, model: str, limit: int, entry: str = "") -> bool:
        """Whether this call is past the limit. The first such call is noted."""
        if self._calls.get((model, entry), 0) < limit:
            return False
        self._cut.setdefault(model[:MAX_NAME], len(self.events))
        return True

    def next_step(self, model: str, entry: str = "") -> int:
        """Count a call. ``entry`` names the part of the model that the job called."""
        with self._lock:
            self._threads.setdefault(model[:MAX_NAME], set()).add(threading.current_thread())
            step = self._calls.get((model, entry), 0)
            self._calls[model, entry] = step + 1
            return step

    def record(
        self,
        module: int,
        kind: str,
        slot: str,
        step: int,
        sketch: Sketch,
        caller: int | None = None,
    ) -> None:
        """``caller`` is the module whose code made an input, or None if the job's code did."""
        if self.closed:
            return
        with self._lock:
            site = self._index(self._sites, (module, kind, slot[:MAX_NAME], caller))
            self.events.append((site, step, self._index(self._sketches, sketch)))
            self._bytes += _EVENT_BYTES
            if self._bytes > MAX_BYTES:
                self.closed = True

    def has_run_a_model(self) -> bool:
        return any(not model.startswith(WATCH) for model in self._threads)

    def failed(self, error: Exception) -> None:
        # Only the type: a message may quote the job's data.
        name = type(error).__name__
        if name not in self.errors and len(self.errors) < MAX_ERRORS:
            self.errors.append(name)

    def _index(self, table: dict[Any, int], row: tuple[Any, ...]) -> int:
        index = table.get(row)
        if index is None:
            with self._lock:
                index = table.setdefault(row, len(table))
                self._bytes += len(ascii(tuple(row))) + 2
        return index

    def _concurrent(self) -> list[str]:
        return sorted(model for model, threads in self._threads.items() if len(threads) > 1)

    def digest(self) -> str:
        """Equal for equal values, in whichever order threads got to them."""
        with self._lock:
            modules, sites, sketches = list(self._modules), list(self._sites), list(self._sketches)
            concurrent = self._concurrent()
            lines = []
            for site, step, sketch in self.events:
                module, kind, slot, _ = sites[site]
                model, name = modules[module][:2]
                when = None if model in concurrent else step
                lines.append(ascii((model, name, kind, slot, when, sketches[sketch].digest)))
        return "sha256:" + hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()

    def document(self) -> dict[str, Any]:
        with self._lock:
            return {
                "version": VERSION,
                "steps": self.steps,
                "modules": [list(module) for module in self._modules],
                "sites": [list(site) for site in self._sites],
                "sketches": [list(sketch) for sketch in self._sketches],
                "events": [list(event) for event in self.events],
                "cut": dict(self._cut),
                "concurrent": self._concurrent(),
                "full": self._bytes > MAX_BYTES,
                "errors": list(self.errors),
            }
