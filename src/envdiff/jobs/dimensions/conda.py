"""conda's packages and builds, such as MKL against OpenBLAS, where both sides come from conda."""

from __future__ import annotations

import fnmatch
import operator
import platform
import re
import sys
from collections.abc import Iterator

from envdiff.agent.shared.names import normalize
from envdiff.jobs.dimensions.plan import Conditions, Dimension, Plan, Setup
from envdiff.jobs.environments.builder import CondaBuild, Installation
from envdiff.jobs.environments.conda import Conda, find_conda, records
from envdiff.model.fingerprint import Fingerprint

_SPEC = re.compile(r"(\w[\w.-]*/){0,3}\w[\w.-]*::\w[\w.-]*==\w[\w.!+]*=\w[\w.+]*", re.ASCII)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class CondaPackages(Dimension):
    def plan(self, plan: Plan) -> None:
        a, b = map(_builds, plan.fingerprints)
        if not ("python" in a and "python" in b and find_conda()):
            return
        for name in sorted({*a, *b}):
            entries = [side.evidence["conda"].get(name) for side in plan.fingerprints]
            stated = next(entry["key"] for entry in entries if entry)
            pair = [side.get(name, CondaBuild(name)) for side in (a, b)]
            # An overlay can hide a wheel of B's. Elsewhere, wheels stand in for both sides.
            has_wheel = not all(build.version for build in pair) and None not in plan.stated(stated)
            if not has_wheel or (plan.base and pair[0].version):
                plan.put(_key(plan, name, stated), *pair)
        sides = [plan.setup(plan.changes), plan.setup(frozenset())]
        wanted = {str(build) for side in sides for build in _among(side).values() if build.version}
        if wanted:
            plan.to_install["conda packages"] = sorted(wanted)

    def resolve(self, plan: Plan) -> None:
        conda = plan.environments.builder(Conda)
        for own, other in (plan.sides, plan.sides[::-1]):
            builds = _among(own)
            missing = conda.unavailable(b for b in builds.values() if b.version) if builds else {}
            for key, build in builds.items():
                if build.name in missing:
                    plan.obstacles[key] = missing[build.name]
                    stand_in = other[key] if other[key] != build else CondaBuild(build.name)
                    plan.put(key, stand_in, stand_in)

    def apply(self, setup: Setup, conditions: Conditions) -> None:
        conditions.contents.conda |= {build.name: build for build in _among(setup).values()}

    def needs(self, plan: Plan, side: int, built: Installation) -> Iterator[tuple[str, str]]:
        changes = plan.changes
        others = {key: b for key, b in _among(plan.sides[1 - side]).items() if key in changes}
        keys = {build.name: key for key, build in others.items()}
        for name, record in records(built.prefix).items() if keys else ():
            for kind in ("depends", "constrains") if name in keys else ():
                for needed, *limits in map(str.split, record.get(kind) or ()):
                    other = others.get(keys.get(needed, ""))
                    if other and (
                        not _meets(other, *limits) if other.version else kind == "depends"
                    ):
                        yield keys[name], keys[needed]


def _key(plan: Plan, name: str, stated: str) -> str:
    """The fact of its version if that differs, or else of its build. Two may share a fact."""
    short = stated.partition(".")[2] if stated.startswith("package.") else normalize(name)
    keys = [stated] * plan.differs(stated) + [f"build.{short}.conda"]
    return next((key for key in keys if key not in plan.sides[0]), f"build.conda-{name}.conda")


def _builds(fingerprint: Fingerprint) -> dict[str, CondaBuild]:
    """None at all if they are for another platform."""
    machine = platform.machine().replace("x86_64", "64")
    here = ("", "noarch", f"{'osx' if sys.platform == 'darwin' else 'linux'}-{machine}")
    entries = fingerprint.evidence.get("conda", {})
    if any(entry["subdir"] not in here for entry in entries.values()):
        return {}
    builds = (
        CondaBuild(name, entry["channel"] or "local", entry["version"], entry["build"])
        for name, entry in entries.items()
        if entry["key"]
    )
    return {build.name: build for build in builds if _SPEC.fullmatch(str(build))}


def _among(setup: Setup) -> dict[str, CondaBuild]:
    return {key: value for key, value in setup.items() if isinstance(value, CondaBuild)}


def _meets(package: CondaBuild, versions: str = "*", build: str = "*") -> bool:
    """For a dependency as packages write it: ``>=3.9.0,<4.0a0`` or ``3.11.* *_cp311``."""
    options = (option.split(",") for option in versions.split("|"))
    return fnmatch.fnmatchcase(package.build, build) and any(
        all(_holds(package.version, limit) for limit in limits) for limits in options
    )


def _holds(version: str, limit: str) -> bool:
    bound = limit.lstrip("<>=!~")
    sign, stem = limit.removesuffix(bound), bound.rstrip(".*")
    if sign in _COMPARISONS:
        return bool(_COMPARISONS[sign](_order(version), _order(stem)))
    is_within = bound.endswith("*") and (not stem or f"{version}.".startswith(f"{stem}."))
    return (is_within or _order(version) == _order(stem)) != (sign == "!=")


def _order(version: str) -> list[tuple[int, int, str]]:
    """As in conda, letters come before any number, so that 2.0a0 is below 2.0 and 2."""
    pieces = re.findall(r"\d+|[a-z]+", version.lower())
    pieces += ["0"] * (12 - len(pieces))
    return [(1, int(piece), "") if piece.isdigit() else (0, 0, piece) for piece in pieces]
