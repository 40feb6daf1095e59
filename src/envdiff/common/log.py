"""What ``--verbose`` shows, on the standard ``logging``, whose import is left to who wants it."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence

# An option without its value, a pinned package, or a script.
_HARMLESS = r"--[a-z-]*|-[A-Za-z]|[\w.-]+===?\d[\w.+]*|[\w-]+\.py|pip|install|venv|create|exec"


def debug(message: str, *arguments: object) -> None:
    # A program that has not imported logging has no handler that would take the record.
    if "logging" in sys.modules:
        sys.modules["logging"].getLogger("envdiff").debug(message, *arguments, stacklevel=2)


def started(command: Sequence[str | os.PathLike[str]]) -> None:
    """Log a command. Its arguments may hold secrets, so only the harmless ones are shown."""
    if "logging" in sys.modules:
        program, *words = (os.path.basename(word) for word in command)
        shown = (word if re.fullmatch(_HARMLESS, word) else "..." for word in words[:30])
        debug("starting %s", " ".join([program, *shown]))
