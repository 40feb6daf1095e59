"""Environment variables, as far as they are known to be inert."""

from __future__ import annotations

import locale
import os
import re

from envdiff.agent.shared.redact import is_redacted
from envdiff.jobs.dimensions.plan import Conditions, Dimension, Plan, Setup
from envdiff.knowledge.fixes import is_inert
from envdiff.knowledge.variables import allow_list
from envdiff.model.fingerprint import Gap, Value

VARIABLE = "env."
NO_BYTECODE = "PYTHONDONTWRITEBYTECODE"
"""The trials set this themselves."""

_LOCALE = re.compile(r"LANG|LC_[A-Z]+")
# No file may set these, but one that lacks them is a reason to try without the user's own.
_LOADER = ("LD_PRELOAD", "LD_LIBRARY_PATH")


class Variables(Dimension):
    def plan(self, plan: Plan) -> None:
        """A variable that is left out of the plan stays as the user has it."""
        # A family that is recorded in full says that the user's own members of it are unset.
        for key in sorted({*plan.keys(VARIABLE), *(VARIABLE + name for name in os.environ)}):
            name = key.removeprefix(VARIABLE)
            a, b = plan.stated(key)
            if name == NO_BYTECODE:
                continue
            if plan.base and name in _LOADER and a is None and name in os.environ:
                plan.put(key, None, os.environ[name])
                continue
            usable = []
            for text in [_text(value) for value in (a, b) if not isinstance(value, Gap)]:
                if obstacle := _obstacle(name, text):
                    plan.obstacles[key] = obstacle
                else:
                    usable.append(text)
            if plan.base and usable[:1] == [a] and plan.differs(key):
                plan.put(key, usable[0], _text(b))
            elif usable:
                plan.put(key, usable[0], usable[-1] if plan.differs(key) else usable[0])
        if os.environ.get("PYTHONPATH") and not plan.base:
            plan.notes.append(
                "Your own PYTHONPATH was kept, and comes before the trials' packages."
            )

    def apply(self, setup: Setup, conditions: Conditions) -> None:
        for key, value in setup.items():
            if key.startswith(VARIABLE):
                conditions.variables[key.removeprefix(VARIABLE)] = _text(value)


def _text(value: Value | Gap) -> str | None:
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else str(value)


def _obstacle(name: str, text: str | None) -> str | None:
    # Devices that the user was allotted are not for a file to widen.
    if not is_inert(name, None) or (allow_list().get(name) == "devices" and name in os.environ):
        return "it is not known to be harmless to set, so it is never taken from a file"
    if text is None:
        return None
    if is_redacted(text):
        return "its value was withheld"
    if not is_inert(name, text):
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
