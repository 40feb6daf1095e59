"""A snapshot of an interpreter under the conditions that some process started with."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from envdiff.agent.shared.record import Record
from envdiff.capture import asking
from envdiff.common.errors import EnvdiffError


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
) -> Record:
    request = {**request, "confine": (conditions.affinity, conditions.limits)}
    if conditions.search_path is not None:
        request["search_path"] = conditions.search_path
    options: dict[str, Any] = {"env": conditions.environ}
    if os.access(conditions.cwd or "", os.X_OK):
        options["cwd"] = conditions.cwd
    if conditions.owner:
        options.update(user=conditions.owner[0], group=conditions.owner[1], extra_groups=[])
    answer = asking.ask(conditions.command, request, on_progress, **options)
    document = asking.document_in(answer)
    if document is None:
        raise EnvdiffError(f"{conditions.command[0]} {answer.trouble()}")
    return Record.of(document)
