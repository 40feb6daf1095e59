"""Versions as they are found, which is often not PEP 440: ``9e``, ``535.104.05``, ``2024a``."""

from __future__ import annotations

import re
from functools import lru_cache

_RELEASE = re.compile(r"v?(?:\d{1,9}!)?(\d{1,30}(?:\.\d{1,30}){0,20})(.*)", re.S)
_FIRST_CALENDAR_YEAR = 1990


@lru_cache(maxsize=4096)
def _split(text: str) -> tuple[tuple[int, ...], str] | None:
    match = _RELEASE.fullmatch(text.partition("+")[0].strip().lower())
    return (tuple(map(int, match[1].split("."))), match[2]) if match else None


def release(text: object) -> tuple[int, ...] | None:
    """The leading numbers, or None if there are none."""
    parts = _split(str(text))
    return parts[0] if parts else None


def padded(numbers: tuple[int, ...], length: int) -> tuple[int, ...]:
    return numbers + (0,) * (length - len(numbers))


def local_tag(text: object) -> str:
    return str(text).partition("+")[2].lower()


def same_public_version(a: object, b: object) -> bool:
    """Whatever their local tags. ``1.26`` is ``1.26.0``, and ``1.0-RC1`` is ``1.0rc1``."""
    first, second = _split(str(a)), _split(str(b))
    if first is None or second is None:
        return a == b
    same_suffix = re.sub("[-_.]", "", first[1]) == re.sub("[-_.]", "", second[1])
    return same_suffix and padded(first[0], 21) == padded(second[0], 21)


def same_version(a: object, b: object) -> bool:
    return same_public_version(a, b) and local_tag(a) == local_tag(b)


def step(a: object, b: object) -> str:
    """``presence``, ``major``, ``minor``, ``patch``, ``variant``, or ``other`` for non-versions."""
    if a is None or b is None:
        return "presence"
    first, second = release(a), release(b)
    if first is None or second is None:
        return "other"
    if same_public_version(a, b):
        return "variant"
    if first[0] != second[0]:
        return "minor" if min(first[0], second[0]) >= _FIRST_CALENDAR_YEAR else "major"
    return "minor" if padded(first, 2)[1] != padded(second, 2)[1] else "patch"


def is_step(a: object, b: object, least: str | None) -> bool:
    """Whether a change is of the kind that a rule or a group asks for, or a larger one."""
    return least is None or step(a, b) in (("minor", "major") if least == "minor" else (least,))
