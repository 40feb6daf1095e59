"""Writing results so that a failure loses nothing."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from envdiff.agent.shared import atomic
from envdiff.common.errors import EnvdiffError

POLICY_NAMES = ("envdiff.yaml", "envdiff.yml", "pyproject.toml")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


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


def write_file(path: str, content: str | bytes) -> None:
    with _explained(path):
        atomic.write(path, content)


def append_file(path: str, text: str) -> None:
    with _explained(path), open(path, "a", encoding="utf-8") as file:
        file.write(text)


def is_same_file(output: str, source: str) -> bool:
    """Through links too. A source of ``-`` is whatever stdin comes from."""
    try:
        return os.path.samestat(os.stat(output), os.stat(0 if source == "-" else source))
    except (OSError, ValueError):
        return False


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Makes other commands wait to edit a file. The folder is locked, as the file is replaced."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with _explained(path):
        folder = os.open(os.path.dirname(os.path.realpath(path)), os.O_RDONLY)
    try:
        # Some network file systems have no locks.
        with suppress(OSError):
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def rewrite_lines(path: str, before: str, after: str) -> None:
    """Changes a file that read as ``before``. Its encoding and its other lines stay as they are."""
    import difflib

    if not os.path.exists(path):
        return write_file(path, after)
    with _explained(path), open(path, "rb") as file:
        data = file.read()
    encoding = json.detect_encoding(data)
    text = data.decode(encoding, "surrogateescape")
    ending = next(iter(re.findall(r"\r\n?|\n", text)), "\n")
    stored, old, new = (_LINE.findall(version) for version in (text, before, after))
    lines = []
    for change, i, j, k, n in difflib.SequenceMatcher(None, old, new).get_opcodes():
        lines += stored[i:j] if change == "equal" else [s.replace("\n", ending) for s in new[k:n]]
    write_file(path, "".join(lines).encode(encoding, "surrogateescape"))
