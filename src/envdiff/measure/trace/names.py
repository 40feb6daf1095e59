"""What the names in a model say: which component a module is, and what a name is about."""

from __future__ import annotations

import re
from functools import cache

from envdiff.agent.recorder.trace.log import WATCH, Module
from envdiff.common.patterns import glob
from envdiff.knowledge.loader import load_yaml


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def component_of(module: Module) -> str:
    if module.model.startswith(WATCH):
        return "checkpoint"
    *earlier, last = (part.rstrip("0123456789_") for part in _snake_case(module.name).split("."))
    subjects = {"type": [module.type], "path": [module.name], "name": [last], "inside": earlier}
    for rule in load_yaml("components.yaml")["components"]:
        if all(
            any(glob(pattern, subject) for subject in found for pattern in rule[field])
            for field, found in subjects.items()
            if field in rule
        ):
            return str(rule["is"])
    return "module"


@cache
def topics_of(name: str) -> list[str]:
    words = "_" + re.sub(r"[^a-z]+", "_", _snake_case(name).replace("r_norm", "rnorm")) + "_"
    topics = load_yaml("faults.yaml")["topics"].items()
    return [topic for topic, parts in topics if any(glob(f"*{part}*", words) for part in parts)]
