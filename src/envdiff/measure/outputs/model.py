"""An output is named parts. A part is numbers, and a form that stands for all else."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
import os
import sys
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from envdiff.model.evidence.outputs import Role as Role

    Parts = Iterator[tuple[str, "Part"]]
else:  # on another machine there is no model/, and Python 3.8 can't subscript
    Role, Parts = str, Iterator

STDOUT, STDERR = "output.stdout", "output.stderr"
TEXT_KINDS = ("printed", "fields")
MAX_PARTS = 512
WHOLE_FILE_NUMBERS = 131_072
"""An output with no more numbers than this is kept whole. Of a larger one, a sample is."""
SAMPLE_NUMBERS = 8192
MAX_TEXT_NUMBERS = 2_000_000
"""Further numbers of a running text count as words, which is many times quicker."""
MAX_LABELS = 100_000
EMPTY_FILE = hashlib.sha256().hexdigest()[:32]
_MAX_BLOCKS = 512
_THINNING = 11  # prime, so that a sample visits each column of most tables
_DIGESTED_ROLES = ("result", "message")


class Part(NamedTuple):
    """One array, column, text or opaque file."""

    kind: str
    """``printed``, ``fields`` (of a table), ``bytes``, or the type of an array's elements."""
    form: str
    """An array's shape, or a digest of the words around the numbers."""
    digest: str
    length: int = 0
    numbers: Sequence[float] = ()
    """Every ``stride``-th of the ``length`` numbers."""
    stride: int = 1
    lines: Sequence[int] = ()
    """The line or row of each of ``numbers``."""
    block: int = 1
    blocks: Sequence[tuple[float, float]] = ()
    """The sum and the norm of each ``block`` numbers, for changes that the sample misses."""
    role: Role = "result"
    file: str = ""
    """Its file, if the output is a folder."""
    heading: str = ""
    labels: bytes = b""
    """One byte of a hash for each word of a column: enough to count changes, and no more."""
    revised: bool = False
    """Whether an earlier version may have read the same values otherwise."""


DATED = "time of writing", Part("bytes", "", "", role="noise")
"""A reader's last part, where the same values need not give the same bytes again."""


class Output(NamedTuple):
    digest: str
    """Of what surely counts. Equal digests leave the uncertain parts open."""
    parts: Mapping[str, Part]
    is_cut: bool = False
    """Whether there were more parts than were kept."""
    file_digests: Mapping[str, str] = {}
    """Of the bytes of each file that another machine or version may not read by value."""
    stale: Sequence[str] = ()
    """The files of the folder that the job did not write."""
    path: str = ""
    """From the job's working directory, if it lies there."""
    version: int = 3
    """Of the rules that it was read by, or 0 if only its digest was stored. Raise it, and mark the
    parts as ``revised``, with each change to what a reader keeps."""

    @property
    def is_empty(self) -> bool:
        return not any(part.role in _DIGESTED_ROLES for part in self.parts.values())


class Results(NamedTuple):
    """All that one run produced."""

    status: int
    outputs: Mapping[str, Output]
    missing: Mapping[str, str]
    """Why an output could not be recorded, by its key."""


def suffix_of(name: str) -> str:
    """TensorBoard puts the time and the host after its own."""
    return ".tfevents" if ".out.tfevents." in name else os.path.splitext(name)[1].lower()


def little_endian(numbers: array[Any]) -> array[Any]:
    """To or from the order of bytes that files and digests have on every machine."""
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def label_of(word: bytes) -> int:
    return zlib.crc32(word) & 0xFF


def opaque(chunks: Iterable[bytes], heading: str = "") -> Part:
    digest = hashlib.sha256(heading.encode())
    for chunk in chunks:
        digest.update(chunk)
    return Part("bytes", "", digest.hexdigest()[:32])


class Sampler:
    """Summarises a stream of numbers in bounded memory, or with no ``room`` keeps them all."""

    def __init__(self, room: int | None, length: int = 0) -> None:
        self.room = room
        self.length = 0
        self._stride = _stride(length, SAMPLE_NUMBERS) if room and length > room else 1
        self._numbers, self._lines = array("d"), array("I")
        self._block = 64
        self._blocks: list[tuple[float, float]] = []

    def add(self, numbers: Sequence[float], lines: Sequence[int] = ()) -> None:
        first = -self.length % self._stride
        self._numbers.extend(iter(numbers[first :: self._stride]))
        self._lines.extend(iter(lines[first :: self._stride]))
        while self.room and len(self._numbers) > self.room:
            self._stride *= _THINNING
            self._numbers, self._lines = self._numbers[::_THINNING], self._lines[::_THINNING]
        while self.length + len(numbers) > self._block * _MAX_BLOCKS:
            self._block, self._blocks = 2 * self._block, _merged(self._blocks, 2)
        start = 0
        while start < len(numbers):
            filled = (self.length + start) % self._block
            piece = tuple(numbers[start : start + self._block - filled])
            totals = _sum(piece), math.hypot(*piece)
            self._blocks += _merged([self._blocks.pop(), totals], 2) if filled else [totals]
            start += len(piece)
        self.length += len(numbers)

    def part(self, kind: str, form: str, digest: str) -> Part:
        sample = self._numbers, self._stride, self._lines
        return Part(kind, form, digest[:32], self.length, *sample, self._block, self._blocks)


def _sum(numbers: Iterable[float]) -> float:
    """The built-in sum rounds differently from Python 3.12 on."""
    try:
        return math.fsum(numbers)
    except (OverflowError, ValueError):
        return math.nan


def _merged(blocks: Sequence[tuple[float, float]], count: int) -> list[tuple[float, float]]:
    groups = (zip(*blocks[start : start + count]) for start in range(0, len(blocks), count))
    return [(_sum(sums), math.hypot(*norms)) for sums, norms in groups]


def coarsened(part: Part, block: int) -> Part:
    """``block`` is a multiple of the part's own."""
    return part._replace(block=block, blocks=_merged(part.blocks, block // part.block))


def _stride(length: int, room: int) -> int:
    """Prime to the length, so that a sample visits every column of a matrix."""
    least = max(1, math.ceil(length / room))
    return next(step for step in itertools.count(least) if math.gcd(step, length) == 1)


def _thinned(part: Part, room: int) -> Part:
    step = _stride(part.length, room * part.stride)
    while len(part.blocks) > max(16, room // 16):
        part = coarsened(part, 2 * part.block)
    numbers, lines = part.numbers[::step], part.lines[::step]
    return part._replace(numbers=numbers, lines=lines, stride=part.stride * step)


def bounded(parts: Iterable[tuple[str, Part]], room: int | None) -> Parts:
    """Drops early what ``assemble`` would, so that many parts take no more memory than few."""
    total = 0
    for count, (name, part) in enumerate(parts):
        total += part.length
        if room and total > room:
            part = _thinned(part, SAMPLE_NUMBERS if count < MAX_PARTS else 1)
        yield name, part


def assemble(parts: Iterable[tuple[str, Part]], room: int | None) -> Output:
    digest = hashlib.sha256()
    kept: dict[str, Part] = {}
    is_cut = False
    for name, part in bounded(parts, room):
        while name in kept:  # as the key "a.b" is, beside the key "b" under "a"
            name += "'"
        is_cut = room is not None and len(kept) == MAX_PARTS
        # With no room for an uncertain part, only the digest can keep it from passing unseen.
        if part.role in _DIGESTED_ROLES or (is_cut and part.role == "uncertain"):
            digest.update(json.dumps([name, part.kind, part.form, part.digest]).encode())
        if not is_cut:
            kept[name] = part
    for is_digested in (True, False):
        group = {n: p for n, p in kept.items() if (p.role in _DIGESTED_ROLES) == is_digested}
        limit = room and (room if is_digested else SAMPLE_NUMBERS)
        if limit and sum(part.length for part in group.values()) > limit:
            share = SAMPLE_NUMBERS // sum(part.length > 0 for part in group.values())
            kept.update((n, _thinned(_thinned(p, SAMPLE_NUMBERS), share)) for n, p in group.items())
    return Output("sha256:" + digest.hexdigest()[:32], kept, is_cut)
