"""What ``--verbose`` shows, on the standard ``logging``, whose import is left to who wants it."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence


def debug(message: str, *arguments: object) -> None:
    # A program that has not imported logging has no handler that would take the record.
    if "logging" in sys.modules:
        sys.modules["logging"].getLogger("envdiff").debug(message, *arguments, stacklevel=2)


def started(command: Sequence[str | os.PathLike[str]]) -> None:
    """Log a command. Its arguments may hold secrets, so only the harmless ones are shown."""
    if "logging" in sys.modules:
        debug("starting %s with %d arguments", os.path.basename(command[0]), len(command) - 1)
