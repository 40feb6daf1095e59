"""All that one run produced, and the one comparison of two runs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from envdiff.measure.outputs.drift import Drift, compare
from envdiff.measure.outputs.model import Output, from_document, to_document
from envdiff.measure.scale import Size

if TYPE_CHECKING:
    from envdiff.model.fingerprint import Fingerprint


class Tolerance(NamedTuple):
    rtol: float = 0.0
    atol: float = 0.0


class Results(NamedTuple):
    status: int
    outputs: Mapping[str, Output]
    missing: Mapping[str, str]


class Verdict(NamedTuple):
    same: bool | None
    detail: str = ""
    max_relative_error: float | None = None
    size: Size | None = None
    outputs: Mapping[str, Drift] = {}
    blind: bool = False


def compare_results(a: Results, b: Results, tolerance: Tolerance | None = None) -> Verdict:
    if a.status != b.status:
        return Verdict(False, f"the exit status is {a.status} against {b.status}")
    drifts = {
        key: drift
        for key in sorted(a.outputs.keys() & b.outputs.keys())
        if (drift := compare(a.outputs[key], b.outputs[key], *(tolerance or Tolerance())))
    }
    for key, drift in drifts.items():
        return Verdict(False, f"{key} {drift.detail}", drift.max_relative_error, drift.size, drifts)
    for key in sorted(a.outputs.keys() ^ b.outputs.keys()):
        return Verdict(False, f"{key} is written on one side only")
    for key, reason in {**a.missing, **b.missing}.items():
        return Verdict(None, f"{key}: {reason}", blind=True)
    return Verdict(True)


def results_to_document(results: Results) -> dict[str, Any]:
    outputs = {key: to_document(output) for key, output in results.outputs.items()}
    return {"status": results.status, "outputs": outputs, "missing": dict(results.missing)}


def results_from_document(document: Any) -> Results:
    return Results(document["status"], _outputs(document["outputs"]), document["missing"])


def results_of(fingerprint: Fingerprint) -> Results | None:
    if "exit_status" not in fingerprint.evidence:
        return None
    outputs = _outputs(fingerprint.evidence.get("outputs", {}))
    return Results(fingerprint.evidence["exit_status"], outputs, {})


def _outputs(documents: Mapping[str, Any]) -> dict[str, Output]:
    return {key: output for key, each in documents.items() if (output := from_document(each))}
