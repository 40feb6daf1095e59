"""The files that a job writes. Each trial starts without them, and the user's own come back."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from envdiff.common.errors import EnvdiffError
from envdiff.measure.outputs import Output, from_path


class Products:
    def __init__(self, names: Sequence[str], needed: Iterable[str]) -> None:
        """``needed`` are the paths that no output may hold."""
        self._paths = {name: Path(os.path.realpath(name)) for name in names}
        paths = set(self._paths.values())
        self._roots = sorted(path for path in paths if paths.isdisjoint(path.parents))
        self._folders: list[Path] = []
        for name, path in self._paths.items():
            if path.exists() and not (path.is_file() or path.is_dir()):
                raise EnvdiffError(f"--output {name} is not a file or a folder")
            for other in needed:
                if Path(os.path.realpath(other)).is_relative_to(path):
                    raise EnvdiffError(
                        f"--output {name} is cleared before each trial, and {other} would go with "
                        "it; name only what the job writes"
                    )

    @contextlib.contextmanager
    def set_aside(self, notes: list[str]) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for path in self._roots:
                kept = path.with_name(f"{path.name}.envdiff-kept")
                with _explained(path):
                    if kept.exists() and path.exists():
                        # A search was killed outright, and either of the two may be the user's.
                        later = path.with_name(f"{path.name}.envdiff-{os.urandom(3).hex()}")
                        path.rename(later)
                        notes.append(f"{path} is back from {kept}; what was there is now {later}.")
                    if path.exists():
                        path.rename(kept)
                stack.callback(_restore, path, kept)
                self._folders += [path] * kept.is_dir()
            yield

    def clear(self) -> None:
        for path in self._roots:
            _remove(path)
        for folder in self._folders:
            folder.mkdir()

    def read(self) -> dict[str, Output | None]:
        return {name: from_path(p) if p.exists() else None for name, p in self._paths.items()}


def _restore(path: Path, kept: Path) -> None:
    _remove(path)
    if kept.exists():
        kept.rename(path)


def _remove(path: Path) -> None:
    with _explained(path):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = str(error.strerror).lower()
        raise EnvdiffError(f"cannot clear {path}: {reason}; choose another --output") from error
