"""What a reader has learnt from one listing, and how several become one fingerprint."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from envdiff.agent.shared.names import normalize
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import describe, plural, shorten
from envdiff.model.fingerprint import MAX_FACTS, UNREADABLE, Fingerprint, Scalar, from_document

NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}"
VERSION = r"v?[0-9][A-Za-z0-9_.+!-]{0,199}"

_SUBJECTS = (
    *("package", "build", "library", "python", "os", "libc"),
    *("cpu", "gpu", "cuda", "blas", "limits", "env"),
)


@dataclass
class Listing:
    source: str
    facts: dict[str, Scalar] = field(default_factory=dict)
    complete: set[str] = field(default_factory=set)
    unknown: dict[str, str] = field(default_factory=dict)
    candidates: dict[str, list[Scalar]] = field(default_factory=dict)
    conditions: dict[str, list[dict[str, Scalar]]] = field(default_factory=dict)
    dependencies: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[dict[str, str]] = field(default_factory=list)
    skipped: int = 0
    """Entries of a structured file that were not understood."""

    def add(self, key: str, value: Scalar) -> None:
        """Record a fact. A second mention may be more exact, but must not disagree."""
        known = self.facts.get(key, value)
        if known == value or _refines(key, value, known):
            self.facts[key] = value
        elif not _refines(key, known, value):
            one, other = (shorten(describe(key, side), 60) for side in (known, value))
            raise EnvdiffError(
                f"ambiguous: {key} is given as both {one} and {other}; "
                "keep one environment in each file"
            )
        if len(self.facts) > MAX_FACTS:
            raise EnvdiffError(f"too many facts: the limit is {MAX_FACTS:,}")

    def depends(self, name: str, requirements: Iterable[object]) -> None:
        """Record edges, from names or from requirements that start with one."""
        found = (re.match(NAME, text) for text in requirements if isinstance(text, str))
        if names := [normalize(match[0]) for match in found if match]:
            self.dependencies.setdefault(normalize(name), []).extend(names)


def _refines(key: str, exact: Scalar, rough: Scalar) -> bool:
    if not isinstance(exact, str) or not isinstance(rough, str):
        return False
    # 3.11 may stand for any Python 3.11, but a package's 1.26 is 1.26.0.
    return rough == UNREADABLE or exact.startswith(rough + ("+" if "package." in key else "."))


def package_key(name: object) -> str | None:
    is_name = isinstance(name, str) and re.fullmatch(NAME, name.strip())
    return f"package.{normalize(str(name).strip())}" if is_name else None


def version_or_unreadable(text: object) -> str:
    version = text.strip() if isinstance(text, str) else ""
    return version if re.fullmatch(VERSION, version) else UNREADABLE


def mapping(value: object) -> dict[str, Any]:
    """The value if it is a mapping, else an empty one: any field may be of any type."""
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


class Pins:
    """Versions that each hold under a PEP 508 marker, or always under the empty one."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.options: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)

    def add(self, key: str, version: str, marker: str = "") -> None:
        self.options[key][version, marker] = None

    def settle(self) -> None:
        """A version that always holds becomes a fact, and the rest become candidates."""
        everywhere = {"", self._supported_pythons()}
        for key, options in self.options.items():
            versions: list[Scalar] = [*sorted({version for version, _ in options})]
            if certain := [version for version, marker in options if marker in everywhere]:
                for version in certain:
                    self.listing.add(key, version)
                continue
            self.listing.candidates[key] = versions if len(versions) > 1 else [*versions, None]
            self.listing.conditions[key] = conditions(options)

    def _supported_pythons(self) -> str:
        """Poetry puts the project's range of Pythons on every line, where it decides nothing."""
        counts = Counter(marker for options in self.options.values() for _, marker in options)
        for marker, count in counts.most_common(1):
            if count > max(2, counts.total() / 2) and only_about_python(marker):
                return marker
        return ""


def only_about_python(marker: str) -> bool:
    words = set(re.findall(r"[a-z_]+", marker))
    return words <= {"python_version", "python_full_version", "and", "or", "not", "in"}


def conditions(options: Iterable[tuple[Scalar, str]]) -> list[dict[str, Scalar]]:
    """The evidence for a package that is absent wherever none of its markers holds."""
    return [{"value": v, "when": marker} for v, marker in (*options, (None, "otherwise"))]


def merge(listings: list[Listing], skipped_lines: list[int]) -> Fingerprint:
    whole = Listing(" + ".join(dict.fromkeys(listing.source for listing in listings)))
    for listing in listings:
        for key, value in listing.facts.items():
            whole.add(key, value)
        whole.unknown.update(listing.unknown)
        whole.candidates.update(listing.candidates)
        whole.conditions.update(listing.conditions)
        whole.dependencies.update(listing.dependencies)
        whole.warnings += listing.warnings
        whole.skipped += listing.skipped
    for key in {key for each in listings for key in each.facts if key not in each.conditions}:
        whole.candidates.pop(key, None)
        whole.conditions.pop(key, None)

    # A listing that lacks what another one names was cut short, and proves no absence.
    present = {key for key, value in whole.facts.items() if value is not None}
    for pattern in {pattern for listing in listings for pattern in listing.complete}:
        named = {key for key in present if key.startswith(pattern[:-1])}
        if any(
            pattern in each.complete and all(k in each.facts or k in each.unknown for k in named)
            for each in listings
        ):
            whole.complete.add(pattern)

    silent = {f"{subject}.*" for subject in _SUBJECTS} - whole.complete
    unknown = dict.fromkeys(silent, f"not listed by {whole.source}") | whole.unknown
    evidence = {
        "conditions": whole.conditions,
        "dependencies": {
            name: sorted({need for need in needs if _names(whole, need)} - {name})
            for name, needs in whole.dependencies.items()
            if _names(whole, name)
        },
        "warnings": whole.warnings[:20] + _skipped(sorted(skipped_lines), whole.skipped),
    }
    return from_document(
        {
            "format": 1,
            "facts": dict(sorted(whole.facts.items())),
            "complete": sorted(whole.complete),
            "unknown": {key: unknown[key] for key in sorted(unknown) if key not in whole.facts},
            "candidates": whole.candidates,
            "evidence": {name: found for name, found in evidence.items() if found},
            "about": {"source": whole.source},
        }
    )


def _names(listing: Listing, package: str) -> bool:
    return f"package.{package}" in listing.facts or f"package.{package}" in listing.candidates


def _skipped(numbers: list[int], entries: int) -> list[dict[str, str]]:
    """Gives the lines' numbers and never their text, which may hold a path or a token."""
    if not numbers and not entries:
        return []
    message = f"skipped {plural(len(numbers) + entries, 'line')} that no reader understood"
    if numbers:
        more = ", ..." if len(numbers) > 5 or entries else ""
        message += f" (at line {', '.join(map(str, numbers[:5]))}{more})"
    return [{"id": "skipped-lines", "message": message}]
