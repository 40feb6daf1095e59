"""Standing in for another CPU: fewer cores by affinity, lesser instructions by variables."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator

from envdiff.agent.collectors import cpu
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.bisect.plan import Plan, Setup
from envdiff.knowledge.loader import load_yaml

COUNT = "cpu.count"
SIMD = "cpu.simd"
KERNEL = "blas.kernel"


def plan_processor(plan: Plan) -> None:
    _plan_count(plan)
    if plan.differs(SIMD) or plan.differs(KERNEL):
        levels, own = list(load_yaml("bisect.yaml")["simd"]), _own_level()
        reachable = levels[: levels.index(own) + 1] if own in levels else []
        _plan_simd(plan, levels, reachable)
        _plan_kernel(plan, reachable)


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


def _own_level() -> object:
    record = Record()
    cpu.collect(Host({}), record)
    return record.facts.get(SIMD)


def _plan_simd(plan: Plan, levels: list[str], reachable: list[str]) -> None:
    stated = [str(level) for level in plan.stated(SIMD)]
    if not plan.differs(SIMD) or not reachable or not set(stated) <= set(levels):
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
    kernels = load_yaml("bisect.yaml")["kernels"]
    usable = {name.lower(): name for name, level in kernels.items() if level in reachable}
    a, b = (usable.get(str(kernel).lower()) for kernel in plan.stated(KERNEL))
    plan.obstacles[KERNEL] = "this CPU can't run both kernels"
    if a and b and finding.key.startswith(("cpu.", KERNEL)):
        plan.put(KERNEL, a, b)
        plan.emulated.add(KERNEL)
        plan.stand_ins[KERNEL] = "emulated through OPENBLAS_CORETYPE"


def emulation(setup: Setup) -> dict[str, str]:
    variables = dict(load_yaml("bisect.yaml")["simd"].get(setup.get(SIMD), {}))
    if kernel := setup.get(KERNEL):
        variables["OPENBLAS_CORETYPE"] = kernel
    return variables


@contextlib.contextmanager
def confined(setup: Setup) -> Iterator[None]:
    """A process that is started inside inherits the setup's number of CPUs."""
    count = setup.get(COUNT)
    if count is None:
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[: int(count)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
