"""A running process's variables as they are now. /proc/PID/environ has only those it started with.

They are read from its memory, through the C library's ``environ``. That does not stop the process.
"""

from __future__ import annotations

import os
import re
import struct
from typing import IO

_ELF_64_LITTLE = b"\x7fELF\x02\x01"
_POSITION_INDEPENDENT, _DYNAMIC_SYMBOLS = 3, 11
_MOST_VARIABLES = 10_000
_C_LIBRARY = re.compile(r"(?:libc[.-]|ld-musl-)[^/]*$")


def current_variables(pid: int, executable: str, maps: str) -> dict[str, str] | None:
    """None without the right to debug the process."""
    starts: dict[str, int] = {}
    for row in (line.split(None, 5) for line in maps.splitlines()):
        starts.setdefault(row[-1], int(row[0].partition("-")[0], 16))
    try:
        # An executable that uses the symbol has the copy that counts.
        for path in (executable, *filter(_C_LIBRARY.search, starts)):
            with open(f"/proc/{pid}/root{path}", "rb") as file:
                address = _address_of_environ(file, starts[path])
            if address is not None:
                with open(f"/proc/{pid}/mem", "rb", 0) as memory:
                    return _read_environ(memory, address)
    except (OSError, KeyError, ValueError, OverflowError, struct.error):
        pass
    return None


def _at(file: IO[bytes], position: int, size: int) -> bytes:
    return os.pread(file.fileno(), size, position)


def _address_of_environ(file: IO[bytes], start: int) -> int | None:
    magic, kind, table, count = struct.unpack("<6s10xH22xQ12xH", _at(file, 0, 62))
    if magic != _ELF_64_LITTLE:
        return None
    sections = list(struct.iter_unpack("<4xI16xQQI20x", _at(file, table, 64 * count)))
    for section_kind, offset, size, link in sections:
        if section_kind == _DYNAMIC_SYMBOLS:
            names = _at(file, *sections[link][1:3])
            for name, is_defined, value in struct.iter_unpack("<I2xHQ8x", _at(file, offset, size)):
                if is_defined and names.startswith((b"environ\0", b"__environ\0"), name):
                    return int(value + start * (kind == _POSITION_INDEPENDENT))
    return None


def _read_environ(memory: IO[bytes], address: int) -> dict[str, str]:
    (array,) = struct.unpack("<Q", _at(memory, address, 8))
    variables: dict[str, str] = {}
    for (pointer,) in struct.iter_unpack("<Q", _at(memory, array, 8 * _MOST_VARIABLES)):
        if not pointer:
            break
        entry = _at(memory, pointer, 1 << 17).partition(b"\0")[0]
        name, _, value = os.fsdecode(entry).partition("=")
        variables.setdefault(name, value)
    return variables
