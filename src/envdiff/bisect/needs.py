"""Which changes need which others, by the metadata of the two rebuilt sides."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from envdiff.bisect.installer import Installer
from envdiff.bisect.plan import PACKAGE, PYTHON, Plan, pins_of
from envdiff.bisect.pythons import Python
from envdiff.bisect.workshop import Distribution


def needs_of(
    plan: Plan,
    side: int,
    pythons: tuple[Python, Python],
    distributions: Mapping[str, Distribution],
    installer: Installer,
) -> Iterator[tuple[str, str]]:
    """Pairs of changes where this side's value of the first needs its value of the second."""
    own, other, changes = plan.sides[side], plan.sides[1 - side], plan.changes
    changed = {name: v for name, v in pins_of(own).items() if PACKAGE + name in changes}
    for name in changed:
        for needed, requirement in requirements(distributions[name], pythons[side]):
            key = PACKAGE + needed
            if key in changes and _meets(own[key], requirement) > _meets(other[key], requirement):
                yield PACKAGE + name, key
    if PYTHON in changes:
        python = pythons[1 - side]
        without_wheel = installer.unavailable(python.path, changed)
        for name in changed:
            if name in without_wheel or not _admits(distributions[name], python):
                yield PACKAGE + name, PYTHON


def requirements(distribution: Distribution, python: Python) -> Iterator[tuple[str, Requirement]]:
    environment = {
        "extra": "",
        "python_full_version": python.version,
        "python_version": ".".join(map(str, python.numbers[:2])),
    }
    for line in distribution.requires:
        try:
            requirement = Requirement(line)
            if requirement.marker is None or requirement.marker.evaluate(environment):
                yield canonicalize_name(requirement.name), requirement
        except (InvalidRequirement, ValueError, KeyError):
            continue


def _admits(distribution: Distribution, python: Python) -> bool:
    try:
        return SpecifierSet(distribution.requires_python).contains(python.version, prereleases=True)
    except InvalidSpecifier:
        return True


def _meets(version: str | None, requirement: Requirement) -> bool:
    return version is not None and requirement.specifier.contains(version, prereleases=True)
