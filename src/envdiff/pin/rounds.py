"""What this machine can stand in for: the switches that a job reaches, and the rounds to try."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import Host
from envdiff.jobs.dimensions.processor import own_simd
from envdiff.knowledge.pin import OWN, Switch, Target, is_among, switches, targets
from envdiff.pin.search import Change, Round

# No variable pins this. It is tried so that a job which counts its CPUs is not called pinned.
CPU_COUNT = Switch(
    "cpu.count", "the number of CPUs", "cpu.count", pinned=OWN, tried=(OWN, OWN, "1")
)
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
    simd, every = own_simd(), targets()
    simd = "sse4" if simd == "avx" else simd
    highest = next((n for n, target in enumerate(every, 1) if target.simd == simd), 0)
    languages = (name for name in (Host({}).command(["locale", "-a"]) or "").split() if "_" in name)
    return Machine(
        levels=every[:highest],
        cpus=len(os.sched_getaffinity(0)) if sys.platform == "linux" else None,
        qemu=shutil.which("qemu-x86_64") if highest and sys.platform == "linux" else None,
        other_locale=min(languages, key=lambda name: name.startswith("en_"), default=None),
    )


def numpy_features(python: str) -> list[str]:
    """The names that this Python's numpy can switch off. It warns of any other."""
    return (Host({}).command([python, "-c", _NUMPY_FEATURES]) or "").split()


def reached(machine: Machine, loaded: Sequence[str] | None, known: Sequence[str]) -> list[Switch]:
    """``loaded`` is None where it is unknown. ``known`` is the features of the job's numpy."""
    found = []
    for switch in switches():
        if switch.follows_cpu and not machine.levels:
            continue
        if loaded is not None and switch.loaded and not is_among(switch.loaded, loaded):
            continue
        if switch.variable == "NPY_DISABLE_CPU_FEATURES" and known:
            lists = {s: [n for n in v.split(",") if n in known] for s, v in switch.levels.items()}
            switch = switch._replace(levels={s: ",".join(v) for s, v in lists.items() if v})
        if switch.variable == "LC_ALL" and machine.other_locale:
            switch = switch._replace(tried=(OWN, machine.other_locale))
        found.append(switch)
    return [*found, CPU_COUNT]


def _tried(switch: Switch, number: int) -> str:
    return switch.tried[number] if number < len(switch.tried) else OWN


def unpinned(chosen: Sequence[Switch], number: int = 0, cpu: str | None = None) -> Round:
    """Each library is left to follow the CPU."""
    return Round([Change(s, None if s.follows_cpu else _tried(s, number)) for s in chosen], cpu)


def rounds(
    chosen: Sequence[Switch], target: Target | None, machine: Machine, emulated: Sequence[str]
) -> list[Round]:
    """This machine, then other levels by way of variables, then the emulated CPUs."""
    by_cpu = [switch for switch in chosen if switch.follows_cpu]
    others = [switch for switch in chosen if not switch.follows_cpu]
    stand_ins: list[list[Change]] = []
    if target is not None:
        # With every switch let go, the machine stands for its own level.
        for number, level in reversed(list(enumerate(machine.levels[:-1]))):
            if level != target:
                in_range = number > machine.levels.index(target)
                stand_ins.append([Change(s, s.value_at(level.simd), in_range) for s in by_cpu])
        if not emulated:
            stand_ins.append([Change(s, v) for s in by_cpu if (v := s.sibling.get(target.simd))])
    stand_ins += [[]] * (max(1, 2 - len(emulated)) - len(stand_ins))
    return [
        unpinned(chosen),
        *(Round([*c, *unpinned(others, n).changes]) for n, c in enumerate(stand_ins, 1)),
        *(unpinned(chosen, n, cpu) for n, cpu in enumerate(emulated, len(stand_ins) + 1)),
    ]
