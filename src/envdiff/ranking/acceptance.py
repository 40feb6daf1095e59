"""Setting aside what a policy accepts, and the entries that would accept the rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from envdiff.agent.shared.names import normal_key
from envdiff.common.patterns import glob
from envdiff.model.fingerprint import Fingerprint, Scalar, Value
from envdiff.model.report import Accepted, Difference, Finding, Report
from envdiff.policy import ANY, NULLS, Acceptance, Policy, gate
from envdiff.ranking.differences.equality import equal
from envdiff.ranking.differences.facts import SYMPTOM_PREFIXES, options


def accept(
    entries: Sequence[Acceptance],
    differences: dict[str, Difference],
    findings: Callable[[], Sequence[Finding]] = list,
) -> list[Accepted]:
    """``findings`` gives those of a comparison that accepts nothing, to tell the consequences."""
    matched = dict(reversed(list(_matches(entries, differences))))
    reasons = {key: entry.reason for key, entry in matched.items()}
    for entry in (entry for _, entry in _matches(entries, differences)):
        for key, values in (entry.covers or {}).items():
            if key in differences and _has_values(key, values, differences[key]):
                reasons.setdefault(key, entry.reason)
    open_ended = {key for key, entry in matched.items() if entry.covers is None}
    # A consequence with an entry of its own is held to the values in that.
    unnamed = differences.keys() - reasons.keys() - {entry.key for entry in entries}
    for finding in findings() if open_ended and unnamed else ():
        if finding.key in open_ended:
            covered = unnamed.intersection(finding.related)
            reasons.update(dict.fromkeys(covered, f"follows from {finding.key}"))
    return [Accepted(key, reasons[key]) for key in differences if key in reasons]


def _matches(
    entries: Sequence[Acceptance], differences: dict[str, Difference]
) -> Iterator[tuple[str, Acceptance]]:
    exact = defaultdict(list)
    for entry in entries:
        exact[entry.key].append(entry)
    families = [entry for entry in entries if "*" in entry.key]
    for key, values in differences.items() if entries else ():
        for entry in (*exact.get(normal_key(key), ()), *families):
            if glob(entry.key, normal_key(key)) and _has_values(key, (entry.a, entry.b), values):
                yield key, entry


def stale(
    entries: Sequence[Acceptance], unaccepted: Report, a: Fingerprint, b: Fingerprint
) -> list[Acceptance]:
    """The entries that match nothing, though what they name was compared."""
    differences = {**unaccepted.differences, **differing_results(a, b)}
    used = {id(entry) for _, entry in _matches(entries, differences)}
    gaps = [gap.key for gap in unaccepted.not_compared]
    return [
        entry
        for entry in entries
        if id(entry) not in used
        and not any(glob(gap, entry.key) or glob(entry.key, gap) for gap in gaps)
    ]


def entries_for(
    report: Report, policy: Policy, a: Fingerprint, b: Fingerprint, reason: str
) -> list[Acceptance]:
    """One entry for each finding or output that fails the gate."""
    results = differing_results(a, b)
    differences = {**report.differences, **results}
    groups = {finding.key: finding.related for finding in gate.failing_findings(report, policy)}
    for symptom in report.failing_symptoms:
        if symptom.key.startswith("probe.") and groups:
            first = next(iter(groups))
            groups[first] = [*groups[first], symptom.key]
        else:
            groups[symptom.key] = []

    def values(key: str) -> tuple[str | None, str | None]:
        first, second = (_spelled(options(value)[0]) for value in differences[key])
        return first, second

    return [
        Acceptance(key, reason, *values(key), {k: values(k) for k in related if k in differences})
        for key, related in groups.items()
        if key in differences
    ]


def whole_configs(accepted: list[Accepted], differences: dict[str, Difference]) -> list[Accepted]:
    """A config file is accepted once each of its differing paths is."""
    keys = {entry.key for entry in accepted}
    paths = defaultdict(set)
    for key in differences:
        if key.startswith("config.") and key.count(".") > 1:
            paths[".".join(key.split(".")[:2])].add(key)
    return [
        Accepted(config, "each of its differing paths is accepted")
        for config in sorted(paths.keys() & differences.keys() - keys)
        if paths[config] <= keys
    ]


def differing_results(a: Fingerprint, b: Fingerprint) -> dict[str, Difference]:
    return {
        key: Difference(value, b.facts[key])
        for key, value in sorted(a.facts.items())
        if key.startswith(SYMPTOM_PREFIXES) and b.facts.get(key, value) != value
    }


def without(fingerprint: Fingerprint, keys: set[str]) -> Fingerprint:
    return replace(fingerprint, facts={k: v for k, v in fingerprint.facts.items() if k not in keys})


def _spelled(value: Scalar) -> str | None:
    """As a policy file has it, where every value is text."""
    if value is None or value in NULLS:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def _has_values(key: str, stated: tuple[object, object], found: Difference) -> bool:
    return _is(key, stated[0], found.a) and _is(key, stated[1], found.b)


def _is(key: str, stated: object, value: Value) -> bool:
    if stated is ANY:
        return True
    text = None if stated is None else str(stated)
    return any(equal(key, text, _spelled(option)) for option in options(value))
