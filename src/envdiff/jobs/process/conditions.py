"""A snapshot of an interpreter under the conditions that some process started with."""

from __future__ import annotations

import marshal
import os
import sys
import tempfile
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from envdiff.agent.shared.record import Record
from envdiff.capture import asking
from envdiff.common.errors import EnvdiffError

_RELAUNCH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "relaunch.py")


class Conditions(NamedTuple):
    command: list[str]
    """The interpreter, and those of its flags that change where it finds packages."""
    environ: dict[str, str]
    cwd: str | None = None
    affinity: list[int] | None = None
    limits: str = ""
    """The text of /proc/PID/limits."""
    owner: tuple[int, int] | None = None
    """The user and group to become, so that another's interpreter never runs as root."""
    search_path: list[str] | None = None
    """In place of the one that the interpreter starts with."""


def snapshot_under(
    conditions: Conditions,
    request: Mapping[str, Any],
    on_progress: Callable[[str], None] | None = None,
    scratch: str | None = None,
) -> Record:
    if conditions.search_path is not None:
        request = {**request, "search_path": conditions.search_path}
    # In a file that only we can read: arguments are public, and variables hold secrets.
    with tempfile.NamedTemporaryFile(prefix="envdiff-", dir=scratch) as file:
        file.write(marshal.dumps(conditions._asdict()))
        file.flush()
        command = [sys.executable, "-I", "-S", _RELAUNCH, file.name, *conditions.command]
        answer = asking.ask(command, request, on_progress)
    document = asking.document_in(answer)
    if document is None:
        raise EnvdiffError(f"{conditions.command[0]} {answer.trouble()}")
    return Record.of(document)
