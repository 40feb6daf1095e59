"""The one thing to do next, where the first finding's own advice is not it."""

from __future__ import annotations

from collections.abc import Sequence

from envdiff.common.patterns import glob
from envdiff.model.report import Finding
from envdiff.ranking.case import Case

_OF_THE_PROCESSOR = (
    "cpu.*",
    "*blas.kernel",
    "*blas.threads",
    "runtime.*.threads",
    "*.cpu_capability",
)
_NEAREST_TARGET = {"avx": "sse4", "avx512": "avx2"}


def next_step(case: Case, findings: Sequence[Finding], tied: Sequence[str]) -> str | None:
    if not findings:
        return None
    first = findings[0]
    # Until a drift is measured, a variable's own command is the simpler step.
    is_blamed = first.level == "high" and (case.job_drifted or not first.command)
    if is_blamed and not tied and (command := _pin(case, first)):
        return command
    if tied or (case.job_drifted and first.level != "none" and first.category != "inputs"):
        return "envdiff bisect A.json --export fix -- COMMAND"
    return None


def _pin(case: Case, finding: Finding) -> str | None:
    from envdiff.knowledge import pin

    switches = [s for s in pin.switches() if s.follows_cpu or "THREADS" in s.variable]
    patterns = (*_OF_THE_PROCESSOR, *(f"env.{switch.variable}" for switch in switches))
    if "cpu.arch" in case.differences or not any(glob(p, finding.key) for p in patterns):
        return None
    kernels = {name.lower(): simd for s in switches for simd, name in s.levels.items()}
    levels = {side.value("cpu.simd") for side in case.sides}
    for key in ("blas.kernel", "runtime.blas.kernel"):
        names = (str(side.value(key)).lower() for side in case.sides)
        levels |= {kernels[name] for name in names if name in kernels}
    # No target stands for AVX without AVX2, and one above the default would gain nothing.
    levels = {_NEAREST_TARGET.get(str(level), level) for level in levels}
    reached = [target.name for target in pin.targets() if target.simd in levels]
    to = f" --to {reached[0]}" if len(reached) == len(levels) else ""
    return f"envdiff pin{to} -o repro.env -- COMMAND"
