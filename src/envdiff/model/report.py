"""The report: what one comparison found. Every output format draws this."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypedDict, get_args

from envdiff import __version__, _as_html
from envdiff.common.text import plural, visible
from envdiff.model.fingerprint import GapKind, Scalar, Value

Level = Literal["none", "low", "medium", "high"]
Threshold = Literal["high", "medium", "low", "any", "never"]
Effect = Literal["rounding", "precision", "behaviour", "nondeterminism", "resources", "none"]
EvidenceKind = Literal["measured", "documented", "heuristic"]
Category = Literal["inputs", "hardware", "software", "parallelism"]
SideName = Literal["a", "b", "both"]
StepKind = Literal["prior", "rule", "reach", "evidence"]
DivergenceKind = Literal["call", "input", "weights", "forward", "gradient", "watch"]
Fault = Literal[
    "kernel",
    "precision",
    "weights",
    "input",
    "masking",
    "position",
    "scale",
    "normalisation",
    "activation",
    "dropout",
    "residual",
    "cache",
    "optimiser",
]

LEVELS: tuple[Level, ...] = get_args(Level)
THRESHOLDS: tuple[Threshold, ...] = get_args(Threshold)
LEVEL_FLOORS: dict[Level, float] = {"high": 0.6, "medium": 0.3, "low": 0.08, "none": 0.0}


def level_of(score: float) -> Level:
    return next(level for level, floor in LEVEL_FLOORS.items() if score >= floor)


class Difference(NamedTuple):
    a: Value
    b: Value


class DifferingValue(NamedTuple):
    """One value of a result on both sides. ``place`` reads like "line 12" or "loss, row 3"."""

    place: str
    a: Scalar
    b: Scalar
    error: float | None = None


class Symptom(NamedTuple):
    """A measured result that differs. ``detail`` reads on from the key: "differs by 3e-07"."""

    key: str
    max_relative_error: float | None
    detail: str
    worst: Sequence[DifferingValue] = ()
    within_tolerance: bool | None = None
    """``None`` where no tolerance was given, or it can't be told."""
    error_counts: Sequence[tuple[int, int]] = ()
    """How many numbers differ by each power of ten: (exponent, count)."""
    error_by_step: Sequence[tuple[int, float]] = ()
    """The largest error at each printed line or row: (its number, error)."""


class DepthPoint(TypedDict):
    name: str
    kind: DivergenceKind
    step: int
    error: float | None


class Divergence(DepthPoint, total=False):
    """Where values first differ. In JSON, what is left out here is null."""

    file: str | None
    line: int | None
    same_inputs: bool | None
    executed: list[str] | None
    rank: int | None
    component: str | None
    model: str | None
    tensor: str | None
    fault: Fault | None
    fault_confidence: float | None
    fault_evidence: list[str] | None


class ChangedTest(NamedTuple):
    """A test whose outcome differs. An outcome is ``None`` where the test did not run."""

    id: str
    a: str | None
    b: str | None
    first_divergence: Divergence | None = None


class Accepted(NamedTuple):
    key: str
    reason: str


class NotCompared(NamedTuple):
    key: str
    side: SideName
    kind: GapKind
    reason: str


class Hazard(NamedTuple):
    """Something that a diff can't show; one of the report's ``warnings``."""

    id: str
    side: SideName
    message: str


class Step(NamedTuple):
    """One move of a score."""

    step: StepKind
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
    level: Level
    effect: Effect
    evidence: EvidenceKind
    category: Category
    why: str
    next: str
    command: str | None
    rules: list[str]
    sources: list[str]
    together_with: list[str]
    paths: list[list[str]]
    steps: list[Step]
    cleared: str | None = None
    """Why it can't have reached the job's results."""


@dataclass(frozen=True, repr=False)
class Report:
    """Two fingerprints compared. Public: ``verdict``, ``drift``, ``findings`` and ``to_json``."""

    findings: list[Finding]
    differences: dict[str, Difference]
    drift: bool | None = None
    symptoms: list[Symptom] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)
    """Where the values first differ, in the few sentences that every format opens with."""
    measured: list[str] = field(default_factory=list)
    """What else was measured, in sentences: what is identical, and what explains the drift."""
    first_divergence: Divergence | None = None
    error_by_depth: list[DepthPoint] = field(default_factory=list)
    tests: list[ChangedTest] = field(default_factory=list)
    next: str | None = None
    """The one next step, where the first finding's own is not it."""
    tied: list[str] = field(default_factory=list)
    """The leading findings that the evidence can't tell apart. ``next`` then would."""
    scores_are_chances: bool = False
    inconclusive: list[str] = field(default_factory=list)
    """Why these runs can't be called the same, in sentences. With any, the gate never passes."""
    accepted: list[Accepted] = field(default_factory=list)
    not_compared: list[NotCompared] = field(default_factory=list)
    warnings: list[Hazard] = field(default_factory=list)
    compared: int = 0
    """How many facts both sides knew."""

    @property
    def verdict(self) -> Level:
        """The highest level of any finding."""
        return max((finding.level for finding in self.findings), key=LEVELS.index, default="none")

    @property
    def failing_symptoms(self) -> list[Symptom]:
        return [symptom for symptom in self.symptoms if not symptom.within_tolerance]

    @property
    def has_drifted(self) -> bool:
        return bool(self.failing_symptoms or self.tests)

    @property
    def is_tolerated(self) -> bool:
        """Whether the job's results differ, and all are known to be within the tolerance."""
        return bool(self.symptoms) and not (self.has_drifted or self.inconclusive)

    @property
    def failures(self) -> list[NotCompared]:
        return [gap for gap in self.not_compared if gap.kind == "failed"]

    def to_json(self) -> str:
        """The text of ``compare --format json``."""
        return json.dumps(report_document(self), indent=2) + "\n"

    def _repr_html_(self) -> str:
        return _as_html(self)

    def __repr__(self) -> str:
        first = f", first {self.findings[0].key}" if self.findings else ""
        findings = plural(len(self.findings), "finding")
        return f"<Report {self.verdict}: drift={self.drift}, {findings}{visible(first)}>"


def report_document(report: Report) -> dict[str, Any]:
    """The public JSON, which docs/schemas/report.json describes."""
    return {
        "format": 1,
        "kind": "report",
        "envdiff": __version__,
        "verdict": report.verdict,
        "findings": [_finding(finding) for finding in report.findings],
        "differences": {key: {"a": a, "b": b} for key, (a, b) in report.differences.items()},
        "drift": report.drift,
        "symptoms": [_symptom(symptom) for symptom in report.symptoms],
        "opening": report.opening,
        "measured": report.measured,
        "first_divergence": _divergence(report.first_divergence),
        "error_by_depth": [_point(point) for point in report.error_by_depth],
        "tests": [
            {"id": id, "a": a, "b": b, "first_divergence": _divergence(first)}
            for id, a, b, first in report.tests
        ],
        "next": report.next,
        "tied": report.tied,
        "scores_are_chances": report.scores_are_chances,
        "inconclusive": report.inconclusive,
        "accepted": [{"key": key, "reason": reason} for key, reason in report.accepted],
        "not_compared": [
            {"key": key, "side": side, "kind": kind, "reason": reason}
            for key, side, kind, reason in report.not_compared
        ],
        "warnings": [
            {"id": id, "side": side, "message": message} for id, side, message in report.warnings
        ],
        "compared": report.compared,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "key": finding.key,
        "a": finding.a,
        "b": finding.b,
        "related": finding.related,
        "score": finding.score,
        "level": finding.level,
        "effect": finding.effect,
        "evidence": finding.evidence,
        "category": finding.category,
        "why": finding.why,
        "next": finding.next,
        "command": finding.command,
        "rules": finding.rules,
        "sources": finding.sources,
        "together_with": finding.together_with,
        "paths": finding.paths,
        "steps": [{"step": s.step, "score": s.score, "note": s.note} for s in finding.steps],
        "cleared": finding.cleared,
    }


def _symptom(symptom: Symptom) -> dict[str, Any]:
    return {
        "key": symptom.key,
        "max_relative_error": symptom.max_relative_error,
        "detail": symptom.detail,
        "worst": [
            {"place": place, "a": a, "b": b, "error": error} for place, a, b, error in symptom.worst
        ],
        "within_tolerance": symptom.within_tolerance,
        "error_counts": [{"exponent": power, "count": n} for power, n in symptom.error_counts],
        "error_by_step": [{"step": step, "error": error} for step, error in symptom.error_by_step],
    }


def _point(point: DepthPoint) -> dict[str, Any]:
    return {
        "name": point["name"],
        "kind": point["kind"],
        "step": point["step"],
        "error": point["error"],
    }


def _divergence(first: Divergence | None) -> dict[str, Any] | None:
    if first is None:
        return None
    return {
        **_point(first),
        "file": first.get("file"),
        "line": first.get("line"),
        "same_inputs": first.get("same_inputs"),
        "executed": first.get("executed"),
        "rank": first.get("rank"),
        "component": first.get("component"),
        "model": first.get("model"),
        "tensor": first.get("tensor"),
        "fault": first.get("fault"),
        "fault_confidence": first.get("fault_confidence"),
        "fault_evidence": first.get("fault_evidence"),
    }
