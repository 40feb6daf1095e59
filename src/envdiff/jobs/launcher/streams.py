"""Listening to the job's stdout and stderr, and giving each repeat the same stdin."""

from __future__ import annotations

import contextlib
import fcntl
import mmap
import os
import select
import stat
import subprocess
import sys
import tempfile
import termios
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

_STDIN = 0
CHUNK_BYTES = 65_536
_POLL_SECONDS = 0.05
_FILE_POLL_SECONDS = 0.005
_LINGER_SECONDS = 0.2
_MAX_BUFFERED_BYTES = 1 << 20
_FREED_BYTES = 16 << 20
_OUTPUT_MODES = 1
_FOLLOW = """
import fcntl, shutil, sys, threading
ended = threading.Thread(target=fcntl.flock, args=(0, fcntl.LOCK_EX), daemon=True)
ended.start()
while True:
    ended.join(0.1)
    is_last = not ended.is_alive()
    shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
    sys.stdout.flush()
    if is_last:
        break
"""


def fill_closed_streams() -> None:
    """Else a pipe of ours could get the number of stdout, and the job's output with it."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)


class _Pipe:
    """What the job gets in place of one of our streams. It is of the same kind as ours."""

    follower: tuple[str, ...] = ("cat",)
    """Passes on what a process that the job left in the background prints later."""

    def __init__(self) -> None:
        self.source, self.job_end = os.pipe()

    def read(self, seconds: float) -> bytes | None:
        """None if nothing came in time, and empty once every writer has gone."""
        is_ready = select.select([self.source], [], [], seconds)[0]
        return os.read(self.source, CHUNK_BYTES) if is_ready else None

    def backlog(self) -> int:
        return _MAX_BUFFERED_BYTES


class _Terminal(_Pipe):
    def __init__(self, ours: int) -> None:
        self.source, self.job_end = os.openpty()
        self._ours = ours
        modes = termios.tcgetattr(ours)
        # Our terminal turns each newline into two characters; twice would be too often.
        self._processing = modes[_OUTPUT_MODES] & termios.OPOST
        modes[_OUTPUT_MODES] &= ~termios.OPOST
        termios.tcsetattr(self.job_end, termios.TCSANOW, modes)
        self._modes = termios.tcgetattr(self.source)
        self._mirror()

    def read(self, seconds: float) -> bytes | None:
        try:
            return super().read(seconds)
        except OSError:  # as a terminal says that all have closed it
            return b""
        finally:
            self._mirror()

    def _mirror(self) -> None:
        """Curses sets the modes on stdout, and expects them to hold for the keyboard."""
        with contextlib.suppress(OSError, termios.error):
            size = fcntl.ioctl(self._ours, termios.TIOCGWINSZ, bytes(8))
            fcntl.ioctl(self.source, termios.TIOCSWINSZ, size)
            modes: list[Any] = termios.tcgetattr(self.source)
            if modes != self._modes:
                self._modes = list(modes)
                modes[_OUTPUT_MODES] |= self._processing
                termios.tcsetattr(self._ours, termios.TCSANOW, modes)


class _File(_Pipe):
    """Unlike a pipe, it takes fsync and seek. A lock tells when the job has closed it."""

    follower = (sys.executable, "-I", "-S", "-c", _FOLLOW)

    def __init__(self, scratch: str) -> None:
        self.source, path = tempfile.mkstemp(dir=scratch)
        self.job_end = os.open(path, os.O_WRONLY | os.O_APPEND)
        os.unlink(path)
        with contextlib.suppress(OSError):
            fcntl.flock(self.job_end, fcntl.LOCK_SH)
        self._last = b""
        self._position = self._freed = 0

    def read(self, seconds: float) -> bytes | None:
        is_closed = self._is_closed()
        if os.pread(self.source, len(self._last), self._position - len(self._last)) != self._last:
            # `> /dev/stdout` starts the file anew.
            self._position = self._freed = os.lseek(self.source, 0, os.SEEK_SET)
            self._last = b""
        if data := os.read(self.source, CHUNK_BYTES):
            self._position += len(data)
            self._last = data[-64:]
            self._free()
            return data
        time.sleep(0 if is_closed else min(seconds, _FILE_POLL_SECONDS))
        return b"" if is_closed else None

    def backlog(self) -> int:
        return os.fstat(self.source).st_size - self._position + _MAX_BUFFERED_BYTES

    def _is_closed(self) -> bool:
        with contextlib.suppress(OSError):
            fcntl.flock(self.source, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        return False

    def _free(self) -> None:
        """Gives the disk back what has been passed on."""
        if self._position - self._freed > 2 * _FREED_BYTES:
            with contextlib.suppress(OSError, ValueError, AttributeError):  # on Linux only
                mmap.mmap(self.source, _FREED_BYTES, offset=self._freed).madvise(mmap.MADV_REMOVE)
            self._freed += _FREED_BYTES


class Relay:
    """Copies a stream of the job's to a listener, and to ours unless it is ``quiet``."""

    def __init__(self, ours: int, scratch: str, quiet: bool) -> None:
        self.tail = b""
        self.trouble: str | None = None
        """Why it could not be passed on or heard, as on a full disk."""
        self._ours = None if quiet else ours
        if stat.S_ISREG(os.fstat(ours).st_mode):
            self._stream: _Pipe = _File(scratch)
        else:
            self._stream = _Terminal(ours) if os.isatty(ours) and not quiet else _Pipe()
        self.job_end = self._stream.job_end
        self._job_ended = threading.Event()
        self._thread = threading.Thread(target=self._copy, daemon=True)

    def start(self, listener: Callable[[bytes], None] | None) -> None:
        self._listener = listener
        os.close(self.job_end)
        self._thread.start()

    def finish(self) -> None:
        self._job_ended.set()
        self._thread.join()

    def _copy(self) -> None:
        deadline, backlog = None, None
        # If our reader has gone (`| head`), closing the source tells the job so in the usual way.
        with contextlib.closing(os.fdopen(self._stream.source, "rb", 0)) as source:
            while (data := self._stream.read(_POLL_SECONDS if backlog is None else 0)) != b"":
                if data and not self._pass_on(data):
                    return
                if backlog is not None:
                    backlog -= len(data or b"")
                    if data is None or backlog < 0:
                        if self._ours is not None:
                            subprocess.Popen(
                                self._stream.follower,
                                stdin=source,
                                stdout=self._ours,
                                stderr=subprocess.DEVNULL,
                            )
                        return
                elif self._job_ended.is_set():
                    deadline = deadline or time.monotonic() + _LINGER_SECONDS
                    backlog = self._stream.backlog() if time.monotonic() > deadline else None

    def _pass_on(self, data: bytes) -> bool:
        try:
            if self._ours is not None:
                write_all(self._ours, data)
        except OSError as error:
            if not (isinstance(self._stream, _Terminal) or isinstance(error, ConnectionError)):
                name = "stdout" if self._ours == 1 else "stderr"
                self.trouble = f"cannot write to {name}: {str(error.strerror).lower()}"
            return False
        self.tail = (self.tail + data)[-CHUNK_BYTES:]
        try:
            if self._listener and self.trouble is None:
                self._listener(data)
        except Exception as error:  # a fault of ours must not cut the job off
            self.trouble = f"envdiff could not read it ({type(error).__name__})"
        return True


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


class Replay:
    """Stdin for each of several runs. A pipe is read only as far as a run takes it."""

    def __init__(self, scratch: str | None = None) -> None:
        self._scratch = scratch
        self._lock = threading.Lock()
        self._spool: int | None = None
        self._start: int | None = None
        with contextlib.suppress(OSError):
            self._start = os.lseek(_STDIN, 0, os.SEEK_CUR)

    @contextlib.contextmanager
    def stdin(self) -> Iterator[int | None]:
        if self._start is not None:
            os.lseek(_STDIN, self._start, os.SEEK_SET)
        if self._start is not None or os.isatty(_STDIN):
            yield None
            return
        if self._spool is None:
            self._spool, path = tempfile.mkstemp(dir=self._scratch)
            os.unlink(path)
        job_end, our_end = os.pipe()
        threading.Thread(target=self._feed, args=(self._spool, our_end), daemon=True).start()
        try:
            yield job_end
        finally:
            os.close(job_end)

    def _feed(self, spool: int, our_end: int) -> None:
        position = 0
        with contextlib.closing(os.fdopen(our_end, "wb", 0)), contextlib.suppress(OSError):
            while True:
                if not (data := os.pread(spool, CHUNK_BYTES, position)):
                    select.select([_STDIN], [], [], _POLL_SECONDS)
                    if self._read_ahead(spool, position):
                        continue
                    return
                write_all(our_end, data)
                position += len(data)

    def _read_ahead(self, spool: int, position: int) -> bool:
        """False at the end of stdin. The feeder of an earlier run may be here too."""
        with self._lock:
            if os.fstat(spool).st_size > position or not select.select([_STDIN], [], [], 0)[0]:
                return True
            data = os.read(_STDIN, CHUNK_BYTES)
            write_all(spool, data)
            return bool(data)
