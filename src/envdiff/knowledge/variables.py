from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from envdiff.common.patterns import GlobMap
from envdiff.knowledge.loader import load_folder
from envdiff.knowledge.subject import Subject, subject
from envdiff.knowledge.weights import setting


@cache
def _entries() -> GlobMap[Mapping[str, Any]]:
    entries = (entry for file in load_folder("variables") for entry in file)
    return GlobMap({name: entry for entry in entries for name in entry["names"]})


def allow_list() -> dict[str, str]:
    """The variables that a snapshot records, each with the shape of its value."""
    return {name: entry.get("value", "text") for name, entry in _entries().values.items()}


def variable(name: str) -> Subject | None:
    entry = _entries().get(name)
    return subject(entry, setting(f"impact.{entry['impact']}")) if entry else None
