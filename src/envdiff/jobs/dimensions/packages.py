"""Packages' versions and presence: valid pins that the user's index has wheels for."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from envdiff.common.text import shorten
from envdiff.common.versions import local_tag
from envdiff.jobs.dimensions.plan import Conditions, Dimension, Plan, Setting, Setup
from envdiff.jobs.dimensions.pythons import PYTHON
from envdiff.jobs.environments import indexes
from envdiff.jobs.environments.builder import CondaBuild, Installation, InstallError, is_own_code
from envdiff.jobs.environments.uv import Uv
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Gap, Value

PACKAGE = "package."

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,200}[A-Za-z0-9])?")
# An installer reads a word that ends like an archive as a path.
_VERSION = re.compile(r"(?i)v?\d[a-z0-9.!+_-]{0,80}(?<![._-]whl)(?<![._-]zip)", re.ASCII)
_ARCHIVE = re.compile(r"\.(tar|t?gz|t?bz2?|t?xz|t?lz|lzma|zst|txt|toml|py|cfg|in)$")


class Packages(Dimension):
    def plan(self, plan: Plan) -> None:
        wanted = _Sides(plan).to_fetch()
        pins = sorted({f"{name}=={version}" for side in wanted for name, version in side.items()})
        if pins and not (plan.base or all(map(_is_snapshot, plan.fingerprints))):
            pins.append("(and the dependencies of these)")
        if pins:
            plan.to_install["Wheels, from your own index"] = pins

    def resolve(self, plan: Plan) -> None:
        _Sides(plan).settle()

    def apply(self, setup: Setup, conditions: Conditions) -> None:
        conditions.contents.wheels |= _wheels(setup)

    def needs(self, plan: Plan, side: int, built: Installation) -> Iterator[tuple[str, str]]:
        own, other, changes = plan.sides[side], plan.sides[1 - side], plan.changes
        pins = {name: v for name, v in pins_of(own).items() if PACKAGE + name in changes}
        changed = {name: d for name, d in built.distributions().items() if name in pins}
        for name, distribution in changed.items():
            for needed, requirement in requirements(distribution, built.version):
                key = PACKAGE + needed
                if key in changes and _meets(own[key], requirement) > _meets(
                    other[key], requirement
                ):
                    yield PACKAGE + name, key
        if changed and PYTHON in changes and isinstance(path := other[PYTHON], str):
            version = Installation.of(path).version
            # An overlay links B's own packages, for which the index need have nothing.
            with_wheel = (
                pins if plan.base and side else plan.environments.builder(Uv).available(path, pins)
            )
            for name, distribution in changed.items():
                if name not in with_wheel or not _admits(distribution, version):
                    yield PACKAGE + name, PYTHON


class _Sides:
    """What the two files ask for, and then what of that can be had."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._wanted: tuple[dict[str, str], dict[str, str]] = ({}, {})
        self._left_out: tuple[dict[str, str], dict[str, str]] = ({}, {})
        self._absent: tuple[set[str], set[str]] = (set(), set())
        self._unversioned: set[str] = set()
        self._own = _own_code(plan)
        for key in plan.keys(PACKAGE):
            name = key.removeprefix(PACKAGE)
            is_condas = any(
                isinstance(plan.sides[0].get(k), CondaBuild) for k in (key, f"build.{name}.conda")
            )
            if not is_condas and (not plan.base or plan.differs(key) or self._is_rebuilt(name)):
                for side, value in enumerate(plan.stated(key)):
                    self._read(side, key, value)

    def _is_rebuilt(self, name: str) -> bool:
        """Whether A has a wheel of the version of which B has conda's build."""
        key = f"build.{name}.conda"
        return self._plan.differs(key) and self._plan.stated(key)[0] is None

    def _read(self, side: int, key: str, value: Value | Gap) -> None:
        name, facts = key.removeprefix(PACKAGE), self._plan.fingerprints[side].facts
        if isinstance(value, Gap):
            return
        if not _NAME.fullmatch(name):
            self._plan.obstacles[key] = "that is no valid name for a package"
            return
        name = canonicalize_name(name)
        is_checkout = facts.get(f"build.{name}.variant") == "editable" or facts.get(
            f"build.{name}.commit"
        )
        if name == "envdiff":
            self._plan.obstacles[key] = "it computes nothing for the job"
        elif name in self._own and (value is not None or self._plan.base):
            self._left_out[side][name] = "it is your own code, which is never fetched"
        elif value is None:
            self._absent[side].add(name)
        elif is_checkout:
            # An index's package of the same name is other code, and may be anybody's.
            self._left_out[side][name] = "it was not installed from an index"
        elif value == UNREADABLE:
            # It may have come from a URL, so its name alone is no reason to fetch it.
            self._plan.obstacles[key] = "its version is not known"
            self._unversioned.add(name)
        elif version := _valid_version(value):
            self._wanted[side][name] = version
        else:
            self._left_out[side][name] = "its version is not valid"

    def to_fetch(self) -> tuple[dict[str, str], ...]:
        return self._wanted[:1] if self._plan.base else self._wanted

    def settle(self) -> None:
        """Ask the index, and put the packages in the plan."""
        plan, uv = self._plan, self._plan.environments.builder(Uv)
        pythons = [self._python(side) for side in (0, 1)]
        for side, wanted in enumerate(self.to_fetch()):
            self._find_wheels(uv, pythons[side], wanted, self._left_out[side])
        found = list(self._wanted)
        # The first side goes again, so that what neither states is the same wherever it can be.
        for side in () if plan.base else (0, 1, 0):
            found[side] = self._with_dependencies(uv, side, pythons[side], found[1 - side])
        for name in sorted({*found[0], *found[1], *self._left_out[0], *self._left_out[1]}):
            self._put(name, [side.get(name) for side in found])
        if pythons[0] != pythons[1] and not plan.base:
            self._drop_borrowed(uv, pythons)
        self._add_notes()

    def _python(self, side: int) -> str:
        python = self._plan.sides[side].get(PYTHON)
        if isinstance(python, str):
            return python
        if self._plan.base or not self._wanted[side]:
            return self._plan.base.python if self._plan.base else sys.executable
        conditions = Conditions()
        conditions.contents.conda = {
            b.name: b for b in self._plan.sides[side].values() if isinstance(b, CondaBuild)
        }
        return self._plan.environments.build(conditions.contents).python

    def _find_wheels(
        self, uv: Uv, python: str, wanted: dict[str, str], left_out: dict[str, str]
    ) -> None:
        loosely = uv.available(python, wanted, "==")
        other_builds = {
            n: wanted[n] for n in loosely if local_tag(loosely[n]) != local_tag(wanted[n])
        }
        exactly = uv.available(python, other_builds)
        self._plan.exact |= exactly.keys()
        for name, version in list(wanted.items()):
            if name not in loosely:
                left_out[name] = f"your index has no wheel of {version} for this Python and machine"
                del wanted[name]
            elif name in other_builds and name not in exactly:
                wanted[name] = loosely[name]
                self._plan.obstacles[PACKAGE + name] = f"your index has only {loosely[name]}"
                self._plan.stand_ins[PACKAGE + name] = f"tried as {loosely[name]} for {version}"

    def _with_dependencies(
        self, uv: Uv, side: int, python: str, liked: dict[str, str]
    ) -> dict[str, str]:
        wanted = self._wanted[side]
        if _is_snapshot(self._plan.fingerprints[side]):
            return wanted
        without = {*self._left_out[0], *self._left_out[1], *self._absent[side], *self._own}
        try:
            return {**uv.closure(python, wanted, liked, sorted(without - wanted.keys())), **wanted}
        except InstallError as error:
            note = f"The dependencies of {'AB'[side]} could not be added: {error}"
            self._plan.notes += [note] * (note not in self._plan.notes)
            return wanted

    def _put(self, name: str, versions: list[str | None]) -> None:
        plan, key = self._plan, PACKAGE + name
        obstacle = self._left_out[0].get(name) or self._left_out[1].get(name)
        if obstacle:
            plan.obstacles[key] = obstacle
        known = [versions[side] or name in self._absent[side] for side in (0, 1)]
        is_stated = all(self._wanted[side].get(name) for side in (0, 1))
        if plan.base and versions[0] and not plan.differs(key):
            plan.put(f"build.{name}.conda", versions[0], None)
            return
        if obstacle or not all(known) or (is_stated and not plan.differs(key)):
            versions = [versions[0] or versions[1]] * 2
        plan.put(key, *versions)
        if not plan.differs(key):
            plan.guessed.add(key)
        if local_tag(versions[1]) and not local_tag(versions[0]):
            plan.exact.add(name)

    def _drop_borrowed(self, uv: Uv, pythons: list[str]) -> None:
        """A version that stands in for the other side's must suit that side's Python too."""
        for python, side, wanted in zip(pythons, self._plan.sides, self._wanted, strict=True):
            borrowed = {name: v for name, v in pins_of(side).items() if name not in wanted}
            for name in borrowed.keys() - uv.available(python, borrowed).keys():
                self._plan.put(PACKAGE + name, None, None)

    def _add_notes(self) -> None:
        plan = self._plan
        if plan.base:
            return
        for names, reasons in zip(plan.left_out, self._left_out, strict=True):
            names.update(reasons)
        installed = {*pins_of(plan.sides[0]), *pins_of(plan.sides[1])}
        if missing := sorted(
            {*plan.left_out[0], *plan.left_out[1], *self._unversioned} - installed
        ):
            listed = shorten(", ".join(missing), 400)
            plan.notes.append(f"Left out, for want of a version with a wheel: {listed}.")
        if any(f"build.{name}.conda" in plan.keys("build.") for name in installed):
            plan.notes.append("Wheels of the same versions stood in for conda's builds.")


def _wheels(setup: Setup) -> dict[str, str | None]:
    """A version under a key of conda's is a wheel that takes the place of conda's build."""
    return {
        key.split(".")[1]: value
        for key, value in setup.items()
        if key.startswith((PACKAGE, "build.")) and not isinstance(value, CondaBuild)
    }


def pins_of(setup: Setup) -> dict[str, str]:
    return {name: version for name, version in _wheels(setup).items() if version}


def requirements(
    distribution: metadata.Distribution, python: str
) -> Iterator[tuple[str, Requirement]]:
    series = python.rpartition(".")[0]
    environment = {"extra": "", "python_full_version": python, "python_version": series}
    for line in distribution.requires or ():
        try:
            requirement = Requirement(line)
            if requirement.marker is None or requirement.marker.evaluate(environment):
                yield canonicalize_name(requirement.name), requirement
        except (InvalidRequirement, ValueError, KeyError):
            continue


def _own_code(plan: Plan) -> set[str]:
    installed = plan.base.distributions() if plan.base else {}
    names = {name for name, distribution in installed.items() if is_own_code(distribution)}
    # conda's packages still name the folder in which they were built.
    names -= {name for name in names if plan.fingerprints[1].facts.get(f"build.{name}.conda")}
    sources = (*Path().glob("*/__init__.py"), *Path().glob("src/*/__init__.py"))
    names |= {canonicalize_name(source.parent.name) for source in sources} - installed.keys()
    return names | indexes.own_projects()


def _admits(distribution: metadata.Distribution, python: str) -> bool:
    try:
        limits = "".join(distribution.metadata.get_all("Requires-Python") or ())
        return SpecifierSet(limits).contains(python, prereleases=True)
    except InvalidSpecifier:
        return True


def _meets(version: Setting, requirement: Requirement) -> bool:
    return isinstance(version, str) and requirement.specifier.contains(version, prereleases=True)


def _is_snapshot(fingerprint: Fingerprint) -> bool:
    """Only then is a dependency that is not listed known to be missing."""
    return "dependencies" in fingerprint.evidence and "package.*" in fingerprint.complete


def _valid_version(value: Value) -> str | None:
    try:
        version = str(Version(str(value))) if _VERSION.fullmatch(str(value)) else None
    except InvalidVersion:
        return None
    return None if version is None or _ARCHIVE.search(version) else version
