"""What Linux tells of a process: its conditions, and the native libraries that it has loaded."""

from __future__ import annotations

import os

from .hooks import attempt
from .sources import read


def conditions(pid: int | None = None) -> dict[str, object]:
    """Of this process unless another is named. What can't be read is None."""
    folder = f"/proc/{pid or 'self'}"
    return {
        "environ": read(f"{folder}/environ") if pid else start_variables(),
        "cwd": attempt(os.readlink, f"{folder}/cwd") if pid else attempt(os.getcwd),
        "affinity": attempt(lambda: sorted(os.sched_getaffinity(pid or 0))),
        "limits": attempt(read, f"{folder}/limits"),
        "cgroup": attempt(read, f"{folder}/cgroup"),
    }


def start_variables() -> bytes:
    """The kernel's copy is without what Python and .pth files have added since."""
    kernels: bytes | None = attempt(read, "/proc/self/environ")
    return kernels or b"\0".join(b"=".join(pair) for pair in os.environb.items())


def loaded_libraries(pid: int | None = None) -> list[str]:
    """The paths may hold spaces, and end in " (deleted)"."""
    maps = os.fsdecode(read(f"/proc/{pid or 'self'}/maps"))
    rows = (line.split(None, 5) for line in maps.split("\n") if ".so" in line)
    return sorted({row[5] for row in rows if len(row) == 6 and ".so" in os.path.basename(row[5])})
