"""The fingerprint: facts that are known, known to be absent, or unknown."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from envdiff import _as_html
from envdiff.agent.shared import canonical
from envdiff.common.errors import EnvdiffError
from envdiff.common.patterns import GlobMap
from envdiff.common.text import plural, shorten
from envdiff.model.evidence import Evidence, checked

Scalar = str | int | float | bool | None
Value = Scalar | tuple[Scalar, ...]
"""A fact, or the candidates of which it is one."""
GapKind = Literal["failed", "unknown"]

UNREADABLE = "unknown"
"""The value of a fact that is present, but could not be read or was withheld."""

MAX_FACTS = 200_000
MAX_KEY_LENGTH = 1_000
MAX_VALUE_LENGTH = 20_000
_COVERAGE = ("complete", "unknown", "failed", "candidates")
_MAX_INNER_STARS = 100


class Gap(NamedTuple):
    """Why a fingerprint can't tell a fact."""

    pattern: str
    kind: GapKind
    reason: str


@dataclass(frozen=True, repr=False)
class Fingerprint:
    """One environment. Public: ``facts``, ``id``, ``to_json`` and ``save``."""

    facts: dict[str, Scalar]
    complete: list[str] = field(default_factory=list)
    unknown: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    candidates: dict[str, list[Scalar]] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=lambda: Evidence())
    about: dict[str, Any] = field(default_factory=dict)
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields and evidence that this release can't read, kept so that saving loses nothing."""

    @property
    def id(self) -> str:
        """A digest of the facts and their coverage."""
        return canonical.digest(self._document())

    def to_json(self) -> str:
        """The canonical text: sorted keys, one fact a line."""
        return canonical.dumps(self._document())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the canonical text atomically."""
        from envdiff.common.files import write_file

        write_file(os.fspath(path), self.to_json())

    def _repr_html_(self) -> str:
        return _as_html(self)

    def __repr__(self) -> str:
        label = shorten(repr(self.about.get("label") or self.id[7:19]), 60)
        return f"<Fingerprint {label}: {plural(len(self.facts), 'fact')}>"

    def _document(self) -> dict[str, Any]:
        return {
            **self.extra,
            "facts": self.facts,
            "complete": self.complete,
            "unknown": self.unknown,
            "failed": self.failed,
            "candidates": self.candidates,
            "evidence": {**self.extra.get("evidence", {}), **self.evidence},
            "about": self.about,
        }

    @cached_property
    def _coverage(self) -> tuple[GlobMap[Value | Gap], ...]:
        """What stands for a key that is not a fact, in order of precedence."""
        return (
            GlobMap({key: tuple(options) for key, options in self.candidates.items()}),
            GlobMap({key: Gap(key, "failed", why) for key, why in self.failed.items()}),
            GlobMap({key: Gap(key, "unknown", why) for key, why in self.unknown.items()}),
            GlobMap(dict.fromkeys(self.complete)),
        )


def lookup(fingerprint: Fingerprint, key: str) -> Value | Gap:
    """A fact's value, its candidates, ``None`` if it is absent, or the gap that hides it."""
    if key in fingerprint.facts:
        return fingerprint.facts[key]
    for coverage in fingerprint._coverage:
        if (pattern := coverage.pattern(key)) is not None:
            return coverage.values[pattern]
    return Gap(key.partition(".")[0] + ".*" if "." in key else key, "unknown", "not recorded")


def from_document(document: object) -> Fingerprint:
    """Validate parsed JSON. The caller puts the file's name before an error's message."""
    _check_format(document.get("format", 1) if isinstance(document, dict) else 1)
    if not isinstance(document, dict) or not {"format", "facts"} <= document.keys():
        raise EnvdiffError('not a fingerprint, which needs "format" and "facts"')
    sections = {name: document[name] for name in canonical.SECTIONS if name in document}
    for name, section in sections.items():
        _check_section(name, section)
    known = {"format", "id", *canonical.SECTIONS}
    extra = {name: value for name, value in document.items() if name not in known}
    sections["evidence"], unread = checked(sections.get("evidence", {}))
    return Fingerprint(**sections, extra={**extra, "evidence": unread} if unread else extra)


def _check_format(number: object) -> None:
    if type(number) is not int or number < 1:
        raise EnvdiffError(f'"format" must be a whole number such as 1, not {_quote(number)}')
    if number > canonical.FORMAT:
        raise EnvdiffError(
            f"format {_quote(number)} is newer than this envdiff reads ({canonical.FORMAT}); "
            "upgrade envdiff"
        )


def _is_scalar(value: object) -> bool:
    if isinstance(value, str):
        return len(value) <= MAX_VALUE_LENGTH
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or (isinstance(value, int) and value.bit_length() <= 256)


def _is_candidate_list(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_scalar, value))


_ENTRIES: Mapping[str, tuple[Callable[[object], bool], str]] = {
    "facts": (
        _is_scalar,
        f"null, true, false, a finite number or text of at most {MAX_VALUE_LENGTH:,} characters",
    ),
    "unknown": (lambda reason: isinstance(reason, str), "a reason, as text"),
    "failed": (lambda reason: isinstance(reason, str), "a reason, as text"),
    "candidates": (_is_candidate_list, "a list of one or more values"),
}


def _check_section(name: str, section: Any) -> None:
    if name == "complete":
        if not isinstance(section, list) or not all(isinstance(key, str) for key in section):
            raise EnvdiffError('"complete" must be a list of patterns, such as ["package.*"]')
    elif not isinstance(section, dict):
        raise EnvdiffError(f'"{name}" must be an object, not {_quote(section)}')
    if len(section) > MAX_FACTS:
        raise EnvdiffError(f'"{name}" has {len(section):,} entries; the limit is {MAX_FACTS:,}')
    if max(map(len, section), default=0) > MAX_KEY_LENGTH:
        raise EnvdiffError(f'a key in "{name}" is over the limit of {MAX_KEY_LENGTH:,} characters')
    if name in _COVERAGE and sum("*" in key[:-1] for key in section) > _MAX_INNER_STARS:
        raise EnvdiffError(f'"{name}" has over {_MAX_INNER_STARS} patterns with a * before the end')
    if name in _ENTRIES:
        is_valid, expected = _ENTRIES[name]
        for key, value in section.items():
            if not is_valid(value):
                raise EnvdiffError(f'{_quote(key)} in "{name}" must be {expected}')


def _quote(value: object) -> str:
    return shorten(repr(value), 60)
