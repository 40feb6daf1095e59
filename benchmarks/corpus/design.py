"""The environments that corpus.yaml describes, and their split into parts."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent
DESIGN = yaml.safe_load((HERE / "corpus.yaml").read_text())
PARTS = tuple(DESIGN["pairs"])

Setup = dict[str, Any]
"""Where a job runs: ``python``, ``cpus``, ``emulated``, ``package.*``, ``conda.*``, ``env.*``."""


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def section(setup: Setup, name: str) -> dict[str, str]:
    """The values that are set under ``name.``, by the rest of their keys."""
    return {
        key.removeprefix(f"{name}."): value
        for key, value in setup.items()
        if key.startswith(f"{name}.") and value is not None
    }


def keys_of(difference: str) -> list[str]:
    """Glob patterns for the keys of the findings that name a difference."""
    return list(DESIGN["keys"].get(difference, [difference]))


@dataclass(frozen=True)
class Pair:
    name: str
    part: str
    a: Setup
    b: Setup
    differences: list[str]
    """The numeric ones, each of which is tried as a cause."""

    def a_with(self, differences: Iterable[str]) -> Setup:
        return self.a | {key: self.b[key] for key in differences}

    def b_without(self, differences: Iterable[str]) -> Setup:
        return self.b | {key: self.a[key] for key in differences}


def _pair(name: str, part: str, entry: dict[str, Any]) -> Pair:
    values = DESIGN["reference"] | DESIGN["bystanders"] | entry
    a, b = (
        {k: v[side] if isinstance(v, list) else v for k, v in values.items()} for side in (0, 1)
    )
    return Pair(name, part, a, b, [key for key, v in entry.items() if isinstance(v, list)])


PAIRS = {
    name: _pair(name, part, entry)
    for part, entries in DESIGN["pairs"].items()
    for name, entry in entries.items()
}
