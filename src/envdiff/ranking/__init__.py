"""Two fingerprints in, one report out. Nothing here looks at the machine that it runs on."""

from __future__ import annotations

import importlib
from typing import NamedTuple

from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import (
    Accepted,
    Difference,
    Finding,
    Hazard,
    NotCompared,
    Report,
    SideName,
)
from envdiff.policy import Policy
from envdiff.ranking import acceptance
from envdiff.ranking.case import Case
from envdiff.ranking.differences.facts import compare_facts
from envdiff.ranking.findings import write_up
from envdiff.ranking.scoring import given_drift, weigh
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
    return Report(
        findings=_findings(case),
        differences=case.differences,
        drift=_drift(found),
        scores_are_chances=case.job_drifted,
        symptoms=[symptom for m in found for symptom in m.symptoms],
        opening=[sentence for m in found for sentence in m.opening],
        measured=[sentence for m in found for sentence in m.summary],
        first_divergence=next((m.first_divergence for m in found if m.first_divergence), None),
        error_by_depth=[point for m in found for point in m.error_by_depth],
        tests=[test for m in found for test in m.tests],
        next=next((m.next for m in found if m.next), None),
        inconclusive=[sentence for m in found for sentence in m.inconclusive],
        accepted=accepted,
        not_compared=sorted({*not_compared, *(gap for m in found for gap in m.not_compared)}),
        warnings=_warnings(case),
        compared=compared + sum(m.compared for m in found),
    )


def examine(a: Fingerprint, b: Fingerprint, policy: Policy) -> Examined:
    """The differences that the policy does not accept, and what each signal makes of them."""
    a, b = _narrowed(a, b), _narrowed(b, a)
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


def _findings(case: Case) -> list[Finding]:
    groups = weigh(case)
    odds = [max(member.odds for member in members) for members in groups]
    chances = given_drift(odds) if case.job_drifted else [None] * len(odds)
    order = sorted(range(len(groups)), key=lambda n: (-odds[n], groups[n][0].key))
    return [write_up(case, groups[n], chances[n]) for n in order]


def _narrowed(fingerprint: Fingerprint, other: Fingerprint) -> Fingerprint:
    """A lock file, with its markers resolved by what the other side tells."""
    if "conditions" not in fingerprint.evidence:
        return fingerprint
    from envdiff.ranking.differences.markers import resolve

    return resolve(fingerprint, other)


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
