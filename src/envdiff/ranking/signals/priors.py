"""What this kind of change usually does."""

from __future__ import annotations

from collections.abc import Iterator

from envdiff.common import versions
from envdiff.knowledge.facts import package_name
from envdiff.knowledge.weights import log_odds, setting
from envdiff.ranking.case import Case
from envdiff.ranking.differences.facts import differs, stated_variant
from envdiff.ranking.signal import Clue, Measurement

_UPGRADES = ("major", "minor", "patch")
_KINDS_OF_BUILD = ("variant", "conda", "commit", "digest", "wheel")
_STEPS = {
    "major": "a major step",
    "minor": "a minor step",
    "patch": "a patch step",
    "variant": "another variant of one version",
    "presence": "on one side only",
    "other": "another version",
}


def measure(case: Case) -> Measurement:
    clues: list[Clue] = []
    for key in case.differences:
        kind = _KINDS.get(key.partition(".")[0], _fact)
        clues += kind(case, key)
    return Measurement(clues)


def _prior(key: str, prior: float, note: str = "") -> Clue:
    return Clue(key, "prior", note, log_odds(prior))


def _fact(case: Case, key: str) -> Iterator[Clue]:
    subject, (a, b) = case.subject(key), case.values(key)
    if "default" in subject.details and {a, b} == {None, subject.details["default"]}:
        yield _prior(key, setting("default_prior"), "set to its default on one side")
    elif "patch" in subject.details and versions.step(a, b) == "patch":
        yield _prior(key, float(subject.details["patch"]), "a patch step")
    else:
        yield _prior(key, subject.prior, "what such a change usually does")
    shown = subject.details.get("settled_by")
    if shown and case.equal.issuperset(shown) and case.a.facts.get(shown[0]) is not None:
        yield Clue(key, "prior.settled", f"the same {' and '.join(shown)} on both sides")


def _code(case: Case, key: str) -> Iterator[Clue]:
    builds = {f"build.{package_name(key)}.{kind}" for kind in _KINDS_OF_BUILD}
    is_rebuilt = any(build in case.differences for build in builds)
    if _is_another_version(case, key) or is_rebuilt or None in case.values(key):
        yield _prior(key, setting("redundant_prior"), "another build is other code")
    else:
        yield from _fact(case, key)


def _build(case: Case, key: str) -> Iterator[Clue]:
    if _is_another_version(case, key):
        yield _prior(key, setting("redundant_prior"), "another version is another build")
    # conda's builds for every platform start so, and hold no machine code.
    elif all(value is None or str(value).startswith("pyh") for value in case.values(key)):
        yield _unproven(case, key, f"{_role(case, key)}, another build")
    else:
        yield from _standing(case, key)
        python = case.values("python.version") if "python.version" in case.differences else ()
        if python and versions.is_step(*python, "minor"):
            yield Clue(key, "prior.rebuilt", "")
        # Another commit, or other files in one wheel, is as much other code as another version is.
        is_same_wheel = f"build.{package_name(key)}.wheel" not in case.differences
        is_other_code = key.endswith(".commit") or (key.endswith(".digest") and is_same_wheel)
        note = f"{_role(case, key)}, {'other code' if is_other_code else 'another build'}"
        yield Clue(key, "prior.other_build", note, not is_other_code, floor=_floor(case, key))


def _package(case: Case, key: str) -> Iterator[Clue]:
    subject, (a, b) = case.subject(key), case.values(key)
    if None in (a, b) and (swap := case.swaps.get(key)) and versions.step(*swap) in _UPGRADES:
        a, b = swap
    step = versions.step(a, b)
    note = f"{_role(case, key)}, {_STEPS[step]}"
    if step == "variant" and not (stated_variant(case.a, key) and stated_variant(case.b, key)):
        yield _unproven(case, key, "only one side names its variant")
        return
    if step == "presence" and "presence" in subject.details:
        yield _prior(key, float(subject.details["presence"]), note)
        return
    yield from _standing(case, key)
    if step == "presence" and key in case.swaps:
        yield Clue(key, "prior.other_build", "")
    # Beyond a patch, the size of a step was found to say nothing.
    name, amount = (f"prior.{step}", 1) if step in ("patch", "presence") else ("prior", 0)
    yield Clue(key, name, note, amount, floor=_floor(case, key))


def _standing(case: Case, key: str) -> Iterator[Clue]:
    """What counts for a package, whatever its step."""
    yield _prior(key, case.subject(key).prior)
    if signs := case.signs_of_numerics(key):
        yield Clue(key, "prior.sign_of_numerics", "", len(signs))


def _floor(case: Case, key: str) -> float:
    """What is outside the catalogue is never ruled out by its step."""
    return 0.0 if "role" in case.subject(key).details else setting("unproven_prior")


def _unproven(case: Case, key: str, note: str) -> Clue:
    return _prior(key, min(case.subject(key).prior, setting("unproven_prior")), note)


def _role(case: Case, key: str) -> str:
    return str(case.subject(key).details.get("role", "not catalogued"))


def _is_another_version(case: Case, key: str) -> bool:
    return any(_has_moved(case, f"{kind}.{package_name(key)}") for kind in ("package", "library"))


def _has_moved(case: Case, key: str) -> bool:
    """Also where the policy has accepted that it differs."""
    if key in case.differences or key in case.equal:
        return key in case.differences
    first, second = case.a.facts.get(key), case.b.facts.get(key)
    return None not in (first, second) and bool(differs(key, first, second))


_KINDS = {"package": _package, "library": _package, "build": _build, "code": _code}
