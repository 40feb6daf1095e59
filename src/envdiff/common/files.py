"""Writing results so that a failure loses nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from envdiff.agent.shared import atomic
from envdiff.common.errors import EnvdiffError


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise EnvdiffError(f"cannot write {path}: {reason}; choose another output") from error


def check_writable(path: str) -> None:
    """Refuse an output before the work is done, not after."""
    with _explained(path):
        atomic.check_writable(path)


def write_file(path: str, text: str) -> None:
    with _explained(path):
        atomic.write(path, text)
