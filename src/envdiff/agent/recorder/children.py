"""The recorder's folder on PYTHONPATH: hidden from the job, and handed on to its children."""

from __future__ import annotations

import os

from .hooks import after_variable_changes, intercept

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VARIABLE = "PYTHONPATH"
JOURNALS = "journals.d"
# Three spellings of one folder tell what the variable was, even after a script has added to it.
_WAS_UNSET, BEFORE_A_VALUE, _WAS_EMPTY = "", "/", "//"


def with_folder(folder: str, value: str | None) -> str:
    value = without_folder(folder, value)
    if value:
        return folder + BEFORE_A_VALUE + os.pathsep + value
    return folder + (_WAS_UNSET if value is None else _WAS_EMPTY)


def without_folder(folder: str, value: str | None) -> str | None:
    if value is None or value == folder + _WAS_UNSET:
        return None
    entries = (entry for entry in value.split(os.pathsep) if entry != folder + BEFORE_A_VALUE)
    blanks = (folder + _WAS_UNSET, folder + _WAS_EMPTY)
    return os.pathsep.join("" if entry in blanks else entry for entry in entries)


def hide_and_hand_on(folder: str) -> None:
    """``os.environ`` loses the folder. The C library's copy, which children get, always has it."""
    name, put = VARIABLE.encode(), os.putenv
    value = without_folder(folder, os.environ.get(VARIABLE))
    if value is None:
        os.environ.pop(VARIABLE, None)
    else:
        os.environ[VARIABLE] = value
    put(VARIABLE, with_folder(folder, value))

    def changed(variable: str, value: str | None, caller: object) -> None:
        if variable == VARIABLE:
            put(VARIABLE, with_folder(folder, value))

    after_variable_changes(changed)

    def added(program: Any, given: Any) -> dict[bytes, bytes]:
        variables = {os.fsencode(key): os.fsencode(value) for key, value in dict(given).items()}
        # Without a PATH, another program is unlikely to start a Python.
        if b"PATH" in variables or b"python" in os.path.basename(os.fsencode(program)):
            value = os.fsdecode(variables[name]) if name in variables else None
            # One recorder fits into a Python, and a run inside the job keeps its own.
            if not os.path.isdir(os.path.join((value or "").partition(os.pathsep)[0], JOURNALS)):
                variables[name] = os.fsencode(with_folder(folder, value))
        return variables

    def prepare_exec(arguments: Any, keywords: Any) -> Any:
        return (*arguments[:2], added(arguments[0], arguments[2]), *arguments[3:]), keywords

    def prepare_fork_exec(arguments: Any, keywords: Any) -> Any:
        if arguments[5] is None:
            return None
        variables = added(arguments[1][0], (entry.split(b"=", 1) for entry in arguments[5]))
        return (*arguments[:5], list(map(b"=".join, variables.items())), *arguments[6:]), keywords

    for function in ("execve", "posix_spawn", "posix_spawnp"):
        if hasattr(os, function):
            intercept(os, function, prepare=prepare_exec)
    intercept(__import__("_posixsubprocess"), "fork_exec", prepare=prepare_fork_exec)
