"""The far end of ``run --ssh`` and ``--via``: it records the job in a child, and speaks for it.

No signal crosses ssh or ``docker exec``, and nothing tells a job that they are gone. So streams,
signals and a pulse travel as messages, and the job is killed once the caller falls silent.
"""

from __future__ import annotations

import base64
import contextlib
import json
import os
import queue
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import IO, Any, NoReturn

from envdiff.agent.shared import frames
from envdiff.agent.shared.host import Host, start_environment
from envdiff.jobs.launcher import signals
from envdiff.jobs.launcher.streams import write_all

RECORD, RESULT = "record", "result.json"
CHUNK_BYTES = 65_536
PULSE_SECONDS = 1.0
_MOST_LATE_CHUNKS = 32


class Channel:
    """Messages both ways, among whatever else a login prints."""

    def __init__(self, nonce: str, incoming: int, outgoing: int) -> None:
        self.noise = b""
        self.is_silent = False
        self._nonce, self._incoming, self._outgoing = nonce, incoming, outgoing
        self._turn = threading.Lock()

    def send(self, **message: Any) -> None:
        """A broken connection shows as the end of what is received."""
        self.send_bytes(frames.encode(self._nonce, message))

    def send_bytes(self, data: bytes) -> None:
        with self._turn, contextlib.suppress(OSError):
            write_all(self._outgoing, data)

    def hang_up(self) -> None:
        """The descriptor stays taken, since another thread may be about to send."""
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._outgoing, inheritable=False)

    def receive(self, patience: float) -> Iterator[frames.Message]:
        pending = bytearray()
        while select.select([self._incoming], [], [], patience)[0]:
            if not (data := os.read(self._incoming, CHUNK_BYTES)):
                return
            pending += data
            lines = bytes(pending).split(b"\n") if b"\n" in data else []
            pending = bytearray(lines.pop()) if lines else pending
            for line in filter(None, lines):
                if (message := frames.decode(self._nonce, line)) is not None:
                    yield message
                elif frames.marker(self._nonce) in line:
                    return
                else:
                    self.noise = (self.noise + line + b"\n")[-CHUNK_BYTES:]
        self.is_silent = True


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def serve(request: dict[str, Any], folder: str) -> NoReturn:
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    channel = Channel(request["channel"], 0, 1)
    orders = channel.receive(request["patience"])
    with signals.Guard(folder) as guard:
        paths = request["configs"].items()
        files = {name: Host({}).read_bytes(os.path.expanduser(path)) for name, path in paths}
        channel.send(configs={name: None if d is None else as_text(d) for name, d in files.items()})
        # The caller may refuse a config, and then the job must not have started.
        if any("go" in order for order in orders):
            pipe = subprocess.PIPE
            child = subprocess.Popen(
                [sys.executable, "-I", folder, RECORD],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=start_environment(),
                start_new_session=True,
            )
            guard.follow(child.pid)
            _Relay(child, channel, orders).run()
            result = Host({}).read_bytes(os.path.join(folder, RESULT), 1 << 30)
            guard.follow(0)
            channel.send(status=child.returncode, document=result and json.loads(result))
    os._exit(0)


class _Relay:
    def __init__(
        self, child: subprocess.Popen[bytes], channel: Channel, orders: Iterator[frames.Message]
    ) -> None:
        self._child, self._channel = child, channel
        self._typed: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unwanted: set[int] = set()
        threading.Thread(target=self._obey, args=[orders], daemon=True).start()
        threading.Thread(target=self._feed, args=[child.stdin], daemon=True).start()

    def run(self) -> None:
        """Until the child has ended. What it left in the background may keep the pipes open."""
        streams: dict[Any, int] = {self._child.stdout: 1, self._child.stderr: 2}
        late_chunks = 0
        while late_chunks < _MOST_LATE_CHUNKS:
            has_ended = self._child.poll() is not None
            late_chunks += has_ended
            if has_ended and not streams:
                return
            ready = select.select(list(streams), [], [], PULSE_SECONDS if streams else 0.05)[0]
            if not ready:
                if has_ended:
                    return
                self._channel.send(pulse=True)
            for stream in ready:
                data = os.read(stream.fileno(), CHUNK_BYTES)
                if data and streams[stream] not in self._unwanted:
                    self._channel.send(stream=streams[stream], data=as_text(data))
                else:
                    del streams[stream]
                    stream.close()

    def _obey(self, orders: Iterator[frames.Message]) -> None:
        for order in orders:
            if "stdin" in order:
                self._typed.put(base64.b64decode(order["stdin"]))
            elif "close" in order:
                self._unwanted.add(order["close"])
            elif order.get("signal") in (signal.SIGINT, signal.SIGQUIT):
                with contextlib.suppress(OSError):  # as from a terminal
                    os.killpg(self._child.pid, order["signal"])
            elif "signal" in order:
                self._child.send_signal(order["signal"])
        # The child's own guard then ends the whole job.
        self._child.kill()

    def _feed(self, stdin: IO[bytes]) -> None:
        """A chunk at a time, so that no signal waits behind what the job has yet to read."""
        with contextlib.suppress(OSError), stdin:
            while data := self._typed.get():
                write_all(stdin.fileno(), data)
                self._channel.send(more=True)
