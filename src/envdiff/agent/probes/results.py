"""What is kept of a result: a digest, which tells if it differs, and a sample, by how much."""

from __future__ import annotations

import binascii
import hashlib
import math
import operator
import struct
import sys
from typing import Any

VERSIONS = {"probe.": 1}
"""The longest prefix of a probe's key gives its version. Other versions are never compared."""

_PICKS = 5
_SUMS = 3
_SAMPLE = struct.Struct(f"<If{_PICKS + 2 * _SUMS}d")
_LARGEST = 1e38


def version_of(key: str) -> int:
    return VERSIONS[max((prefix for prefix in VERSIONS if key.startswith(prefix)), key=len)]


def numbers(result: Any) -> list[float]:
    """Any nest of numbers, arrays, frames and text as a flat list, without types and shapes."""
    if isinstance(result, str):
        result = result.encode()
    if isinstance(result, (bytes, bytearray)):
        return list(result)
    if isinstance(result, complex):
        return [result.real, result.imag]
    if isinstance(result, (int, float)) or result is None:
        return [math.nan if result is None else result]
    for method in ("toarray", "to_numpy"):
        if hasattr(result, method):
            result = getattr(result, method)()
    if hasattr(result, "detach"):  # torch, which may have no numpy beside it
        return list(result.flatten().tolist())
    if hasattr(result, "dtype"):
        array = sys.modules["numpy"].asarray(result).ravel()
        flat: list[float] = (
            array.astype("f") if array.dtype.name == "bfloat16" else array
        ).tolist()
        return flat if array.dtype.kind in "biuf" else numbers(flat)
    if not isinstance(result, (list, tuple)):
        raise TypeError(f"a probe can't return {type(result).__name__}")
    if set(map(type, result)) <= {int, float}:
        return list(result)
    return [number for part in result for number in numbers(part)]


def digest(values: list[float]) -> str:
    if math.isnan(sum(values)):  # The sign and payload of a NaN mean nothing.
        values = [math.nan if value != value else value for value in values]
    return hashlib.sha256(struct.pack(f"<{len(values)}d", *values)).hexdigest()[:12]


def sample(values: list[float]) -> str:
    """The count, the largest size, a few elements, and a few sums that cover every element.

    Each sum is kept as two floats, so that the last bit of a single element still shows in it.
    Its signs alternate, so that an error which all elements share doesn't pile up.
    """
    if not math.isfinite(sum(values)):
        values = [value if math.isfinite(value) else 0.0 for value in values]
    values = values or [0.0]
    picks = [values[len(values) * (2 * i + 1) // (2 * _PICKS)] for i in range(_PICKS)]
    sums = []
    for start in range(_SUMS):
        part = [*values[start :: 2 * _SUMS], *map(operator.neg, values[start + _SUMS :: 2 * _SUMS])]
        rounded = math.fsum(part)
        sums += [rounded, math.fsum([*part, -rounded])]
    scale = min(max(max(values), -min(values)), _LARGEST)
    packed = _SAMPLE.pack(len(values), scale, *picks, *sums)
    return binascii.b2a_base64(packed, newline=False).decode()


def relative_error(a: object, b: object) -> float | None:
    """An estimate of the largest difference between two results, over their largest element.

    None if the samples can't tell. They may be a stranger's, and anything at all.
    """
    try:
        (count_a, scale_a, *left), (count_b, scale_b, *right) = (
            _SAMPLE.unpack(binascii.a2b_base64(text)) for text in (a, b) if isinstance(text, str)
        )
    except (ValueError, struct.error):
        return None
    scale = max(scale_a, scale_b)
    if count_a != count_b or not scale > 0:
        return None
    gaps = [x - y for x, y in zip(left, right)]
    picked = max(map(abs, gaps[:_PICKS]))
    summed = max(abs(high + low) for high, low in zip(gaps[_PICKS::2], gaps[_PICKS + 1 :: 2]))
    # If a pick differs then many elements do, and a sum grows with the square root of their count.
    error = max(picked, summed / max(1, math.sqrt(count_a / _SUMS) / 3)) if picked else summed
    return min(error / scale, 2.0) if 0 < error / scale < math.inf else None
