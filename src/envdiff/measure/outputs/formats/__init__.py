"""A file or a folder as an output."""

from __future__ import annotations

import contextlib
import importlib
import io
import os
import zipfile
from collections.abc import Callable, Container, Iterator
from functools import partial
from typing import IO

from envdiff.common.errors import EnvdiffError
from envdiff.measure.outputs.formats import arrays, checkpoints, tables, texts
from envdiff.measure.outputs.formats.libraries import Libraries
from envdiff.measure.outputs.model import (
    DATED,
    MAX_PARTS,
    WHOLE_FILE_NUMBERS,
    Output,
    Part,
    Parts,
    assemble,
    bounded,
    opaque,
    suffix_of,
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
_READERS: dict[str, Callable[[IO[bytes], int | None], Parts]] = {
    **_ALWAYS_BY_VALUE,
    **dict.fromkeys((".pt", ".pth", ".ckpt", ".bin"), checkpoints.read_torch),
    **{suffix: partial(texts.read_stamped, stamp) for suffix, stamp in texts.STAMPS.items()},
    ".txt": texts.read_text,
    ".log": texts.read_log,
    ".ipynb": texts.read_notebook,
    ".tfevents": texts.read_events,
}
_LIBRARY_READERS = {
    ".parquet": "parquet",
    **dict.fromkeys((".h5", ".hdf5"), "hdf5"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp"), "image"),
}
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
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
            with open(file, "rb") as data:
                found = _by_value(file, data, room, libraries)
                if not found or suffix_of(file) not in _ALWAYS_BY_VALUE:
                    data.seek(0)
                    whole = opaque(arrays.chunks_of(data))
                    if found and len(digests) < MAX_PARTS:
                        digests[name] = whole.digest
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


def _by_value(
    path: str, file: IO[bytes], room: int | None, libraries: Libraries
) -> list[tuple[str, Part]]:
    """Nothing if the file is of no known kind, or damaged."""
    reader = _LIBRARY_READERS.get(suffix_of(path))
    parts = libraries.read(reader, path, room) if reader else _parts(path, file, room)
    try:
        return list(bounded(parts, room))
    except Exception:  # each decoder and archive has errors of its own
        return []


def _parts(name: str, file: IO[bytes], room: int | None, is_packed: bool = False) -> Parts:
    kind = suffix_of(name)
    if kind in _READERS:
        yield from _READERS[kind](file, room)
    elif kind in _COMPRESSIONS:
        with importlib.import_module(_COMPRESSIONS[kind]).open(file) as inner:
            yield from _parts(name[: -len(kind)], inner, room, is_packed=True)
            if getattr(inner, "mtime", None):
                yield DATED
    elif kind in _ARCHIVES:
        is_dated = False
        for member, inner, has_date in _ARCHIVES[kind](file):
            is_dated |= has_date
            yield from ((f"{member}:{n}", part) for n, part in _parts(member, inner, room, True))
        if is_dated:
            yield DATED
    elif is_packed:
        yield "", opaque(arrays.chunks_of(file))


def _in_zip(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes], bool]]:
    with zipfile.ZipFile(file) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            with archive.open(member) as inner:
                yield member.filename, inner, member.date_time[0] > 1980


def _in_tar(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes], bool]]:
    import tarfile

    with tarfile.open(fileobj=file) as archive:
        for member in archive:  # in their own order: each step back would unpack it anew
            inner = archive.extractfile(member) if member.isfile() else None
            yield member.name, inner or io.BytesIO(member.linkname.encode()), bool(member.mtime)


_ARCHIVES = {".zip": _in_zip, ".xlsx": _in_zip, ".tar": _in_tar, ".tgz": _in_tar}
