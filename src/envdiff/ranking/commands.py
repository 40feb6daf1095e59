"""The command that gives B the value that A has for one difference."""

from __future__ import annotations

from envdiff.knowledge import fixes
from envdiff.ranking.case import Case


def command_for(case: Case, key: str) -> str | None:
    section, _, name = key.partition(".")
    if section == "env":
        return fixes.set_variable(name, _wanted(case, key))
    keys = [key, *filter(None, [case.partner(key)])]
    from_conda = section == "library" and any(k.endswith(".conda") for k in case.b.facts)
    if section != "package" and not from_conda:
        return None
    wanted = {k.partition(".")[2]: _wanted(case, k) for k in keys}
    if from_conda or any(case.b.facts.get(f"build.{name}.conda") for name in wanted):
        return " && ".join(fixes.set_packages(wanted, "conda")) or None
    # A twin owns the same files, so removing this package would take those with it.
    twins = (
        [twin for twin in case.twins(key) if twin not in keys] if None in wanted.values() else []
    )
    kept = {twin.partition(".")[2]: str(case.b.facts[twin]) for twin in twins}
    return " && ".join(fixes.set_packages(wanted, restored=kept)) or None


def _wanted(case: Case, key: str) -> str | None:
    value = case.values(key)[0]
    return None if value is None else str(value)
