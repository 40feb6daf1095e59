"""What the two jobs' outputs say: whether there is drift, how large, and what that points at."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from envdiff.knowledge.facts import package_name
from envdiff.knowledge.weights import setting
from envdiff.measure.outputs import (
    READ_OTHERWISE,
    STDERR,
    STDOUT,
    Drift,
    Results,
    Tolerance,
    Verdict,
    compare,
    compare_results,
    results_of,
)
from envdiff.measure.runs import changed_tests
from envdiff.measure.scale import SIZES
from envdiff.model.report import DifferingValue, Hazard, NotCompared, SideName, Symptom
from envdiff.ranking.signal import Clue, Measurement

if TYPE_CHECKING:
    from envdiff.ranking.case import Case

# How far beyond a job's own scatter two sides must be apart, for it to be the machines' doing.
_SCATTER_MARGIN = 100
_AT_HAND = " Put each side's --output beside its fingerprint, and compare reads it whole."
_MEANINGS = {
    "rounding": "The drift is in the last bits, which points at rounding.",
    "precision": "The drift is of the size that lower precision gives, or rounding that has grown.",
    "behaviour": "The drift is large: other data, seed or algorithm, or a small error that grew.",
}


def measure(case: Case) -> Measurement:
    a, b = results_of(case.a), results_of(case.b)
    if a is None or b is None:
        return Measurement()
    verdict = compare_results(a, b, lambda key: _tolerance(case, key))
    measurement = Measurement(undecided=verdict.same is None)
    measurement.compared = sum(bool(each.pairs or each.drifts) for each in verdict.outputs.values())
    drifts = [(key, drift) for key, each in verdict.outputs.items() for drift in each.drifts]
    has_changed_tests = bool(changed_tests(case.a, case.b)[0])
    sizes, is_blurred = set(), verdict.blind
    for key, drift in drifts:
        if drift.answer == "blind":
            _report_blind(case, key, drift, measurement)
        elif key in (STDOUT, STDERR) and has_changed_tests and not drift.max_relative_error:
            measurement.undecided = is_blurred = True  # the tests' own outcomes say it better
        elif drift.answer == "uncertain":
            measurement.warnings.append(Hazard("maybe-noise", "both", f"{key} {_doubt(drift)}"))
        elif drift.answer == "differs" and _is_scatter(case, a, b, key, drift, measurement):
            is_blurred = True
        else:
            measurement.symptoms.append(_symptom(case, key, drift))
            sizes.add(drift.size)
    stored = case.a.evidence.get("outputs", {}) if case.policy.accept else ()
    if accepted := [key for key in stored if key not in case.a.facts]:
        measurement.summary.append(f"The policy accepts that {', '.join(accepted)} differs.")
    if any(not symptom.within_tolerance for symptom in measurement.symptoms):
        measurement.drift_size = next((size for size in reversed(SIZES) if size in sizes), None)
        if measurement.drift_size:
            measurement.summary.append(_MEANINGS[measurement.drift_size])
        measurement.clues += _direct_imports(case)
    elif verdict.has_evidence and not is_blurred:
        _report_agreement(case, verdict, measurement)
    elif not drifts:
        is_traced = any(m.compared for s, m in case.measurements.items() if s.is_of_the_job)
        measurement.undecided = bool(a.status) or not is_traced
        if measurement.undecided and not accepted:
            measurement.summary.append(f"Whether results differ is unknown: {verdict.detail}.")
    return measurement


def _report_agreement(case: Case, verdict: Verdict, measurement: Measurement) -> None:
    how = "within the tolerance" if measurement.symptoms else "identical"
    note = f"the job's output is {how} on both sides"
    measurement.clues += [
        Clue(key, "outputs.identical", note, evidence="measured") for key in case.differences
    ]
    if not measurement.symptoms:  # which say so themselves
        keys = ", ".join(key for key, comparison in verdict.outputs.items() if comparison.pairs)
        apart = ", apart from what may be noise" * (verdict.same is None)
        measurement.summary.append(f"The job's output is identical on both sides ({keys}){apart}.")


def _tolerance(case: Case, key: str) -> Tolerance:
    return Tolerance(*case.policy.tolerance_for(key))


def _symptom(case: Case, key: str, drift: Drift) -> Symptom:
    is_judged = any(_tolerance(case, key.rpartition(" against ")[2]))
    return Symptom(
        key,
        drift.max_relative_error,
        drift.detail,
        [DifferingValue(place, _plain(a), _plain(b), error) for place, a, b, error in drift.worst],
        drift.answer == "tolerated" if is_judged else None,
        drift.error_counts,
        drift.error_by_step,
    )


def _plain(number: float) -> float | str:
    """JSON has no NaN, and a count reads best without a point."""
    if not math.isfinite(number):
        return repr(number)
    return int(number) if number.is_integer() and 0 < abs(number) < 2**53 else number


def _report_blind(case: Case, key: str, drift: Drift, measurement: Measurement) -> None:
    measurement.undecided = True
    if key in case.a.failed or key in case.b.failed:
        return  # which the gate knows
    measurement.not_compared.append(NotCompared(key, "both", "unknown", f"it {drift.detail}"))
    if not case.policy.allows_unknown(key):
        advice = _AT_HAND if "tolerance" in drift.detail else ""
        measurement.inconclusive.append(f"{key} {drift.detail}.{advice}")


def _doubt(drift: Drift) -> str:
    if drift == READ_OTHERWISE:
        return drift.detail
    values = "; ".join(
        f"{_plain(a)} on A and {_plain(b)} on B ({place})" for place, a, b, _ in drift.worst[:3]
    )
    said = f"has {values}" if values else drift.detail
    return f"{said}, which may be a result, or noise such as a timing"


def _is_scatter(
    case: Case, a: Results, b: Results, key: str, drift: Drift, measurement: Measurement
) -> bool:
    """Whether a side's own runs differ about as much as the two sides do. If so, reports that."""
    sides: list[SideName] = []
    names: tuple[SideName, SideName] = ("a", "b")
    is_sized = True
    for name, side, other in zip(names, (case.a, case.b), (case.b, case.a), strict=True):
        repeats = side.evidence.get("repeats")
        scatter = repeats["unstable"].get(key) if repeats else None
        if scatter is None or key not in a.outputs or key not in b.outputs:
            continue
        if "parts" in scatter:
            steady = compare(
                a.outputs[key], b.outputs[key], _tolerance(case, key), scatter["parts"]
            )
            if any(each.answer == "differs" for each in steady.drifts):
                continue
        own = scatter["max_relative_error"]
        was_seen_here = other.facts[key] in scatter["digests"]
        if was_seen_here or own is None or (drift.max_relative_error or 0) <= _SCATTER_MARGIN * own:
            sides.append(name)
            parts = sum(p.role not in ("warning", "noise") for p in a.outputs[key].parts.values())
            has_steady_parts = len(scatter.get("parts", ())) < parts
            is_sized &= was_seen_here or own is not None or has_steady_parts
    if not sides:
        return False
    where = "both" if len(sides) == 2 else sides[0]
    message = (
        f"{key} differs between the sides, but the job does not repeat itself on one machine "
        "either; make it repeatable before blaming the environment"
    )
    measurement.warnings.append(Hazard("not-repeatable", where, message))
    if is_sized:
        measurement.undecided = True
        reason = "it differs between runs on one machine"
        measurement.not_compared.append(NotCompared(key, where, "unknown", reason))
    else:
        _report_blind(
            case, key, Drift("is another in each run, so nothing was compared"), measurement
        )
    return True


def _direct_imports(case: Case) -> list[Clue]:
    """A package that the job calls itself is a likelier cause than one that came along."""
    direct = {
        name for side in (case.a, case.b) for name in side.evidence.get("imported_directly", [])
    }
    return [
        Clue(key, "outputs.imported_directly", "the job's own code imports it")
        for key in case.differences
        if package_name(key) in direct and case.subject(key).prior >= setting("unproven_prior")
    ]
