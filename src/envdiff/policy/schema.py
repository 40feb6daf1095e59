"""Checking a policy. A mistyped field must be an error: ignoring it would open the gate."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from envdiff.agent.shared.names import normal_key, normalize
from envdiff.common.errors import EnvdiffError, suggestion
from envdiff.common.text import shorten
from envdiff.knowledge.catalogue import roles
from envdiff.knowledge.conditions import is_valid
from envdiff.knowledge.rules import STRENGTHS, Rule
from envdiff.knowledge.subject import EFFECTS
from envdiff.model.report import THRESHOLDS
from envdiff.policy import NULLS, Acceptance, Policy, package_names

Check = Callable[[Any, str], Any]
"""Takes a value and its place, for the message, and gives what the policy keeps of it."""

_TOP = "the policy"


def build_policy(document: object) -> Policy:
    if isinstance(document, dict):
        renamed = {name.replace("-", "_"): value for name, value in document.items()}
        if len(renamed) < len(document):
            raise EnvdiffError("a field is there twice, with a hyphen and with an underscore")
        document = renamed
    tolerance = dict.fromkeys(("rtol", "atol"), _tolerance)
    checks: dict[str, Check] = {
        "fail_on": partial(_choice, THRESHOLDS),
        "uses": lambda value, where: package_names(_texts(value, where)),
        "allow_unknown": partial(_texts, spelled=normal_key),
        "accept": partial(_entries, _acceptance),
        "rules": partial(_entries, build_rule),
        "roles": _roles,
        "outputs": partial(_table, partial(_fields, tolerance), spelled=_output_key),
        **tolerance,
    }
    return Policy(**_fields(checks, document, _TOP))


def _acceptance(entry: object, where: str) -> Acceptance:
    checks: dict[str, Check] = {
        "key": lambda value, where: normal_key(_text(value, where)),
        "reason": _text,
        "a": _value,
        "b": _value,
        "covers": partial(_table, _pair, spelled=normal_key),
    }
    return Acceptance(**_fields(checks, entry, where, required=("key", "reason")))


def build_rule(entry: object, where: str) -> Rule:
    checks: dict[str, Check] = {
        **dict.fromkeys(("id", "why", "next", "source"), _text),
        **dict.fromkeys(("changed", "calls"), _texts),
        **dict.fromkeys(("when", "given"), partial(_table, _tests)),
        "effect": partial(_choice, EFFECTS),
        "strength": partial(_choice, STRENGTHS),
        "step": partial(_choice, ("minor", "major")),
        "fault": partial(_choice, ("true", "false")),
    }
    rule = Rule(**_fields(checks, entry, where, required=("id", "effect", "why")))
    if not (rule.when or rule.changed):
        raise EnvdiffError(f"{where} needs `when` or `changed`")
    return rule


def _roles(value: object, where: str) -> dict[str, str]:
    listed = _fields(dict.fromkeys(roles(), _texts), value or {}, where)
    return {normalize(name): role for role, names in listed.items() for name in names}


def _output_key(name: str) -> str:
    """An output goes by its own name, though ``--output`` was given its path."""
    name = name.removeprefix("output.")
    return "output." + (name if "*" in name else name.rstrip("/").rpartition("/")[2])


def _tolerance(value: object, where: str) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise EnvdiffError(f"{where} must be a number from 0 up, such as 1e-6, not {_quote(value)}")
    return number


def _pair(value: object, where: str) -> tuple[str | None, str | None]:
    if not isinstance(value, list) or len(value) != 2:
        raise EnvdiffError(f"{where} must be its values on A and B, as in [2, 1]")
    return _value(value[0], where), _value(value[1], where)


def _value(value: object, where: str) -> str | None:
    text = _text(value, where)
    return None if text in NULLS else text


def _tests(value: object, where: str) -> list[str]:
    for test in (tests := _texts(value, where)):
        if not is_valid(test):
            raise EnvdiffError(f'{where}: {_quote(test)} is no range; write one like ">=1.2,<2"')
    return tests


def _fields(
    checks: Mapping[str, Check], value: Any, where: str, required: Collection[str] = ()
) -> dict[str, Any]:
    for name in _mapping(value, where, f"fields such as {' and '.join(list(checks)[:2])}"):
        if name not in checks:
            raise EnvdiffError(f"unknown field {_quote(name)} in {where}{_hint(name, checks)}")
    for name in required:
        if value.get(name, "") == "":
            raise EnvdiffError(f"{where} needs a `{name}`")
    inside = "" if where == _TOP else f"{where}: "
    return {name: checks[name](item, inside + name) for name, item in value.items()}


def _table(
    check: Check, value: object, where: str, spelled: Callable[[str], str] = str
) -> dict[str, Any]:
    items = _mapping(value or {}, where, "names").items()
    return {spelled(name): check(item, f"{where}: {name}") for name, item in items}


def _mapping(value: object, where: str, keys: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise EnvdiffError(f"{where} must be a mapping of {keys}, not {_quote(value)}")
    return value


def _entries(check: Check, value: object, where: str) -> list[Any]:
    if not value or value in NULLS:
        return []
    if not isinstance(value, list):
        raise EnvdiffError(f"{where} must be a list, with a dash before each entry")
    return [check(entry, f"{where} entry {number}") for number, entry in enumerate(value, 1)]


def _text(value: object, where: str) -> str:
    if isinstance(value, float):
        raise EnvdiffError(f"{where}: put {value} in quotes, since 1.10 and 1.1 are one number")
    if isinstance(value, (dict, list)):
        raise EnvdiffError(f"{where} must be one value, not {_quote(value)}")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _texts(value: object, where: str, spelled: Callable[[str], str] = str) -> list[str]:
    """A list, or a single value for a list of one."""
    items = value if isinstance(value, list) else [] if value in (None, "") else [value]
    return [spelled(_text(item, where)) for item in items]


def _choice(choices: Collection[str], value: object, where: str) -> str:
    if (text := _text(value, where).lower()) not in choices:
        raise EnvdiffError(f"{where} cannot be {_quote(text)}{_hint(text, choices)}")
    return text


def _hint(word: str, choices: Collection[str]) -> str:
    return suggestion(word[:100], choices) or f"; use one of {', '.join(choices)}"


def _quote(value: object) -> str:
    return shorten(repr(value), 60)
