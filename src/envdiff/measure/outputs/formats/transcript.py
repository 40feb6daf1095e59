"""Text as a part: its numbers in order, and a digest of the words around them."""

from __future__ import annotations

import hashlib
import itertools
import math
import re
from array import array
from collections.abc import Sequence

from envdiff.measure.outputs.model import MAX_TEXT_NUMBERS, Part, Sampler, little_endian

NUMBER = re.compile(
    r"(?=[-+.\dni])((?:(?<![\w.])[-+]|(?<=\d)[-+](?=[\d.e+-]{1,40}j))?(?<![\w.])"
    r"(?:0x[0-9a-f]\.[0-9a-f]+p[-+]\d{1,4}|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?"
    r"|nan|inf(?:inity)?))(?=j?(?!\w|\.\d))",
    re.IGNORECASE,
)
_EXACT_DIGITS = 15
_BATCH = 1024


class Transcript:
    """Takes words and numbers in order, and gives the part that they make."""

    def __init__(self, room: int | None, held: bool = False) -> None:
        self.sampler = Sampler(room)
        self.held = array("d") if held else None
        """All the numbers, for the digest that version 1 gave. Set it to None to save memory."""
        self._words, self._numbers, self._extra_digits = (hashlib.sha256() for _ in range(3))
        self._literals: list[str] = []
        self._lines: list[int] = []

    def word(self, text: str) -> None:
        self._words.update(text.encode("utf-8", "backslashreplace"))

    def number(self, literal: str, line: int) -> None:
        self._words.update(b"\0")
        self._literals.append(literal)
        self._lines.append(line)
        if len(self._literals) >= _BATCH:
            self._flush()

    def split(
        self, text: str, lines: Sequence[int], number: re.Pattern[str] = NUMBER
    ) -> tuple[str, str]:
        """Takes the numbers of these lines. Gives back the words, with a NUL for each number, and
        the text that lies past the limit, for the caller to pass to ``word``."""
        room = MAX_TEXT_NUMBERS - self.sampler.length
        if room <= 0:
            return "", text
        pieces = number.split(text, room)
        words, self._literals = pieces[::2], pieces[1::2]
        breaks = itertools.accumulate(map(str.count, words[:-1], itertools.repeat("\n")))
        self._lines = [lines[index] for index in breaks]
        self._flush()
        rest = words.pop() if len(words) > room else ""
        return "\0".join(words), rest

    def _flush(self) -> None:
        try:
            values = array("d", map(float, self._literals))
        except ValueError:
            values = array("d", map(_value, self._literals))
        for index, (text, value) in enumerate(zip(self._literals, values)):
            # A 64-bit hash, a Decimal, or a digest such as 12e400, holds more than a double.
            if (len(text) > _EXACT_DIGITS or not 0 < abs(value) < math.inf) and text != repr(value):
                if math.isnan(value):
                    values[index] = math.nan
                elif _significant(text) != _significant(repr(value)) and "x" not in text.lower():
                    self._extra_digits.update(text.encode())
        self.sampler.add(values, self._lines)
        self._literals, self._lines = [], []
        self._numbers.update(little_endian(values))
        if self.held is not None:
            self.held += values

    def part(self, kind: str) -> Part:
        self._flush()
        digest = self._extra_digits.copy()
        digest.update(self._words.digest())
        digest.update(self._numbers.digest() if self.held is None else self.held)
        part = self.sampler.part(kind, self._words.hexdigest()[:32], digest.hexdigest())
        return part._replace(revised=self.held is None)


def _value(literal: str) -> float:
    try:
        return float.fromhex(literal) if "x" in literal.lower() else float(literal)
    except OverflowError:
        return math.inf


def _significant(literal: str) -> str:
    return re.sub(r"\D", "", literal.lower().partition("e")[0]).strip("0")
