"""Asking a Python for a snapshot. It needs only the standard library."""

from __future__ import annotations

import contextlib
import importlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Callable, NamedTuple

from envdiff.agent.launch.process import Conversation
from envdiff.agent.shared.frames import Message
from envdiff.agent.shared.host import start_environment
from envdiff.agent.shared.record import Record
from envdiff.common import log
from envdiff.common.errors import EnvdiffError

Progress = Callable[[str], None]

_START_UP_SECONDS = 15.0
_PROBE_SECONDS = 1800.0


class NoAnswerError(EnvdiffError):
    """Its message does not say which machine: the caller knows."""


class Conditions(NamedTuple):
    """How to start a Python on this machine, such as the way that some process started."""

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
    on_progress: Progress | None = None,
    import_ahead: Sequence[str] = (),
) -> Record:
    """The modules in ``import_ahead`` load while the agent works."""
    request = dict(request)
    if conditions.affinity or conditions.limits:
        request["confine"] = conditions.affinity, conditions.limits
    if conditions.search_path is not None:
        request["search_path"] = conditions.search_path
    options: dict[str, Any] = {"env": conditions.environ}
    if conditions.cwd and os.access(conditions.cwd, os.X_OK):
        options["cwd"] = conditions.cwd
    if conditions.owner:
        options.update(user=conditions.owner[0], group=conditions.owner[1], extra_groups=[])
    talk = Conversation(deadline(request))
    with opened(talk, conditions.command, request, **options):
        for module in import_ahead:
            importlib.import_module(module)
        if (record := snapshot_in(talk, on_progress)) is None:
            raise NoAnswerError(f"{conditions.command[0]} {talk.answer.trouble()}")
    return record


def deadline(request: Mapping[str, Any]) -> float:
    """For the whole answer. The agent keeps shorter deadlines of its own for each part."""
    return float(request["timeout"] + _START_UP_SECONDS + _PROBE_SECONDS * request["probe"])


@contextlib.contextmanager
def opened(
    talk: Conversation, command: Sequence[str], request: Mapping[str, Any], **options: Any
) -> Iterator[None]:
    log.started(command)
    options = {"env": start_environment(), "start_new_session": True, **options}
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(talk.opened(command, request, **options))
        except OSError as error:
            advice = "" if os.sep in command[0] else "; is it on PATH?"
            reason = str(error.strerror).lower()
            raise EnvdiffError(f"cannot start {command[0]}: {reason}{advice}") from error
        yield


def snapshot_in(messages: Iterable[Message], on_progress: Progress | None = None) -> Record | None:
    record = None
    for message in messages:
        if "fingerprint" in message:
            record = Record.of(message["fingerprint"])
        elif "log" in message:
            log.debug("%s", message["log"])
        elif on_progress is not None and "progress" in message:
            on_progress(message["progress"])
    return record
