"""Two fingerprints in, one report out. Nothing here looks at the machine that it runs on."""

from __future__ import annotations

from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import Difference, Finding, Hazard, Report
from envdiff.policy import Policy
from envdiff.ranking import acceptance
from envdiff.ranking.case import Case
from envdiff.ranking.differences.facts import compare_facts
from envdiff.ranking.evidence import Evidence, measure
from envdiff.ranking.findings import write_up
from envdiff.ranking.groups import group
from envdiff.ranking.measurement import Measurement
from envdiff.ranking.signals.priors import first_guess
from envdiff.ranking.signals.reach import Reach
from envdiff.ranking.signals.rules import apply_rules, shared_faults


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
    measurements = measure(case)
    results_compared = sum(m.compared for m in measurements)
    symptoms = [symptom for m in measurements for symptom in m.symptoms]
    return Report(
        findings=_findings(case, measurements),
        differences=differences,
        drift=bool(symptoms) if results_compared or symptoms else None,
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
        warnings=_warnings(case, measurements),
        compared=compared + results_compared + len(set_aside),
    )


def _findings(case: Case, measurements: list[Measurement]) -> list[Finding]:
    suspects = {key: first_guess(case, key) for key in case.differences}
    apply_rules(case, suspects)
    reach = Reach(case)
    for suspect in suspects.values():
        reach.apply(suspect)
    evidence = Evidence(measurements)
    findings = (
        write_up(case, [suspects[key] for key in (leader, *related)], evidence, reach.used)
        for leader, related in group(case, suspects).items()
    )
    return sorted(findings, key=lambda finding: (-finding.score, finding.key))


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


def _warnings(case: Case, measurements: list[Measurement]) -> list[Hazard]:
    sides: dict[tuple[str, str], str] = {}
    for side, fingerprint in (("a", case.a), ("b", case.b)):
        for entry in fingerprint.evidence.get("warnings", []):
            warning = (entry["id"], entry["message"])
            sides[warning] = side if sides.get(warning, side) == side else "both"
    unfound = "the job is said to use {}, which neither side has, so nothing was ruled out"
    return [
        *(Hazard("not-installed", "both", unfound.format(name)) for name in case.unfound_uses),
        *(warning for m in measurements for warning in m.warnings),
        *shared_faults(case),
        *(Hazard(id, side, message) for (id, message), side in sides.items()),
    ]
