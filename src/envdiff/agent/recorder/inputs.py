"""The files that the job reads and writes."""

from __future__ import annotations

import os
import sys

from .hooks import attempt, own_place
from .journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

MOST_FILES = 5000
_NOT_THE_USERS = ("/dev/", "/proc/", "/sys/", os.path.dirname(os.__file__) + os.sep)
_WRITING = os.O_WRONLY | os.O_RDWR


class Files:
    def __init__(self, journal: Journal, folder: str) -> None:
        self._journal = journal
        self._ignored = (folder + os.sep, *_NOT_THE_USERS)
        self._seen: set[tuple[str, bool]] = set()
        self.events = {"open": self._opened, "os.rename": self._renamed}

    def _opened(self, frame: FrameType | None, path: Any, mode: object, flags: int) -> None:
        if frame is not None and frame.f_code.co_filename.startswith("<frozen importlib"):
            return
        if flags & _WRITING:
            self._note(path, frame, is_written=True)
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self._note(path, frame, is_written=False)

    def _renamed(self, frame: FrameType | None, source: Any, target: Any, *folders: int) -> None:
        if frame is None or not frame.f_code.co_filename.startswith("<frozen importlib"):
            self._note(target, frame, is_written=True)

    def _note(self, name: Any, frame: FrameType | None, is_written: bool) -> None:
        if type(name) is int:
            return
        path = os.path.abspath(os.fsdecode(name))
        if (path, is_written) in self._seen or path.startswith(self._ignored):
            return
        self._seen.add((path, is_written))
        if is_written:
            self._journal.write(written=[path])
        elif (path, True) not in self._seen and len(self._seen) < MOST_FILES:
            self._journal.write(read={path: own_place(frame)})


def watch(journal: Journal, folder: str) -> None:
    events: dict[str, Any] = Files(journal, folder).events

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in events:
            attempt(events[event], sys._getframe().f_back, *arguments)

    sys.addaudithook(on_event)
