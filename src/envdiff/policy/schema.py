"""Checking a policy. A mistyped field must be an error: ignoring it would open the gate."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import Any, TypeVar

from envdiff.agent.shared.names import normal_key, normalize
from envdiff.common.errors import EnvdiffError, suggestion
from envdiff.common.text import shorten
from envdiff.knowledge.catalogue import roles
from envdiff.knowledge.conditions import Test, is_valid
from envdiff.knowledge.rules import STRENGTHS, Rule
from envdiff.knowledge.subject import EFFECTS
from envdiff.model.report import THRESHOLDS
from envdiff.policy import NULLS, Acceptance, Policy, Tolerance

Word = TypeVar("Word", bound=str)


def build_policy(document: object) -> Policy:
    if isinstance(document, dict):
        renamed = {name.replace("-", "_"): value for name, value in document.items()}
        if len(renamed) < len(document):
            raise EnvdiffError("a field is there twice, with a hyphen and with an underscore")
        document = renamed
    fields = _mapping(document, "the policy", Policy._fields)
    return Policy(
        fail_on=_choice(fields.get("fail_on", "high"), "fail_on", THRESHOLDS),
        uses=[normalize(name) for name in _texts(fields.get("uses"), "uses")],
        allow_unknown=[normal_key(p) for p in _texts(fields.get("allow_unknown"), "allow_unknown")],
        accept=[_acceptance(*entry) for entry in _entries(fields.get("accept"), "accept")],
        rules=[build_rule(*entry) for entry in _entries(fields.get("rules"), "rules")],
        roles={
            normalize(name): _choice(role, "roles", roles())
            for role, names in _mapping(fields.get("roles") or {}, "roles", roles()).items()
            for name in _texts(names, f"roles.{role}")
        },
        rtol=tolerance_value(fields.get("rtol", 0), "rtol"),
        atol=tolerance_value(fields.get("atol", 0), "atol"),
        outputs={
            "output." + name.removeprefix("output."): {
                field: tolerance_value(value, f"outputs: {name}: {field}")
                for field, value in _mapping(own, f"outputs: {name}", Tolerance._fields).items()
            }
            for name, own in _mapping(fields.get("outputs") or {}, "outputs", None).items()
        },
    )


def tolerance_value(value: object, where: str) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise EnvdiffError(f"{where} must be a number from 0 up, such as 1e-6, not {_quote(value)}")
    return number


def _acceptance(entry: object, where: str) -> Acceptance:
    fields = _mapping(entry, where, Acceptance._fields, required=("key", "reason"))
    values: dict[str, Any] = {s: _value(fields[s], f"{where}: {s}") for s in "ab" if s in fields}
    if "covers" in fields:
        values["covers"] = {
            normal_key(key): _pair(pair, f"{where}: covers: {key}")
            for key, pair in _mapping(fields["covers"] or {}, f"{where}: covers", None).items()
        }
    key, reason = (_text(fields[name], f"{where}: {name}") for name in ("key", "reason"))
    return Acceptance(normal_key(key), reason, **values)


def _pair(value: object, where: str) -> tuple[str | None, str | None]:
    if not isinstance(value, list) or len(value) != 2:
        raise EnvdiffError(f"{where} must be its values on A and B, as in [2, 1]")
    return _value(value[0], where), _value(value[1], where)


def _value(value: object, where: str) -> str | None:
    text = _text(value, where)
    return None if text in NULLS else text


def build_rule(entry: object, where: str) -> Rule:
    fields = _mapping(entry, where, Rule._fields, required=("id", "effect", "why"))
    if not fields.get("when") and not fields.get("changed"):
        raise EnvdiffError(f"{where} needs `when` or `changed`")
    choices: dict[str, Collection[str]] = {
        "effect": EFFECTS,
        "strength": STRENGTHS,
        "step": ("minor", "major"),
        "fault": ("true", "false"),
    }
    checked: dict[str, Any] = {}
    for name, value in fields.items():
        place = f"{where}: {name}"
        if name in ("when", "given"):
            tests = _mapping(value, place, None).items()
            checked[name] = {key: _test(test, f"{place}: {key}") for key, test in tests}
        elif name in choices:
            checked[name] = _choice(value, place, choices[name])
        else:
            checked[name] = (
                _texts(value, place) if name in ("changed", "calls") else _text(value, place)
            )
    return Rule(**checked)


def _test(value: object, where: str) -> Test:
    tests = _texts(value, where)
    for test in tests:
        if not is_valid(test):
            raise EnvdiffError(f'{where}: {_quote(test)} is no range; write one like ">=1.2,<2"')
    return tests


def _mapping(
    value: object, where: str, known: Collection[str] | None, required: Collection[str] = ()
) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise EnvdiffError(f"{where} must be a mapping of fields, not {_quote(value)}")
    for name in value:
        if known is not None and name not in known:
            raise EnvdiffError(f"unknown field {_quote(name)} in {where}{_hint(name, known)}")
    for name in required:
        if value.get(name, "") == "":
            raise EnvdiffError(f"{where} needs a `{name}`")
    return value


def _entries(value: object, where: str) -> list[tuple[object, str]]:
    if not value or value in NULLS:
        return []
    if not isinstance(value, list):
        raise EnvdiffError(f"{where} must be a list, with a dash before each entry")
    return [(entry, f"{where} entry {number}") for number, entry in enumerate(value, 1)]


def _text(value: object, where: str) -> str:
    if isinstance(value, float):
        raise EnvdiffError(f"{where}: put {value} in quotes, since 1.10 and 1.1 are one number")
    if isinstance(value, (dict, list)):
        raise EnvdiffError(f"{where} must be one value, not {_quote(value)}")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _texts(value: object, where: str) -> list[str]:
    """A list, or a single value for a list of one."""
    items = value if isinstance(value, list) else [] if value in (None, "") else [value]
    return [_text(item, where) for item in items]


def _choice(value: object, where: str, choices: Collection[Word]) -> Word:
    text = _text(value, where).lower()
    for choice in choices:
        if choice == text:
            return choice
    raise EnvdiffError(f"{where} cannot be {_quote(text)}{_hint(text, choices)}")


def _hint(word: str, choices: Collection[str]) -> str:
    return suggestion(word[:100], choices) or f"; use one of {', '.join(choices)}"


def _quote(value: object) -> str:
    return shorten(repr(value), 60)
