"""A digest of some numbers' bits, and a sketch that sizes a change but holds none of them.

A leaf is ``<type><digest>[:<sketch>]``. The type is a letter, and a capital if only a sample was
read. The sketch is the low bits of the norm, and projections divided by the norm.
"""

from __future__ import annotations

import sys
from _blake2 import blake2b
from _struct import pack, unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Sequence

FLOAT_TYPES = {"d": "float64", "f": "float32", "h": "float16", "b": "bfloat16", "p": "float"}
"""Python's own float is apart: beside a float32 array, it gives another type than numpy's."""
EXACT = "i"
PRIVATE = "_"
"""Starts the name of a leaf that a library keeps to itself, and may lay out anew."""
SAMPLE = 16_384
FIRST_ROUNDS = 16
"""How many rounds of a function or a loop are watched before any is skipped."""
NORM_BITS = 55
"""All of the fraction and three bits of the exponent: no magnitude can be read from them."""
_FEW = 8
_PROJECTIONS = 3
_FOLDED_FROM = 1 << 16
_FOLD_WIDTH = 1021
_signs: dict[str, Any] = {}


def short_digest(data: Any, size: int = 6) -> str:
    return blake2b(data, digest_size=size).hexdigest()


def step_for(count: int, most: int = SAMPLE) -> int:
    """Odd, so that a sample doesn't stay in one column of the usual shapes."""
    return -(-count // most) | 1


def of_floats(numbers: Sequence[float], shape: str, sketched: bool) -> str:
    """The same leaf as for an array of them."""
    leaf = "d" + short_digest(shape.encode() + pack(f"<{len(numbers)}d", *numbers))
    if not sketched:
        return leaf
    sample = [x for x in numbers[:: step_for(len(numbers))] if x - x == 0]
    sums = [sum(map(float.__mul__, sample, row)) for row in _sign_rows(len(sample))]
    return leaf + _sketch(sum(map(float.__mul__, sample, sample)), sums)


def of_integers(numbers: Sequence[int], shape: str) -> str:
    wrapped = [(number + 2**63) % 2**64 - 2**63 for number in numbers]
    return EXACT + short_digest(shape.encode() + pack(f"<{len(numbers)}q", *wrapped))


def of_array(flat: Any, shape: str, sketched: bool) -> str:
    """For a contiguous numpy array of numbers, of one dimension."""
    numpy = sys.modules["numpy"]
    with numpy.errstate(all="ignore"):
        if flat.dtype.kind == "c":
            flat = flat.view(flat.real.dtype)
        if flat.dtype.kind != "f":
            # The default integer is narrower on some systems. Bytes, as of images, stay bytes.
            is_bytes = flat.itemsize == 1 and flat.size > _FEW
            return EXACT + _digest(
                numpy, flat if is_bytes else flat.astype("<i8", copy=False), shape
            )
        letter = {2: "h", 4: "f"}.get(flat.itemsize, "d")
        flat = flat.astype(FLOAT_TYPES[letter], copy=False)
        leaf = letter + _digest(numpy, flat, shape)
        if not sketched:
            return leaf
        sample = flat[:: step_for(flat.size)].astype("float64")
        sample = sample[numpy.isfinite(sample)]
        if "array" not in _signs:
            _signs["array"] = numpy.array(_sign_rows(SAMPLE))
        signs = _signs["array"][: len(_sign_rows(sample.size)), : sample.size]
        # No BLAS: its threads and kernels are what is being measured.
        return leaf + _sketch(float((sample * sample).sum()), (signs * sample).sum(1).tolist())


def _digest(numpy: Any, flat: Any, shape: str) -> str:
    """A large array is first summed as integers, by rows and columns, at the speed of memory."""
    data = flat.view("B")
    whole = 0 if data.size < _FOLDED_FROM else data.size - data.size % (8 * _FOLD_WIDTH)
    parts = [data[whole:]]
    if whole:
        words = data[:whole].view("<u8").reshape(-1, _FOLD_WIDTH)
        parts += [words.sum(0), words[:, ::8].sum(1)]
    return short_digest(b"".join([shape.encode(), *(part.tobytes() for part in parts)]))


def _sign_rows(count: int) -> list[list[float]]:
    """From a hash, since the job's own generators must not be touched."""
    size = 64 if count <= 64 else SAMPLE
    if str(size) not in _signs:
        data = b"".join(blake2b(b"%d" % block).digest() for block in range(size // 64))
        _signs[str(size)] = [
            [1.0 if byte >> row & 1 else -1.0 for byte in data] for row in range(_PROJECTIONS)
        ]
    rows: list[list[float]] = _signs[str(size)]
    return rows if count > _FEW else rows[:1]


def _sketch(squares: float, sums: list[float]) -> str:
    if not 0 < squares < float("inf"):
        return ""
    norm = squares**0.5
    low_bits = unpack("<Q", pack("<d", norm))[0] % 2**NORM_BITS
    return f":{low_bits:014x}" + "".join(pack(">d", total / norm).hex() for total in sums)
