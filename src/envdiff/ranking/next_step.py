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


def next_step(case: Case, findings: Sequence[Finding], tied: Sequence[str]) -> str | None:
    if tied:
        return "envdiff bisect A B -- COMMAND"
    if findings and findings[0].level == "high" and "cpu.arch" not in case.differences:
        return _pin(case, findings[0])
    return None


def _pin(case: Case, finding: Finding) -> str | None:
    from envdiff.knowledge import pin

    switches = [s for s in pin.switches() if s.follows_cpu or "THREADS" in s.variable]
    patterns = (*_OF_THE_PROCESSOR, *(f"env.{switch.variable}" for switch in switches))
    if not any(glob(pattern, finding.key) for pattern in patterns):
        return None
    # No target stands for AVX without AVX2.
    levels = {"sse4" if (simd := side.value("cpu.simd")) == "avx" else simd for side in case.sides}
    reached = [target.name for target in pin.targets() if target.simd in levels]
    to = f" --to {reached[0]}" if len(reached) == len(levels) else ""
    return f"envdiff pin{to} -o repro.env -- COMMAND"
