"""Which facts differ. Only what both sides know is compared."""

from __future__ import annotations

from typing import NamedTuple

from envdiff.common.versions import is_range, local_tag, may_be_one_version, same_public_version
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Gap, Scalar, Value, lookup
from envdiff.model.report import Difference, NotCompared, SideName
from envdiff.ranking.differences.equality import equal

SYMPTOM_PREFIXES = ("probe.", "output.", "trace.")
_VERSIONED = ("package.", "library.", "python.version")


class Comparison(NamedTuple):
    differences: dict[str, Difference]
    equal: set[str]
    not_compared: list[NotCompared]


def options(value: Value) -> tuple[Scalar, ...]:
    return value if isinstance(value, tuple) else (value,)


def differs(key: str, a: Value, b: Value) -> bool | None:
    """None where a value is unreadable or a range, and so may or may not be the other."""
    if _is_digest(key) and None in (a, b):
        return None
    answer: bool | None = True
    for first in options(a):
        for second in options(b):
            if None in (first, second):
                if first is second:
                    return False
            elif UNREADABLE in (first, second):
                answer = None
            elif _has_range(key, first, second):
                answer = None if may_be_one_version(str(first), str(second)) else answer
            elif equal(key, first, second):
                return False
    return answer


def _has_range(key: str, *values: Scalar) -> bool:
    return key.startswith(_VERSIONED) and any(map(is_range, values))


def _is_digest(key: str) -> bool:
    """Only a wheel has one, and the first release recorded none for pure Python."""
    return key.startswith("build.") and key.endswith(".digest")


def compare_facts(a: Fingerprint, b: Fingerprint) -> Comparison:
    sides: dict[SideName, Fingerprint] = {"a": a, "b": b}
    result = Comparison({}, set(), [])
    gaps: set[tuple[SideName, Gap]] = set()
    for side, fingerprint in sides.items():
        gaps |= {(side, Gap(key, "failed", why)) for key, why in fingerprint.failed.items()}
        gaps |= {(side, Gap(key, "unknown", why)) for key, why in fingerprint.unknown.items()}
    for key in sorted({*a.facts, *b.facts, *a.candidates, *b.candidates}):
        first, second = lookup(a, key), lookup(b, key)
        if isinstance(first, Gap) or isinstance(second, Gap):
            values = zip(sides, (first, second), strict=True)
            gaps |= {(side, value) for side, value in values if isinstance(value, Gap)}
        elif not key.startswith(SYMPTOM_PREFIXES) and not _says_nothing_new(key, a, b):
            answer = differs(key, first, second)
            if answer is None:
                gaps.add(_doubt(key, first, second))
                # A requirement that is met is as equal as it can be.
                if _has_range(key, *options(first), *options(second)):
                    result.equal.add(key)
            elif answer and not _builds_agree(key, a, b):
                result.differences[key] = Difference(first, second)
            else:
                result.equal.add(key)
    result.not_compared.extend(
        sorted(NotCompared(gap.pattern, side, gap.kind, gap.reason) for side, gap in gaps)
    )
    return result


def _doubt(key: str, a: Value, b: Value) -> tuple[SideName, Gap]:
    vague = [v is None or UNREADABLE in options(v) or _has_range(key, *options(v)) for v in (a, b)]
    side: SideName = "a" if vague[0] else "b"
    if None in (a, b):
        return side, Gap("build.*.digest", "unknown", "not recorded for every package")
    if UNREADABLE in (*options(a), *options(b)):
        return side, Gap(key, "unknown", "present, but its value is not known")
    return side, Gap(key, "unknown", "only a range is given, which the other side may meet")


def _says_nothing_new(key: str, a: Fingerprint, b: Fingerprint) -> bool:
    """Of course another version has other files, and conda's build has no wheel's digest."""
    if not _is_digest(key):
        return False
    name = key.split(".")[1]
    versions, wheels, condas = (
        [side.facts.get(other) for side in (a, b)]
        for other in (f"package.{name}", f"build.{name}.wheel", f"build.{name}.conda")
    )
    if key in a.facts and key in b.facts and any(wheels):
        return False
    return not equal(f"package.{name}", *versions) or (any(condas) and not all(condas))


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
