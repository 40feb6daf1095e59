"""The native libraries that are loaded."""

from __future__ import annotations

import os


def mapped_libraries(maps: str) -> list[str]:
    """Paths in the text of /proc/PID/maps. They may hold spaces, and end in " (deleted)"."""
    rows = (line.split(None, 5) for line in maps.split("\n") if ".so" in line)
    return sorted({row[5] for row in rows if len(row) == 6 and ".so" in os.path.basename(row[5])})


def loaded_libraries() -> list[str]:
    with open("/proc/self/maps", "rb") as file:
        return mapped_libraries(os.fsdecode(file.read()))
