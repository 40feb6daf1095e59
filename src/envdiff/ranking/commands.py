"""The command that gives B the value that A has for one difference."""

from __future__ import annotations

from envdiff.knowledge import fixes
from envdiff.ranking.case import Case


def command_for(case: Case, key: str) -> str | None:
    section, _, name = key.partition(".")
    if section == "env":
        return fixes.set_variable(name, _wanted(case, key))
    from_conda = section == "library" and any(k.endswith(".conda") for k in case.b.facts)
    if section != "package" and not from_conda:
        return None
    installer: fixes.Installer = (
        "conda" if from_conda or case.b.facts.get(f"build.{name}.conda") else "pip"
    )
    commands = fixes.set_packages({name: _wanted(case, key)}, installer)
    return " && ".join(commands) or None


def _wanted(case: Case, key: str) -> str | None:
    value = case.values(key)[0]
    return None if value is None else str(value)
