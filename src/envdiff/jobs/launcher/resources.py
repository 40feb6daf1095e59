"""What the job used and waited for. Context, never compared: no two runs agree on it."""

from __future__ import annotations

import os
import re
import signal
import sys
from resource import struct_rusage
from typing import Any

from envdiff.agent.collectors.limits import cgroup_folders
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.common.text import size

_BLOCK_BYTES = 512
_FEWEST_SAMPLES = 20
_NEAR_LIMIT = 0.9
_NOTABLE_SHARE = 0.25
_NOTABLE_SECONDS = 5.0
_NOTABLE_SWAP_BYTES = 64 << 20


def read_counters(host: Host) -> dict[str, float]:
    """Running totals of the cgroup, or else of the machine. Neighbours count in them too."""

    def stats(controller: str, *files: str) -> dict[str, str]:
        folders = cgroup_folders(host, controller)[:1]
        return {
            k: v for f in folders for n in files for k, v in host.fields(f"{f}/{n}", None).items()
        }

    cpu = stats("cpu", "cpu.stat")
    memory = stats("memory", "memory.events", "memory.oom_control")
    machine = host.fields("/proc/vmstat", None)
    pressure = stats("io", "io.pressure") or host.fields("/proc/pressure/io", None)
    stalled = re.search(r"total=(\d+)", pressure.get("full", ""))
    scaled = {
        "throttled_seconds": (
            (cpu["throttled_usec"], 1e-6)
            if "throttled_usec" in cpu
            else (cpu.get("throttled_time"), 1e-9)
        ),
        "io_wait_seconds": (stalled and stalled[1], 1e-6),
        "swapped_bytes": (machine.get("pswpout"), os.sysconf("SC_PAGE_SIZE")),
        "memory_kills": (memory.get("oom_kill") or machine.get("oom_kill"), 1),
    }
    return {
        name: int(text) * unit for name, (text, unit) in scaled.items() if text and text.isdigit()
    }


def usage(
    before: dict[str, float], after: dict[str, float], rusage: struct_rusage, seconds: float
) -> dict[str, float]:
    return {
        "seconds": round(seconds, 3),
        "cpu_seconds": round(rusage.ru_utime + rusage.ru_stime, 3),
        "peak_memory": rusage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
        "disk_bytes": (rusage.ru_inblock + rusage.ru_oublock) * _BLOCK_BYTES,
        **{name: round(after[name] - before[name], 3) for name in before.keys() & after.keys()},
    }


def growth(memory: list[int]) -> int:
    """By how much memory kept rising once the job had warmed up, or 0 if it did not keep on."""
    if len(memory) < _FEWEST_SAMPLES:
        return 0
    # The lowest of each later quarter, since peaks come and go.
    first, second, last = (
        min(memory[len(memory) * n // 4 :][: len(memory) // 4]) for n in (1, 2, 3)
    )
    return last - first if min(second - first, last - second) > (last - first) / 4 > 0 else 0


def record_resources(used: dict[str, float], status: int, limit: Any, record: Record) -> None:
    record.evidence["resources"] = {**used, "memory_limit": limit}
    peak = used["peak_memory"]
    against = f" of the {size(limit)} allowed" if isinstance(limit, int) else ""
    # A shell or launcher passes on its child's death as a status of its own.
    if used.get("memory_kills") and status not in (0, -signal.SIGTERM, -signal.SIGINT):
        record.warn(
            "out-of-memory",
            f"the kernel killed a process for memory; the job's largest used {size(peak)}{against}",
        )
    elif isinstance(limit, int) and peak > _NEAR_LIMIT * limit:
        record.warn("memory-near-limit", f"the job used {size(peak)}{against}")
    if (swapped := used.get("swapped_bytes", 0)) > _NOTABLE_SWAP_BYTES:
        record.warn("swapping", f"the machine swapped out {size(swapped)} while the job ran")
    for name, warning, what in (
        ("throttled_seconds", "cpu-throttled", "was held back by its CPU quota"),
        ("io_wait_seconds", "io-wait", "or its neighbours stalled on I/O"),
    ):
        if (lost := used.get(name, 0)) > max(_NOTABLE_SECONDS, _NOTABLE_SHARE * used["seconds"]):
            record.warn(warning, f"the job {what} for {lost:.0f} s of its {used['seconds']:.0f} s")
