from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from envdiff.common.patterns import GlobMap
from envdiff.knowledge.loader import folder_text, load_folder
from envdiff.knowledge.subject import Subject, subject

IMPACTS = {"high": 0.74, "medium": 0.56, "low": 0.15, "none": 0.01}


@cache
def _entries() -> GlobMap[Mapping[str, Any]]:
    entries = (entry for file in load_folder("variables") for entry in file)
    return GlobMap({name: entry for entry in entries for name in entry["names"]})


def allow_list() -> dict[str, str]:
    """The variables that a snapshot records, each with the shape of its value.

    Read from the files' text, since PyYAML alone would be a sixth of a snapshot's time. A test
    holds the result equal to the parsed entries.
    """
    shapes = {}
    for entry in folder_text("variables").split("\n- names: [")[1:]:
        names, _, fields = entry.partition("]")
        _, _, shape = fields.partition("\n  value: ")
        for name in names.split(","):
            shapes[name.strip().strip('"')] = shape.partition("\n")[0].strip() or "text"
    return shapes


def variable(name: str) -> Subject | None:
    entry = _entries().get(name)
    return subject(entry, IMPACTS[entry["impact"]]) if entry else None
