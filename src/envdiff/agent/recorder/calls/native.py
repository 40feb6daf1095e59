"""Which native files run, from the pages of machine code that Linux maps into this process.

A page that is an unchanged copy of its file can be unmapped at any time, and comes back from the
kernel's cache when it is next run. The kernel's own marks of use would count other processes too.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator

_MADV_RANDOM, _MADV_DONTNEED = 1, 4
# In the top byte of a page's entry in /proc/self/pagemap.
_PRESENT, _SWAPPED, _OF_A_FILE = 0x80, 0x40, 0x20
_UNCHANGED = bytes(n for n in range(256) if n & _OF_A_FILE or not n & (_PRESENT | _SWAPPED))
_PRESENCE = bytes(ord("x" if n & _PRESENT else " ") for n in range(256))
_IN_EVERY_CALL = ("libc.so", "libc-", "libpython", "python", "ld-", "_ctypes.", "libffi")


class Pages:
    def __init__(self) -> None:
        self._size = os.sysconf("SC_PAGESIZE")
        self._ctypes: Any = __import__("_ctypes")
        self._pointer = type("Pointer", (self._ctypes._SimpleCData,), {"_type_": "P"})
        process = self._ctypes.dlopen(None)
        self._madvise = self._ctypes.dlsym(process, "madvise")
        self._ignored = 0
        # numpy reads libm's error flags after every operation.
        flags = self._ctypes.dlsym(process, "fetestexcept") // self._size * self._size
        # Linux maps a page's neighbours with it, unless they were given other advice.
        for start, pages, _ in list(self._code()):
            if start <= flags < (end := start + len(pages) * self._size):
                for page in range(start, end, 2 * self._size):
                    self._advise(page, 1, _MADV_RANDOM)
        self._ignored = flags

    def forget(self) -> bool:
        """Unmaps machine code, except where a debugger or a profiler has written to it."""
        for start, pages, _ in self._code():
            if pages.strip(b"\0") and not pages.translate(None, _UNCHANGED):
                self._advise(start, len(pages), _MADV_DONTNEED)
        return True

    def touched(self) -> dict[str, int]:
        """In how many separate places each file's code has run since. In libm, that is pages."""
        places: dict[str, int] = {}
        for _, pages, path in self._code():
            if count := len(pages.translate(_PRESENCE).split()):
                places[path] = places.get(path, 0) + count
        return places

    def _advise(self, start: int, pages: int, advice: int) -> None:
        arguments = self._pointer(start), self._pointer(pages * self._size), advice
        if self._ctypes.call_function(self._madvise, arguments):
            raise OSError("madvise was refused")

    def _code(self) -> Iterator[tuple[int, bytes, str]]:
        """Each mapping of machine code: its address, a byte for each page, and its file."""
        with open("/proc/self/maps", "rb") as maps:
            lines = [line.split(None, 5) for line in maps if b" r-xp " in line and b" /" in line]
        with open("/proc/self/pagemap", "rb", buffering=0) as pagemap:
            for addresses, *_, name in lines:
                start, end = (int(address, 16) for address in addresses.split(b"-"))
                path = os.fsdecode(name.rstrip())
                if start != self._ignored and not path.split("/")[-1].startswith(_IN_EVERY_CALL):
                    size, offset = (end - start) // self._size * 8, start // self._size * 8
                    entries = os.pread(pagemap.fileno(), size, offset)
                    yield start, entries[7 * (sys.byteorder == "little") :: 8], path
