"""What a source of evidence (probes, the atlas, outputs, a trace) tells the ranking."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from envdiff.model.report import Hazard, NotCompared, Symptom


class Clue(NamedTuple):
    """Moves one difference's score ``weight`` of the way to 1, or to 0 if it is negative."""

    key: str
    weight: float
    note: str
    evidence: str = "measured"
    """``measured`` on these two sides, or ``documented`` by a recorded measurement."""


@dataclass
class Measurement:
    compared: int = 0
    """How many results both sides had. With none from any source, drift is unknown."""
    symptoms: list[Symptom] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    """Whole sentences for the report, the most telling first."""
    drift_size: str | None = None
    """``rounding``, ``precision`` or ``behaviour``: favours differences with that effect."""
    not_compared: list[NotCompared] = field(default_factory=list)
    warnings: list[Hazard] = field(default_factory=list)
    first_divergence: dict[str, Any] | None = None
    error_by_depth: list[dict[str, Any]] = field(default_factory=list)
