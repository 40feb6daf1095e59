"""Whether two outputs differ, and by how much."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from envdiff.common.text import plural, shorten
from envdiff.measure.outputs.model import MAX_COMPACT_PARTS, Output, Part
from envdiff.measure.scale import ROUNDING_BELOW, Size, size_of

_TEXTS = ("printed", "fields")


class Drift(NamedTuple):
    detail: str
    """Reads on from the output's name: "differs by 3e-07 in 2 of 10 numbers"."""
    max_relative_error: float | None = None
    size: Size | None = None
    """None if the output can't tell, as when it is a digest."""


def compare(a: Output, b: Output, rtol: float = 0.0, atol: float = 0.0) -> Drift | None:
    """None if they agree: bit for bit, or with a tolerance ``|a - b| <= atol + rtol * max``.

    Words, shapes and opaque files must be equal whatever the tolerance, and so must an output
    of which only a sample was kept.
    """
    if a.digest == b.digest:
        return None
    drifts = {
        name: drift
        for name, part in a.parts.items()
        if name in b.parts and (drift := _compare_parts(part, b.parts[name], rtol, atol))
    }
    if lone := sorted(a.parts.keys() ^ b.parts.keys()):
        what = f"has {shorten(lone[0], 80)} on one side only" if lone[0] else "is empty on one side"
        drifts.setdefault("", Drift(what))
    if not drifts:
        explained = any(part.digest != b.parts[name].digest for name, part in a.parts.items())
        may_be_cut = len(a.parts) == MAX_COMPACT_PARTS
        return None if explained and not may_be_cut else Drift("differs")
    name, worst = max(drifts.items(), key=lambda item: item[1].max_relative_error or 0.0)
    others = f", and {plural(len(drifts) - 1, 'other part')}" if len(drifts) > 1 else ""
    where = f" ({shorten(name, 80)}{others})" if name else ""
    return worst._replace(detail=worst.detail + where)


def _compare_parts(a: Part, b: Part, rtol: float, atol: float) -> Drift | None:
    if (a.kind, a.form, a.digest) == (b.kind, b.form, b.digest):
        return None
    if "bytes" in (a.kind, b.kind):
        return Drift("has other bytes")
    is_text = a.kind in _TEXTS
    if a.form != b.form and not is_text:
        return Drift(f"has shape {a.form} against {b.form}", None, "behaviour")
    if a.length != b.length:
        return Drift(f"has {plural(a.length, 'number')} against {b.length:,}")
    drift = _compare_numbers(a, b, rtol, atol) if a.stride == b.stride else None
    if drift is not None:
        if a.kind != b.kind:
            return drift._replace(detail=f"{drift.detail}, as {a.kind} against {b.kind}")
        return drift
    if a.form != b.form:
        return Drift("has the same numbers but other words" if a.length else "has other words")
    if max(a.stride, b.stride) > 1:
        return _between_samples(a, b)
    if rtol or atol:
        return None
    if a.kind != b.kind:
        return Drift(f"has the same values as {a.kind} and as {b.kind}", 0.0)
    return Drift("differs only in the sign of a zero, or in digits beyond a double", 0.0)


def _compare_numbers(a: Part, b: Part, rtol: float, atol: float) -> Drift | None:
    floor = 0.0 if a.kind in _TEXTS else _magnitude(a.numbers, b.numbers)
    errors = array("d")
    telling = array("d")
    not_finite = 0
    for x, y in zip(a.numbers, b.numbers, strict=True):
        if x == y or (math.isnan(x) and math.isnan(y)):
            continue
        if not (math.isfinite(x) and math.isfinite(y)):
            not_finite += 1
        elif abs(x - y) > atol + rtol * max(abs(x), abs(y)):
            scale = max(abs(x), abs(y), floor)
            errors.append(abs(x - y) / scale if scale < 1e300 else abs(x / scale - y / scale))
            if a.kind not in _TEXTS or errors[-1] < ROUNDING_BELOW or _is_resolved(x, y):
                telling.append(errors[-1])
    among = f"of {plural(len(a.numbers), 'number' if a.stride == 1 else 'sampled number')}"
    if not_finite:
        detail = f"is NaN or infinite on one side in {not_finite:,} {among}"
        return Drift(detail, max(errors, default=None), "behaviour")
    if not errors:
        return None
    # A log mixes quantities, and a residual near zero is all error: go by the middle one.
    typical = sorted(telling)[(len(telling) - 1) // 2 if a.kind in _TEXTS else -1] if telling else 0
    detail = f"differs by {max(errors):.1e} in {len(errors):,} {among}"
    return Drift(detail, max(errors), size_of(typical, a.kind, b.kind) if telling else None)


def _magnitude(*samples: Sequence[float]) -> float:
    """An element that cancels to nearly zero is judged against the size of its array."""
    count = sum(map(len, samples))
    return sum(abs(x) / count for numbers in samples for x in numbers if math.isfinite(x))


def _is_resolved(x: float, y: float) -> bool:
    """False for 0.1234 against 0.1235: the smallest change can tip the last printed digit."""
    first, second = Decimal(repr(x)).normalize(), Decimal(repr(y)).normalize()
    last_place = min(0, int(first.as_tuple().exponent), int(second.as_tuple().exponent))
    return abs(first - second) > Decimal(1).scaleb(last_place)


def _between_samples(a: Part, b: Part) -> Drift:
    """Few numbers differ, or the sample would show it, so a block's sum moves as they do."""
    moves = [abs(x - y) for x, y in zip(a.sums, b.sums, strict=False) if math.isfinite(x - y)]
    move, magnitude = max(moves, default=0.0), _magnitude(a.numbers, b.numbers)
    if not move:
        return Drift(f"differs in a few of {a.length:,} numbers")
    error = move / max(move, magnitude)
    detail = f"differs by about {error:.1e} in a few of {a.length:,} numbers"
    return Drift(detail, error, size_of(error, a.kind, b.kind))
