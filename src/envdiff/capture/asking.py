"""Asking a Python on this machine for a snapshot. It needs only the standard library."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from envdiff.agent.launch import bundle, process
from envdiff.agent.shared.host import start_environment
from envdiff.common import log
from envdiff.common.errors import EnvdiffError

_START_UP_SECONDS = 15.0
_PROBE_SECONDS = 1800.0


def deadline(request: Mapping[str, Any]) -> float:
    """For the whole answer. The agent keeps shorter deadlines of its own for each part."""
    return float(request["timeout"] + _START_UP_SECONDS + _PROBE_SECONDS * request["probe"])


def listener(on_progress: Callable[[str], None] | None) -> Callable[[dict[str, Any]], None]:
    def hear(message: dict[str, Any]) -> None:
        if on_progress is not None and "progress" in message:
            on_progress(message["progress"])
        if "log" in message:
            log.debug("%s", message["log"])

    return hear


def ask(
    command: Sequence[str], request: Mapping[str, Any], on_progress: Callable[[str], None] | None
) -> process.Answer:
    log.started(command)
    try:
        return process.ask(
            command,
            request,
            deadline(request),
            sources=bundle.agent_sources(request["probe"]),
            on_message=listener(on_progress),
            environment=start_environment(),
            own_session=True,
        )
    except OSError as error:
        raise cannot_start(command[0], error) from error


def cannot_start(program: str, error: OSError) -> EnvdiffError:
    advice = "" if os.sep in program else "; is it on PATH?"
    return EnvdiffError(f"cannot start {program}: {str(error.strerror).lower()}{advice}")


def document_in(answer: process.Answer) -> dict[str, Any] | None:
    return next((m["fingerprint"] for m in reversed(answer.messages) if "fingerprint" in m), None)
