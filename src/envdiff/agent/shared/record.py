from __future__ import annotations

from typing import Any, Callable


class Record:
    """The part of a fingerprint that has been collected so far."""

    def __init__(self) -> None:
        self.facts: dict[str, str | int | float | bool | None] = {}
        self.complete: list[str] = []
        self.unknown: dict[str, str] = {}
        self.failed: dict[str, str] = {}
        self.evidence: dict[str, Any] = {}
        self.warnings: list[dict[str, str]] = []
        self.about: dict[str, str] = {}

    @classmethod
    def of(cls, document: dict[str, Any]) -> Record:
        record = cls()
        record.facts, record.complete = dict(document["facts"]), list(document["complete"])
        record.unknown, record.failed = dict(document["unknown"]), dict(document["failed"])
        record.evidence, record.about = dict(document["evidence"]), document["about"]
        record.warnings = list(record.evidence.pop("warnings", ()))
        return record

    def put(self, key: str, value: str | int | float | bool | None, otherwise: str) -> None:
        """Record a value, or the reason why there is none. For "absent", set ``facts`` itself."""
        if value is None:
            self.unknown[key] = otherwise
        else:
            self.facts[key] = value

    def warn(self, id: str, message: str) -> None:
        self.warnings.append({"id": id, "message": message})

    def forget(self, sections: tuple[str, ...], reason: str) -> None:
        """Make keys unknown, each given whole or as ``start*``."""
        starts = tuple(key[:-1] for key in sections if key.endswith("*"))

        def is_kept(key: str) -> bool:
            return key not in sections and not key.startswith(starts)

        self.facts = {key: value for key, value in self.facts.items() if is_kept(key)}
        self.complete = list(filter(is_kept, self.complete))
        self.unknown.update(dict.fromkeys(sections, reason))

    def merge(self, other: Record) -> None:
        self.facts.update(other.facts)
        self.complete += other.complete
        self.unknown.update(other.unknown)
        self.failed.update(other.failed)
        self.evidence.update(other.evidence)
        self.warnings += other.warnings

    def redact(self, clean: Callable[[str], str]) -> None:
        """The free text, which may quote an error."""
        self.failed = {key: clean(reason) for key, reason in self.failed.items()}
        self.warnings = [{**w, "message": clean(w["message"])} for w in self.warnings]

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
            "about": self.about,
        }
