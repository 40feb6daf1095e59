"""Choosing each side's interpreter among those that are installed here."""

from __future__ import annotations

import json
import os
import platform
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from envdiff.bisect.installer import Installer, InstallError
from envdiff.bisect.plan import PYTHON, Plan
from envdiff.common.versions import padded, release
from envdiff.model.fingerprint import Fingerprint

_OLDEST = (3, 8)


class Python(NamedTuple):
    path: str
    version: str
    implementation: str
    free_threaded: bool

    @property
    def numbers(self) -> tuple[int, ...]:
        return release(self.version) or ()


def plan_pythons(plan: Plan, installer: Installer) -> tuple[Python, Python]:
    own = Python(
        getattr(sys, "_base_executable", sys.executable),
        platform.python_version(),
        sys.implementation.name,
        bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    )
    wanted = [release(v) if isinstance(v, str | float) else None for v in plan.stated(PYTHON)]
    sides = list(zip(wanted, plan.fingerprints, strict=True))
    found = [own]
    if any(w and not (_is_exact(own, w) and _is_kind(own, side)) for w, side in sides):
        found += installed_pythons(installer)
    chosen = [_nearest(found, version, side) if version else None for version, side in sides]
    a, b = (python or next(filter(None, chosen), own) for python in chosen)

    inexact = [
        w for w, python in zip(wanted, (a, b), strict=True) if w and not _is_exact(python, w)
    ]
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
    return a, b


def _is_exact(python: Python, version: tuple[int, ...]) -> bool:
    return python.numbers[: len(version)] == version


def _is_kind(python: Python, side: Fingerprint) -> bool:
    implementation = str(side.facts.get("python.implementation", "cpython")).lower()
    free_threaded = side.facts.get("python.free_threaded") is True
    return (python.implementation, python.free_threaded) == (implementation, free_threaded)


def _nearest(found: list[Python], version: tuple[int, ...], side: Fingerprint) -> Python | None:
    def distance(python: Python) -> int:
        return 0 if _is_exact(python, version) else abs(python.numbers[2] - padded(version, 3)[2])

    fitting = [p for p in found if _is_exact(p, version[:2]) and _is_kind(p, side)]
    return min(fitting, key=distance, default=None)


def installed_pythons(installer: Installer) -> list[Python]:
    """pyenv's shims run only the versions that are selected, so its folders take their place."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv"))
    folders = [folder for folder in os.get_exec_path() if Path(folder) != pyenv / "shims"]
    folders += map(str, sorted(pyenv.glob("versions/*/bin")))
    arguments = ("python", "list", "--only-installed", "--output-format", "json")
    try:
        listed = json.loads(installer.call(*arguments, PATH=os.pathsep.join(folders)))
    except (InstallError, ValueError):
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
