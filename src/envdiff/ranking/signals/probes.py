"""Compares the probes of two snapshots: which differ, by how much, and what that points to."""

from __future__ import annotations

import re
from collections import Counter

from envdiff.agent.probes.results import relative_error
from envdiff.common.text import plural
from envdiff.knowledge.probes import (
    PREFIX,
    first_and_others,
    full_label,
    is_landmark,
    label,
    landmarks_first,
    library_of,
)
from envdiff.measure.scale import error_text
from envdiff.model.fingerprint import UNREADABLE, Fingerprint
from envdiff.model.report import Hazard, NotCompared, Symptom
from envdiff.ranking.case import Case
from envdiff.ranking.signal import Measurement
from envdiff.ranking.signals.probe_causes import attribute

_VERSION = re.compile(r"v\d{1,9}:")
_EXAMPLES = 3


def measure(case: Case) -> Measurement:
    differing, equal, outdated = sort_probes(case.a, case.b)
    if not (differing or equal or outdated):
        return Measurement()
    samples = [side.evidence.get("probes", {}).get("samples", {}) for side in (case.a, case.b)]
    errors = {key: relative_error(*(side.get(key) for side in samples)) for key in differing}
    differing = landmarks_first(sorted(differing, key=lambda key: -(errors[key] or 0)))
    symptoms = [Symptom(key, errors[key], _differs_by(errors[key])) for key in differing]
    clues, unexplained = attribute(case, differing, equal)
    reason = "the two sides ran other versions of this probe; take both with one release of envdiff"
    measurement = Measurement(
        compared=len(differing) + len(equal),
        symptoms=symptoms,
        clues=clues,
        summary=_summary(symptoms, equal),
        not_compared=[NotCompared(key, "both", "unknown", reason) for key in outdated],
    )
    if unexplained:
        drift = first_and_others(unexplained[0], len(unexplained))
        message = (
            f"No recorded difference explains the drift in {drift}. "
            "Look for an edited package, a start-up hook or a variable that is not recorded."
        )
        measurement.warnings.append(Hazard("unexplained-drift", "both", message))
    return measurement


def sort_probes(a: Fingerprint, b: Fingerprint) -> tuple[list[str], list[str], list[str]]:
    """The probes that both sides have: differing, equal, and of other versions."""
    differing, equal, outdated = [], [], []
    skipped = {key for s in (a, b) for key in s.evidence.get("probes", {}).get("unrepeatable", [])}
    for key in sorted(key for key in a.facts if key.startswith(PREFIX) and key not in skipped):
        first, second = a.facts[key], b.facts.get(key)
        if {first, second} & {None, UNREADABLE}:
            continue
        if first == second:
            equal.append(key)
        elif _version(first) == _version(second):
            differing.append(key)
        else:
            outdated.append(key)
    return differing, equal, outdated


def _version(fact: object) -> str:
    match = _VERSION.match(str(fact))
    return match[0] if match else ""


def _differs_by(error: float | None) -> str:
    return "differs" if error is None else f"differs by {error_text(error)}"


def _summary(symptoms: list[Symptom], equal: list[str]) -> list[str]:
    differing = Counter(library_of(symptom.key) for symptom in symptoms)
    same = Counter(map(library_of, equal))
    if not symptoms:
        return [f"No probe differs, of {len(equal):,} for {', '.join(same)}."] if equal else []
    # A library that is untouched makes the more telling contrast.
    others = [key for key in equal if is_landmark(key) and label(key) != label(symptoms[0].key)]
    contrasts = sorted(landmarks_first(others), key=lambda key: library_of(key) in differing)
    clauses = [f"{full_label(symptoms[0].key)} {symptoms[0].detail}"]
    clauses += [f"{full_label(key)} is identical" for key in contrasts[:1]]
    sentences = ["; ".join(clauses) + "."]
    for library, count in differing.most_common():
        own = [f"{label(s.key)} {s.detail}" for s in symptoms if library_of(s.key) == library]
        total = plural(count + same[library], "probe")
        examples = ", ".join(own[:_EXAMPLES]) + ", and more" * (count > _EXAMPLES)
        sentences.append(f"For {library}, {count} of {total}: {examples}.")
    if untouched := [library for library in same if library not in differing]:
        sentences.append(f"Every probe is identical for {', '.join(untouched)}.")
    return sentences
