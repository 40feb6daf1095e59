"""Copied into a trial's environment, where every Python runs it as it starts.

Its log shows that the trial's interpreter was used, and lists the user's files and folders that
the job opened or tried to, so that results are not reused once one of those has changed. Python 3.8
must read this.
"""

from __future__ import annotations

import os
import sys

LOG = "opened.log"
_MOST_FILES = 2000
_EVENTS = ("open", "os.listdir", "os.scandir")
_SEARCHERS = {"importlib", "_frozen_importlib_external", "importlib_metadata", "pkg_resources"}


def _caller() -> str:
    """The module whose call raised the event."""
    return str(sys._getframe(2).f_globals.get("__name__"))


def start() -> None:
    log = os.path.join(sys.prefix, LOG)
    not_the_users = (
        os.path.dirname(sys.prefix) + os.sep,
        os.path.dirname(os.__file__) + os.sep,
        "/dev/",
        "/proc/",
        "/sys/",
    )
    seen = {log}

    def append(line: bytes) -> None:
        # The job may close any descriptor that was kept open.
        with open(log, "ab") as file:
            file.write(line)

    def on_event(event: str, arguments: tuple[object, ...]) -> None:
        if event in _EVENTS and len(seen) < _MOST_FILES:
            try:
                # Every import lists the working folder, whose other files are not the job's.
                if event != "open" and _SEARCHERS.intersection(_caller().split(".")):
                    return
                if isinstance(arguments[0], (str, bytes, os.PathLike)):
                    path = os.path.abspath(os.fsdecode(arguments[0]))
                    if path not in seen and not path.startswith(not_the_users):
                        seen.add(path)
                        append(os.fsencode(path) + b"\0")
            except Exception:  # whatever a hook raises, the job's own call would raise
                pass

    append(b"")
    sys.addaudithook(on_event)
