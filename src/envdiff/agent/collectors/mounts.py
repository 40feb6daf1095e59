"""The mount table, which tells both where cgroups live and what a folder is stored on."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..shared.host import Host


class Mount(NamedTuple):
    root: str
    point: str
    kind: str
    options: list[str]


def mounts(host: Host) -> list[Mount]:
    table = []
    for line in (host.read("/proc/self/mountinfo") or "").splitlines():
        before, _, after = (part.split(" ") for part in line.partition(" - "))
        if len(before) >= 5 and len(after) >= 3:
            root, point = map(_unescape, before[3:5])
            table.append(Mount(root, point, after[0], after[2].split(",")))
    return table


def _unescape(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), path)


def is_within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")
