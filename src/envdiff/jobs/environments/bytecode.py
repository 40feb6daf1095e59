"""The trials' own tree of bytecode, so that little is compiled and nothing is written to B.

Compiling a large library costs more than installing and importing it.
"""

from __future__ import annotations

import contextlib
import hashlib
import shutil
from collections import defaultdict
from pathlib import Path

from envdiff.jobs.environments.builder import Installation


class Bytecode:
    def __init__(self, scratch: Path, cache: Path) -> None:
        self.folder = scratch / "bytecode"
        """For PYTHONPYCACHEPREFIX."""
        self._cache = cache

    def borrow(self, folder: Path, copy: Path) -> None:
        """Let ``copy`` use what is compiled in ``folder``. Python replaces a link that is stale."""
        # A folder that was borrowed before ends at its first link.
        with contextlib.suppress(OSError):
            for compiled in (folder / "__pycache__").glob("*[0-9][0-9].pyc"):
                self._mirror(copy).mkdir(parents=True, exist_ok=True)
                (self._mirror(copy) / compiled.name).symlink_to(compiled)

    def places(self, built: Installation) -> dict[str, Path]:
        """For each package: with B's if it is B's, and otherwise with its release, in the cache."""
        rows = defaultdict(list)
        for _, distribution in sorted(built.distributions().items()):
            version = distribution.version
            for row in (distribution.read_text("RECORD") or "").splitlines():
                rows[row.partition("/")[0]].append(f"{version} {row}")
        places = {}
        for package in filter(Path.is_dir, built.site.iterdir()):
            if package.is_symlink():
                places[package.name] = self._mirror(package.readlink())
            elif package.name in rows and package.name.isidentifier():
                # Python's own check, by size and second, can't tell two releases apart.
                digest = hashlib.sha256(repr(rows[package.name]).encode()).hexdigest()[:20]
                places[package.name] = self._cache / f"bytecode-{digest}"
        return places

    def use(self, site: Path, places: dict[str, Path]) -> None:
        mirror = self._mirror(site)
        shutil.rmtree(mirror, ignore_errors=True)
        mirror.mkdir(parents=True)
        for name, place in places.items():
            place.mkdir(parents=True, exist_ok=True)
            place.touch()
            (mirror / name).symlink_to(place)

    def _mirror(self, folder: Path) -> Path:
        return self.folder / folder.relative_to(folder.anchor)
