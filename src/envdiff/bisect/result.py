"""What a bisection found."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from envdiff import __version__
from envdiff.model.fingerprint import Value

Outcome = Literal["found", "partial", "not_reproduced", "flaky", "unbuildable", "ambiguous"]
Recorded = Literal["reproduced", "same_size", "other"]
Interaction = Literal["independent", "together", "mixed"]
Purpose = Literal["end", "save", "search", "reproduce", "fix", "release"]
TrialResult = Literal["A", "B", "other", "skipped", "not installed"]


class Trial(NamedTuple):
    """One run, or one mix that could not be installed."""

    purpose: Purpose
    from_a: list[str]
    """The keys that had A's value. All others had B's."""
    release: str | None
    result: TrialResult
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
    files: dict[str, str]
    """The same as files to export, by name."""


class Release(NamedTuple):
    """Where a package's result changes, going from its older version to its newer one."""

    key: str
    last_same: str
    first_changed: str
    skipped: list[str]
    """Releases between the two that could not be run. Any of them may be the first."""
    changes_again: bool


class Call(NamedTuple):
    """A differing call, which was searched on its own."""

    file: str
    line: int
    name: str
    is_first: bool
    table: list[Trial]


@dataclass
class Result:
    outcome: Outcome = "ambiguous"
    summary: str = ""
    cause: list[str] = field(default_factory=list)
    interaction: Interaction | None = None
    candidates: list[str] = field(default_factory=list)
    """Of an ``ambiguous`` search: what it could not narrow further."""
    drift: str | None = None
    recorded: Recorded | None = None
    unexplained: str | None = None
    fix: Fix | None = None
    exported: list[str] = field(default_factory=list)
    releases: list[Release] = field(default_factory=list)
    varied: dict[str, Change] = field(default_factory=dict)
    untested: dict[str, str] = field(default_factory=dict)
    """Each with the reason, likeliest cause first."""
    next: str | None = None
    notes: list[str] = field(default_factory=list)
    table: list[Trial] = field(default_factory=list)
    reruns: int = 0
    call: Call | None = None

    @property
    def trials(self) -> int:
        """Runs of the whole job."""
        return count_runs(self.table) + self.reruns

    def to_json(self) -> str:
        call, fix = self.call, self.fix
        document: dict[str, Any] = {
            "format": 1,
            "kind": "bisection",
            "envdiff": __version__,
            "outcome": self.outcome,
            "cause": self.cause,
            "interaction": self.interaction,
            "trials": self.trials,
            "untested": list(self.untested),
            "summary": self.summary,
            "drift": self.drift,
            "recorded": self.recorded,
            "unexplained": self.unexplained,
            "fix": fix and {"settings": fix.settings, "commands": fix.commands},
            "exported": self.exported,
            "releases": [
                {
                    "key": release.key,
                    "last_same": release.last_same,
                    "first_changed": release.first_changed,
                    "skipped": release.skipped,
                    "changes_again": release.changes_again,
                }
                for release in self.releases
            ],
            "candidates": self.candidates,
            "emulated": [key for key, change in self.varied.items() if change.emulated],
            "varied": {
                key: {
                    "a": change.a,
                    "b": change.b,
                    "emulated": change.emulated,
                    "note": change.note,
                }
                for key, change in self.varied.items()
            },
            "untested_reasons": self.untested,
            "next": self.next,
            "notes": self.notes,
            "table": self._rows(self.table),
            "call": call
            and {
                "file": call.file,
                "line": call.line,
                "name": call.name,
                "table": self._rows(call.table),
            },
        }
        return json.dumps(document, indent=2) + "\n"

    def _rows(self, table: list[Trial]) -> list[dict[str, Any]]:
        return [
            {
                "purpose": trial.purpose,
                "from_b": sorted(self.varied.keys() - set(trial.from_a)),
                "release": trial.release,
                "result": trial.result,
                "exit_code": trial.exit_code,
                "seconds": trial.seconds,
                "reused": trial.reused,
                "note": trial.note,
            }
            for trial in table
        ]


def count_runs(table: list[Trial]) -> int:
    return sum(trial.result != "not installed" for trial in table)
