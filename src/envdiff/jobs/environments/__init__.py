"""Throw-away environments: built afresh, or as an overlay of the user's own."""

from __future__ import annotations

import os
import shutil
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple, TypeVar

from envdiff.jobs.environments.builder import Builder, Contents, Installation
from envdiff.jobs.environments.bytecode import Bytecode
from envdiff.jobs.environments.conda import UNLISTED_PREFIX, Conda
from envdiff.jobs.environments.uv import Uv

BUILDERS: tuple[type[Builder], ...] = (Conda, Uv)

B = TypeVar("B", bound=Builder)

_MOST_KEPT = 3


class _Built(NamedTuple):
    contents: Contents
    installation: Installation
    bytecode: dict[str, Path]
    aside: Path
    """Where it lies while another is in use."""


class Environments:
    """The one in use is always at the same path, since a job may print that path."""

    def __init__(self, scratch: Path, cache: Path, base: Installation | None = None) -> None:
        self.base = base
        self.bytecode = Bytecode(scratch, cache)
        self.imported: set[Path] = set()
        """The folders of the base from which the job imports."""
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
            self.bytecode.use(built.installation.site, built.bytecode)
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
        if self.base:
            opened = {folder for path in hidden for folder in path.parents}
            _link(self.base.sites, built.site, hidden, opened)
        while self.imported:
            self.bytecode.borrow(folder := self.imported.pop(), folder)
        # conda puts a standard library into each environment, as a rule the same as the base's.
        own = built.standard_library
        compiled = (self.base or built).standard_library if self._prefix in own.parents else own
        for folder in (compiled, *compiled.iterdir()):
            self.bytecode.borrow(folder, own / folder.relative_to(compiled))
        aside = self._prefix.with_name(os.urandom(8).hex())
        return _Built(contents, built, self.bytecode.places(built), aside)


def _link(folders: list[Path], target: Path, hidden: set[Path], opened: set[Path]) -> None:
    """Link all that the base's folders hold, unless it is hidden or ``target`` has its own."""
    entries = defaultdict(list)
    for folder in filter(Path.is_dir, folders):
        for entry in folder.iterdir():
            if entry not in hidden and entry.name != "__pycache__":
                entries[entry.name].append(entry)
    for name, copies in entries.items():
        first, link = copies[0], target / name
        is_namespace = first.is_dir() and not (first / "__init__.py").exists()
        is_shared = is_namespace and (len(copies) > 1 or link.is_dir())
        if first in opened or is_shared:
            _link(copies if is_namespace else [first], link, hidden, opened)
        elif not link.exists():
            # Only now, since an empty folder could be imported as a namespace.
            target.mkdir(parents=True, exist_ok=True)
            link.symlink_to(first)
