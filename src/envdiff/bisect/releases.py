"""Narrowing a guilty package to the first release that changes the result."""

from __future__ import annotations

from collections.abc import Iterator

from packaging.version import Version

from envdiff.bisect.judge import Judge, Verdict
from envdiff.bisect.mixes import Mixes
from envdiff.bisect.result import Release
from envdiff.bisect.runs import Mix
from envdiff.bisect.search import Proof
from envdiff.bisect.splits import Ties
from envdiff.jobs.dimensions.packages import PACKAGE, pins_of
from envdiff.jobs.dimensions.plan import Keys
from envdiff.jobs.environments.builder import InstallError
from envdiff.jobs.environments.uv import Uv

_MOST_RELEASES = 500


def first_releases(proof: Proof, ties: Ties, mixes: Mixes, judge: Judge) -> Iterator[Release]:
    """For each guilty package, or group of packages that pin each other."""
    plan = mixes.plan
    a, b = map(pins_of, plan.sides)
    versioned = {PACKAGE + name for name in a if name in b}
    guilty = sorted((proof.cause & versioned) - plan.guessed)
    pins = plan.fingerprints[1].evidence.get("dependencies", {})
    for group in dict.fromkeys(map(ties.group, guilty)):
        needed = {
            PACKAGE + name for key in group for name in pins.get(key.removeprefix(PACKAGE), ())
        }
        key = min((key for key in guilty if key in group), key=needed.__contains__)
        if release := _first_release(key, group, proof, mixes, judge):
            yield release
        else:
            plan.notes.append(f"The releases of {key} can't be tried on their own.")


def _first_release(
    key: str, group: Keys, proof: Proof, mixes: Mixes, judge: Judge
) -> Release | None:
    """``group`` is the package with those that it pins, which follow each release."""
    plan, sides = mixes.plan, _telling_mixes(group, proof, judge)
    if sides is None:
        return None
    uv, name = plan.environments.builder(Uv), key.removeprefix(PACKAGE)
    ends = {str(plan.sides[key not in mix.from_a][key]): mix for mix in sides}
    (oldest, old), (newest, new) = sorted(ends.items(), key=lambda end: Version(end[0]))
    built = mixes.build(old.from_a)
    pins = {name: distribution.version for name, distribution in built.distributions().items()}
    versions = [oldest, *list(_descending(uv, built.python, name, oldest, newest))[::-1], newest]

    def mix_with(version: str) -> Mix:
        try:
            needed = uv.closure(mixes.build(old.from_a).python, {name: version}, pins, ())
        except InstallError:
            needed = {name: version}
        # Any other package that moved could be what changed the result.
        moving = (n for n in needed if PACKAGE + n in group or n not in pins)
        return Mix(old.from_a, tuple((PACKAGE + n, needed[n]) for n in sorted(moving)))

    before, after = (judge.verdict(mix, "release") for mix in (old, new))
    low, high, skipped = 0, len(versions) - 1, set()
    changed: Verdict = after
    while untried := [index for index in range(low + 1, high) if index not in skipped]:
        index = untried[len(untried) // 2]
        mix = mix_with(versions[index])
        if judge.verdict(mix, "release") is not None and judge.steady is not None:
            judge.confirm([(mix, "release")])
        verdict = judge.verdict(mix, "release")
        if verdict is None:
            skipped.add(index)
        elif verdict == before:
            low = index
        else:
            high, changed = index, verdict
    return Release(key, versions[low], versions[high], versions[low + 1 : high], changed != after)


def _telling_mixes(group: Keys, proof: Proof, judge: Judge) -> tuple[Mix, Mix] | None:
    """Two mixes that differ in this package alone, and in their results."""
    for others in (proof.reproducing, proof.fixed):
        mixes = Mix(others - group), Mix(others | group)
        first, second = (judge.verdict(mix, "release") for mix in mixes)
        if first is not None and second is not None and first != second:
            return mixes
    return None


def _descending(uv: Uv, python: str, name: str, low: str, high: str) -> Iterator[str]:
    """uv lists no releases, but it can be asked for the newest below the last that it gave."""
    for _ in range(_MOST_RELEASES):
        version = uv.newest_between(python, name, low, high)
        if version is None or version == high:
            return
        yield version
        high = version
