"""What runs inside a call: which Python functions, and which native files.

Both cost time, so each has a budget, and a call past it goes without.
"""

from __future__ import annotations

import os
import sys
import time

from ..hooks import attempt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable

_FUNCTIONS_PER_CALL = 40_000
_FUNCTIONS_IN_ALL = 400_000
_SECONDS = 0.4
_SHARE_OF_THE_JOB = 0.02
_CLEAR_FILE_PAGES = b"3"
_PAGES_FOR_A_FULL_FLUSH = 64


class _Budget:
    functions = _FUNCTIONS_IN_ALL
    seconds = _SECONDS
    began = time.monotonic()


class Inside:
    """Sees from its creation until ``stop``."""

    def __init__(self, traces: bool) -> None:
        self.functions: set[CodeType] = set()
        self.is_cut = not traces or _Budget.functions <= 0 or not _may_trace()
        self.functions_left = _FUNCTIONS_PER_CALL
        self.outer: Inside | None = None
        allowed = _Budget.seconds + _SHARE_OF_THE_JOB * (time.monotonic() - _Budget.began)
        self._has_cleared = allowed > 0 and _timed(_clear_references)

    def start(self) -> None:
        if not self.is_cut:
            self.outer = getattr(sys.gettrace(), "__self__", None)
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> None:
        self.functions.add(frame.f_code)
        self.functions_left -= 1
        _Budget.functions -= 1
        if self.functions_left <= 0:
            self.is_cut = True
            sys.settrace(None)

    def stop(self) -> None:
        if sys.gettrace() == self._on_call:
            outer = self.outer
            sys.settrace(outer._on_call if outer and outer.functions_left > 0 else None)
        if self.outer:
            self.outer.functions |= self.functions
            self.outer.is_cut |= self.is_cut
        self.functions_left = 0

    def native_files(self) -> dict[str, int] | None:
        """The kilobytes of each file's machine code that were touched. None if unknown."""
        found: dict[str, int] | None = _timed(_referenced) if self._has_cleared else None
        return found


def stop_tracing() -> None:
    """Before a loop of the job's own, which tracing would slow for as long as it makes no call."""
    inside = getattr(sys.gettrace(), "__self__", None)
    while isinstance(inside, Inside):
        sys.settrace(None)
        inside.is_cut, inside.functions_left = True, 0
        inside = inside.outer


def _may_trace() -> bool:
    """Never in place of a debugger or of coverage."""
    return sys.gettrace() is None or isinstance(getattr(sys.gettrace(), "__self__", 0), Inside)


def _timed(function: Callable[[], object]) -> Any:
    began = time.thread_time()
    result = attempt(function)
    _Budget.seconds -= time.thread_time() - began
    return result


def _clear_references() -> bool:
    descriptor = os.open("/proc/self/clear_refs", os.O_WRONLY)
    try:
        os.write(descriptor, _CLEAR_FILE_PAGES)
    finally:
        os.close(descriptor)
    # The processor marks no page that is still in its TLB. Unmapping many pages empties that.
    mmap = __import__("mmap")
    with mmap.mmap(-1, _PAGES_FOR_A_FULL_FLUSH * mmap.PAGESIZE, mmap.MAP_PRIVATE) as pages:
        pages[0] = pages[-1] = 1
    return True


def _referenced() -> dict[str, int]:
    with open("/proc/self/smaps", "rb") as file:
        mappings = file.read().split(b" r-xp ")[1:]
    touched: dict[str, int] = {}
    for mapping in mappings:
        path = os.fsdecode(mapping[: mapping.index(b"\n")].split(None, 3)[-1])
        start = mapping.index(b"Referenced:") + len("Referenced:")
        kilobytes = int(mapping[start : mapping.index(b"kB", start)])
        if kilobytes and path.startswith("/"):
            touched[path] = touched.get(path, 0) + kilobytes
    return touched
