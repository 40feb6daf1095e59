"""A running process, read from /proc. It gets no signal and is not stopped."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import struct
from collections.abc import Iterator, Mapping
from typing import IO

from envdiff.agent.collectors.live import parse_environ
from envdiff.agent.recorder.procfs import loaded_libraries
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.process import libraries

PYTHON = re.compile(r"(?:lib)?(?:python|pypy)[\d.]*[a-z]?(?:-c)?(?:\.so[\d.]*)?")
_PREFIX = re.compile(r"(.*)/lib(?:64)?/(python3\.\d+t?)/(site-packages|lib-dynload)/")
_ELF_64_LITTLE = b"\x7fELF\x02\x01"
_POSITION_INDEPENDENT, _DYNAMIC_SYMBOLS = 3, 11
_MOST_VARIABLES = 10_000
_C_LIBRARY = re.compile(r"(?:libc[.-]|ld-musl-)[^/]*$")


class LiveProcess:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.executable = os.readlink(f"/proc/{pid}/exe")
        self.cwd = os.readlink(f"/proc/{pid}/cwd")
        self.arguments = self._read("cmdline").split("\0")
        self.environ = parse_environ(os.fsencode(self._read("environ")))
        self.libraries = loaded_libraries(pid)
        self.limits = self._read("limits")
        self.affinity = sorted(os.sched_getaffinity(pid))
        user, group = re.findall(r"^[UG]id:\s+\d+\s+(\d+)", self._read("status"), re.MULTILINE)
        self.owner = int(user), int(group)

    def _read(self, name: str) -> str:
        with open(f"/proc/{self.pid}/{name}", "rb") as file:
            return os.fsdecode(file.read())

    def interpreter(self) -> tuple[str, bool]:
        """The path that it was started by, and whether that is certain.

        The kernel knows only the file that the path led to, which is outside of any venv.
        """
        executable = libraries.undeleted(self.executable)
        embedded = not PYTHON.fullmatch(os.path.basename(executable))
        if embedded and not any(_is_of_python(path) for path in self.libraries):
            name = os.path.basename(executable)
            raise EnvdiffError(f"process {self.pid} is {name}, not a Python; check the pid")
        candidates = [
            (path, is_certain)
            for path, is_certain in self._candidates(executable, embedded)
            if os.path.exists(path) and (embedded or os.path.realpath(path) == executable)
        ]
        if not candidates or not self._sees_our(candidates[0][0]):
            raise EnvdiffError(
                f"the interpreter of process {self.pid} is gone, or is in a container; "
                "use --via to take a snapshot there"
            )
        return candidates[0]

    def path_flags(self) -> list[str]:
        """Those of the interpreter's own flags that change where it finds packages."""
        letters = ""
        words = iter(self.arguments[1:])
        for word in words:
            match = re.fullmatch(r"-([bBdEiIOPqsSuvx]*)([cmWX]?)(.*)", word)
            if match is None or word == "-":
                break
            letters += match[1]
            if match[2] in ("c", "m"):
                break
            if match[2] and not match[3]:
                next(words, None)
        return [f"-{letter}" for letter in "EIPsS" if letter in letters]

    def current_variables(self) -> dict[str, str] | None:
        """``environ`` has those that it started with. These are read from its memory, through the
        C library's list, and so are None without the right to debug it."""
        starts: dict[str, int] = {}
        with contextlib.suppress(OSError, KeyError, ValueError, OverflowError, struct.error):
            for row in (line.split(None, 5) for line in self._read("maps").splitlines()):
                starts.setdefault(row[-1], int(row[0].partition("-")[0], 16))
            # An executable that uses the symbol has the copy that counts.
            for path in (self.executable, *filter(_C_LIBRARY.search, starts)):
                with open(f"/proc/{self.pid}/root{path}", "rb") as file:
                    address = _address_of_environ(file, starts[path])
                if address is not None:
                    with open(f"/proc/{self.pid}/mem", "rb", 0) as memory:
                        return _read_environ(memory, address)
        return None

    def _candidates(self, executable: str, embedded: bool) -> Iterator[tuple[str, bool]]:
        environ: Mapping[str, str] = self.environ or {}
        started_as = "" if embedded else self.arguments[0]
        if os.sep in started_as:
            for folder in (environ.get("PWD", self.cwd), self.cwd):
                yield os.path.join(folder, started_as), True
        elif started_as and "PATH" in environ:
            entries = (os.path.join(self.cwd, entry) for entry in environ["PATH"].split(os.pathsep))
            yield shutil.which(started_as, path=os.pathsep.join(entries)) or "", True
        # Extension modules show the environment, those of packages better than Python's own.
        found = {match.groups() for path in self.libraries if (match := _PREFIX.match(path))}
        for prefix, name, folder in sorted(found, key=lambda groups: groups[::-1], reverse=True):
            yield f"{prefix}/bin/{name}", folder == "site-packages"
        if not embedded:
            yield executable, False

    def _sees_our(self, path: str) -> bool:
        with contextlib.suppress(OSError):
            files = (os.path.dirname(os.path.abspath(path)), path)
            resolved = map(os.path.realpath, files)
            return all(os.path.samefile(f"/proc/{self.pid}/root{f}", f) for f in resolved)
        return False


def _is_of_python(library: str) -> bool:
    return bool(PYTHON.fullmatch(os.path.basename(library)) or ".cpython-3" in library)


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
