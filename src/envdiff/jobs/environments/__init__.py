"""Throw-away environments: built afresh, or as an overlay of the user's own."""

from __future__ import annotations

import contextlib
import hashlib
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from envdiff.jobs.environments.builder import Builder, Contents, Installation, recorded_files
from envdiff.jobs.environments.conda import Conda
from envdiff.jobs.environments.overlay import link_the_rest
from envdiff.jobs.environments.uv import Uv

BUILDERS: tuple[type[Builder], ...] = (Conda, Uv)

B = TypeVar("B", bound=Builder)


class Environments:
    """One at a time, always at the same path, since a job may print that path."""

    def __init__(self, scratch: Path, base: Installation | None = None) -> None:
        self.base = base
        self.bytecode = scratch / "bytecode"
        self._prefix = scratch / "env"
        self._builders = [builder(scratch, base) for builder in BUILDERS]
        self._built: tuple[Contents, Installation] | None = None

    def builder(self, kind: type[B]) -> B:
        return next(builder for builder in self._builders if isinstance(builder, kind))

    def build(self, contents: Contents) -> Installation:
        """Raises InstallError."""
        if self.base and contents == Contents():
            return self.base
        if self._built is None or self._built[0] != contents:
            self._built = None
            shutil.rmtree(self._prefix, ignore_errors=True)
            hidden = {path for b in self._builders for path in b.build(self._prefix, contents)}
            built = Installation.of(str(self._prefix / "bin/python"))
            site = next(site for site in built.sites if site.is_relative_to(self._prefix))
            owners = _owners(built)
            if self.base:
                link_the_rest(self.base.sites, site, hidden)
            self._share_bytecode(site, owners)
            self._built = (contents, built)
        return self._built[1]

    def borrow_bytecode(self, sources: Iterable[str]) -> None:
        """Let overlays read what the base has compiled of these. Python replaces a stale link."""
        for folder in {Path(source).parent for source in sources}:
            with contextlib.suppress(OSError):
                for compiled in (folder / "__pycache__").iterdir():
                    self._mirror(folder).mkdir(parents=True, exist_ok=True)
                    (self._mirror(folder) / compiled.name).symlink_to(compiled)

    def _share_bytecode(self, site: Path, owners: dict[str, str]) -> None:
        """Compile each release once. Python's own check, by size and second, can't tell two."""
        mirror = self._mirror(site)
        shutil.rmtree(mirror, ignore_errors=True)
        mirror.mkdir(parents=True)
        for package in filter(Path.is_dir, site.iterdir()):
            if package.is_symlink():
                shared = self._mirror(package.readlink())
            elif package.name in owners:
                shared = self.bytecode / ".releases" / owners[package.name] / package.name
            else:
                continue
            shared.mkdir(parents=True, exist_ok=True)
            (mirror / package.name).symlink_to(shared)

    def _mirror(self, folder: Path) -> Path:
        return self.bytecode / folder.relative_to(folder.anchor)


def _owners(installation: Installation) -> dict[str, str]:
    """For each top-level folder, a digest of the releases that have files in it."""
    releases: dict[str, list[str]] = defaultdict(list)
    for _, distribution in sorted(installation.distributions().items()):
        record = distribution.read_text("RECORD") or ""
        for top in {path.partition("/")[0] for path in recorded_files(distribution)}:
            releases[top] += [distribution.version, record]
    return {top: hashlib.sha256(repr(r).encode()).hexdigest()[:20] for top, r in releases.items()}
