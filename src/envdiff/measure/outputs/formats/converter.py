"""Runs alone in the job's Python, and turns files into plain arrays with the libraries it has.

Each line of stdin names a file. The answer is frames (a length, then bytes): for each array a
JSON heading, its data and an empty frame; and last a heading that is true or, on failure, false.
"""

from __future__ import annotations

import importlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any

_FRAME_BYTES = 1 << 20
_SLAB_ITEMS = 1 << 20
_IMAGE_TYPES = {"I": "int32", "F": "float32", "I;16": "uint16"}


def _words(values: Iterable[Any]) -> bytes:
    return "".join(ascii(value) + "\n" for value in values).encode()


def parquet(path: str) -> Iterator[Any]:
    arrow = importlib.import_module("pyarrow")
    file = importlib.import_module("pyarrow.parquet").ParquetFile(path, buffer_size=_FRAME_BYTES)

    def column(name: str) -> Iterator[Any]:
        for batch in file.iter_batches(4096, columns=[name], use_threads=False):
            yield batch.column(0)

    def levels(values: Any) -> list[Any]:
        is_list = hasattr(values, "value_lengths")
        return [values, *levels(values.flatten())] if is_list else [values]

    def numbers(values: Any) -> bytes:
        values = levels(values)[-1].drop_null()
        width = values.type.bit_width // 8
        start = values.offset * width
        return bytes(values.buffers()[1][start : start + len(values) * width]) if values else b""

    def layout(values: Any) -> bytes:
        *lists, last = levels(values)
        lengths = [each.value_lengths().to_pylist() for each in lists]
        return _words([*lengths, last.is_null().to_pylist()])

    for field in sorted(file.schema_arrow, key=lambda field: field.name):
        name, kind = field.name, field.type
        while isinstance(kind, (arrow.ListType, arrow.LargeListType, arrow.FixedSizeListType)):
            kind = kind.value_type
        if not (arrow.types.is_integer(kind) or arrow.types.is_floating(kind)):
            yield name, "words", None, (_words(values.to_pylist()) for values in column(name))
            continue
        element = f"float{kind.bit_width}" if arrow.types.is_floating(kind) else str(kind)
        yield name, element, None, map(numbers, column(name))
        if kind != field.type or any(values.null_count for values in column(name)):
            yield f"{name} (gaps and lengths)", "bytes", None, map(layout, column(name))


def hdf5(path: str) -> Iterator[Any]:
    h5py, numpy = map(importlib.import_module, ("h5py", "numpy"))
    # Rows of different lengths, and records that hold arrays, are compared as they print.
    numpy.set_printoptions(threshold=sys.maxsize, floatmode="unique")

    def slabs(data: Any, index: tuple[Any, ...] = ()) -> Iterator[Any]:
        shape = data.shape[len(index) :]
        row = int(numpy.prod(shape[1:]))
        if not shape:
            yield numpy.asarray(data[index])
        elif row > _SLAB_ITEMS:
            for each in range(shape[0]):
                yield from slabs(data, (*index, each))
        else:
            step = _SLAB_ITEMS // max(1, row)
            yield from (data[(*index, slice(at, at + step))] for at in range(0, shape[0], step))

    def array(name: str, data: Any) -> Any:
        if data.dtype.kind not in "biufc" or data.dtype.itemsize > 8 + 8 * (data.dtype.kind == "c"):
            return name, "words", None, (_words(slab.ravel().tolist()) for slab in slabs(data))
        little = data.dtype.newbyteorder("<")
        return name, little.name, data.shape, (s.astype(little).tobytes() for s in slabs(data))

    with h5py.File(path, "r") as file:
        names = ["/"]
        file.visit(names.append)
        for name in names:
            if isinstance(node := file[name], h5py.Dataset):
                yield array(name, node)
            for key in sorted(node.attrs):
                yield array(f"{name.strip('/')}.{key}", numpy.asarray(node.attrs[key]))


def image(path: str) -> Iterator[Any]:
    with importlib.import_module("PIL.Image").open(path) as file:
        # Pillow would drop the low byte of 16-bit colours.
        if file.mode not in _IMAGE_TYPES and ";16" in str(file.tile):
            raise ValueError("more bits than Pillow keeps")
        for number in range(getattr(file, "n_frames", 1)):
            file.seek(number)
            frame = file.convert("RGBA") if file.mode in ("1", "P", "PA") else file
            shape = [frame.height, frame.width, len(frame.getbands())]
            element = _IMAGE_TYPES.get(frame.mode, "uint8")
            yield f"frame {number + 1}" if number else "", element, shape, [frame.tobytes()]


def main() -> None:
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(data: bytes) -> None:
        out.write(len(data).to_bytes(4, "little") + data)

    for line in sys.stdin:
        reader, path = json.loads(line)
        try:
            for name, kind, shape, chunks in globals()[reader](path):
                send(json.dumps([name, kind, shape]).encode())
                try:
                    for chunk in chunks:
                        for start in range(0, len(chunk), _FRAME_BYTES):
                            send(chunk[start : start + _FRAME_BYTES])
                finally:
                    send(b"")
            send(b"true")
        except Exception:
            send(b"false")
        out.flush()


if __name__ == "__main__":
    main()
