"""Which packages each side gets: valid pins that the user's index has wheels for."""

from __future__ import annotations

import re

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from envdiff.bisect.installer import Installer, InstallError
from envdiff.bisect.plan import PACKAGE, PYTHON, Plan, pins_of
from envdiff.common.text import shorten
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Gap, Value

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,200}[A-Za-z0-9])?")
# An installer reads a word that ends like an archive as a path.
_VERSION = re.compile(r"(?i)v?\d[a-z0-9.!+_-]{0,80}(?<![._-]whl)(?<![._-]zip)", re.ASCII)
_ARCHIVE = re.compile(r"\.(tar|t?gz|t?bz2?|t?xz|t?lz|lzma|zst|txt|toml|py|cfg|in)$")


class Packages:
    """``wanted`` is known before any index is asked, so that it can be shown for consent."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.wanted: tuple[dict[str, str], dict[str, str]] = ({}, {})
        self.left_out: tuple[dict[str, str], dict[str, str]] = ({}, {})
        """What a side has but its trials can't, with the reason."""
        self._absent: tuple[set[str], set[str]] = (set(), set())
        self._unversioned: set[str] = set()
        for key in plan.keys(PACKAGE):
            for side, value in enumerate(plan.stated(key)):
                self._read(side, key, value)

    def _read(self, side: int, key: str, value: Value | Gap) -> None:
        name, fingerprint = key.removeprefix(PACKAGE), self._plan.fingerprints[side]
        if isinstance(value, Gap):
            return
        if not _NAME.fullmatch(name):
            self._plan.obstacles[key] = "that is no valid name for a package"
            return
        name = canonicalize_name(name)
        if value is None:
            self._absent[side].add(name)
        elif name == "envdiff":
            self._plan.obstacles[key] = "it computes nothing for the job"
        elif _is_from_elsewhere(fingerprint, name):
            self.left_out[side][name] = "it was not installed from an index"
        elif value == UNREADABLE:
            # It may have come from a URL, so its name alone is no reason to fetch it.
            self._plan.obstacles[key] = "its version is not known"
            self._unversioned.add(name)
        elif version := _valid_version(value):
            self.wanted[side][name] = version
        else:
            self.left_out[side][name] = "its version is not valid"

    @property
    def may_need_more(self) -> bool:
        return not all(map(_is_snapshot, self._plan.fingerprints))

    def settle(self, installer: Installer) -> None:
        """Ask the index, and put the packages in the plan."""
        pythons = [str(side[PYTHON]) for side in self._plan.sides]
        for python, wanted, left_out in zip(pythons, self.wanted, self.left_out, strict=True):
            for name in installer.unavailable(python, wanted):
                version = wanted.pop(name)
                left_out[name] = f"your index has no wheel of {version} for this Python and machine"
        found = list(self.wanted)
        # The first side goes again, so that what neither states is the same wherever it can be.
        for side in (0, 1, 0) if self.may_need_more else ():
            found[side] = self._with_dependencies(installer, side, pythons[side], found[1 - side])
        for name in sorted({*found[0], *found[1], *self.left_out[0], *self.left_out[1]}):
            self._put(name, [side.get(name) for side in found])
        if pythons[0] != pythons[1]:
            self._drop_borrowed(installer, pythons)
        self._add_notes()

    def _with_dependencies(
        self, installer: Installer, side: int, python: str, liked: dict[str, str]
    ) -> dict[str, str]:
        wanted = self.wanted[side]
        if _is_snapshot(self._plan.fingerprints[side]):
            return wanted
        without = {*self.left_out[0], *self.left_out[1], *self._absent[side]} - wanted.keys()
        try:
            return dict(installer.closure(python, wanted, liked, sorted(without)))
        except InstallError as error:
            note = f"The dependencies of {'AB'[side]} could not be added: {error}"
            self._plan.notes += [note] * (note not in self._plan.notes)
            return wanted

    def _put(self, name: str, versions: list[str | None]) -> None:
        key = PACKAGE + name
        obstacle = self.left_out[0].get(name) or self.left_out[1].get(name)
        if obstacle:
            self._plan.obstacles[key] = obstacle
        known = [versions[side] or name in self._absent[side] for side in (0, 1)]
        is_stated = all(self.wanted[side].get(name) for side in (0, 1))
        if obstacle or not all(known) or (is_stated and not self._plan.differs(key)):
            versions = [versions[0] or versions[1]] * 2
        self._plan.put(key, *versions)

    def _drop_borrowed(self, installer: Installer, pythons: list[str]) -> None:
        """A version that stands in for the other side's must suit that side's Python too."""
        for python, side, wanted in zip(pythons, self._plan.sides, self.wanted, strict=True):
            borrowed = {name: v for name, v in pins_of(side).items() if name not in wanted}
            for name in installer.unavailable(python, borrowed):
                self._plan.put(PACKAGE + name, None, None)

    def _add_notes(self) -> None:
        installed = pins_of(self._plan.sides[0])
        installed |= pins_of(self._plan.sides[1])
        names = sorted({*self.left_out[0], *self.left_out[1], *self._unversioned} - {*installed})
        if names:
            listed = shorten(", ".join(names), 400)
            self._plan.notes.append(f"Left out, for want of a version with a wheel: {listed}.")
        if any(key.endswith(".conda") for key in self._plan.keys("build.")):
            self._plan.notes.append("Wheels of the same versions stood in for conda's builds.")


def _is_snapshot(fingerprint: Fingerprint) -> bool:
    """Only then is a dependency that is not listed known to be missing."""
    return "dependencies" in fingerprint.evidence and "package.*" in fingerprint.complete


def _is_from_elsewhere(fingerprint: Fingerprint, name: str) -> bool:
    """An index's package of the same name is other code, and may be anybody's."""
    facts = fingerprint.facts
    return facts.get(f"build.{name}.variant") == "editable" or bool(
        facts.get(f"build.{name}.commit")
    )


def _valid_version(value: Value) -> str | None:
    try:
        version = str(Version(str(value))) if _VERSION.fullmatch(str(value)) else None
    except InvalidVersion:
        return None
    return None if version is None or _ARCHIVE.search(version) else version
