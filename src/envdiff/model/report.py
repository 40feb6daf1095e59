"""The report: what one comparison found. Every output format draws this."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from envdiff import __version__
from envdiff.model.fingerprint import Value

LEVELS = ("none", "low", "medium", "high")
_LEVEL_FLOORS = {"high": 0.6, "medium": 0.3, "low": 0.08, "none": 0.0}
THRESHOLDS = ("high", "medium", "low", "any", "never")


def level_of(score: float) -> str:
    return next(level for level, floor in _LEVEL_FLOORS.items() if score >= floor)


class Difference(NamedTuple):
    a: Value
    b: Value


class Symptom(NamedTuple):
    """A measured result that differs. ``detail`` reads on from the key: "differs by 3e-07"."""

    key: str
    max_relative_error: float | None
    detail: str


class Accepted(NamedTuple):
    key: str
    reason: str


class NotCompared(NamedTuple):
    """``side`` is ``a``, ``b`` or ``both``; ``kind`` is ``failed`` or ``unknown``."""

    key: str
    side: str
    kind: str
    reason: str


class Hazard(NamedTuple):
    """Something that a diff can't show; one of the report's ``warnings``."""

    id: str
    side: str
    message: str


class Step(NamedTuple):
    """One move of a score: ``prior``, ``rule``, ``reach`` or ``evidence``."""

    step: str
    score: float
    note: str


@dataclass(frozen=True)
class Finding:
    """One change that a person can make, with its consequences. The fields are those of JSON."""

    key: str
    a: Value
    b: Value
    related: list[str]
    score: float
    level: str
    effect: str
    evidence: str
    category: str
    why: str
    next: str
    command: str | None
    rules: list[str]
    sources: list[str]
    together_with: list[str]
    paths: list[list[str]]
    steps: list[Step]


@dataclass(frozen=True)
class Report:
    """Two fingerprints compared. Public: ``verdict``, ``drift``, ``findings`` and ``to_json``."""

    findings: list[Finding]
    differences: dict[str, Difference]
    drift: bool | None = None
    symptoms: list[Symptom] = field(default_factory=list)
    measured: list[str] = field(default_factory=list)
    """What was measured, in sentences: what is identical, where drift starts, what explains it."""
    first_divergence: dict[str, Any] | None = None
    error_by_depth: list[dict[str, Any]] = field(default_factory=list)
    accepted: list[Accepted] = field(default_factory=list)
    not_compared: list[NotCompared] = field(default_factory=list)
    warnings: list[Hazard] = field(default_factory=list)
    compared: int = 0
    """How many facts both sides knew."""

    @property
    def verdict(self) -> str:
        """The highest level of any finding."""
        return max((finding.level for finding in self.findings), key=LEVELS.index, default="none")

    def to_json(self) -> str:
        """The text of ``compare --format json``."""
        return json.dumps(report_document(self), indent=2) + "\n"


def report_document(report: Report) -> dict[str, Any]:
    header = {"format": 1, "kind": "report", "envdiff": __version__, "verdict": report.verdict}
    return {**header, **_plain(report)}


def _plain(value: Any) -> Any:
    if isinstance(value, (Report, Finding)):
        value = vars(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def failing(report: Report, threshold: str) -> list[Finding]:
    """The findings at or above a ``--fail-on`` threshold."""
    if threshold == "never":
        return []
    floor = 0 if threshold == "any" else LEVELS.index(threshold)
    return [finding for finding in report.findings if LEVELS.index(finding.level) >= floor]
