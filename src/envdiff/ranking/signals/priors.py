"""Step 1: what this kind of change usually does."""

from __future__ import annotations

import math

from envdiff.common import versions
from envdiff.knowledge.catalogue import mainstream
from envdiff.knowledge.facts import package_name
from envdiff.knowledge.subject import Subject
from envdiff.model.fingerprint import Scalar
from envdiff.model.report import Step
from envdiff.ranking.case import Case
from envdiff.ranking.differences.facts import differs, stated_variant
from envdiff.ranking.suspect import Suspect

# Which package changed says much, and the size of its step says little.
_STEPS = {
    "major": (1.08, "a major step"),
    "minor": (1.0, "a minor step"),
    "patch": (0.8, "a patch step"),
    "variant": (1.0, "another variant of one version"),
    "presence": (0.5, "on one side only"),
    "other": (1.0, "another version"),
}
_UPGRADES = ("major", "minor", "patch")
_PER_DOUBLING_OF_MINOR_STEPS = 0.04
_ANOTHER_BUILD = 0.7
_MAINSTREAM = 0.2
_UNPROVEN = 0.1
_NUMERIC_PRIOR = 0.3
_PER_SIGN_OF_NUMERICS = 0.1
_SETTLED = -0.5


def first_guess(case: Case, key: str) -> Suspect:
    subject, name = case.subject(key), package_name(key)
    a, b = case.values(key)
    if name is not None:
        subject = subject if "role" in subject.details else _judge_stranger(case, name, subject)
        if mainstream().get(name) and subject.prior >= _NUMERIC_PRIOR:
            subject = subject._replace(prior=subject.prior + _MAINSTREAM * (1 - subject.prior))
        prior, note = _package_prior(case, key, subject, a, b)
        why = subject.why.replace("{name}", name)
        if key.startswith("build."):
            why = f"The two sides have other builds of {name}. {why}"
        return Suspect(key, subject, why, [Step("prior", round(prior, 4), note)])

    prior, note = subject.prior, "what such a change usually does"
    if "patch" in subject.details and versions.step(a, b) == "patch":
        prior, note = float(subject.details["patch"]), "a patch step"
    if "default" in subject.details and {a, b} == {None, subject.details["default"]}:
        prior, note = 0.02, "set to its default on one side"
    suspect = Suspect(key, subject, subject.why, [Step("prior", prior, note)])
    settled_by = subject.details.get("settled_by")
    if settled_by and case.equal.issuperset(settled_by) and _is_stated(case, settled_by[0]):
        suspect.move("prior", _SETTLED, f"the same {' and '.join(settled_by)} on both sides")
    return suspect


def _is_stated(case: Case, key: str) -> bool:
    return case.a.facts.get(key) is not None


def _has_moved(case: Case, key: str) -> bool:
    """Also where the policy has accepted that it differs."""
    if key in case.differences or key in case.equal:
        return key in case.differences
    first, second = case.a.facts.get(key), case.b.facts.get(key)
    return None not in (first, second) and bool(differs(key, first, second))


def _package_prior(
    case: Case, key: str, subject: Subject, a: Scalar, b: Scalar
) -> tuple[float, str]:
    role = subject.details.get("role", "not catalogued")
    if key.startswith("build."):
        if any(_has_moved(case, f"{s}.{package_name(key)}") for s in ("package", "library")):
            return 0.0, "another version is another build"
        # conda's builds for every platform start so, and hold no machine code.
        is_pure = all(value is None or str(value).startswith("pyh") for value in (a, b))
        prior = subject.prior * _ANOTHER_BUILD
        return (min(prior, _UNPROVEN) if is_pure else prior), f"{role}, another build"
    if None in (a, b) and (swap := case.swaps.get(key)) and versions.step(*swap) in _UPGRADES:
        a, b = swap
    step = versions.step(a, b)
    factor, words = _STEPS[step]
    if step == "presence" and "presence" in subject.details:
        return float(subject.details["presence"]), f"{role}, {words}"
    if step == "variant" and not (stated_variant(case.a, key) and stated_variant(case.b, key)):
        return min(subject.prior, _UNPROVEN), "only one side names its variant"
    if step == "minor":
        first, second = (versions.padded(versions.release(v) or (), 2) for v in (a, b))
        count = abs(first[1] - second[1]) if first[0] == second[0] else 1
        factor += _PER_DOUBLING_OF_MINOR_STEPS * min(math.log2(count), 2)
    floor = 0.0 if "role" in subject.details else _UNPROVEN
    return max(subject.prior * factor, floor), f"{role}, {words}"


def _judge_stranger(case: Case, name: str, subject: Subject) -> Subject:
    """For a package outside the catalogue, go by what the fingerprints show of it."""

    def is_numeric(other: str) -> bool:
        role = case.catalogue.role(other)
        return role is not None and role.prior >= _NUMERIC_PRIOR

    users = (node.partition(".")[2] for node in case.graph.edges.get(f"package.{name}", ()))
    signs = {
        "is compiled": any(side.facts.get(f"build.{name}.wheel") for side in (case.a, case.b)),
        "builds on numeric packages": any(map(is_numeric, case.graph.dependencies.get(name, ()))),
        "is used by numeric packages": any(map(is_numeric, users)),
    }
    seen = [sign for sign, holds in signs.items() if holds]
    if not seen:
        return subject
    return subject._replace(
        prior=subject.prior + _PER_SIGN_OF_NUMERICS * len(seen),
        why=f"{{name}} is not in the catalogue, but it {' and '.join(seen)}.",
    )
