"""What the two jobs' outputs say: whether there is drift, how large, and what that points at."""

from __future__ import annotations

from typing import TYPE_CHECKING

from envdiff.knowledge.facts import package_name
from envdiff.measure import outputs
from envdiff.measure.outputs import Drift, Output
from envdiff.measure.scale import SIZES
from envdiff.model.evidence.outputs import Scatter
from envdiff.model.fingerprint import UNREADABLE, Fingerprint
from envdiff.model.report import Hazard, NotCompared, Symptom
from envdiff.ranking.measurement import Clue, Measurement

if TYPE_CHECKING:
    from envdiff.ranking.case import Case

# Enough to take any score below "high".
_IDENTICAL_WEIGHT = -0.55
_DIRECT_IMPORT_WEIGHT = 0.2
# Below this prior a package is known to compute nothing, whoever imports it.
_MAY_COMPUTE = 0.1
# How far beyond a job's own scatter two sides must be apart, for it to be the machines' doing.
_SCATTER_MARGIN = 100
_MEANINGS = {
    "rounding": "The drift is in the last bits, which points at rounding.",
    "precision": "The drift is of the size that lower precision gives, or rounding that has grown.",
    "behaviour": "The drift is large, which points at other behaviour: data, a seed, an algorithm.",
}


def measure(case: Case) -> Measurement:
    measurement = Measurement()
    identical, sizes, is_blurred = [], set(), False
    for key in _keys_on_both_sides(case):
        drift = _drift(case, key)
        if drift is None:
            identical.append(key)
        elif side := _side_that_scatters(case, key, drift):
            is_blurred = True
            _report_scatter(case, key, side, measurement)
        else:
            sizes.add(drift.size)
            measurement.symptoms.append(Symptom(key, drift.max_relative_error, drift.detail))
    statuses = [side.evidence.get("exit_status") for side in (case.a, case.b)]
    if all(type(status) is int for status in statuses) and statuses[0] != statuses[1]:
        detail = f"is {statuses[0]} on A and {statuses[1]} on B"
        measurement.symptoms.append(Symptom("output.exit_status", None, detail))
    measurement.compared = len(identical) + len(measurement.symptoms)
    if measurement.symptoms:
        measurement.drift_size = next((size for size in reversed(SIZES) if size in sizes), None)
        if measurement.drift_size:
            measurement.summary.append(_MEANINGS[measurement.drift_size])
        measurement.clues += _direct_imports(case)
    elif identical and not is_blurred:
        _report_identical(case, identical, measurement)
    return measurement


def _keys_on_both_sides(case: Case) -> list[str]:
    """Two jobs that printed nothing have shown nothing."""
    return sorted(
        key
        for key, value in case.a.facts.items()
        if key.startswith("output.")
        and key in case.b.facts
        and UNREADABLE not in (value, case.b.facts[key])
        and (value, case.b.facts[key]) != (None, None)
    )


def _output(side: Fingerprint, key: str) -> Output | None:
    output = outputs.from_document(side.evidence.get("outputs", {}).get(key))
    return output if output and output.digest == side.facts[key] else None


def _drift(case: Case, key: str) -> Drift | None:
    a, b = case.a.facts[key], case.b.facts[key]
    if a == b:
        return None
    if None in (a, b):
        return Drift("is empty on one side")
    first, second = _output(case.a, key), _output(case.b, key)
    if first is None or second is None:
        # A fingerprint that was written by hand may hold the result itself.
        first, second = outputs.from_text(str(a)), outputs.from_text(str(b))
    return outputs.compare(first, second) or Drift("differs")


def _scatter(side: Fingerprint, key: str) -> Scatter | None:
    return side.evidence["repeats"]["unstable"].get(key) if "repeats" in side.evidence else None


def _side_that_scatters(case: Case, key: str, drift: Drift) -> str | None:
    """The side whose own runs differ about as much as the two sides do."""
    sides = []
    for name, side, other in (("a", case.a, case.b), ("b", case.b, case.a)):
        if (scatter := _scatter(side, key)) is None:
            continue
        own, digests = scatter.get("max_relative_error"), scatter.get("digests")
        was_seen_here = isinstance(digests, list) and other.facts[key] in digests
        is_far_beyond = isinstance(own, float) and (
            (drift.max_relative_error or 0.0) > _SCATTER_MARGIN * own
        )
        if was_seen_here or not is_far_beyond:
            sides.append(name)
    return "both" if len(sides) == 2 else next(iter(sides), None)


def _report_scatter(case: Case, key: str, side: str, measurement: Measurement) -> None:
    measurement.not_compared.append(
        NotCompared(key, side, "unknown", "it differs between runs on one machine")
    )
    message = (
        f"{key} differs between the sides, but the job does not repeat itself on one machine "
        "either; make it repeatable before blaming the environment"
    )
    measurement.warnings.append(Hazard("not-repeatable", side, message))


def _report_identical(case: Case, keys: list[str], measurement: Measurement) -> None:
    results = [_output(case.a, key) for key in keys]
    if not any(result is None or _holds_results(result) for result in results):
        measurement.summary.append("The job printed the same words on both sides, but no numbers.")
        return
    measurement.summary.append(f"The job's output is identical on both sides ({', '.join(keys)}).")
    note = "the job's output is identical on both sides"
    measurement.clues += [Clue(key, _IDENTICAL_WEIGHT, note) for key in case.differences]


def _holds_results(output: Output) -> bool:
    return any(part.length or part.kind != "printed" for part in output.parts.values())


def _direct_imports(case: Case) -> list[Clue]:
    """A package that the job calls itself is a likelier cause than one that came along."""
    direct = {
        name for side in (case.a, case.b) for name in side.evidence.get("imported_directly", [])
    }
    return [
        Clue(key, _DIRECT_IMPORT_WEIGHT, "the job's own code imports it", "heuristic")
        for key in case.differences
        if package_name(key) in direct and case.subject(key).prior >= _MAY_COMPUTE
    ]
