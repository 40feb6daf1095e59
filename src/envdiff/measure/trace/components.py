"""What kind of component a module is, from its name and its class."""

from __future__ import annotations

import re

from envdiff.agent.recorder.trace.log import WATCH, Module
from envdiff.common.patterns import glob
from envdiff.knowledge.loader import load_yaml

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


def snake_case(name: str) -> str:
    return _WORD_BREAK.sub("_", name).lower()


def component_of(module: Module) -> str:
    if module.model.startswith(WATCH):
        return "checkpoint"
    *earlier, last = (part.rstrip("0123456789_") for part in snake_case(module.name).split("."))
    subjects = {"type": [module.type], "path": [module.name], "name": [last], "inside": earlier}
    for rule in load_yaml("components.yaml")["components"]:
        if all(
            any(glob(pattern, subject) for subject in found for pattern in rule[field])
            for field, found in subjects.items()
            if field in rule
        ):
            return str(rule["is"])
    return "module"
