"""Versions as they are found, which is often not PEP 440: ``9e``, ``535.104.05``, ``2024a``."""

from __future__ import annotations

import re

# packaging refuses much of what is found, and importing it is slow, so it gets only close calls.
_RELEASE = re.compile(r"\s*[vV]?(?:\d{1,9}!)?(\d{1,30}(?:\.\d{1,30}){0,20})")
_FIRST_CALENDAR_YEAR = 1990


def release(text: object) -> tuple[int, ...] | None:
    """The leading numbers, or None if there are none."""
    match = _RELEASE.match(str(text))
    return tuple(map(int, match[1].split("."))) if match else None


def padded(numbers: tuple[int, ...], length: int) -> tuple[int, ...]:
    return numbers + (0,) * (length - len(numbers))


def local_tag(text: object) -> str:
    return str(text).partition("+")[2].lower()


def same_public_version(a: object, b: object) -> bool:
    """Whatever their local tags. ``1.26`` is ``1.26.0``, and ``1.0-RC1`` is ``1.0rc1``."""
    first, second = (str(text).partition("+")[0].lower() for text in (a, b))
    if first == second or padded(release(a) or (), 21) != padded(release(b) or (), 21):
        return first == second
    from packaging.utils import canonicalize_version

    return canonicalize_version(first[:200]) == canonicalize_version(second[:200])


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


def is_range(text: object) -> bool:
    return isinstance(text, str) and text.startswith(("<", ">", "==", "!=", "~="))


def may_be_one_version(a: str, b: str) -> bool:
    """Whether a range holds a version, or two ranges have one in common."""
    from packaging.specifiers import SpecifierSet

    ranges = ",".join(text[:2000] for text in (a, b) if is_range(text))
    versions = [text[:200] for text in (a, b) if not is_range(text)]
    if not versions:
        # What two ranges share starts at one of their bounds, or just after it.
        bounds = filter(None, map(release, re.split(r"[<>=!~,]+", ranges + ",0")))
        near = (n for b in bounds for n in (b, (*padded(b, 9), 1), (*b[:-1], b[-1] + 1)))
        versions = [".".join(map(str, numbers)) for numbers in near]
    elif not re.fullmatch(r"[\d.]+(?:(?:a|b|rc|\.?post|\.?dev)\d+)*(?:\+[\w.]+)?", versions[0]):
        versions = [".".join(map(str, release(versions[0]) or ()))]
    try:
        return any(not v or SpecifierSet(ranges).contains(v, prereleases=True) for v in versions)
    except ValueError:
        return True
