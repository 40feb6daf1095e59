"""A few bytes by which the other side finds a value again, even if its last bits differ.

A mark is ``<likeness>:<type><digests>``. The likeness hashes the size and the leading bits of a
sum, without its magnitude. The digests are of ever larger samples, and then of all.
"""

from __future__ import annotations

import sys
from _struct import pack

from .digests import short_digest, step_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SAMPLES = (4, 16, 64, 256)
REAL, COMPLEX = "r", "c"
_MOST_ELEMENTS = 4096
_SUMMED = 32
_CLOCKS = (1.5e9, 4e9)


def mark_of(value: Any) -> str | None:
    """None for all but floats and numpy's arrays of them, and for round numbers."""
    kind = type(value)
    if issubclass(kind, float):
        numbers = [float.__float__(value)]
        count, letter, pieces = 1, REAL, [pack("d", *numbers)]
    elif kind is getattr(sys.modules.get("numpy"), "ndarray", None) and value.dtype.char in "dfDF":
        count, letter = value.size, COMPLEX if value.dtype.kind == "c" else REAL
        sample = _thinned(value.flat, _MOST_ELEMENTS)
        numbers = _thinned(sample.view(value.dtype.char.lower()), _SUMMED).tolist()
        sizes = (*(size for size in SAMPLES if size < count), _MOST_ELEMENTS)
        pieces = [_thinned(sample, size).tobytes() for size in sizes]
    else:
        return None
    total = float(sum(abs(number) for number in numbers if number - number == 0))
    digits = total.hex().partition("p")[0]
    if len(digits.rstrip("0")) < len("0x1.abcd") or _CLOCKS[0] < total < _CLOCKS[1]:
        return None
    likeness = short_digest(f"{count} {digits[:8]}".encode(), 3)
    digests = (*(short_digest(piece, 1) for piece in pieces[:-1]), short_digest(pieces[-1], 3))
    return f"{likeness}:{letter}{''.join(digests)}"


def _thinned(flat: Any, most: int) -> Any:
    return flat[:: step_for(len(flat), most)]
