"""Each side as it reads beside the other, before any fact is compared."""

from __future__ import annotations

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TypeVar

from envdiff.agent.shared.names import normal_key
from envdiff.common.errors import EnvdiffError
from envdiff.knowledge.loader import load_yaml
from envdiff.model.fingerprint import Fingerprint
from envdiff.ranking.differences.markers import resolve

T = TypeVar("T")

_SPELT_BY_HAND = re.compile(
    r"^(?:package|library)\.[a-z0-9-]*[^a-z0-9*\n-]|^build\.[a-z0-9-]*(?:[A-Z_]|\.[^.\n]*\.)", re.M
)


def aligned(a: Fingerprint, b: Fingerprint) -> tuple[Fingerprint, Fingerprint]:
    a, b = _with_normal_names(a), _with_normal_names(b)
    for step in (_by_provider, resolve, _with_absent_builds, _unless_filtered, _unless_misread):
        a, b = step(a, b), step(b, a)
    return a, b


def _with_normal_names(side: Fingerprint) -> Fingerprint:
    """A file written by hand may say ``package.NumPy``."""
    keys = "\n".join([*side.facts, *side.candidates, *side.unknown, *side.failed, *side.complete])
    if not _SPELT_BY_HAND.search(keys):
        return side
    return replace(
        side,
        facts=_renamed(side.facts),
        candidates=_renamed(side.candidates),
        unknown={normal_key(key): reason for key, reason in side.unknown.items()},
        failed={normal_key(key): reason for key, reason in side.failed.items()},
        complete=[*map(normal_key, side.complete)],
    )


def _renamed(section: dict[str, T]) -> dict[str, T]:
    renamed: dict[str, T] = {}
    for key, value in section.items():
        if renamed.setdefault(normal_key(key), value) != value:
            raise EnvdiffError(f"{normal_key(key)!r} is given twice, in two spellings; keep one")
    return renamed


def _by_provider(side: Fingerprint, other: Fingerprint) -> Fingerprint:
    """A report's ``cv2`` is whichever of OpenCV's distributions the other side has."""
    names = {}
    for key, patterns in side.evidence.get("providers", {}).items():
        if other.facts.get(key) is None:
            theirs = (k for k, v in other.facts.items() if v and k not in side.facts)
            names[key] = min((k for k in theirs if k.startswith(tuple(patterns))), default=key)
    if not names:
        return side
    conditions = {names.get(k, k): v for k, v in side.evidence.get("conditions", {}).items()}
    facts = {names.get(key, key): value for key, value in side.facts.items()}
    return replace(side, facts=facts, evidence={**side.evidence, "conditions": conditions})


def _with_absent_builds(side: Fingerprint, other: Fingerprint) -> Fingerprint:
    """That a package is no fork, or not conda's, matters only against one that is."""
    absent = {
        f"build.{name}.{part}": None
        for part, names in side.evidence.get("absent_builds", {}).items()
        for name in names
        if other.facts.get(key := f"build.{name}.{part}") and key not in side.candidates
    }
    return replace(side, facts={**absent, **side.facts}) if absent else side


def _unless_filtered(side: Fingerprint, other: Fingerprint) -> Fingerprint:
    """A listing that could not run as it stands, beside one far longer, went through grep."""
    lacking = [name for name in side.evidence.get("lacking", ()) if other.facts.get(name)]
    if not lacking or _count_packages(other) <= 2 * _count_packages(side):
        return side
    reason = f"this listing seems filtered: it lacks {lacking[0].partition('.')[2]}"
    unknown = {**side.unknown, "package.*": reason, "library.*": reason}
    return replace(side, unknown=unknown)


def _count_packages(side: Fingerprint) -> int:
    return sum(key.startswith("package.") for key in side.facts)


def _unless_misread(side: Fingerprint, other: Fingerprint) -> Fingerprint:
    """A stored snapshot must not show a collector's correction as a change in the machine."""
    revision = side.evidence.get("revision", 1)
    if "envdiff" not in side.about or revision >= other.evidence.get("revision", 1):
        return side

    def holds(of: Fingerprint, pattern: str, value: str) -> bool:
        keys = (k for k in of.facts if fnmatchcase(k, pattern)) if "*" in pattern else [pattern]
        return any(fnmatchcase(str(of.facts.get(key)), value) for key in keys)

    doubted = {
        key: "an earlier envdiff misread it; take this snapshot again"
        for entry in load_yaml("corrections.yaml")
        if revision < int(entry["revision"])
        and all(holds(side, *it) for it in entry["where"].items())
        and all(holds(other, *it) for it in entry.get("later", {}).items())
        for key in {*side.facts, *other.facts}
        if any(fnmatchcase(key, pattern) for pattern in entry["keys"])
        and side.facts.get(key) != other.facts.get(key)
    }
    kept = {key: value for key, value in side.facts.items() if key not in doubted}
    return replace(side, facts=kept, unknown={**side.unknown, **doubted})
