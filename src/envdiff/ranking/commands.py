"""The command that makes B like A. Names and values may be a stranger's, so they are checked."""

from __future__ import annotations

import re
import shlex

from envdiff.model.fingerprint import UNREADABLE
from envdiff.ranking.case import Case

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
_VERSION = re.compile(r"[0-9][A-Za-z0-9._+]*")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_REDACTED = re.compile(r"<\w+>|\.\.\./|~")


def command_for(case: Case, key: str) -> str | None:
    section, _, name = key.partition(".")
    wanted = case.values(key)[0]
    if section == "env" and _VARIABLE.fullmatch(name):
        return _set_variable(case, name, None if wanted is None else str(wanted))
    if section not in ("package", "library") or not _NAME.fullmatch(name):
        return None
    from_conda = section == "library" and any(k.endswith(".conda") for k in case.b.facts)
    if from_conda or case.b.facts.get(f"build.{name}.conda"):
        remove, install = f"conda remove {name}", f"conda install {name}={wanted}"
    elif section == "package":
        remove, install = f"pip uninstall {name}", f"pip install {name}=={wanted}"
    else:
        return None
    return remove if wanted is None else install if _VERSION.fullmatch(str(wanted)) else None


def _set_variable(case: Case, name: str, value: str | None) -> str | None:
    if value is None:
        return f"unset {name}"
    is_shortened = case.subject(f"env.{name}").details.get("value") == "paths"
    if is_shortened or value == UNREADABLE or _REDACTED.search(value) or not value.isprintable():
        return None
    return f"export {name}={shlex.quote(value)}"
