"""A snapshot of an interpreter under the conditions that some process started with."""

from __future__ import annotations

import dataclasses
import marshal
import os
import sys
import tempfile
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from envdiff import capture
from envdiff.common.errors import EnvdiffError
from envdiff.common.patterns import matches
from envdiff.model.fingerprint import Fingerprint

_RELAUNCH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "relaunch.py")


class Conditions(NamedTuple):
    command: list[str]
    """The interpreter, and those of its flags that change where it finds packages."""
    environ: dict[str, str]
    cwd: str | None
    affinity: list[int] | None
    limits: str
    """The text of /proc/PID/limits."""
    owner: tuple[int, int] | None = None
    """The user and group to become, so that another's interpreter never runs as root."""


def snapshot_under(
    conditions: Conditions,
    options: capture.Options,
    on_progress: Callable[[str], None] | None = None,
    **request: Any,
) -> Fingerprint:
    # In a file that only we can read: arguments are public, and variables hold secrets.
    with tempfile.NamedTemporaryFile(prefix="envdiff-") as file:
        file.write(marshal.dumps(conditions._asdict()))
        file.flush()
        command = [sys.executable, "-I", "-S", _RELAUNCH, file.name, *conditions.command]
        answer = capture.ask_for_snapshot(command, options, on_progress, **request)
    fingerprint = capture.fingerprint_in(answer)
    if fingerprint is None:
        raise EnvdiffError(f"{conditions.command[0]} {answer.trouble()}")
    return fingerprint


def without(fingerprint: Fingerprint, patterns: Iterable[str], reason: str) -> Fingerprint:
    """The same, with these keys unknown."""
    gaps = dict.fromkeys(patterns, reason)

    def is_kept(key: str) -> bool:
        return not any(matches(pattern, key) for pattern in gaps)

    return dataclasses.replace(
        fingerprint,
        facts={key: value for key, value in fingerprint.facts.items() if is_kept(key)},
        complete=list(filter(is_kept, fingerprint.complete)),
        unknown={**fingerprint.unknown, **gaps},
    )
