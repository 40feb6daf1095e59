"""A process's record, appended to as things happen, so that a kill loses none of it."""

from __future__ import annotations

import marshal
import os
from time import time_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

_FORMAT = 4
_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT


class Journal:
    def __init__(self, folder: str, pid: int | None = None) -> None:
        self._folder = folder
        self.name = ""
        self.begin(pid)

    def begin(self, pid: int | None = None) -> None:
        """Names sort in the order in which the processes started."""
        self.name = f"{self.now()}-{pid or os.getpid()}"

    def now(self) -> str:
        return f"{time_ns():020d}"

    def write(self, **fields: object) -> None:
        """No descriptor is kept open: the job may close or reuse any."""
        try:
            data = marshal.dumps(fields, _FORMAT)
            descriptor = os.open(os.path.join(self._folder, self.name), _FLAGS, 0o600)
            try:
                os.write(descriptor, data)
            finally:
                os.close(descriptor)
        except (OSError, ValueError):
            pass


def read_entries(path: str) -> Iterator[tuple[str, Any]]:
    """Each field that was written to a journal, in order."""
    with open(path, "rb") as file:
        try:
            while True:
                yield from marshal.load(file).items()
        except (EOFError, ValueError, TypeError):
            return  # The last entry is cut off if the process was killed while writing it.
