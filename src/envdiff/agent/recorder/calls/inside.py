"""What runs inside a call: which Python functions, what they pass on, and which native files.

All of that costs time, so each has a budget, and a call past it goes without.
"""

from __future__ import annotations

import sys
import time

from ..hooks import AGENT, attempt
from ..sources import is_installed
from .marks import mark_of
from .native import Pages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable, Iterable

_FUNCTIONS_PER_CALL = 40_000
_ENTRIES_WATCHED = 3
_VALUES_PER_CALL = 200
_SHARE_OF_THE_JOB = 0.01
_FEW = 8
_KIND_OF_CODE, _PLAIN_FUNCTION = 0x2A1, 0x1
"""Of a code object's flags: no module, class, generator or coroutine."""


class _Budget:
    functions = 400_000
    watched_frames = 12_000
    values = 2_000
    seconds = 0.3
    began = time.monotonic()
    pages: Pages | None = None


class Inside:
    """Sees from its creation until ``stop``."""

    def __init__(self, traces: bool) -> None:
        self.functions: dict[CodeType, int] = {}
        self.values: dict[str, tuple[str, int, int, str] | None] = {}
        """The mark of each, with the function and the line at which it was first seen."""
        self.is_cut = not traces or _Budget.functions <= 0 or not _may_trace()
        self.functions_left = _FUNCTIONS_PER_CALL
        self.outer: Inside | None = None
        self._given: set[str] = set()
        allowed = _Budget.seconds + _SHARE_OF_THE_JOB * (time.monotonic() - _Budget.began)
        self._sees_pages = allowed > 0 and _timed(_forget_pages)

    def start(self) -> None:
        if not self.is_cut:
            self.outer = getattr(sys.gettrace(), "__self__", None)
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        entries = self.functions[frame.f_code] = self.functions.get(frame.f_code, 0) + 1
        self.functions_left -= 1
        _Budget.functions -= 1
        if self.functions_left <= 0:
            self.is_cut = True
            sys.settrace(None)
        return attempt(self._watch, frame) if entries <= _ENTRIES_WATCHED else None

    def _watch(self, frame: FrameType) -> Any:
        """An argument that is new was made by the nearest caller that is watched, or below it."""
        if not (self._has_room() and _may_watch(frame.f_code)):
            return None
        _Budget.watched_frames -= 1
        caller = frame.f_back
        while caller is not None and caller.f_trace != self._on_return:
            caller = caller.f_back
        if caller is None:
            self._given.update(_marks(frame.f_locals.values()))
        else:
            self.note(frame.f_locals.values(), caller)
        frame.f_trace_lines = False
        return self._on_return

    def _on_return(self, frame: FrameType, event: str, value: object) -> None:
        if event == "return" and self._has_room():
            attempt(self.note, [value], frame)

    def _has_room(self) -> bool:
        is_full = len(self.values) >= _VALUES_PER_CALL
        return not is_full and _Budget.values > 0 and _Budget.watched_frames > 0

    def note(self, values: Iterable[object], frame: FrameType | None = None) -> None:
        """Without a frame, they are what the call itself gave."""
        for mark in _marks(values):
            if mark not in self.values and mark not in self._given:
                _Budget.values -= 1
                self.values[mark] = frame and (*place_of(frame.f_code), *_line_and_name(frame))

    def stop(self) -> None:
        if sys.gettrace() == self._on_call:
            outer = self.outer
            sys.settrace(outer._on_call if outer and outer.functions_left > 0 else None)
        if self.outer:
            self.outer.functions.update(self.functions)
            self.outer.is_cut |= self.is_cut
        self.functions_left = 0

    def native_files(self) -> dict[str, int] | None:
        """In how many places each file's machine code ran. None if unknown."""
        pages = _Budget.pages
        return _timed(pages.touched) if pages and self._sees_pages else None


def place_of(code: CodeType) -> tuple[str, int]:
    return code.co_filename, code.co_firstlineno


def _line_and_name(frame: FrameType) -> tuple[int, str]:
    return frame.f_lineno, f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"


def _marks(values: Iterable[Any]) -> list[str]:
    groups = (value[:_FEW] if type(value) in (tuple, list) else [value] for value in values)
    return [mark for group in groups for item in group if (mark := mark_of(item))]


def _may_watch(code: CodeType) -> bool:
    """A watched frame may keep a second reference to an array, which numpy won't then resize."""
    file = code.co_filename
    is_plain = code.co_flags & _KIND_OF_CODE == _PLAIN_FUNCTION and "resize" not in code.co_names
    return is_plain and is_installed(file) and not file.startswith(AGENT)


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


def _forget_pages() -> bool:
    _Budget.pages = _Budget.pages or Pages()
    return _Budget.pages.forget()


def _timed(function: Callable[[], Any]) -> Any:
    began = time.thread_time()
    result = attempt(function)
    _Budget.seconds -= time.thread_time() - began
    return result
