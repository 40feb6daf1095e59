"""Setting aside what a policy accepts, key by key and before any grouping."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from envdiff.common.patterns import matches
from envdiff.model.fingerprint import Fingerprint, Scalar, Value
from envdiff.model.report import Accepted, Difference, Report
from envdiff.policy import ANY, NULLS, Acceptance
from envdiff.ranking.differences.equality import equal
from envdiff.ranking.differences.facts import SYMPTOM_PREFIXES, options


def accept(entries: Sequence[Acceptance], differences: dict[str, Difference]) -> list[Accepted]:
    exact = defaultdict(list)
    for entry in entries:
        exact[entry.key].append(entry)
    families = [entry for entry in entries if entry.key.endswith("*")]
    accepted = []
    for key, (a, b) in differences.items():
        for entry in (*exact.get(key, ()), *families):
            if matches(entry.key, key) and _is(key, entry.a, a) and _is(key, entry.b, b):
                accepted.append(Accepted(key, entry.reason))
                break
    return accepted


def entries_for(report: Report, a: Fingerprint, b: Fingerprint, reason: str) -> list[Acceptance]:
    """The entries that would accept all that a report still shows."""
    results = differing_results(a, b)
    symptoms = {s.key: results[s.key] for s in report.symptoms if s.key in results}
    return [
        Acceptance(key, reason, *(_spelled(options(value)[0]) for value in values))
        for key, values in {**report.differences, **symptoms}.items()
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


def _is(key: str, stated: object, value: Value) -> bool:
    if stated is ANY:
        return True
    text = None if stated is None else str(stated)
    return any(equal(key, text, _spelled(option)) for option in options(value))
