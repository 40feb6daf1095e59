"""What a reader has learnt from one listing."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from envdiff.agent.shared.names import normalize
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import describe, shorten
from envdiff.common.versions import is_range
from envdiff.model.evidence.environment import CondaPackage
from envdiff.model.fingerprint import MAX_FACTS, UNREADABLE, Scalar
from envdiff.readers.pasted import Line

NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,199}"
VERSION = r"v?[0-9][A-Za-z0-9_.+!-]{0,199}"


class AmbiguousError(EnvdiffError):
    """What was read can't all be true of one environment."""


@dataclass
class Listing:
    source: str
    facts: dict[str, Scalar] = field(default_factory=dict)
    complete: set[str] = field(default_factory=set)
    unknown: dict[str, str] = field(default_factory=dict)
    candidates: dict[str, list[Scalar]] = field(default_factory=dict)
    conditions: dict[str, list[dict[str, Scalar]]] = field(default_factory=dict)
    dependencies: dict[str, list[str]] = field(default_factory=dict)
    conda: dict[str, CondaPackage] = field(default_factory=dict)
    providers: dict[str, list[str]] = field(default_factory=dict)
    absent_builds: set[tuple[str, str]] = field(default_factory=set)
    """Such as ``("commit", "numpy")``, where numpy is known to be a release."""
    warnings: list[dict[str, str]] = field(default_factory=list)
    line: int = 0
    """Where it starts in the file."""
    is_typed: bool = False
    """A person wrote it, so a tool's word outranks it."""
    skipped: int = 0
    """Entries of a structured file that were not understood."""

    def add(self, key: str, value: Scalar) -> None:
        """Record a fact. A second mention may be more exact, but must not disagree."""
        known = self.facts.get(key, value)
        if known == value or _refines(key, value, known):
            self.facts[key] = value
        elif not _refines(key, known, value):
            one, other = (shorten(describe(key, side), 60) for side in (known, value))
            raise AmbiguousError(
                f"ambiguous: {key} is given as both {one} and {other}; "
                "keep one environment in each file, or give `compare` this file alone"
            )
        if len(self.facts) > MAX_FACTS:
            raise EnvdiffError(f"too many facts: the limit is {MAX_FACTS:,}")

    def add_commit(self, name: str, commit: object) -> None:
        """Of a package from a repository, or None for a release. A branch names no commit."""
        if commit is None:
            self.absent_builds.add(("commit", normalize(name)))
        else:
            is_commit = re.fullmatch("[0-9a-f]{7,64}", str(commit))
            self.facts[f"build.{normalize(name)}.commit"] = str(commit) if is_commit else UNREADABLE

    def add_series(self, key: str, version: str) -> None:
        """A version that stands for any that starts so, as 1.26 may for 1.26.4."""
        self.conditions[key] = [{"value": version, "when": "series"}]

    def depends(self, name: str, requirements: Iterable[object]) -> None:
        """Record edges, from names or from requirements that start with one."""
        found = (re.match(NAME, text) for text in requirements if isinstance(text, str))
        if names := [normalize(match[0]) for match in found if match]:
            self.dependencies.setdefault(normalize(name), []).extend(names)


Reading = tuple[list[Listing], list[Line]]
"""What a reader of lines learnt, and the lines that it did not understand."""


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
    """Versions or ranges that each hold under a PEP 508 marker, or always under the empty one."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.options: dict[str, dict[tuple[str, str], None]] = defaultdict(dict)

    def add(self, key: str, version: str, marker: str = "") -> None:
        self.options[key][version, marker] = None

    def settle(self) -> None:
        """A version that always holds becomes a fact, and the rest become candidates."""
        everywhere = {"", self._supported_pythons()}
        for key, options in self.options.items():
            versions: list[Scalar] = [*sorted({_as_fact(version) for version, _ in options})]
            if certain := [version for version, marker in options if marker in everywhere]:
                for version in certain:
                    self.listing.add(key, _as_fact(version))
                ranges = ",".join(filter(is_range, certain))
                if ranges and self.listing.facts[key] == UNREADABLE:
                    self.listing.conditions[key] = [{"value": ranges, "when": ""}]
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


def _as_fact(version: str) -> str:
    return UNREADABLE if is_range(version) else version


def only_about_python(marker: str) -> bool:
    words = set(re.findall(r"[a-z_]+", marker))
    return words <= {"python_version", "python_full_version", "and", "or", "not", "in"}


def conditions(options: Iterable[tuple[Scalar, str]]) -> list[dict[str, Scalar]]:
    """The evidence for a package that is absent wherever none of its markers holds."""
    return [{"value": v, "when": marker} for v, marker in (*options, (None, "otherwise"))]
