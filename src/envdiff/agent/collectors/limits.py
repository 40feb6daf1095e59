"""Effective limits: the tightest of the machine, every visible cgroup, and rlimits."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import Callable, NamedTuple

from ..shared.host import Host
from ..shared.record import Record
from . import NOT_READABLE
from .cpu import online_cpus, parse_cpu_list

_RLIMITS = {
    "Max open files": "open_files",
    "Max stack size": "stack",
    "Max address space": "address_space",
    "Max locked memory": "locked_memory",
    "Max processes": "processes",
}
# cgroup v1 writes "no limit" as a number near 2**63 that depends on the page size.
_NO_LIMIT = 2**62


def collect(host: Host, record: Record) -> None:
    sizes = host.fields("/proc/meminfo", ":")
    if "MemTotal" not in sizes:
        record.unknown["limits.*"] = NOT_READABLE
        return
    ram, swap = (int(sizes.get(name, "0").split()[0]) * 1024 for name in ("MemTotal", "SwapTotal"))
    memory = _tightest(host, "memory", _memory_limit)
    record.facts["limits.memory"] = _fact(min(ram, memory))
    record.facts["limits.swap"] = _fact(min(swap, _tightest(host, "memory", _swap_limit)))
    record.facts["limits.cpu_quota"] = _fact(_tightest(host, "cpu", _cpu_quota))
    record.facts["limits.cpuset"] = _fact(_tightest(host, "cpuset", _cpuset_size))
    record.put("limits.shm", host.capacity("/dev/shm"), NOT_READABLE)
    for line in (host.read(f"{host.process}/limits") or "").splitlines():
        label, *values = re.split(r"\s{2,}", line)
        if label in _RLIMITS:
            record.facts[f"limits.{_RLIMITS[label]}"] = _fact(_number(values[0]))
            record.facts[f"limits.{_RLIMITS[label]}_hard"] = _fact(_number(values[1]))
    pages = re.search(r"\[(\w+)]", host.read("/sys/kernel/mm/transparent_hugepage/enabled") or "")
    record.put("limits.huge_pages", pages[1] if pages else None, NOT_READABLE)


def _fact(limit: float) -> int | float | str:
    if math.isinf(limit):
        return "unlimited"
    return int(limit) if limit == int(limit) else round(limit, 3)


def _number(text: str | None) -> float:
    return int(text) if text and text.isdigit() and int(text) < _NO_LIMIT else math.inf


def _tightest(host: Host, controller: str, read: Callable[[Host, str], float]) -> float:
    return min((read(host, f) for f in cgroup_folders(host, controller)), default=math.inf)


def cgroup_folders(host: Host, controller: str) -> list[str]:
    """This process's cgroup and its ancestors. On a hybrid system, v1 owns what it mounts."""
    rows = (line.split(":", 2) for line in (host.read(f"{host.process}/cgroup") or "").splitlines())
    paths = {name: row[2] for row in rows if len(row) == 3 for name in row[1].split(",")}
    path = paths.get(controller, paths.get(""))
    for mount in mounts(host):
        is_v1 = mount.kind == "cgroup" and controller in mount.options
        if path is not None and (is_v1 if controller in paths else mount.kind == "cgroup2"):
            inside = path[len(mount.root) :] if is_within(path, mount.root) else ""
            parts = [part for part in inside.split("/") if part not in ("", "..")]
            return ["/".join([mount.point, *parts[:n]]) for n in range(len(parts), -1, -1)]
    return []


def _memory_limit(host: Host, folder: str) -> float:
    inherited = host.fields(f"{folder}/memory.stat", None).get("hierarchical_memory_limit")
    own = host.read(f"{folder}/memory.max") or host.read(f"{folder}/memory.limit_in_bytes")
    return min(_number(own), _number(inherited))


def _swap_limit(host: Host, folder: str) -> float:
    # v1 limits memory and swap together.
    both = _number(host.read(f"{folder}/memory.memsw.limit_in_bytes"))
    if not math.isinf(both):
        return max(0, both - _memory_limit(host, folder))
    return _number(host.read(f"{folder}/memory.swap.max"))


def _cpu_quota(host: Host, folder: str) -> float:
    v1 = [host.read(f"{folder}/cpu.cfs_{name}_us") or "" for name in ("quota", "period")]
    quota, period = (host.read(f"{folder}/cpu.max") or "").split() or v1
    return _number(quota) / int(period or 1)


def _cpuset_size(host: Host, folder: str) -> float:
    cpus = host.read(f"{folder}/cpuset.cpus.effective") or host.read(f"{folder}/cpuset.cpus")
    allowed = parse_cpu_list(cpus or "")
    return len(allowed) if allowed and not allowed >= online_cpus(host) else math.inf


class Mount(NamedTuple):
    root: str
    point: str
    kind: str
    options: list[str]


@lru_cache(maxsize=1)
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
