"""Which of a fingerprint's variables a trial may have. The file may be a stranger's."""

from __future__ import annotations

import locale
import os
import re

from envdiff.bisect.plan import VARIABLE, Plan
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.variables import allow_list
from envdiff.model.fingerprint import UNREADABLE, Gap, Value

_LOCALE = re.compile(r"LANG|LC_[A-Z]+")


def plan_variables(plan: Plan) -> None:
    """A variable that is left out of the plan stays as the user has it."""
    listed = allow_list()
    # A family that is recorded in full says that the user's own members of it are unset.
    for key in sorted({*plan.keys(VARIABLE), *(VARIABLE + name for name in os.environ)}):
        name = key.removeprefix(VARIABLE)
        stated = [value for value in plan.stated(key) if not isinstance(value, Gap)]
        pattern = _pattern(name, listed) if stated else None
        if pattern is None:
            is_listed = name in listed or _in_family(name, listed)
            plan.obstacles[key] = (
                "it can name a path, a device or code, so it is never taken from a file"
                if is_listed
                else "it is not on the allow-list, so it is never taken from a file"
            )
            continue
        usable = []
        for value in stated:
            if obstacle := _obstacle(name, value, pattern):
                plan.obstacles[key] = obstacle
            else:
                usable.append(_text(value))
        if usable:
            plan.put(key, usable[0], usable[-1] if plan.differs(key) else usable[0])
    if os.environ.get("PYTHONPATH"):
        plan.notes.append("Your own PYTHONPATH was kept, and comes before the trials' packages.")


def _in_family(name: str, listed: dict[str, str]) -> bool:
    families = tuple(entry[:-1] for entry in listed if entry.endswith("*"))
    return name.startswith(families) and re.fullmatch(r"\w{1,200}", name, re.ASCII) is not None


def _pattern(name: str, listed: dict[str, str]) -> str | None:
    """What the variable's value must match, or None if it is never applied."""
    rules = load_yaml("bisect.yaml")["variables"]
    shape = None if name.endswith("*") else listed.get(name)
    if shape is None:
        is_risky = set(name.upper().split("_")) & set(rules["never_words"])
        return str(rules["plain"]) if _in_family(name, listed) and not is_risky else None
    # Devices that the user was allotted are not for a file to widen.
    if shape == "devices" and name not in os.environ:
        return str(rules["devices"])
    if shape != "text" or name in rules["never"]:
        return None
    return str(rules["patterns"].get(name, rules["text"]))


def _text(value: Value) -> str | None:
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def _obstacle(name: str, value: Value, pattern: str) -> str | None:
    text = _text(value)
    if text is None:
        return None
    if text == UNREADABLE or re.search(r"<\w+>|\.\.\./", text):
        return "its value was withheld"
    if not text.isprintable() or not re.fullmatch(pattern, text, re.ASCII):
        return "its value could name a path or code, so it is not taken from a file"
    if _LOCALE.fullmatch(name) and not _has_locale(text):
        return f"this machine has no locale {text}"
    return None


def _has_locale(name: str) -> bool:
    before = locale.setlocale(locale.LC_COLLATE)
    try:
        locale.setlocale(locale.LC_COLLATE, name or "C")
    except locale.Error:
        return False
    locale.setlocale(locale.LC_COLLATE, before)
    return True
