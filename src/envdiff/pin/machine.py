"""What this machine offers for standing in for others."""

from __future__ import annotations

import os
import shutil
import sys
from typing import NamedTuple

from envdiff.agent.collectors import cpu
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.knowledge.pin import Target, targets

_NUMPY_FEATURES = """
import sys, numpy
core = next(m for name, m in sys.modules.items() if name.endswith("core._multiarray_umath"))
print(*core.__cpu_dispatch__)
"""


class Machine(NamedTuple):
    levels: list[Target]
    """Those that this CPU can run, from the lowest. None at all on another architecture."""
    cpus: int | None
    """None where a job can't be confined to some of them."""
    qemu: str | None
    other_locale: str | None


def this_machine() -> Machine:
    host, record = Host({}), Record()
    cpu.collect(host, record)
    simd = "sse4" if record.facts.get("cpu.simd") == "avx" else record.facts.get("cpu.simd")
    every = targets()
    highest = next((n for n, target in enumerate(every, 1) if target.simd == simd), 0)
    languages = (name for name in (host.command(["locale", "-a"]) or "").split() if "_" in name)
    return Machine(
        levels=every[:highest],
        cpus=len(os.sched_getaffinity(0)) if sys.platform == "linux" else None,
        qemu=shutil.which("qemu-x86_64") if highest and sys.platform == "linux" else None,
        other_locale=min(languages, key=lambda name: name.startswith("en_"), default=None),
    )


def numpy_features(python: str) -> list[str]:
    """The names that this Python's numpy can switch off. It warns of any other."""
    return (Host({}).command([python, "-c", _NUMPY_FEATURES]) or "").split()
