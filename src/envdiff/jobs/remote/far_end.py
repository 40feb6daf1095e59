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
from envdiff.agent.shared.host import read_bytes, start_environment
from envdiff.jobs.launcher import signals
from envdiff.jobs.launcher.streams import CHUNK_BYTES, write_all

RECORD, RESULT = "record", "result.json"
_MOST_LATE_CHUNKS = 32


class _Channel:
    """This side of the conversation, on stdin and stdout."""

    def __init__(self, nonce: str, patience: float) -> None:
        self._nonce, self._turn = nonce, threading.Lock()
        self.orders = self._receive(patience)

    def send(self, **message: Any) -> None:
        """A broken connection shows as the end of the orders."""
        with self._turn, contextlib.suppress(OSError):
            write_all(1, frames.encode(self._nonce, message))

    def _receive(self, patience: float) -> Iterator[frames.Message]:
        pending = b""
        while select.select([0], [], [], patience)[0] and (data := os.read(0, CHUNK_BYTES)):
            *lines, pending = (pending + data).split(b"\n")
            for line in (line for line in lines if frames.marker(self._nonce) in line):
                if (message := frames.decode(self._nonce, line)) is None:
                    return
                yield message


def as_text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def serve(request: dict[str, Any], folder: str) -> NoReturn:
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    channel = _Channel(request["nonce"], request["timeout"])
    with signals.Guard(folder) as guard:
        paths = request["configs"].items()
        files = {name: read_bytes(os.path.expanduser(path)) for name, path in paths}
        channel.send(configs={name: None if d is None else as_text(d) for name, d in files.items()})
        # The caller may refuse a config, and then the job must not have started.
        if any("go" in order for order in channel.orders):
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
            _Relay(child, channel).run()
            result = read_bytes(os.path.join(folder, RESULT), 1 << 30)
            guard.follow(0)
            channel.send(status=child.returncode, document=result and json.loads(result))
    channel.send(ended=True)
    os._exit(0)


class _Relay:
    def __init__(self, child: subprocess.Popen[bytes], channel: _Channel) -> None:
        self._child, self._channel = child, channel
        self._typed: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unwanted: set[int] = set()
        threading.Thread(target=self._obey, daemon=True).start()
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
            seconds = frames.PULSE_SECONDS if streams else 0.05
            ready = select.select(list(streams), [], [], seconds)[0]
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

    def _obey(self) -> None:
        for order in self._channel.orders:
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
