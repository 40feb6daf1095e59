"""Two fingerprints in, one report out. Nothing here looks at the machine that it runs on."""

from __future__ import annotations

import importlib
from typing import NamedTuple

from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import (
    Accepted,
    Difference,
    Hazard,
    NotCompared,
    Report,
    SideName,
)
from envdiff.policy import Policy
from envdiff.ranking import acceptance
from envdiff.ranking.case import Case
from envdiff.ranking.differences.alignment import aligned
from envdiff.ranking.differences.facts import compare_facts
from envdiff.ranking.differences.withheld import comparable
from envdiff.ranking.findings import ranked
from envdiff.ranking.next_step import next_step
from envdiff.ranking.signal import Measurement
from envdiff.ranking.signals import SIGNALS


class Examined(NamedTuple):
    case: Case
    accepted: list[Accepted]
    not_compared: list[NotCompared]
    compared: int


def rank(a: Fingerprint, b: Fingerprint, policy: Policy | None = None) -> Report:
    case, accepted, not_compared, compared = examine(a, b, policy or Policy())
    found = list(case.measurements.values())
    findings, tied = ranked(case)
    return Report(
        findings=findings,
        tied=tied,
        differences=case.differences,
        drift=_drift(found),
        scores_are_chances=case.job_drifted,
        symptoms=[symptom for m in found for symptom in m.symptoms],
        opening=[sentence for m in found for sentence in m.opening],
        measured=[sentence for m in found for sentence in m.summary],
        first_divergence=next(
            (m.first_divergence for m in found[::-1] if m.first_divergence), None
        ),
        error_by_depth=[point for m in found for point in m.error_by_depth],
        tests=[test for m in found for test in m.tests],
        next=next((m.next for m in found if m.next), None) or next_step(case, findings, tied),
        inconclusive=[sentence for m in found for sentence in m.inconclusive],
        accepted=accepted,
        not_compared=sorted({*not_compared, *(gap for m in found for gap in m.not_compared)}),
        warnings=_warnings(case),
        compared=compared + sum(m.compared for m in found),
    )


def examine(a: Fingerprint, b: Fingerprint, policy: Policy) -> Examined:
    """The differences that the policy does not accept, and what each signal makes of them."""
    if "as_started" in a.evidence or "as_started" in b.evidence:
        from envdiff.measure.runs import on_equal_terms

        a, b = on_equal_terms(a, b), on_equal_terms(b, a)
    a, b = comparable(*aligned(a, b))
    differences, equal, not_compared = compare_facts(a, b)
    compared = len(differences) + len(equal)
    differences.update(_config_paths(a, b, differences))

    results = acceptance.differing_results(a, b)
    accepted = acceptance.accept(
        policy.accept,
        {**differences, **results},
        lambda: rank(a, b, policy._replace(accept=())).findings,
    )
    accepted += acceptance.whole_configs(accepted, differences)
    accepted_keys = {entry.key for entry in accepted}
    differences = {
        key: pair for key, pair in sorted(differences.items()) if key not in accepted_keys
    }
    if set_aside := accepted_keys & results.keys():
        a, b = acceptance.without(a, set_aside), acceptance.without(b, set_aside)

    case = Case(a, b, differences, equal, policy)
    _measure(case)
    return Examined(case, accepted, not_compared, compared + len(set_aside))


def _measure(case: Case) -> None:
    sides = (case.a, case.b)
    present = {key.partition(".")[0] + "." for side in sides for key in side.facts}
    present |= {section for side in sides for section in side.evidence}
    for signal in SIGNALS:
        if not signal.needs or present.intersection(signal.needs):
            module = importlib.import_module(f"envdiff.ranking.signals.{signal.module}")
            case.measurements[signal] = module.measure(case)


def _drift(measurements: list[Measurement]) -> bool | None:
    if any(m.has_drifted for m in measurements):
        return True
    is_in_doubt = any(m.undecided or m.inconclusive for m in measurements)
    return False if any(m.compared for m in measurements) and not is_in_doubt else None


def _config_paths(
    a: Fingerprint, b: Fingerprint, differences: dict[str, Difference]
) -> dict[str, Difference]:
    if not any(key.startswith("config.") for key in differences):
        return {}
    from envdiff.ranking.differences.configs import expand

    return expand(a, b)


def _warnings(case: Case) -> list[Hazard]:
    sides: dict[tuple[str, str], SideName] = {}
    named: dict[SideName, Fingerprint] = {"a": case.a, "b": case.b}
    for side, fingerprint in named.items():
        for entry in fingerprint.evidence.get("warnings", []):
            warning = (entry["id"], entry["message"])
            sides[warning] = side if sides.get(warning, side) == side else "both"
    return [
        *(warning for m in case.measurements.values() for warning in m.warnings),
        *(Hazard(id, side, message) for (id, message), side in sides.items()),
    ]
