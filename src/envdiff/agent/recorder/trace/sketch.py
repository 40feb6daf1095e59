"""A sketch of some numbers: a digest, statistics and a few random projections.

Each projection is a sum of the numbers under fixed random signs. So the distance between two
sketches estimates the distance between the arrays, neither of which is kept. All sums are in
float64 and in a fixed order, and the signs come from a hash, not from any generator of the job's.
"""

from __future__ import annotations

import binascii
import functools
import hashlib
import math
import operator
import struct
import sys
from typing import Any, Callable, Iterable, NamedTuple, Sequence, Tuple, Union

PROJECTIONS = 8
GRID = (2, 3, 4)
"""The first and last row of a batch; the first, middle and last position; channels by quarters."""

_GRID_CHANNELS = (16, 64)
_BUCKETS = 127
_BLOCK = _BUCKETS * 256
_LARGEST = 1e140
"""Values are clipped to this, so that their squares can be summed."""


class Sketch(NamedTuple):
    """Non-finite elements are counted, and are zero in the norm and the projections."""

    digest: str
    dtype: str
    shape: str
    norm: float
    zeros: float
    """The share of elements that are zero."""
    nans: int
    infinities: int
    projections: str
    """Little-endian doubles, in base64."""


Sketching = Union[Sketch, Callable[[], Sketch]]
"""A sketch, or what will make it from a copy of the values."""

_Sums = Tuple[float, int, int, int, Sequence[float]]
"""Of squares, zeros, NaNs and infinities, and the projections."""


def digest_of(data: Any, shape: str) -> str:
    digest = hashlib.sha256(shape.encode() + b":")
    digest.update(data)
    return digest.hexdigest()[:16]


def digest_of_all(digests: Iterable[tuple[str, str]]) -> str:
    """Of several arrays, from their names and digests."""
    return digest_of(ascii(sorted(digests)).encode(), "")


def shape_text(shape: Iterable[int]) -> str:
    return "x".join(map(str, shape))


def make_sketch(digest: str, dtype: str, shape: str, data: Any, code: str) -> Sketch:
    """``data`` is a buffer of the numbers that ``code`` stands for in the struct module."""
    numpy: Any = sys.modules.get("numpy")
    if hasattr(numpy, "errstate"):
        values = numpy.frombuffer(data, code)
        with numpy.errstate(all="ignore"):
            squares, zeros, nans, infinities, projections = _sums_in_numpy(numpy, values)
    else:
        values = memoryview(data).cast("B").cast(code)  # type: ignore[call-overload]
        squares, zeros, nans, infinities, projections = _sums_in_python(values)
    norm, share = float(f"{math.sqrt(squares):.4g}"), round(zeros / max(len(values), 1), 3)
    return Sketch(digest, dtype, shape, norm, share, nans, infinities, _packed("d", projections))


def _packed(code: str, numbers: Sequence[float]) -> str:
    data = struct.pack(f"<{len(numbers)}{code}", *numbers)
    return binascii.b2a_base64(data, newline=False).decode()


def grid_of(array: Any) -> str | None:
    """Sums over a few parts of an array of (batch, ..., position, channel), in base64."""
    fewest, most = _GRID_CHANNELS
    shape = array.shape
    if len(shape) < 3 or shape[-1] < fewest or 0 in shape or "float" not in str(array.dtype):
        return None
    between, channels = (0,) * (len(shape) - 3), slice(None, None, -(-shape[-1] // most))
    places = [(row, at) for row in (0, shape[0] - 1) for at in (0, shape[-2] // 2, shape[-2] - 1)]
    quarters = {}
    for row, at in set(places):
        values = array[(row, *between, at, channels)].tolist()
        width = len(values) // GRID[-1]
        quarters[row, at] = [sum(values[n * width : (n + 1) * width]) for n in range(GRID[-1])]
    return _packed("f", [x if abs(x) < 1e38 else 0 for place in places for x in quarters[place]])


def random_bytes(purpose: str, count: int) -> bytes:
    return hashlib.shake_128(purpose.encode()).digest(count)


@functools.lru_cache(maxsize=64)
def signs(purpose: str, count: int) -> list[int]:
    return [1 if byte & 1 else -1 for byte in random_bytes(purpose, count)]


@functools.lru_cache(maxsize=None)
def _sign_arrays(numpy: Any) -> tuple[Any, Any]:
    def array(purpose: str, count: int) -> Any:
        return (numpy.frombuffer(random_bytes(purpose, count), "B") & 1) * 2.0 - 1.0

    return array("elements", _BLOCK), array("buckets", PROJECTIONS * _BUCKETS).reshape(-1, _BUCKETS)


def _sums_in_numpy(numpy: Any, values: Any) -> _Sums:
    element_signs, bucket_signs = _sign_arrays(numpy)
    add, buckets = numpy.add.reduce, 0.0
    squares, nans, infinities = 0.0, 0, 0
    starts = range(0, max(len(values), 1), _BLOCK)
    for start, sign in zip(starts, signs("blocks", len(starts))):
        part = values[start : start + _BLOCK]
        block = numpy.zeros(-(-len(part) // _BUCKETS) * _BUCKETS)
        block[: len(part)] = part
        square = add(block * block)
        if not square < _LARGEST:
            nans += int(numpy.isnan(block).sum())
            infinities += int(numpy.isinf(block).sum())
            block = numpy.where(numpy.isfinite(block), block.clip(-_LARGEST, _LARGEST), 0)
            square = add(block * block)
        squares += float(square)
        block *= element_signs[: len(block)]
        sums = add(block.reshape(-1, _BUCKETS))
        buckets = buckets + sums if sign > 0 else buckets - sums
    zeros = int(numpy.count_nonzero(values == 0))
    return squares, zeros, nans, infinities, add(bucket_signs * buckets, 1).tolist()


def _sums_in_python(values: Any) -> _Sums:
    """The same sums, for a job that has not imported numpy."""
    buckets = [0.0] * _BUCKETS
    squares, zeros, nans, infinities = 0.0, 0, 0, 0
    starts = range(0, len(values), _BLOCK)
    for start, sign in zip(starts, signs("blocks", len(starts))):
        block = values[start : start + _BLOCK].tolist()
        zeros += block.count(0)
        square = sum(map(operator.mul, block, block))
        if not square < _LARGEST:
            nans += sum(map(math.isnan, block))
            infinities += sum(map(math.isinf, block))
            block = [max(-_LARGEST, min(x, _LARGEST)) if math.isfinite(x) else 0 for x in block]
            square = sum(map(operator.mul, block, block))
        squares += square
        block = list(map(operator.mul, block, signs("elements", _BLOCK)))
        for bucket in range(min(_BUCKETS, len(block))):
            buckets[bucket] += sign * sum(block[bucket::_BUCKETS])
    rows = signs("buckets", PROJECTIONS * _BUCKETS)
    projections = [
        sum(map(operator.mul, rows[n * _BUCKETS :], buckets)) for n in range(PROJECTIONS)
    ]
    return squares, zeros, nans, infinities, projections
