"""Which files are the user's own code, installed ones included, and what to call them."""

from __future__ import annotations

import os
import sys

from ..hooks import attempt
from ..sources import installed_place, is_own_code

# Packages that are run in order to run something else.
_LAUNCHERS = frozenset(
    """pytest _pytest pip uv coverage debugpy ipykernel IPython jupyter jupyter_core nbconvert
    nbclient papermill torch accelerate deepspeed ray joblib dask distributed uvicorn gunicorn
    celery streamlit mlflow numpy tox nox poetry conda envdiff ipykernel_launcher
    jupyter_client jupyterlab notebook nbmake execnet xdist sphinx""".split()  # noqa: SIM905
)
_START = attempt(os.getcwd) or os.sep
CELLS: dict[str, str] = {}
"""The name of each notebook cell, by the file name that IPython gives it."""
_local_packages: dict[str, set[str]] = {}
_entry: list[str] = []


def is_users(path: str) -> bool:
    """Installed code counts if it came from a local folder, or if the job is to run it."""
    folder, rest = installed_place(path)
    if not folder:
        return is_own_code(path)
    package = rest.partition(os.sep)[0].partition(".")[0]
    if folder not in _local_packages:
        _local_packages[folder] = attempt(_installed_from_folders, folder) or set()
    is_chosen = package in _local_packages[folder] or package == _entry_package()
    return is_chosen and package not in _LAUNCHERS


def _entry_package() -> str:
    """The package of ``-m``, or of the console script that was started."""
    if not _entry:
        _entry.append(attempt(_module_to_run) or "")
    return _entry[0].partition(".")[0]


def _module_to_run() -> str:
    if sys.argv[0] == "-m":
        frame = sys._getframe()
        while frame.f_back is not None:
            frame = frame.f_back
        return str(frame.f_locals["mod_name"])
    if os.path.dirname(os.path.abspath(sys.argv[0])) != os.path.dirname(sys.executable):
        return ""
    return next(line for line in _lines(sys.argv[0]) if line.startswith("from ")).split()[1]


def _lines(path: str) -> list[str]:
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.readlines()


def _installed_from_folders(folder: str) -> set[str]:
    packages: set[str] = set()
    for entry in os.listdir(folder):
        origin = os.path.join(folder, entry, "direct_url.json")
        if entry.endswith(".dist-info") and os.path.isfile(origin):
            # conda's packages keep the folder in which they were built.
            installer = attempt(_lines, os.path.join(folder, entry, "INSTALLER")) or [""]
            if '"dir_info"' in "".join(_lines(origin)) and installer[0].strip() in ("pip", "uv"):
                files = _lines(os.path.join(folder, entry, "RECORD"))
                packages.update(line.partition("/")[0].partition(".")[0] for line in files)
    return packages


def display_name(path: str) -> str:
    """The same on both sides, and with no folder above the job's: those name people."""
    if path in CELLS:
        return CELLS[path]
    folder, rest = installed_place(path)
    if folder:
        return rest
    path = os.path.abspath(path)
    if path.startswith(os.path.join(_START, "")) and os.sep != _START:
        return os.path.relpath(path, _START)
    root = os.path.dirname(path)
    while os.path.exists(os.path.join(root, "__init__.py")) and root != os.sep:
        root = os.path.dirname(root)
    return os.path.relpath(path, root)
