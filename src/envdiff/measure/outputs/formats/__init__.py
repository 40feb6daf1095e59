"""A file or a folder as an output."""

from __future__ import annotations

import contextlib
import importlib
import os
import zipfile
from collections.abc import Container, Iterator
from typing import IO

from envdiff.common.errors import EnvdiffError
from envdiff.measure.outputs.formats import arrays, checkpoints, tables
from envdiff.measure.outputs.formats.libraries import Libraries
from envdiff.measure.outputs.model import (
    MAX_PARTS,
    WHOLE_FILE_NUMBERS,
    Output,
    Part,
    Parts,
    assemble,
    bounded,
    opaque,
)

_ALWAYS_BY_VALUE = {
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".safetensors": arrays.read_safetensors,
    ".json": tables.read_json,
    ".jsonl": tables.read_json_lines,
    ".csv": tables.read_csv,
    ".tsv": tables.read_csv,
}
_READERS = {
    **_ALWAYS_BY_VALUE,
    **dict.fromkeys((".pt", ".pth", ".ckpt", ".bin"), checkpoints.read_torch),
    ".txt": tables.read_text,
    ".log": tables.read_log,
    ".ipynb": tables.read_notebook,
}
_LIBRARY_READERS = {
    ".parquet": "parquet",
    **dict.fromkeys((".h5", ".hdf5"), "hdf5"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp"), "image"),
}
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_HOLD_THE_TIME = (".gz", ".zip", ".log", ".ipynb")
_LITTER = frozenset({".git", "__pycache__", ".ipynb_checkpoints", ".DS_Store"})


def from_path(
    path: str | os.PathLike[str],
    keep_all: bool = False,
    stale: Container[str] = (),
    python: str | None = None,
) -> Output:
    """The name of ``path`` itself is no part of the output; the names inside a folder are.

    ``stale`` names files of the folder to leave out. ``python`` has the formats' own libraries.
    """
    room = None if keep_all else WHOLE_FILE_NUMBERS
    digests: dict[str, str] = {}
    left_out = []

    def parts(libraries: Libraries) -> Parts:
        for name, file in files_under(os.fspath(path)):
            if name in stale:
                left_out.append(name)
                continue
            found = _by_value(file, room, libraries)
            suffix = os.path.splitext(file)[1].lower()
            if not found or suffix not in _ALWAYS_BY_VALUE:
                with open(file, "rb") as data:
                    whole = opaque(arrays.chunks_of(data))
                if found and len(digests) < MAX_PARTS:
                    digests[name] = whole.digest
                found = [(n, p._replace(revised=suffix in _HOLD_THE_TIME)) for n, p in found]
                found = found or [("", whole)]
            for inner, part in found:
                yield ":".join(filter(None, (name, inner))), part._replace(file=name)

    try:
        with contextlib.closing(Libraries(python)) as libraries:
            output = assemble(parts(libraries), room)
    except OSError as error:
        reason = str(error.strerror).lower()
        raise EnvdiffError(f"cannot read {error.filename or path}: {reason}") from error
    return output._replace(file_digests=digests, stale=left_out[:MAX_PARTS])


def files_under(path: str) -> list[tuple[str, str]]:
    """Regular files as (relative name, path), sorted. Links are followed, but not in circles."""
    if os.path.isdir(path):
        return sorted(_walk(path, "", frozenset()))
    os.stat(path)
    if not os.path.isfile(path):
        raise OSError(0, "it is not a regular file or a folder", path)
    return [("", path)]


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[tuple[str, str]]:
    real = os.path.realpath(folder)
    if real in above:
        return
    for name in set(os.listdir(folder)) - _LITTER:
        path = os.path.join(folder, name)
        if os.path.isdir(path):
            yield from _walk(path, f"{prefix}{name}/", above | {real})
        elif os.path.isfile(path):
            yield prefix + name, path


def _by_value(path: str, room: int | None, libraries: Libraries) -> list[tuple[str, Part]]:
    """Nothing if the file is of no known kind, or damaged."""
    suffix = os.path.splitext(path)[1].lower()
    with open(path, "rb") as file:
        try:
            if suffix in _LIBRARY_READERS:
                return list(bounded(libraries.read(_LIBRARY_READERS[suffix], path, room), room))
            return list(bounded(_parts(path, file, room), room))
        except Exception:  # each decoder and archive has errors of its own
            return []


def _parts(name: str, file: IO[bytes], room: int | None, is_packed: bool = False) -> Parts:
    stem, suffix = os.path.splitext(name.lower())
    if suffix in _COMPRESSIONS:
        with importlib.import_module(_COMPRESSIONS[suffix]).open(file) as inner:
            yield from _parts(stem, inner, room, is_packed=True)
    elif suffix == ".zip":
        with zipfile.ZipFile(file) as archive:
            for member in sorted(archive.namelist()):
                with archive.open(member) as inner:
                    for field, part in _parts(member, inner, room, is_packed=True):
                        yield f"{member}:{field}", part
    elif suffix in _READERS:
        yield from _READERS[suffix](file, room)
    elif is_packed:
        yield "", opaque(arrays.chunks_of(file))
