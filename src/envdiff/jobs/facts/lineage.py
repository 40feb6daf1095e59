"""What the job was given: its code's commit, and digests of its inputs."""

from __future__ import annotations

import contextlib
import hashlib
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence

from envdiff.agent.shared.record import Record
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import size

_CHUNK_BYTES = 65_536
_PROGRESS_SECONDS = 2.0
_GIT_SECONDS = 20


def record_input(name: str, path: str, record: Record, on_progress: Callable[[str], None]) -> None:
    """A file's digest is what sha256sum gives. A folder's covers its files' names and bytes."""
    from envdiff.measure.outputs.formats import files_under

    try:
        files = files_under(path)
        total = sum(os.path.getsize(file) for _, file in files)
        advance = _meter(f"reading --input {name}", total, on_progress)
        digests = [(relative, file_digest(file, advance)) for relative, file in files]
    except OSError as error:
        reason = str(error.strerror).lower()
        raise EnvdiffError(f"--input {name}: cannot read {error.filename}: {reason}") from error
    if os.path.isdir(path):
        listing = b"".join(os.fsencode(f"{digest} {relative}\0") for relative, digest in digests)
        digests = [("", hashlib.sha256(listing).hexdigest())]
    record.facts[f"input.{name}"] = f"sha256:{digests[0][1]}"
    record.evidence.setdefault("inputs", {})[name] = {"files": len(files), "bytes": total}


def _meter(task: str, total: int, on_progress: Callable[[str], None]) -> Callable[[int], None]:
    done, shown = 0, time.monotonic()

    def advance(count: int) -> None:
        nonlocal done, shown
        done += count
        if time.monotonic() - shown > _PROGRESS_SECONDS:
            shown = time.monotonic()
            on_progress(f"{task}: {size(done)} of {size(total)}")

    return advance


def file_digest(path: str, advance: Callable[[int], None] = lambda count: None) -> str:
    digest = hashlib.sha256()
    with open(path, "rb", 0) as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
            advance(len(chunk))
    return digest.hexdigest()


def record_git(record: Record, accounted_for: Sequence[str]) -> None:
    """Of the working directory. Changes under ``accounted_for`` have facts of their own."""
    try:
        top, commit = _git("rev-parse", "--show-toplevel", "HEAD").splitlines()
        record.facts["git.commit"] = commit
        prefixes = tuple(os.path.realpath(path) + os.sep for path in accounted_for)
        changed = [
            name
            for name in _changed_files()
            if not (os.path.join(top, name) + os.sep).startswith(prefixes)
        ]
    except (OSError, ValueError, subprocess.SubprocessError):
        record.unknown["git.*"] = "git found no commit here, or did not answer"
        return
    record.facts["git.dirty"] = bool(changed)
    digest = hashlib.sha256()
    for name in changed:
        digest.update(os.fsencode(name + "\0"))
        with contextlib.suppress(OSError):
            if os.path.isfile(path := os.path.join(top, name)):
                digest.update(file_digest(path).encode())
    record.facts["git.changes"] = f"sha256:{digest.hexdigest()[:16]}" if changed else None


def _changed_files() -> Iterator[str]:
    """A repository's settings can name programs for ``git status`` to run. None of them runs."""
    settings = {"core.fsmonitor": "", "core.hooksPath": os.devnull}
    for key in _git("config", "--list", "--name-only", "-z").split("\0"):
        if key.startswith("filter."):
            settings[key] = "false" if key.endswith(".required") else ""
    if any("=" in key for key in settings):
        raise ValueError("a filter that cannot be switched off")
    status = _git(
        *(word for key, value in settings.items() for word in ("-c", f"{key}={value}")),
        *("status", "--porcelain", "-z", "--no-renames"),
        *("--untracked-files=no", "--ignore-submodules=dirty"),
    )
    return (entry[3:] for entry in status.split("\0") if entry)


def _git(*arguments: str) -> str:
    done = subprocess.run(
        ["git", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env={**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"},
        timeout=_GIT_SECONDS,
        check=True,
    )
    return os.fsdecode(done.stdout)
