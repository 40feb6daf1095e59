"""Which interpreter to measure. Its symlink is never resolved: that would leave the venv."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple

from envdiff.common.errors import EnvdiffError

_IN_FOLDER = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe", "python", "python3")
_TOOL_RECEIPTS = ("pipx_metadata.json", "uv-receipt.toml")


class Interpreter(NamedTuple):
    path: str
    why: str


def choose(requested: str | None) -> Interpreter:
    if requested is not None:
        return Interpreter(_locate(requested), "named by --python")
    activated = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    is_another = activated and os.path.realpath(activated) != os.path.realpath(sys.prefix)
    if _is_project_environment(sys.prefix):
        aside = f"; {activated} is activated, so pass --python if you meant that" * bool(is_another)
        return Interpreter(sys.executable, f"envdiff's own environment{aside}")
    if activated and (path := _in_folder(activated)):
        return Interpreter(path, "the activated environment")
    own_scripts = os.path.dirname(sys.executable) if sys.prefix != sys.base_prefix else None
    # uvx and `pipx run` put their own environment first on PATH.
    for folder in (folder for folder in os.get_exec_path() if folder != own_scripts):
        if path := _which("python", folder) or _which("python3", folder):
            return Interpreter(path, "the first on PATH")
    raise EnvdiffError("no Python is on PATH; name one with --python")


def _is_project_environment(prefix: str) -> bool:
    is_environment = prefix != sys.base_prefix or os.path.isdir(os.path.join(prefix, "conda-meta"))
    has_receipt = any(os.path.exists(os.path.join(prefix, name)) for name in _TOOL_RECEIPTS)
    parent = os.path.basename(os.path.dirname(os.path.realpath(prefix)))
    return is_environment and not has_receipt and not parent.startswith("archive-v")


def _in_folder(folder: str) -> str | None:
    paths = (os.path.join(folder, name) for name in _IN_FOLDER)
    return next((os.path.abspath(path) for path in paths if os.path.isfile(path)), None)


def _which(name: str, folder: str | None = None) -> str | None:
    import shutil

    return shutil.which(name, path=folder)


def _locate(requested: str) -> str:
    path = os.path.expanduser(requested)
    if os.path.isdir(path):
        found = _in_folder(path)
        problem = "is a folder with no Python in it"
    else:
        found = os.path.abspath(path) if os.path.exists(path) else _which(path)
        problem = "is a link to a Python that is gone" if os.path.islink(path) else "does not exist"
    if found is None:
        raise EnvdiffError(f"{requested} {problem}; give --python an interpreter or an environment")
    return found
