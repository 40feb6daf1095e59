"""Standing in for another CPU: fewer cores by affinity, lesser instructions by variables."""

from __future__ import annotations

import os

from envdiff.agent.collectors import cpu
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.jobs.dimensions.plan import Conditions, Dimension, Plan, Setup
from envdiff.knowledge.pin import held_to

COUNT = "cpu.count"
SIMD = "cpu.simd"
KERNEL = "blas.kernel"

_LEVELS = ["sse4", "avx", "avx2", "avx512"]
# What OPENBLAS_CORETYPE can select, each with the level that it needs.
_KERNELS = {
    **dict.fromkeys(("Prescott", "Core2", "Nehalem"), "sse4"),
    "Sandybridge": "avx",
    **dict.fromkeys(("Haswell", "Zen"), "avx2"),
    "SkylakeX": "avx512",
}


class Processor(Dimension):
    def plan(self, plan: Plan) -> None:
        _plan_count(plan)
        if plan.differs(SIMD) or plan.differs(KERNEL):
            own = own_simd()
            reachable = _LEVELS[: _LEVELS.index(own) + 1] if own in _LEVELS else []
            _plan_simd(plan, reachable)
            _plan_kernel(plan, reachable)

    def apply(self, setup: Setup, conditions: Conditions) -> None:
        switches = dict(held_to(str(level))) if (level := setup.get(SIMD)) else {}
        if kernel := setup.get(KERNEL):
            switches["OPENBLAS_CORETYPE"] = str(kernel)
        # A variable that a side sets itself would have steered its own CPU too.
        conditions.variables |= {
            k: v for k, v in switches.items() if not conditions.variables.get(k)
        }
        if count := setup.get(COUNT):
            conditions.cpus = int(str(count))


def _plan_count(plan: Plan) -> None:
    counts = [int(str(n)) for n in plan.stated(COUNT) if str(n).isdecimal() and int(str(n)) > 0]
    if not counts or not hasattr(os, "sched_setaffinity"):
        return
    here = len(os.sched_getaffinity(0))
    a, b = min(counts[0], here), min(counts[-1], here)
    plan.put(COUNT, str(a), str(b))
    plan.obstacles[COUNT] = f"this machine has only {here} to give"
    if max(counts) > here:
        plan.stand_ins[COUNT] = f"tried as {a} against {b}, since this machine has only {here}"


def own_simd() -> object:
    record = Record()
    cpu.collect(Host({}), record)
    return record.facts.get(SIMD)


def _plan_simd(plan: Plan, reachable: list[str]) -> None:
    stated = [str(level) for level in plan.stated(SIMD)]
    if not plan.differs(SIMD) or not reachable or not set(stated) <= set(_LEVELS):
        return
    a, b = (level if level in reachable else reachable[-1] for level in stated)
    plan.obstacles[SIMD] = f"this CPU has only {reachable[-1]}"
    if a != b:
        plan.put(SIMD, *(None if level == reachable[-1] else level for level in (a, b)))
        plan.emulated.add(SIMD)
        plan.stand_ins[SIMD] = f"emulated as {a} against {b}, through each library's variables"


def _plan_kernel(plan: Plan, reachable: list[str]) -> None:
    """Only where nothing else that is varied accounts for the other kernel."""
    finding = next((f for f in plan.report.findings if KERNEL in (f.key, *f.related)), None)
    if finding is None or plan.changes & {finding.key, SIMD}:
        return
    usable = {name.lower(): name for name, level in _KERNELS.items() if level in reachable}
    a, b = (usable.get(str(kernel).lower()) for kernel in plan.stated(KERNEL))
    plan.obstacles[KERNEL] = "this CPU can't run both kernels"
    if a and b and finding.key.startswith(("cpu.", KERNEL)):
        plan.put(KERNEL, a, b)
        plan.emulated.add(KERNEL)
        plan.stand_ins[KERNEL] = "emulated through OPENBLAS_CORETYPE"
