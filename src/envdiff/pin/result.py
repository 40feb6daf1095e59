"""What ``pin`` found, and its JSON."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from envdiff import __version__
from envdiff.measure.outputs import Tolerance
from envdiff.model.report import Divergence

Outcome = Literal["pinned", "not_pinned", "flaky"]
THIS_MACHINE = "this machine"


class Sensitive(NamedTuple):
    key: str
    what: str
    error: float | None
    """None where words or shapes differ, and not just numbers."""
    first_divergence: Divergence | None
    only_below: str | None
    """The level from which upward it makes no difference."""


@dataclass
class Result:
    outcome: Outcome
    summary: str
    to: str | None = None
    """The lowest CPU level that the variables are for."""
    sensitive: list[Sensitive] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    slowdown: float | None = None
    verified: list[str] = field(default_factory=list)
    tolerance: Tolerance | None = None
    no_tolerance: str | None = None
    """Why there is none."""
    first_divergence: Divergence | None = None
    """Where a job that can't be pinned varies."""
    unverified: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    runs: int = 0

    def env_file(self) -> str:
        return "".join(f"{name}={value}\n" for name, value in self.variables.items())

    def to_json(self) -> str:
        tolerance = self.tolerance
        document = {
            "format": 1,
            "kind": "pin",
            "envdiff": __version__,
            "outcome": self.outcome,
            "summary": self.summary,
            "to": self.to,
            "sensitive": [
                {
                    "key": entry.key,
                    "error": entry.error,
                    "what": entry.what,
                    "only_below": entry.only_below,
                    **_place(entry.first_divergence),
                }
                for entry in self.sensitive
            ],
            "variables": self.variables,
            "slowdown": self.slowdown,
            "verified": self.verified,
            "tolerance": tolerance and {"rtol": tolerance.rtol, "atol": tolerance.atol},
            "no_tolerance": self.no_tolerance,
            "first_divergence": self.first_divergence and _place(self.first_divergence),
            "unverified": self.unverified,
            "notes": self.notes,
            "runs": self.runs,
        }
        return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _place(divergence: Divergence | None) -> dict[str, Any]:
    return {name: divergence and divergence.get(name) for name in ("file", "line", "name")}
