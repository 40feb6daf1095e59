"""Whose a file is: an installed package's, the standard library's, or the job's own."""

from __future__ import annotations

import os
import sys

from .hooks import AGENT, attempt

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_COMMANDS = os.path.dirname(sys.executable or os.devnull) + os.sep
_places: dict[tuple[str, bool], tuple[str, str]] = {}
_top_names: dict[str, set[str]] = {}


def installed_place(file: str, anywhere: bool = False) -> tuple[str, str]:
    """The folder that a file was installed into, and its path from there. Else no folder.

    That is a site-packages, or a folder whose RECORD names it, as after ``pip install --target``.
    Such a folder must be on the import path, unless this is another process's file: ``anywhere``.
    """
    if (file, anywhere) not in _places:
        _places[file, anywhere] = attempt(_find_place, file, anywhere) or ("", file)
    return _places[file, anywhere]


def _find_place(file: str, anywhere: bool) -> tuple[str, str] | None:
    folder, _, rest = file.rpartition(f"-packages{os.sep}")
    if folder.endswith(("site", "dist")):
        return f"{folder}-packages", rest
    if file.startswith(("<", _STANDARD_LIBRARY)):
        return None
    path, searched = os.path.abspath(file), set(map(os.path.abspath, sys.path))
    # Only code lies loose in such a folder, so one that is full of data need not be listed.
    folder, name = os.path.split(path if path.endswith((".py", ".so")) else os.path.dirname(path))
    while name:
        if (anywhere or folder in searched) and name in _installed_in(folder):
            return folder, os.path.relpath(path, folder)
        folder, name = os.path.split(folder)
    return None


def _installed_in(folder: str) -> set[str]:
    if folder not in _top_names:
        entries = attempt(os.listdir, folder) or ()
        records = (os.path.join(folder, e, "RECORD") for e in entries if e.endswith(".dist-info"))
        rows = (row for path in records for row in (attempt(read, path) or b"").splitlines())
        _top_names[folder] = {os.fsdecode(row.split(b",")[0].split(b"/")[0]) for row in rows}
    return _top_names[folder]


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def is_installed(file: str, anywhere: bool = False) -> bool:
    return bool(installed_place(file, anywhere)[0])


def is_standard(file: str) -> bool:
    """Whether a file is of the standard library or of the recorder."""
    return file.startswith(("<frozen", AGENT)) or (
        file.startswith(_STANDARD_LIBRARY) and not is_installed(file)
    )


def is_own_code(file: str) -> bool:
    """Whether a file is the job's, and not of a package, the standard library or envdiff."""
    is_package_s_command = file.startswith(_COMMANDS) and not file.endswith(".py")
    return not (is_installed(file) or is_standard(file) or is_package_s_command)
