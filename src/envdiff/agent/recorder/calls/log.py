"""One process's record of calls, and the state that its observers share."""

from __future__ import annotations

import os
from _thread import get_ident

from ..journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_EVENTS = 20_000
_CROWDED_AT = 6_000
_WHEN_CROWDED = 2
"""How many events each place gets from then on."""
_MOST_PROCESSES = 64
_PROCESSES_LOOKED_INTO = 12


class Log:
    def __init__(self) -> None:
        self.is_open = False
        self.leaves_functions_alone = False
        self.literals: set[str] = set()
        """The text constants of the job's own code."""
        self.outer_test = b""
        """The test that envdiff itself runs in, which is none of the job's."""
        self.hand_over: dict[str, Any] | None = None

    def begin(self, folder: str) -> None:
        """As a process starts, and again in each fork of it."""
        os.makedirs(folder, exist_ok=True)
        earlier = len(os.listdir(folder))
        self._journal = Journal(folder)
        self._events = 0
        self.described: set[str] = set()
        self.main_thread = get_ident()
        self.looks_inside = earlier < _PROCESSES_LOOKED_INTO
        self.is_open = earlier <= _MOST_PROCESSES
        if earlier == _MOST_PROCESSES:
            self.close(f"only the first {_MOST_PROCESSES} processes were followed")

    def has_room(self, events_of_place: int) -> bool:
        return self.is_open and (self._events < _CROWDED_AT or events_of_place < _WHEN_CROWDED)

    def write(self, **fields: object) -> None:
        self._journal.write(**fields)
        self._events += "event" in fields
        if self._events == _MOST_EVENTS and self.is_open:
            self.close(f"the record ends after {_MOST_EVENTS:,} calls")

    def note(self, gap: str) -> None:
        """Say what the record leaves out."""
        self._journal.write(gap=gap)

    def close(self, why: str) -> None:
        self.is_open = False
        self.note(why)


log = Log()
