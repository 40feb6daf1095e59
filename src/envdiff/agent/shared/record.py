from __future__ import annotations

from typing import Any


class Record:
    """The part of a fingerprint that has been collected so far."""

    def __init__(self) -> None:
        self.facts: dict[str, str | int | float | bool | None] = {}
        self.complete: list[str] = []
        self.unknown: dict[str, str] = {}
        self.failed: dict[str, str] = {}
        self.evidence: dict[str, Any] = {}
        self.warnings: list[dict[str, str]] = []

    def put(self, key: str, value: str | int | float | bool | None, otherwise: str) -> None:
        """Record a value, or the reason why there is none. For "absent", set ``facts`` itself."""
        if value is None:
            self.unknown[key] = otherwise
        else:
            self.facts[key] = value

    def warn(self, id: str, message: str) -> None:
        self.warnings.append({"id": id, "message": message})

    def merge(self, other: Record) -> None:
        self.facts.update(other.facts)
        self.complete += other.complete
        self.unknown.update(other.unknown)
        self.failed.update(other.failed)
        self.evidence.update(other.evidence)
        self.warnings += other.warnings

    def document(self) -> dict[str, Any]:
        warnings = {"warnings": self.warnings} if self.warnings else {}
        return {
            "format": 1,
            "facts": self.facts,
            "complete": sorted(set(self.complete)),
            "unknown": self.unknown,
            "failed": self.failed,
            "candidates": {},
            "evidence": {**self.evidence, **warnings},
        }
