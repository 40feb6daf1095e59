"""Two fingerprints in, one report out. Nothing here looks at the machine that it runs on."""

from __future__ import annotations

import importlib

from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import Difference, Finding, Hazard, Report
from envdiff.policy import Policy
from envdiff.ranking import acceptance
from envdiff.ranking.case import Case
from envdiff.ranking.differences.facts import compare_facts
from envdiff.ranking.findings import write_up
from envdiff.ranking.scoring import given_drift, weigh
from envdiff.ranking.signals import SIGNALS


def rank(a: Fingerprint, b: Fingerprint, policy: Policy | None = None) -> Report:
    policy = policy or Policy()
    a, b = _narrowed(a, b), _narrowed(b, a)
    differences, equal, not_compared = compare_facts(a, b)
    compared = len(differences) + len(equal)
    differences.update(_config_paths(a, b, differences))

    results = acceptance.differing_results(a, b)
    accepted = acceptance.accept(policy.accept, {**differences, **results})
    accepted += acceptance.whole_configs(accepted, differences)
    accepted_keys = {entry.key for entry in accepted}
    differences = {
        key: pair for key, pair in sorted(differences.items()) if key not in accepted_keys
    }
    if set_aside := accepted_keys & results.keys():
        a, b = acceptance.without(a, set_aside), acceptance.without(b, set_aside)

    case = Case(a, b, differences, equal, policy)
    _measure(case)
    measurements = list(case.measurements.values())
    results_compared = sum(m.compared for m in measurements)
    symptoms = [symptom for m in measurements for symptom in m.symptoms]
    agree = results_compared and not any(m.undecided for m in measurements)
    return Report(
        findings=_findings(case),
        differences=differences,
        drift=True if symptoms else False if agree else None,
        symptoms=symptoms,
        measured=[sentence for m in measurements for sentence in m.summary],
        first_divergence=next(
            (m.first_divergence for m in measurements if m.first_divergence), None
        ),
        error_by_depth=[point for m in measurements for point in m.error_by_depth],
        accepted=accepted,
        not_compared=sorted(
            {*not_compared, *(gap for m in measurements for gap in m.not_compared)}
        ),
        warnings=_warnings(case),
        compared=compared + results_compared + len(set_aside),
    )


def _measure(case: Case) -> None:
    sides = (case.a, case.b)
    present = {key.partition(".")[0] + "." for side in sides for key in side.facts}
    present |= {section for side in sides for section in side.evidence}
    for signal in SIGNALS:
        if not signal.needs or present.intersection(signal.needs):
            module = importlib.import_module(f"envdiff.ranking.signals.{signal.module}")
            case.measurements[signal] = module.measure(case)


def _findings(case: Case) -> list[Finding]:
    groups = weigh(case)
    odds = [max(member.odds for member in members) for members in groups]
    has_drifted = any(m.symptoms for s, m in case.measurements.items() if s.is_of_the_job)
    chances = given_drift(odds) if has_drifted else [None] * len(odds)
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
    sides: dict[tuple[str, str], str] = {}
    for side, fingerprint in (("a", case.a), ("b", case.b)):
        for entry in fingerprint.evidence.get("warnings", []):
            warning = (entry["id"], entry["message"])
            sides[warning] = side if sides.get(warning, side) == side else "both"
    return [
        *(warning for m in case.measurements.values() for warning in m.warnings),
        *(Hazard(id, side, message) for (id, message), side in sides.items()),
    ]
