"""Asking a Python for a snapshot. It needs only the standard library."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from envdiff.agent.launch.process import Answer, Conversation
from envdiff.agent.shared.host import start_environment
from envdiff.common import log
from envdiff.common.errors import EnvdiffError

_START_UP_SECONDS = 15.0
_PROBE_SECONDS = 1800.0


def deadline(request: Mapping[str, Any]) -> float:
    """For the whole answer. The agent keeps shorter deadlines of its own for each part."""
    return float(request["timeout"] + _START_UP_SECONDS + _PROBE_SECONDS * request["probe"])


def ask(
    command: Sequence[str],
    request: Mapping[str, Any],
    on_progress: Callable[[str], None] | None,
    meanwhile: Callable[[], object] = lambda: None,
    **options: Any,
) -> Answer:
    """Of a Python on this machine. ``meanwhile`` runs while it works."""
    talk = Conversation(deadline(request))
    with opened(talk, command, request, **options):
        meanwhile()
        return listen(talk, on_progress)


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


def listen(talk: Conversation, on_progress: Callable[[str], None] | None) -> Answer:
    for message in talk:
        if on_progress is not None and "progress" in message:
            on_progress(message["progress"])
        if "log" in message:
            log.debug("%s", message["log"])
        talk.answer.messages.append(message)
    return talk.answer


def document_in(answer: Answer) -> dict[str, Any] | None:
    return next((m["fingerprint"] for m in reversed(answer.messages) if "fingerprint" in m), None)
