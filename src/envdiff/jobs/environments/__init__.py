"""Throw-away environments: built afresh, or as an overlay of the user's own."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeVar

from envdiff.jobs.environments.builder import Builder, Contents, Installation, recorded_files
from envdiff.jobs.environments.conda import UNLISTED_PREFIX, Conda
from envdiff.jobs.environments.overlay import link_the_rest
from envdiff.jobs.environments.uv import Uv

BUILDERS: tuple[type[Builder], ...] = (Conda, Uv)

B = TypeVar("B", bound=Builder)

_MOST_KEPT = 3


class _Built(NamedTuple):
    contents: Contents
    installation: Installation
    site: Path
    owners: dict[str, str]
    aside: Path
    """Where it lies while another is in use."""


class Environments:
    """The one in use is always at the same path, since a job may print that path."""

    def __init__(
        self, scratch: Path, base: Installation | None = None, sources: Iterable[str] = ()
    ) -> None:
        """``sources`` are the base's files that the job imports."""
        self.base = base
        self.bytecode = scratch / "bytecode"
        self._imported = {Path(source).parent for source in sources}
        self._prefix = scratch / UNLISTED_PREFIX
        self._builders = [builder(scratch, base) for builder in BUILDERS]
        self._kept: list[_Built] = []
        """The last is the one in use."""

    def builder(self, kind: type[B]) -> B:
        return next(builder for builder in self._builders if isinstance(builder, kind))

    def build(self, contents: Contents) -> Installation:
        """Raises InstallError."""
        if self.base and contents == Contents():
            return self.base
        built = next((each for each in self._kept if each.contents == contents), None)
        if built is None or built.aside.exists():
            self._kept = [each for each in self._kept if each is not built]
            self._set_aside()
            if built:
                built.aside.rename(self._prefix)
            built = built or self._build(contents)
            self._kept.append(built)
            self._share_bytecode(built.site, built.owners)
        return built.installation

    def _set_aside(self) -> None:
        """A search comes back to its latest mixes, and a rename is cheaper than an install."""
        if self._kept and not self._kept[-1].aside.exists():
            self._prefix.rename(self._kept[-1].aside)
        shutil.rmtree(self._prefix, ignore_errors=True)  # what a failed install left
        if len(self._kept) > _MOST_KEPT:
            shutil.rmtree(self._kept.pop(0).aside)

    def _build(self, contents: Contents) -> _Built:
        hidden = {path for b in self._builders for path in b.build(self._prefix, contents)}
        built = Installation.of(str(self._prefix / "bin/python"))
        site = next(site for site in built.sites if site.is_relative_to(self._prefix))
        owners = _owners(built)
        if self.base:
            link_the_rest(self.base.sites, site, hidden)
        self._borrow_bytecode(built.standard_library)
        return _Built(contents, built, site, owners, self._prefix.with_name(os.urandom(8).hex()))

    def _borrow_bytecode(self, standard_library: Path) -> None:
        """Let trials read what is compiled already. Python replaces a link that is stale."""
        folders = set(self._imported)
        if not standard_library.is_relative_to(self._prefix):
            folders |= {standard_library, *standard_library.iterdir()}
        for folder in folders:
            # A folder that was borrowed before ends at its first link.
            with contextlib.suppress(OSError):
                for compiled in (folder / "__pycache__").glob("*[0-9][0-9].pyc"):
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
