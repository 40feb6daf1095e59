"""An output is named parts. A part is numbers, and a form that stands for all else."""

from __future__ import annotations

import base64
import hashlib
import itertools
import json
import math
import struct
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

MAX_COMPACT_PARTS = 512
_COMPACT_NUMBERS = 8192
_BLOCKS = 16


class Part(NamedTuple):
    """One array, column, text or opaque file."""

    kind: str
    """``printed``, ``fields`` (of JSON), ``bytes``, or the type of an array's elements."""
    form: str
    """An array's shape, or a digest of the words around the numbers."""
    digest: str
    length: int = 0
    numbers: Sequence[float] = ()
    """Every ``stride``-th of the ``length`` numbers."""
    stride: int = 1
    sums: Sequence[float] = ()
    """Of consecutive blocks, to size a change that falls between the samples."""


class Output(NamedTuple):
    digest: str
    """Equal exactly when two outputs are the same bit for bit, the noise of a log aside."""
    parts: dict[str, Part]

    @property
    def length(self) -> int:
        return sum(part.length for part in self.parts.values())


def digest_of(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()[:32]


def opaque(chunks: Iterable[bytes]) -> Part:
    return Part("bytes", "", digest_of(chunks))


def sample(
    chunks: Iterable[Sequence[float]], length: int, compact: bool
) -> tuple[Sequence[float], int, Sequence[float]]:
    """A part's ``numbers``, ``stride`` and ``sums``, in one pass over numbers of any length."""
    stride = _stride(length, _COMPACT_NUMBERS) if compact else 1
    block = max(1, math.ceil(length / _BLOCKS))
    numbers, sums, seen = array("d"), [0.0] * _BLOCKS, 0
    for chunk in chunks:
        numbers.extend(iter(chunk[-seen % stride :: stride]))
        start = 0
        while compact and start < len(chunk):
            index, offset = divmod(seen + start, block)
            sums[index] += _sum(chunk[start : start + block - offset])
            start += block - offset
        seen += len(chunk)
    return numbers, stride, sums if compact else ()


def _sum(numbers: Sequence[float]) -> float:
    """The built-in sum rounds differently from Python 3.12 on."""
    try:
        return math.fsum(numbers)
    except (OverflowError, ValueError):
        return math.nan


def _stride(length: int, room: int) -> int:
    """Prime to the length, so that a sample visits every column of a matrix."""
    least = max(1, math.ceil(length / room))
    return next(step for step in itertools.count(least) if math.gcd(step, length) == 1)


def assemble(parts: Iterable[tuple[str, Part]], compact: bool) -> Output:
    digest = hashlib.sha256()
    kept: dict[str, Part] = {}
    for name, part in parts:
        digest.update(json.dumps([name, part.kind, part.form, part.digest]).encode())
        if not compact or len(kept) < MAX_COMPACT_PARTS:
            kept[name] = part
    if compact:
        room = _COMPACT_NUMBERS // max(1, sum(part.length > 0 for part in kept.values()))
        kept = {name: _thinned(part, room) for name, part in kept.items()}
    return Output("sha256:" + digest.hexdigest()[:32], kept)


def _thinned(part: Part, room: int) -> Part:
    step = _stride(part.length, room * part.stride)
    stride = part.stride * step
    return part._replace(
        numbers=part.numbers[::step], stride=stride, sums=part.sums if stride > 1 else ()
    )


def to_document(output: Output) -> dict[str, Any]:
    """Numbers are packed, since JSON has no NaN and would spell each out at twice the size."""
    parts = [
        {"name": name, **part._asdict(), "numbers": _pack(part.numbers), "sums": _pack(part.sums)}
        for name, part in output.parts.items()
    ]
    return {"digest": output.digest, "parts": parts}


def from_document(document: Any) -> Output | None:
    """None if it is malformed: it may be a stranger's."""
    try:
        parts = {_typed(part["name"], str): _part_from(part) for part in document["parts"]}
        return Output(_typed(document["digest"], str), parts)
    except (TypeError, KeyError, ValueError, struct.error):
        return None


def _part_from(fields: Any) -> Part:
    kind, form, digest = (_typed(fields[name], str) for name in ("kind", "form", "digest"))
    length, stride = _typed(fields["length"], int), _typed(fields["stride"], int)
    numbers = _unpack(fields["numbers"])
    if not 0 <= length < 2**62 or stride < 1 or len(numbers) != len(range(0, length, stride)):
        raise ValueError("the sample does not fit its length")
    return Part(kind, form, digest, length, numbers, stride, _unpack(fields["sums"]))


def _typed(value: Any, kind: type[Any]) -> Any:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _pack(numbers: Sequence[float]) -> str:
    return base64.b64encode(struct.pack(f"<{len(numbers)}d", *numbers)).decode()


def _unpack(text: Any) -> Sequence[float]:
    data = base64.b64decode(_typed(text, str), validate=True)
    return struct.unpack(f"<{len(data) // 8}d", data)
