"""Showing the user's own packages in a new environment, through links that are only read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path


def link_the_rest(sites: Sequence[Path], target: Path, hidden: set[Path]) -> None:
    """Link all that ``sites`` hold, unless it is hidden or ``target`` has its own."""
    _link(sites, target, hidden, {folder for path in hidden for folder in path.parents})


def _link(folders: Sequence[Path], target: Path, hidden: set[Path], opened: set[Path]) -> None:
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
