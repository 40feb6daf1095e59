"""A job's outputs as facts: whether it repeats itself, and if not, the likely reason."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.measure.outputs import Output, Results, compare, to_document

if TYPE_CHECKING:
    from envdiff.model.evidence.outputs import Scatter
    from envdiff.model.fingerprint import Scalar


def record_results(runs: Sequence[Results], record: Record) -> None:
    redactor = Redactor()
    for run in runs:
        record.failed.update(run.missing)
    for key, outputs in by_output(runs).items():
        output = usual(outputs)
        record.facts[key] = None if output.is_empty else output.digest
        record.evidence.setdefault("outputs", {})[key] = to_document(output, redactor.text)


def by_output(runs: Sequence[Results]) -> dict[str, list[Output]]:
    """Of the outputs that every run gave."""
    keys = [key for key in runs[0].outputs if all(key in run.outputs for run in runs)]
    return {key: [run.outputs[key] for run in runs] for key in keys}


def usual(runs: Sequence[Output]) -> Output:
    """The output that most runs gave, so that one odd run in ten does not stand for the job."""
    digest = Counter(output.digest for output in runs).most_common(1)[0][0]
    return next(output for output in runs if output.digest == digest)


def record_repeats(
    runs: Sequence[Results], seeds: Sequence[Mapping[str, Scalar]], uses_gpu: bool, record: Record
) -> None:
    moving = sorted({key for run in seeds for key in run if run[key] != seeds[0][key]})
    for key in moving:
        record.facts.pop(key, None)
        record.unknown[key] = "it changes from run to run"
    unstable: dict[str, Scatter] = {}
    for key, outputs in by_output(runs).items():
        reference = usual(outputs)
        comparisons = [compare(reference, output) for output in outputs]
        drifts = [d for each in comparisons for d in each.drifts if d.answer == "differs"]
        if not drifts:
            continue
        worst = max(drifts, key=lambda drift: drift.max_relative_error or 0.0)
        names = {n for each in comparisons for n, why in each.changed.items() if why == "differs"}
        unstable[key] = {
            "digests": sorted({output.digest for output in outputs}),
            "max_relative_error": worst.max_relative_error,
            "parts": sorted(map(Redactor().text, names)),
        }
        sources = _sources(moving, worst.size, uses_gpu, record)
        record.warn(
            "nondeterministic",
            f"the job does not repeat itself: in {len(drifts)} of {len(outputs)} runs, {key} "
            f"{worst.detail}. Likely source: {'; or '.join(sources)}",
        )
    record.evidence["repeats"] = {"runs": len(runs), "unstable": unstable}


def _sources(moving: Sequence[str], size: str | None, uses_gpu: bool, record: Record) -> list[str]:
    """A random stream changes results wholesale. The order of a sum changes the last bits."""
    facts, streams, orders = record.facts, [], []
    if moving:
        streams.append(f"a seed that changes from run to run ({', '.join(moving)})")
    if unseeded := record.evidence.get("unseeded"):
        streams.append(f"no seed for {', '.join(unseeded)}")
    if facts.get("runtime.torch.cudnn_benchmark"):
        orders.append("cuDNN choosing kernels by timing (torch.backends.cudnn.benchmark = False)")
    if uses_gpu and not facts.get("runtime.torch.deterministic"):
        orders.append("nondeterministic GPU kernels (torch.use_deterministic_algorithms(True))")
    hashes = []
    if facts.get("env.PYTHONHASHSEED") in (None, "", "random"):
        hashes.append("hash order of a set (PYTHONHASHSEED=0)")
    counts = [facts.get(f"runtime.{name}.threads") for name in ("blas", "torch")]
    if any(isinstance(count, int) and count > 1 for count in counts):
        orders.append("threads adding up in another order (OMP_NUM_THREADS=1)")
    if size == "rounding":
        sources = orders + hashes
    else:
        sources = streams or (orders + hashes if uses_gpu else hashes + orders)
    return sources or ["the clock, the system's entropy, or the timing of threads or processes"]
