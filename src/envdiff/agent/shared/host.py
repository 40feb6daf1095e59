"""The one door from collectors to files, variables and commands."""

from __future__ import annotations

import os
import stat
import sys
from typing import Any, Mapping, Sequence

_MAX_FILE_BYTES = 32 * 1024 * 1024
_COMMAND_SECONDS = 5


class Host:
    """The measured machine. Tests pass a ``root`` folder that holds another's /proc and /sys."""

    def __init__(
        self,
        request: Mapping[str, Any],
        root: str = "",
        environ: Mapping[str, str] | None = None,
    ) -> None:
        self.request = request
        self.root = root
        self.environ = start_environment() if environ is None else environ
        self.platform = sys.platform
        self.prefix = sys.prefix
        self.search_path: list[str] = request.get("search_path", [])
        self.process = "/proc/self"

    def read_bytes(self, path: str, limit: int = _MAX_FILE_BYTES) -> bytes | None:
        return read_bytes(self.root + path, limit)

    def read(self, path: str, limit: int = _MAX_FILE_BYTES) -> str | None:
        data = self.read_bytes(path, limit)
        return None if data is None else data.decode("utf-8", "replace").strip()

    def fields(self, path: str, separator: str | None) -> dict[str, str]:
        """A file of ``name<separator>value`` lines."""
        pairs = (line.split(separator, 1) for line in (self.read(path) or "").splitlines())
        return {pair[0].strip(): pair[1].strip() for pair in pairs if len(pair) == 2}

    def listdir(self, path: str) -> list[str]:
        try:
            return sorted(os.listdir(self.root + path))
        except (OSError, ValueError):
            return []

    def exists(self, path: str) -> bool:
        return os.path.exists(self.root + path)

    def size(self, path: str) -> int | None:
        try:
            return os.stat(self.root + path).st_size
        except (OSError, ValueError):
            return None

    def modified(self, path: str) -> float:
        return os.stat(self.root + path).st_mtime

    def capacity(self, path: str) -> int | None:
        """The size in bytes of the file system that holds a path."""
        try:
            usage = os.statvfs(self.root + path)
        except (OSError, AttributeError):
            return None
        return usage.f_blocks * usage.f_frsize

    def resolve(self, path: str) -> str:
        real = os.path.realpath(self.root + path)
        return real[len(self.root) :] if real.startswith(self.root) else real

    def paths_in(self, variable: str) -> list[str]:
        return [path for path in self.environ.get(variable, "").split(os.pathsep) if path]

    def cwd(self) -> str | None:
        try:
            return os.getcwd()
        except OSError:
            return None

    def command(self, argv: Sequence[str]) -> str | None:
        """The short output of a system tool. Importing subprocess would take longer than it."""
        import select

        reading, writing = os.pipe()
        streams: list[Any] = [(os.POSIX_SPAWN_OPEN, n, os.devnull, os.O_RDWR, 0) for n in (0, 2)]
        streams.append((os.POSIX_SPAWN_DUP2, writing, 1))
        with open(reading, "rb") as pipe:
            try:
                child = os.posix_spawn(argv[0], [*argv], os.environ, file_actions=streams)
            except OSError:
                return None
            finally:
                os.close(writing)
            is_ready = select.select([pipe], [], [], _COMMAND_SECONDS)[0]
            output = pipe.read(4096) if is_ready else b""
        if not is_ready:
            os.kill(child, 9)
        return None if os.waitpid(child, 0)[1] else output.decode("utf-8", "replace").strip()


def read_bytes(path: str, limit: int = _MAX_FILE_BYTES) -> bytes | None:
    """The start of a regular file, or None. Opening a FIFO would block for ever."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return None
        # Unbuffered and in pieces: a snapshot reads hundreds of small files.
        with open(path, "rb", buffering=0) as file:
            pieces = []
            while limit and (piece := file.read(min(limit, 65536))):
                pieces.append(piece)
                limit -= len(piece)
            return b"".join(pieces)
    except (OSError, ValueError):
        return None


def start_environment() -> dict[str, str]:
    """This process's variables, less the LC_CTYPE that Python adds under the C locale."""
    environ = dict(os.environ)
    if environ.get("LC_CTYPE") in ("C.UTF-8", "C.utf8"):
        original = read_bytes("/proc/self/environ")
        if original and b"\0LC_CTYPE=" not in b"\0" + original:
            del environ["LC_CTYPE"]
    return environ
