"""Comparing the digests of two calls' inputs or outputs, and sizing a change from its sketch."""

from __future__ import annotations

import math
import struct
from typing import NamedTuple

from envdiff.agent.recorder.calls.digests import FLOAT_TYPES, NORM_BITS, PRIVATE

_LAST_PLACE = {"p": 2.0**-52, "d": 2.0**-52, "f": 2.0**-23, "h": 2.0**-10, "b": 2.0**-7}
_NORM_DIGITS = 14
_FRACTION_BITS = 52


class Leaf(NamedTuple):
    """One array, number or table within a value."""

    letter: str
    digest: str
    sketch: str

    @property
    def type(self) -> str:
        return FLOAT_TYPES.get(self.letter.lower(), "exact")


Leaves = dict[str, Leaf]


def parse(text: str) -> Leaves:
    leaves = {}
    for entry in text.split():
        name, _, leaf = entry.partition("=")
        digest, _, sketch = leaf[1:].partition(":")
        leaves[name] = Leaf(leaf[:1], digest, sketch)
    return leaves


def comparable(a: Leaves, b: Leaves) -> list[str]:
    """A sample says nothing about a whole."""
    return [
        name for name in a if name in b and a[name].letter.isupper() == b[name].letter.isupper()
    ]


def differing(a: Leaves, b: Leaves) -> list[str]:
    return [name for name in comparable(a, b) if a[name].digest != b[name].digest]


def retyped(a: Leaves, b: Leaves) -> list[str]:
    return [name for name in comparable(a, b) if a[name].letter != b[name].letter]


def public(names: list[str]) -> list[str]:
    return [name for name in names if not name.startswith(PRIVATE)]


def relative_error(a: Leaf, b: Leaf) -> float | None:
    """An estimate of |a - b| / max(|a|, |b|), up to 1. None without a sketch of each."""
    if a.digest == b.digest:
        return 0.0
    try:
        (norm_a, *first), (norm_b, *second) = _unpacked(a.sketch), _unpacked(b.sketch)
        turned = math.dist(first, second) / math.sqrt(len(first))
    except (ValueError, ArithmeticError, struct.error):
        return None
    apart = abs(norm_a - norm_b)
    if min(apart, 2**NORM_BITS - apart) >= 2**_FRACTION_BITS or not turned < 1:
        return 1.0
    low, high = sorted((_mantissa(norm_a), _mantissa(norm_b)))
    # The two may lie on either side of a power of two.
    crosses = int(norm_a) >> _FRACTION_BITS != int(norm_b) >> _FRACTION_BITS
    stretched = 1 - high / (2 * low) if crosses else (high - low) / high
    # Rounding can hide a change in a few last bits from the sums.
    least = min(_LAST_PLACE.get(leaf.letter.lower(), 0.0) for leaf in (a, b)) / 2
    return float(f"{min(math.hypot(stretched, turned), 1.0) or least:.2g}")


def _unpacked(sketch: str) -> list[float]:
    ratios = bytes.fromhex(sketch[_NORM_DIGITS:])
    return [int(sketch[:_NORM_DIGITS], 16), *struct.unpack(f">{len(ratios) // 8}d", ratios)]


def _mantissa(norm: float) -> float:
    return float(1 + norm % 2**_FRACTION_BITS / 2**_FRACTION_BITS)
