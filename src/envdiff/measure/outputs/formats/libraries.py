"""Parquet, HDF5 and images, read by their own libraries in the job's Python."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator

from envdiff.measure.outputs.formats import noise
from envdiff.measure.outputs.formats.arrays import ELEMENTS, array_part
from envdiff.measure.outputs.model import MAX_LABELS, Part, Parts, label_of, opaque


class Libraries:
    """One process serves all the files of an output. It starts with the first."""

    def __init__(self, python: str | None) -> None:
        self._python = python or sys.executable
        self._child: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self._child is not None:
            with contextlib.suppress(OSError), self._child:
                self._child.kill()
            self._child = None

    def read(self, reader: str, path: str, room: int | None) -> Parts:
        """Raises ValueError if the library is missing, or can't read the file."""
        try:
            self._ask(json.dumps([reader, os.path.abspath(path)]))
            while isinstance(heading := json.loads(self._frame()), list):
                name, kind, shape = heading
                chunks = iter(self._frame, b"")
                if kind in ELEMENTS:
                    part = array_part(ELEMENTS[kind], shape, chunks, room)
                else:
                    part = _labels(chunks) if kind == "words" else opaque(chunks)
                role = noise.role_of_field(name) or "uncertain"
                yield name, part._replace(role=role, revised=kind == "words")
        except (OSError, ValueError) as error:
            self.close()
            raise ValueError(error) from error
        if not heading:
            raise ValueError("its library can't read it")

    def _ask(self, request: str) -> None:
        if self._child is None:
            import inspect

            from envdiff.measure.outputs.formats import converter

            # A module in the working directory must not stand in for a library.
            start = "import sys; sys.path = list(filter(None, sys.path)); exec(sys.argv[1])"
            self._child = subprocess.Popen(
                [self._python, "-B", "-c", start, inspect.getsource(converter)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        assert self._child.stdin
        self._child.stdin.write(request.encode() + b"\n")
        self._child.stdin.flush()

    def _frame(self) -> bytes:
        assert self._child and self._child.stdout
        head = self._child.stdout.read(4)
        size = int.from_bytes(head, "little")
        if len(head) < 4 or size > 1 << 20 or len(data := self._child.stdout.read(size)) < size:
            raise ValueError("the reader ended early")
        return data


def _labels(chunks: Iterator[bytes]) -> Part:
    digest, head = hashlib.sha256(), b""
    for chunk in chunks:
        digest.update(chunk)
        head += chunk if len(head) <= 64 * MAX_LABELS else b""
    words = head.splitlines() if len(head) <= 64 * MAX_LABELS else []
    labels = bytes(map(label_of, words)) if len(words) <= MAX_LABELS else b""
    return Part("fields", digest.hexdigest()[:32], digest.hexdigest()[:32], labels=labels)
