"""What a bisection found."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from envdiff import __version__
from envdiff.model.fingerprint import Value


class Trial(NamedTuple):
    """One run of the command, or one mix that could not be installed."""

    purpose: str
    """``end``, ``search``, ``reproduce``, ``fix`` or ``release``."""
    from_b: list[str]
    """The keys that had B's value. All others had A's."""
    release: str | None
    result: str
    """``A``, ``B``, ``other``, ``skipped`` or ``not installed``."""
    exit_code: int | None
    seconds: float
    reused: bool
    note: str


class Change(NamedTuple):
    """A difference that was varied. ``note`` says how, if not exactly as the sides have it."""

    a: Value
    b: Value
    emulated: bool = False
    note: str = ""


class Fix(NamedTuple):
    """What to change on B so that it behaves like A. A value of None removes or unsets."""

    settings: dict[str, Value]
    commands: list[str]


class Release(NamedTuple):
    """Where a package's result changes, going from its older version to its newer one."""

    key: str
    last_same: str
    first_changed: str
    skipped: list[str]
    """Releases between the two that could not be run. Any of them may be the first."""
    changes_again: bool


@dataclass
class Result:
    outcome: str = "ambiguous"
    summary: str = ""
    cause: list[str] = field(default_factory=list)
    candidates: list[str] = field(default_factory=list)
    """Of an ``ambiguous`` search: what it could not narrow further."""
    drift: str | None = None
    fix: Fix | None = None
    releases: list[Release] = field(default_factory=list)
    varied: dict[str, Change] = field(default_factory=dict)
    untested: dict[str, str] = field(default_factory=dict)
    """Each with the reason, likeliest cause first."""
    next: str | None = None
    notes: list[str] = field(default_factory=list)
    table: list[Trial] = field(default_factory=list)

    @property
    def trials(self) -> int:
        return sum(trial.result != "not installed" for trial in self.table)

    def to_json(self) -> str:
        document: dict[str, Any] = {
            "format": 1,
            "kind": "bisection",
            "envdiff": __version__,
            "outcome": self.outcome,
            "cause": self.cause,
            "trials": self.trials,
            "untested": list(self.untested),
            "summary": self.summary,
            "drift": self.drift,
            "fix": self.fix and self.fix._asdict(),
            "releases": [release._asdict() for release in self.releases],
            "candidates": self.candidates,
            "emulated": [key for key, change in self.varied.items() if change.emulated],
            "varied": {key: change._asdict() for key, change in self.varied.items()},
            "untested_reasons": self.untested,
            "next": self.next,
            "notes": self.notes,
            "table": [trial._asdict() for trial in self.table],
        }
        return json.dumps(document, indent=2) + "\n"
