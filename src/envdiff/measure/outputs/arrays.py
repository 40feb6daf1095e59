"""Arrays in .npy, .npz and safetensors files, streamed, with no numpy and no unpickling."""

from __future__ import annotations

import ast
import hashlib
import json
import math
import struct
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, NamedTuple

from envdiff.measure.outputs.model import Part, digest_of, sample

CHUNK_BYTES = 1 << 20
_MAX_HEADER_BYTES = 100_000_000
_MAX_NPY_HEADER_BYTES = 65_535


class _Type(NamedTuple):
    name: str
    code: str
    """The ``struct`` code of one number, or ``bf16``."""
    numbers: int = 1

    @property
    def width(self) -> int:
        return 2 if self.code == "bf16" else struct.calcsize("<" + self.code)


_TYPES = (
    ("b1", "BOOL", _Type("bool", "B")),
    ("i1", "I8", _Type("int8", "b")),
    ("i2", "I16", _Type("int16", "h")),
    ("i4", "I32", _Type("int32", "i")),
    ("i8", "I64", _Type("int64", "q")),
    ("u1", "U8", _Type("uint8", "B")),
    ("u2", "U16", _Type("uint16", "H")),
    ("u4", "U32", _Type("uint32", "I")),
    ("u8", "U64", _Type("uint64", "Q")),
    (None, "BF16", _Type("bfloat16", "bf16")),
    ("f2", "F16", _Type("float16", "e")),
    ("f4", "F32", _Type("float32", "f")),
    ("f8", "F64", _Type("float64", "d")),
    ("c8", "C64", _Type("complex64", "f", 2)),
    ("c16", None, _Type("complex128", "d", 2)),
)
_NPY_TYPES = {npy: element for npy, _, element in _TYPES if npy}
_SAFETENSORS_TYPES = {name: element for _, name, element in _TYPES if name}


def read_npy(file: IO[bytes], compact: bool) -> Iterator[tuple[str, Part]]:
    if file.read(6) != b"\x93NUMPY":
        raise ValueError("not an .npy file")
    size = int.from_bytes(file.read(2 if file.read(2)[0] == 1 else 4), "little")
    header = ast.literal_eval(file.read(min(size, _MAX_NPY_HEADER_BYTES)).decode())
    description, shape = str(header["descr"]), _shape(header["shape"])
    element = _NPY_TYPES.get(description[1:])
    if element is None:  # text, dates, records and pickled objects
        rest = iter(lambda: file.read(CHUNK_BYTES), b"")
        yield "", Part("bytes", "", digest_of(_after(f"{description}{shape}", rest)))
        return
    item_size = element.width * element.numbers
    chunks: Iterable[bytes] = _exactly(file, math.prod(shape) * item_size)
    if description[0] == ">":
        chunks = (_swapped(chunk, element.width) for chunk in chunks)
    if header["fortran_order"] and math.prod(shape):
        chunks = _in_row_order(b"".join(chunks), shape, item_size)
    yield "", _part(element, shape, chunks, compact)


def read_npz(file: IO[bytes], compact: bool) -> Iterator[tuple[str, Part]]:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(file) as archive:
            for name in sorted(archive.namelist()):
                with archive.open(name) as member:
                    for _, part in read_npy(member, compact):
                        yield name.removesuffix(".npy"), part
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(error) from error


def read_safetensors(file: IO[bytes], compact: bool) -> Iterator[tuple[str, Part]]:
    size = int.from_bytes(file.read(8), "little")
    if size > _MAX_HEADER_BYTES:
        raise ValueError("not a safetensors file")
    header = dict(json.loads(file.read(size)))
    for name in sorted(header.keys() - {"__metadata__"}):
        tensor = header[name]
        (start, end), shape = _shape(tensor["data_offsets"]), _shape(tensor["shape"])
        file.seek(8 + size + start)
        chunks = _exactly(file, end - start)
        element = _SAFETENSORS_TYPES.get(tensor["dtype"])
        if element is None:  # the 8-bit floats
            yield name, Part("bytes", "", digest_of(_after(f"{tensor['dtype']}{shape}", chunks)))
        elif end - start == math.prod(shape) * element.width * element.numbers:
            yield name, _part(element, shape, chunks, compact)
        else:
            raise ValueError("a tensor does not fill its bytes")


def _shape(sizes: Any) -> list[int]:
    if not all(type(size) is int and 0 <= size < 2**62 for size in sizes):
        raise ValueError("not a shape")
    return list(sizes)


def _after(heading: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    yield heading.encode()
    yield from chunks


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


def _in_row_order(data: bytes, shape: Sequence[int], item_size: int) -> Iterator[bytes]:
    """The same values saved in Fortran order are the same output."""
    if len(shape) < 2:
        yield data
        return
    for row in range(shape[0]):
        items = bytearray(len(data) // shape[0])
        for offset in range(item_size):
            items[offset::item_size] = data[row * item_size + offset :: shape[0] * item_size]
        yield from _in_row_order(bytes(items), shape[1:], item_size)


def _decode(data: bytes, element: _Type) -> Sequence[float]:
    code = element.code
    if code == "bf16":  # the upper half of a float32
        wide = bytearray(2 * len(data))
        wide[2::4], wide[3::4] = data[0::2], data[1::2]
        data, code = bytes(wide), "f"
    if code == "e":
        return struct.unpack(f"<{len(data) // 2}e", data)
    numbers = array(code, data)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def _part(element: _Type, shape: list[int], chunks: Iterable[bytes], compact: bool) -> Part:
    digest = hashlib.sha256()

    def decoded() -> Iterator[Sequence[float]]:
        for chunk in chunks:
            digest.update(chunk)
            yield _decode(chunk, element)

    length = math.prod(shape) * element.numbers
    numbers = sample(decoded(), length, compact)
    return Part(element.name, str(shape), digest.hexdigest()[:32], length, *numbers)
