"""Text as an output: its numbers in order, and a digest of the words around them."""

from __future__ import annotations

import hashlib
import math
import re
import struct
from array import array
from collections.abc import Iterable

from envdiff.measure.outputs.model import Output, Part, assemble, opaque, sample
from envdiff.measure.outputs.noise import without_noise

_NUMBER = re.compile(
    r"(?=[-+.\dni])((?:(?<![\w.])[-+]|(?<=\d)[-+](?=[\d.e+-]{1,40}j))?(?<![\w.])"
    r"(?:0x[0-9a-f]\.[0-9a-f]+p[-+]\d{1,4}|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?"
    r"|nan|inf(?:inity)?))(?=j?(?!\w|\.\d))",
    re.IGNORECASE,
)
# numpy 2 prints np.float64(0.5) where numpy 1 prints 0.5.
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:[a-z]+\d+|str_)\(([^()]*)\)|\bnp\.(True|False)_")
_DIGEST = re.compile(r"\b[0-9a-f]{12,}\b")
_EXACT_DIGITS = 15


class Transcript:
    """Takes words and numbers in order, and gives the part that they make."""

    def __init__(self) -> None:
        self._numbers = array("d")
        self._words = hashlib.sha256()
        self._extra_digits = hashlib.sha256()

    def word(self, text: str) -> None:
        self._words.update(text.encode("utf-8", "backslashreplace"))

    def number(self, text: str) -> None:
        """Raises ValueError if the text is no number."""
        try:
            value = float.fromhex(text) if "x" in text.lower() else float(text)
        except OverflowError:
            value = math.inf
        self._words.update(b"\0")
        self._numbers.append(math.nan if math.isnan(value) else value)
        # A 64-bit hash, a Decimal, or a digest that looks like 12e400, holds more than a double.
        if (len(text) > _EXACT_DIGITS or not 0 < abs(value) < math.inf) and text != repr(value):
            digits = _significant(text)
            if digits != _significant(repr(value)) and "x" not in text.lower():
                self._extra_digits.update(text.encode())

    def part(self, kind: str, compact: bool) -> Part:
        length = len(self._numbers)
        digest = self._extra_digits.copy()
        digest.update(self._words.digest() + struct.pack(f"<{length}d", *self._numbers))
        numbers = sample([self._numbers], length, compact)
        return Part(kind, self._words.hexdigest()[:32], digest.hexdigest()[:32], length, *numbers)


def _significant(literal: str) -> str:
    return re.sub(r"\D", "", literal.lower().partition("e")[0]).strip("0")


def from_lines(lines: Iterable[str], compact: bool = False) -> Output:
    """An output with no parts if nothing but noise was printed."""
    transcript, digests, empty = Transcript(), [], True
    for line in lines:
        kept = without_noise(line)
        pieces = _NUMBER.split(_NUMPY_SCALAR.sub(r"\1\2", kept) if "np." in kept else kept)
        for index, piece in enumerate(pieces):
            if index % 2:
                transcript.number(piece)
            else:
                # Padding and line breaks follow the width of the numbers.
                transcript.word("".join(piece.split()))
                digests += _DIGEST.findall(piece)
        empty = empty and len(pieces) == 1 and not pieces[0].strip()
    parts = [] if empty else [("", transcript.part("printed", compact))]
    if digests:  # unlike other words, equal digests vouch for the results
        parts.append(("digests", opaque(map(str.encode, digests))))
    return assemble(parts, compact)


def from_text(text: str | bytes, compact: bool = False) -> Output:
    """What a job printed. Pass bytes, or text whose carriage returns are still there."""
    if isinstance(text, bytes):
        text = text.decode("utf-8", "backslashreplace")
    return from_lines(text.split("\n"), compact)
