"""Which facts differ. Only what both sides know is compared."""

from __future__ import annotations

from typing import NamedTuple

from envdiff.common.versions import local_tag, same_public_version
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Gap, Scalar, Value, lookup
from envdiff.model.report import Difference, NotCompared
from envdiff.ranking.differences.equality import equal

SYMPTOM_PREFIXES = ("probe.", "output.", "trace.")


class Comparison(NamedTuple):
    differences: dict[str, Difference]
    equal: set[str]
    not_compared: list[NotCompared]


def options(value: Value) -> tuple[Scalar, ...]:
    return value if isinstance(value, tuple) else (value,)


def differs(key: str, a: Value, b: Value) -> bool | None:
    """None where a value is present but unreadable, and so may or may not be the other."""
    answer: bool | None = True
    for first in options(a):
        for second in options(b):
            if UNREADABLE in (first, second) and None not in (first, second):
                answer = None
            elif equal(key, first, second):
                return False
    return answer


def compare_facts(a: Fingerprint, b: Fingerprint) -> Comparison:
    sides = {"a": a, "b": b}
    result = Comparison({}, set(), [])
    gaps = {
        (side, Gap(pattern, kind, reason))
        for side, fingerprint in sides.items()
        for kind, section in (("failed", fingerprint.failed), ("unknown", fingerprint.unknown))
        for pattern, reason in section.items()
    }
    for key in sorted({*a.facts, *b.facts, *a.candidates, *b.candidates}):
        first, second = lookup(a, key), lookup(b, key)
        if isinstance(first, Gap) or isinstance(second, Gap):
            gaps |= {(s, v) for s, v in (("a", first), ("b", second)) if isinstance(v, Gap)}
        elif not key.startswith(SYMPTOM_PREFIXES):
            answer = differs(key, first, second)
            if answer is None:
                side = "a" if UNREADABLE in options(first) else "b"
                gaps.add((side, Gap(key, "unknown", "present, but its value is not known")))
            elif answer and not _builds_agree(key, a, b):
                result.differences[key] = Difference(first, second)
            else:
                result.equal.add(key)
    result.not_compared.extend(
        sorted(NotCompared(gap.pattern, side, gap.kind, gap.reason) for side, gap in gaps)
    )
    return result


def stated_variant(fingerprint: Fingerprint, key: str) -> str:
    """A package's local tag, from its version or else from its build facts."""
    variant = fingerprint.facts.get(f"build.{key.partition('.')[2]}.variant")
    return local_tag(fingerprint.facts.get(key)) or str(variant or "")


def _builds_agree(key: str, a: Fingerprint, b: Fingerprint) -> bool:
    """Whether build facts show that 1.7.1 and 1.7.1+cu110 are the same thing."""
    first, second = a.facts.get(key), b.facts.get(key)
    if not key.startswith("package.") or bool(local_tag(first)) == bool(local_tag(second)):
        return False
    builds = (f"build.{key.partition('.')[2]}.{part}" for part in ("digest", "cuda"))
    return same_public_version(first, second) and (
        stated_variant(a, key) == stated_variant(b, key)
        or any(a.facts.get(k) == b.facts.get(k) not in (None, UNREADABLE) for k in builds)
    )
