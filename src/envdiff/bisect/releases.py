"""Narrowing a guilty package to the first release that changes the result."""

from __future__ import annotations

from collections.abc import Iterator

from packaging.version import Version

from envdiff.bisect.installer import Installer, InstallError
from envdiff.bisect.judge import Judge, Verdict
from envdiff.bisect.plan import PACKAGE, PYTHON, Plan, pins_of
from envdiff.bisect.result import Release
from envdiff.bisect.runs import Keys, Mix
from envdiff.bisect.search import Proof

_MOST_RELEASES = 500


def first_release(
    key: str, group: Keys, proof: Proof, plan: Plan, judge: Judge, installer: Installer
) -> Release | None:
    """``group`` is the package with those that it pins, which follow each release."""
    sides = _telling_mixes(group, proof, judge)
    if sides is None:
        return None
    old, new = sorted(sides, key=lambda mix: Version(str(plan.setup(mix)[key])))
    setup, name = plan.setup(old), key.removeprefix(PACKAGE)
    python, pins = str(setup[PYTHON]), pins_of(setup)
    newest = str(plan.setup(new)[key])
    between = list(_descending(installer, python, name, pins[name], newest))[::-1]
    versions = [pins[name], *between, newest]

    def mix_with(version: str) -> Mix:
        try:
            needed = installer.closure(python, {name: version}, pins, ())
        except InstallError:
            needed = {name: version}
        # Any other package that moved could be what changed the result.
        moving = (n for n in needed if PACKAGE + n in group or n not in pins)
        return Mix(old.moved, tuple((PACKAGE + n, needed[n]) for n in sorted(moving)))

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


def _descending(installer: Installer, python: str, name: str, low: str, high: str) -> Iterator[str]:
    """uv lists no releases, but it can be asked for the newest below the last that it gave."""
    for _ in range(_MOST_RELEASES):
        version = installer.newest_between(python, name, low, high)
        if version is None or version == high:
            return
        yield version
        high = version
