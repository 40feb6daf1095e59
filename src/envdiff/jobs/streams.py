"""Listening to the job's stdout, and giving each repeat the same stdin."""

from __future__ import annotations

import contextlib
import os
import select
import subprocess
import tempfile
import termios
import threading
import time
from collections import deque
from collections.abc import Iterator

_STDIN, _STDOUT = 0, 1
_CHUNK_BYTES = 65_536
_POLL_SECONDS = 0.05
_LINGER_SECONDS = 0.2
_MAX_BUFFERED_BYTES = 1 << 20
_HEAD_LINES, _HEAD_BYTES = 100_000, 32 << 20
_TAIL_LINES, _TAIL_BYTES = 10_000, 4 << 20


def fill_closed_streams() -> None:
    """Else a pipe of ours could get the number of stdout, and the job's output with it."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)


class Log:
    """The lines that were printed, less the middle of a log too long to hold."""

    def __init__(self) -> None:
        self.skipped = 0
        self.lost: str | None = None
        """Why it could not be passed on, as on a full disk."""
        self._head: list[bytes] = []
        self._tail: deque[bytes] = deque()
        self._head_bytes = self._tail_bytes = 0
        self._partial = bytearray()

    def add(self, data: bytes) -> None:
        self._partial += data
        if b"\n" in data:
            *lines, rest = bytes(self._partial).split(b"\n")
            self._partial = bytearray(rest)
            for line in lines:
                self._keep(line)
        elif len(self._partial) > _HEAD_BYTES:
            if (redrawn := self._partial.rfind(b"\r", 0, -1)) > 0:
                del self._partial[:redrawn]
            else:
                self.add(b"\n")

    def _keep(self, line: bytes) -> None:
        if len(self._head) < _HEAD_LINES and self._head_bytes < _HEAD_BYTES:
            self._head.append(line)
            self._head_bytes += len(line)
            return
        self._tail.append(line)
        self._tail_bytes += len(line)
        while len(self._tail) > _TAIL_LINES or self._tail_bytes > _TAIL_BYTES:
            self._tail_bytes -= len(self._tail.popleft())
            self.skipped += 1

    def lines(self) -> Iterator[str]:
        for line in (*self._head, *self._tail, bytes(self._partial)):
            yield line.decode("utf-8", "backslashreplace")


class Relay:
    """Copies the job's stdout to ours. The job writes to a terminal if ours is one."""

    def __init__(self) -> None:
        self.log = Log()
        self._is_terminal = os.isatty(_STDOUT)
        self._source, self.sink = os.openpty() if self._is_terminal else os.pipe()
        self._job_ended = threading.Event()
        self._thread = threading.Thread(target=self._copy, daemon=True)
        if self._is_terminal:
            # Our terminal turns each newline into two characters; twice would be too often.
            modes = termios.tcgetattr(self.sink)
            modes[1] &= ~termios.OPOST
            termios.tcsetattr(self.sink, termios.TCSANOW, modes)
            self._resize()

    def start(self) -> None:
        os.close(self.sink)
        self._thread.start()

    def finish(self) -> None:
        self._job_ended.set()
        self._thread.join()

    def _resize(self) -> None:
        import fcntl

        with contextlib.suppress(OSError):
            size = fcntl.ioctl(_STDOUT, termios.TIOCGWINSZ, bytes(8))
            fcntl.ioctl(self._source, termios.TIOCSWINSZ, size)

    def _copy(self) -> None:
        deadline, late_bytes = None, 0
        # Reading a terminal that all have closed is an error. If it is our reader that has gone
        # (`| head`), closing the source tells the job so in the usual way.
        with contextlib.closing(os.fdopen(self._source, "rb", 0)), contextlib.suppress(OSError):
            while True:
                if self._is_terminal:
                    self._resize()
                if deadline is None and self._job_ended.is_set():
                    deadline = time.monotonic() + _LINGER_SECONDS
                is_late = deadline is not None and time.monotonic() > deadline
                ready = select.select([self._source], [], [], 0 if is_late else _POLL_SECONDS)[0]
                if is_late and (not ready or late_bytes > _MAX_BUFFERED_BYTES):
                    # The job left a process in the background, which must be able to print on.
                    subprocess.Popen(["cat"], stdin=self._source, stderr=subprocess.DEVNULL)
                    return
                if ready:
                    if not (data := os.read(self._source, _CHUNK_BYTES)):
                        return
                    self.log.add(data)
                    late_bytes += len(data) * is_late
                    self._pass_on(data)

    def _pass_on(self, data: bytes) -> None:
        try:
            _write(_STDOUT, data)
        except OSError as error:
            if not (self._is_terminal or isinstance(error, ConnectionError)):
                self.log.lost = str(error.strerror).lower()
            raise


def _write(descriptor: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


class Replay:
    """Stdin for each of several runs. A pipe is read only as far as a run takes it."""

    def __init__(self, scratch: str) -> None:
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
            self._spool = tempfile.mkstemp(dir=self._scratch)[0]
        source, sink = os.pipe()
        threading.Thread(target=self._feed, args=(self._spool, sink), daemon=True).start()
        try:
            yield source
        finally:
            os.close(source)

    def _feed(self, spool: int, sink: int) -> None:
        position = 0
        with contextlib.closing(os.fdopen(sink, "wb", 0)), contextlib.suppress(OSError):
            while True:
                if not (data := os.pread(spool, _CHUNK_BYTES, position)):
                    select.select([_STDIN], [], [], _POLL_SECONDS)
                    if self._read_ahead(spool, position):
                        continue
                    return
                _write(sink, data)
                position += len(data)

    def _read_ahead(self, spool: int, position: int) -> bool:
        """False at the end of stdin. The feeder of an earlier run may be here too."""
        with self._lock:
            if os.fstat(spool).st_size > position or not select.select([_STDIN], [], [], 0)[0]:
                return True
            data = os.read(_STDIN, _CHUNK_BYTES)
            _write(spool, data)
            return bool(data)
