"""One process's trace: rows that point into tables, within a fixed size, written as it grows.

model/evidence/trace.py describes the tables.
"""

from __future__ import annotations

import functools
import json
import sys
import threading
from collections import defaultdict, deque
from typing import Any, Callable, Mapping, NamedTuple

from ..calls.ownership import display_name, is_users
from .settings import settings_of
from .sketch import Sketch, Sketching

WATCH = "watch:"
"""Starts the ``model`` of a checkpoint."""

MAX_BYTES = 1_600_000
MAX_DETAIL_BYTES = 400_000
MAX_NAME = 300
TOTAL_MODULUS = 2**48
MAX_TOTALS = 1_000
_MAX_NOTES = 3
_BATCH = 256
_ROW_BYTES = {"events": 20, "calls": 24, "executed": 36, "sketches": 170}
_DETAILS = ("operations", "executed", "grids")
_is_users = functools.lru_cache(maxsize=1024)(is_users)


class Module(NamedTuple):
    """``name`` is its path in the model, so it is empty for the model itself."""

    model: str
    name: str
    type: str
    package: str = ""
    """The top-level package that defines its class."""


def is_milestone(calls: int) -> bool:
    """Four to each doubling. Two runs compare their totals there, however long each went on."""
    return calls % (1 << max(calls.bit_length() - 3, 0)) == 0


class Log:
    def __init__(self, write: Callable[[str], None]) -> None:
        self.full = False
        self.has_room_for_details = True
        self.write = write
        self._unwritten: dict[str, list[Any]] = defaultdict(list)
        self._deferred: deque[Any] = deque()
        self._indexes: dict[str, dict[Any, int]] = defaultdict(dict)
        self._pieces = self._events = self._bytes = self._detail_bytes = 0
        self._steps: dict[tuple[str, str], int] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._totals: dict[tuple[str, str, str], tuple[int, int]] = {}
        self._last_calls: dict[int, object] = {}
        self._lock = threading.RLock()

    def module(self, model: str, name: str, type: str, package: str = "") -> int:
        return self._index("modules", Module(model[:MAX_NAME], name[:MAX_NAME], type, package))

    def next_step(self, model: str, entry: str, limit: int) -> int | None:
        """Counts a call of the model's part ``entry``. None once only its result is recorded."""
        model = model[:MAX_NAME]
        if self.full and model not in self._threads and len(self._threads) >= MAX_TOTALS:
            return None
        with self._lock:
            self._catch_up()
            thread = threading.current_thread()
            if self._threads.setdefault(model, thread) is not thread:
                self._index("concurrent", model)
            step = self._steps.get((model, entry), 0)
            if step >= limit or self.full:
                if model not in self._indexes["cut"]:
                    self._indexes["cut"][model] = 0
                    self._append("cut", (model, self._events))
                return None
            self._steps[model, entry] = step + 1
            return step

    def record(
        self,
        module: int,
        kind: str,
        slot: str,
        step: int,
        sketch: Sketching,
        caller: int | None = None,
        grid: str | None = None,
    ) -> None:
        """``caller`` is the module whose code made an input, or None if the job's code did."""
        self._defer(self._add_event, (module, kind, slot[:MAX_NAME], caller), step, sketch, grid)

    def updated(self, module: int, slot: str, step: int, sketch: Sketch) -> None:
        """A weight as ``step`` would have read it, had the job gone on."""
        with self._lock:
            self._catch_up()
            if not self.full:
                index = self._index("sketches", sketch)
                self._append("updates", (module, slot[:MAX_NAME], step, index))

    def called(self, module: int, attributes: Mapping[str, object]) -> None:
        """Notes the job's own line and the module's settings, unless they are as last time."""
        self._defer(self._add_call, module, *_own_line(), settings_of(attributes))

    def executed(self, module: int, step: int, operation: tuple[Any, ...], checksum: int) -> None:
        self._defer(self._add_operation, module, step, operation, checksum)

    def add_result(self, model: str, entry: str, slot: str, digest: str) -> None:
        """Adds to a sum over all that a model returned, which goes on past its traced steps."""
        key = model[:MAX_NAME], entry[:MAX_NAME], slot[:MAX_NAME]
        with self._lock:
            if key not in self._totals and len(self._totals) >= MAX_TOTALS:
                self.skipped(f"results beyond the first {MAX_TOTALS:,} kinds")
                return
            calls, total = self._totals.get(key, (0, 0))
            calls, total = self._totals[key] = calls + 1, (total + int(digest, 16)) % TOTAL_MODULUS
            # A pool ends its workers with a signal, so theirs is written each time.
            if _is_daemon() or (is_milestone(calls) and key[0] in self._indexes["cut"]):
                self._unwritten["totals"].append((*key, calls, total))

    def attempt(self, action: Callable[..., object], *arguments: Any) -> None:
        """Nothing that goes wrong in the tracer may reach the job."""
        try:
            action(*arguments)
        except Exception as error:
            # Only the type: a message may quote the job's data.
            self._note("errors", type(error).__name__)

    def skipped(self, what: str) -> None:
        """A result that the trace does not cover."""
        self._note("skipped", what[:MAX_NAME])

    def flush(self, is_last: bool = False) -> None:
        with self._lock:
            self._catch_up()
            if is_last:
                self._unwritten["totals"] += [(*k, *total) for k, total in self._totals.items()]
            if any(self._unwritten.values()) or (is_last and self._bytes):
                state = {"piece": self._pieces, "full": self.full, "ended": is_last or _is_daemon()}
                self.write(json.dumps({**self._unwritten, **state}))
                self._unwritten.clear()
                self._pieces += 1

    def _defer(self, *work: Any) -> None:
        """A layer leaves the processor's caches cold, so this goes much faster in batches."""
        self._deferred.append(work)
        if len(self._deferred) >= _BATCH:
            self._catch_up()

    def _catch_up(self) -> None:
        with self._lock:
            while self._deferred:
                add, *arguments = self._deferred.popleft()
                if not self.full:
                    add(*arguments)

    def _add_event(self, site: object, step: int, sketching: Sketching, grid: str | None) -> None:
        sketch = sketching() if callable(sketching) else sketching
        is_new = sketch not in self._indexes["sketches"]
        index = self._index("sketches", sketch)
        self._append("events", (self._index("sites", site), step, index))
        self._events += 1
        if is_new and grid is not None:
            self._append("grids", (index, grid))

    def _add_call(self, module: int, file: str, line: int, settings: object) -> None:
        if self._last_calls.get(module) != (file, line, settings):
            self._last_calls[module] = file, line, settings
            place = self._index("files", file and display_name(file)), line
            self._append("calls", (self._events, module, *place, self._index("settings", settings)))

    def _add_operation(self, module: int, step: int, operation: object, checksum: int) -> None:
        index = self._index("operations", operation)
        self._append("executed", (self._events, module, step, index, checksum))

    def _note(self, table: str, text: str) -> None:
        if len(self._indexes[table]) < _MAX_NOTES:
            self._index(table, text)

    def _index(self, table: str, row: Any) -> int:
        rows = self._indexes[table]
        if row not in rows:
            with self._lock:
                if row not in rows:
                    self._append(table, row)
                    rows[row] = len(rows)
        return rows[row]

    def _append(self, table: str, row: Any) -> None:
        self._unwritten[table].append(row)
        size = _ROW_BYTES.get(table) or len(ascii(row[:])) + 2
        if table in _DETAILS:
            self._detail_bytes += size
        else:
            self._bytes += size
        self.full = self._bytes > MAX_BYTES
        self.has_room_for_details = not self.full and self._detail_bytes < MAX_DETAIL_BYTES


def _is_daemon() -> bool:
    process = sys.modules.get("multiprocessing.process")
    return process is not None and bool(process.current_process().daemon)


def _own_line() -> tuple[str, int]:
    frame: Any = sys._getframe()
    while frame is not None:
        file = frame.f_code.co_filename
        # The second is envdiff.watch, where envdiff is installed as editable.
        if _is_users(file) and frame.f_globals.get("__name__") != "envdiff":
            return file, frame.f_lineno
        frame = frame.f_back
    return "", 0
