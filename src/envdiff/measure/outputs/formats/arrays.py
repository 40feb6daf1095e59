"""Arrays in .npy, .npz and safetensors files, streamed, with no numpy and no unpickling."""

from __future__ import annotations

import ast
import hashlib
import io
import itertools
import json
import math
import shutil
import struct
import tempfile
import zipfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple

from envdiff.measure.outputs.model import Part, Parts, Sampler, little_endian, opaque

CHUNK_BYTES = 1 << 20
_SLAB_BYTES, _READ_BYTES = 32 << 20, 1 << 16
_MAX_HEADER_BYTES = 16 << 20
_MAX_NPY_HEADER_BYTES = 65_535
_NPY_MAGIC = b"\x93NUMPY"


class Element(NamedTuple):
    name: str
    code: str
    """The ``struct`` code of one number, or ``bf16``."""
    numbers: int = 1

    @property
    def width(self) -> int:
        return 2 if self.code == "bf16" else struct.calcsize("<" + self.code)

    @property
    def size(self) -> int:
        return self.width * self.numbers


# As numpy, safetensors and torch's storages name them.
_TYPES = (
    ("b1", "BOOL", "Bool", Element("bool", "B")),
    ("i1", "I8", "Char", Element("int8", "b")),
    ("i2", "I16", "Short", Element("int16", "h")),
    ("i4", "I32", "Int", Element("int32", "i")),
    ("i8", "I64", "Long", Element("int64", "q")),
    ("u1", "U8", "Byte", Element("uint8", "B")),
    ("u2", "U16", None, Element("uint16", "H")),
    ("u4", "U32", None, Element("uint32", "I")),
    ("u8", "U64", None, Element("uint64", "Q")),
    (None, "BF16", "BFloat16", Element("bfloat16", "bf16")),
    ("f2", "F16", "Half", Element("float16", "e")),
    ("f4", "F32", "Float", Element("float32", "f")),
    ("f8", "F64", "Double", Element("float64", "d")),
    ("c8", "C64", "ComplexFloat", Element("complex64", "f", 2)),
    ("c16", None, "ComplexDouble", Element("complex128", "d", 2)),
)
ELEMENTS = {name: row[-1] for row in _TYPES for name in (*row[:-1], row[-1].name) if name}


def read_npy(file: IO[bytes], room: int | None) -> Parts:
    if file.read(6) != _NPY_MAGIC:
        raise ValueError("not an .npy file")
    yield "", _npy_array(file, room)
    for number, magic in enumerate(iter(lambda: file.read(6), b""), 2):  # saved to one open file
        is_array = magic == _NPY_MAGIC
        part = _npy_array(file, room) if is_array else opaque(chunks_of(file), magic.hex())
        yield f"array {number}", part._replace(revised=True)


def _npy_array(file: IO[bytes], room: int | None) -> Part:
    size = int.from_bytes(file.read(2 if file.read(2)[0] == 1 else 4), "little")
    header = ast.literal_eval(file.read(min(size, _MAX_NPY_HEADER_BYTES)).decode())
    description, shape = str(header["descr"]), _shape(header["shape"])
    element = ELEMENTS.get(description[1:])
    if element is None:  # text, dates, records and pickled objects
        return opaque(chunks_of(file), f"{description}{shape}")
    start, size = file.tell(), math.prod(shape) * element.size
    chunks = _exactly(file, size)
    if header["fortran_order"]:
        strides = [math.prod(shape[:axis]) for axis in range(len(shape))]
        chunks = in_row_order(file, start, shape, strides, element.size)
    if description[0] == ">":
        chunks = (_swapped(chunk, element.width) for chunk in chunks)
    part = array_part(element, shape, chunks, room)
    file.seek(start + size)
    return part


def read_npz(file: IO[bytes], room: int | None) -> Parts:
    with zipfile.ZipFile(file) as archive:
        for name in sorted(archive.namelist()):
            with archive.open(name) as member:
                for _, part in read_npy(member, room):
                    yield name[:-4] if name.endswith(".npy") else name, part


def read_safetensors(file: IO[bytes], room: int | None) -> Parts:
    size = int.from_bytes(file.read(8), "little")
    if size > _MAX_HEADER_BYTES:
        raise ValueError("not a safetensors file")
    header = dict(json.loads(file.read(size)))
    for name in sorted(header.keys() - {"__metadata__"}):
        tensor = header[name]
        (start, end), shape = _shape(tensor["data_offsets"]), _shape(tensor["shape"])
        file.seek(8 + size + start)
        chunks = _exactly(file, end - start)
        element = ELEMENTS.get(tensor["dtype"])
        if element is None:  # the 8-bit floats
            yield name, opaque(chunks, f"{tensor['dtype']}{shape}")
        elif end - start == math.prod(shape) * element.size:
            yield name, array_part(element, shape, chunks, room)
        else:
            raise ValueError("a tensor does not fill its bytes")


def _shape(sizes: Any) -> list[int]:
    if not all(type(size) is int and 0 <= size < 2**62 for size in sizes):
        raise ValueError("not a shape")
    return list(sizes)


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK_BYTES), b"")


def _exactly(file: IO[bytes], size: int) -> Iterator[bytes]:
    while size > 0:
        chunk = file.read(min(size, CHUNK_BYTES))
        if len(chunk) != min(size, CHUNK_BYTES):
            raise ValueError("the file is cut off")
        size -= len(chunk)
        yield chunk


def _swapped(data: bytes, width: int) -> bytes:
    swapped = bytearray(len(data))
    for offset in range(width):
        swapped[offset::width] = data[width - 1 - offset :: width]
    return bytes(swapped)


class _Axis(NamedTuple):
    """Its steps are in bytes."""

    size: int
    source_step: int
    target_step: int


def in_row_order(
    file: IO[bytes], start: int, shape: Sequence[int], strides: Sequence[int], item_size: int
) -> Iterator[bytes]:
    """The same values are the same output, however they were laid out. Strides count items."""
    steps = [math.prod(shape[axis + 1 :]) * item_size for axis in range(len(shape))]
    axes = [_Axis(n, s * item_size, t) for n, s, t in zip(shape, strides, steps) if n > 1]
    size = math.prod(shape) * item_size
    if not size or all(axis.source_step == axis.target_step for axis in axes):
        file.seek(start)
        yield from _exactly(file, size)
    elif isinstance(file, io.BufferedReader):
        yield from _slabs(file, start, [*axes, _Axis(item_size, 1, 1)])
    else:  # each step back in an archive would read it from the start
        with tempfile.TemporaryFile() as copy:
            file.seek(start)
            shutil.copyfileobj(file, copy)
            yield from _slabs(copy, 0, [*axes, _Axis(item_size, 1, 1)])


def _halves(axes: list[_Axis], index: int) -> Iterator[tuple[int, list[_Axis]]]:
    axis = axes[index]
    for first, size in ((0, axis.size // 2), (axis.size // 2, axis.size - axis.size // 2)):
        yield first, [*axes[:index], axis._replace(size=size), *axes[index + 1 :]]


def _slabs(file: IO[bytes], start: int, axes: list[_Axis]) -> Iterator[bytes]:
    if (size := math.prod(axis.size for axis in axes)) > _SLAB_BYTES:
        index = next(index for index, axis in enumerate(axes) if axis.size > 1)
        for first, half in _halves(axes, index):
            yield from _slabs(file, start + first * axes[index].source_step, half)
        return
    slab = bytearray(size)
    _fill(slab, 0, file, start, axes)
    yield from (bytes(slab[at : at + CHUNK_BYTES]) for at in range(0, size, CHUNK_BYTES))


def _fill(slab: bytearray, target: int, file: IO[bytes], source: int, axes: list[_Axis]) -> None:
    spans = [(axis.size - 1) * axis.source_step for axis in axes]
    wanted = math.prod(axis.size for axis in axes)
    if sum(spans) > min(_SLAB_BYTES // 4, max(_READ_BYTES, 4 * wanted)):
        index = spans.index(max(spans))
        for first, half in _halves(axes, index):
            _, source_step, target_step = axes[index]
            _fill(slab, target + first * target_step, file, source + first * source_step, half)
        return
    file.seek(source)
    data = b"".join(_exactly(file, sum(spans) + 1))
    *outer, (size, source_step, target_step) = sorted(
        axes, key=lambda axis: axis.size if axis.source_step else 0
    )
    starts = [(0, target)]
    for axis in outer:
        steps = [(n * axis.source_step, n * axis.target_step) for n in range(axis.size)]
        starts = [(a + c, b + d) for (a, b), (c, d) in itertools.product(starts, steps)]
    for here, there in starts:
        row = data[here : here + size * source_step : source_step]
        slab[there : there + size * target_step : target_step] = row


def _decode(data: bytes, element: Element) -> Sequence[float]:
    code = element.code
    if code == "bf16":  # the upper half of a float32
        wide = bytearray(2 * len(data))
        wide[2::4], wide[3::4] = data[0::2], data[1::2]
        data, code = bytes(wide), "f"
    if code == "e":
        return struct.unpack(f"<{len(data) // 2}e", data)
    return little_endian(array(code, data))


def array_part(
    element: Element, shape: Sequence[int] | None, chunks: Iterable[bytes], room: int | None
) -> Part:
    digest, sampler = hashlib.sha256(), Sampler(room, math.prod(shape or [0]) * element.numbers)
    for chunk in chunks:
        digest.update(chunk)
        sampler.add(_decode(chunk, element))
    form = str([sampler.length] if shape is None else list(shape))
    return sampler.part(element.name, form, digest.hexdigest())
