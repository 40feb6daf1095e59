"""A file or a folder as an output."""

from __future__ import annotations

import os
from collections.abc import Iterator

from envdiff.common.errors import EnvdiffError
from envdiff.measure.outputs import arrays, tables
from envdiff.measure.outputs.model import Output, Part, assemble, opaque

_READERS = {
    ".npy": arrays.read_npy,
    ".npz": arrays.read_npz,
    ".safetensors": arrays.read_safetensors,
    ".json": tables.read_json,
    ".jsonl": tables.read_json_lines,
    ".csv": tables.read_csv,
    ".tsv": tables.read_csv,
}
_MALFORMED = (ValueError, TypeError, LookupError, SyntaxError, RecursionError, OverflowError)
_LITTER = frozenset({".git", "__pycache__", ".ipynb_checkpoints", ".DS_Store"})


def from_path(path: str | os.PathLike[str], compact: bool = False) -> Output:
    """The name of ``path`` itself is no part of the output; the names inside a folder are."""
    try:
        return assemble(
            (
                (":".join(filter(None, (name, inner))), part)
                for name, file in files_under(os.fspath(path))
                for inner, part in _parts(file, compact)
            ),
            compact,
        )
    except OSError as error:
        reason = str(error.strerror).lower()
        raise EnvdiffError(f"cannot read {error.filename or path}: {reason}") from error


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


def _parts(path: str, compact: bool) -> list[tuple[str, Part]]:
    reader = _READERS.get(os.path.splitext(path)[1].lower())
    with open(path, "rb") as file:
        try:
            parts = list(reader(file, compact)) if reader else []
        except _MALFORMED:
            parts = []
        if parts:
            return parts
        file.seek(0)
        return [("", opaque(iter(lambda: file.read(arrays.CHUNK_BYTES), b"")))]
