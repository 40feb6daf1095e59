"""Choosing each side's interpreter among those that are installed here."""

from __future__ import annotations

import json
import os
import platform
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from envdiff.common.errors import EnvdiffError
from envdiff.common.versions import release
from envdiff.jobs.dimensions.plan import Conditions, Dimension, Plan, Setup
from envdiff.jobs.environments.builder import InstallError
from envdiff.jobs.environments.uv import Uv
from envdiff.model.fingerprint import Fingerprint

PYTHON = "python.version"

_OLDEST = (3, 8)


class Python(NamedTuple):
    path: str
    version: str
    implementation: str
    free_threaded: bool

    @property
    def numbers(self) -> tuple[int, ...]:
        return release(self.version) or ()


class Pythons(Dimension):
    def plan(self, plan: Plan) -> None:
        if any(key in plan.sides[0] for key in (PYTHON, "build.python.conda")):
            return  # conda supplies it
        wanted = [release(v) if isinstance(v, str | float) else None for v in plan.stated(PYTHON)]
        a, b = _choose(plan, wanted)
        inexact = [w for w, p in zip(wanted, (a, b), strict=True) if w and not _is_exact(p, w)]
        # Two stand-ins of one series would differ in something other than the sides do.
        if not plan.differs(PYTHON) or (inexact and a.numbers[:2] == b.numbers[:2]):
            a = b = b if wanted[1] and wanted[1] not in inexact else a
        if inexact:
            missing = " or ".join(dict.fromkeys(".".join(map(str, version)) for version in inexact))
            used = " and ".join(dict.fromkeys((a.version, b.version)))
            plan.obstacles[PYTHON] = f"no Python {missing} is installed here"
            plan.stand_ins[PYTHON] = f"tried as {a.version} against {b.version}"
            plan.notes.append(f"No Python {missing} is installed here, so the trials used {used}.")
        plan.put(PYTHON, a.path, b.path)
        if not plan.base:
            plan.to_install["Python"] = sorted({a.version, b.version})
        elif a != b:
            plan.to_install["Python"] = [a.version, "(and your compiled packages' wheels for it)"]

    def apply(self, setup: Setup, conditions: Conditions) -> None:
        if isinstance(path := setup.get(PYTHON), str):
            conditions.contents.python = path


def _choose(plan: Plan, wanted: list[tuple[int, ...] | None]) -> tuple[Python, Python]:
    own = Python(
        getattr(sys, "_base_executable", sys.executable),
        platform.python_version(),
        sys.implementation.name,
        bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    )
    if plan.base:
        own = Python(plan.base.python, plan.base.version, *_kind(plan.fingerprints[1]))
    sides = list(zip(wanted, plan.fingerprints, strict=True))
    found = [own]
    if any(w and not (_is_exact(own, w) and own[2:] == _kind(side)) for w, side in sides):
        found += installed_pythons(plan.environments.builder(Uv))
    chosen = [_nearest(found, version, side) if version else None for version, side in sides]
    a, b = (python or next(filter(None, chosen), own) for python in chosen)
    return a, b


def _is_exact(python: Python, version: tuple[int, ...]) -> bool:
    return python.numbers[: len(version)] == version


def _kind(side: Fingerprint) -> tuple[str, bool]:
    implementation = str(side.facts.get("python.implementation", "cpython")).lower()
    return implementation, side.facts.get("python.free_threaded") is True


def _nearest(found: list[Python], version: tuple[int, ...], side: Fingerprint) -> Python | None:
    def distance(python: Python) -> int:
        return 0 if _is_exact(python, version) else abs(python.numbers[2] - version[2])

    fitting = [p for p in found if _is_exact(p, version[:2]) and p[2:] == _kind(side)]
    return min(fitting, key=distance, default=None)


def installed_pythons(uv: Uv) -> list[Python]:
    """pyenv's shims run only the versions that are selected, so its folders take their place."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv"))
    folders = [folder for folder in os.get_exec_path() if Path(folder) != pyenv / "shims"]
    folders += map(str, sorted(pyenv.glob("versions/*/bin")))
    arguments = ("python", "list", "--only-installed", "--output-format", "json")
    try:
        listed = json.loads(uv.call(*arguments, PATH=os.pathsep.join(folders)))
    except (EnvdiffError, InstallError, ValueError):
        return []
    pythons = (
        Python(
            os.path.abspath(entry["path"]),
            entry["version"],
            entry["implementation"],
            "freethreaded" in entry["variant"],
        )
        for entry in listed
    )
    return [python for python in pythons if python.numbers >= _OLDEST]
