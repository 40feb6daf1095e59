from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from envdiff.knowledge.conditions import Test
from envdiff.knowledge.loader import load_folder
from envdiff.model.report import Effect

STRENGTHS = ("harmless", "broad", "common", "narrow")
"""In order of precedence."""


class Rule(NamedTuple):
    """docs/knowledge.md describes the fields."""

    id: str
    effect: Effect
    why: str
    strength: str = "common"
    next: str = ""
    source: str = ""
    when: Mapping[str, Test] = {}
    changed: Sequence[str] = ()
    step: str | None = None
    given: Mapping[str, Test] = {}
    calls: Sequence[str] = ()
    fault: str = "false"


@cache
def bundled_rules() -> tuple[Rule, ...]:
    return tuple(Rule(**entry) for file in load_folder("rules") for entry in file)
