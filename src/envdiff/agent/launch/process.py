"""Starting a Python, handing it the agent, and listening to it until a deadline."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from typing import IO, Any, Callable, Mapping, Sequence

from ..shared import frames
from . import bundle

_KEPT_NOISE = 16_384
_LONGEST_LINE = 64 * 2**20
_GRACE_SECONDS = 1.0
_TRANSPORT_GRACE_SECONDS = 3.0
_INTERACTIVE_GREETING = b'Type "help", "copyright", "credits" or "license"'

_children: set[subprocess.Popen[bytes]] = set()


class Answer:
    """All that came back, even if the other side hung or crashed half way."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.messages: list[frames.Message] = []
        self.started = False
        self.ended = False
        self.damaged = False
        self.timed_out = False
        self.on_terminal = False
        self.status: int | None = None
        self.stdout = b""
        self.stderr = b""

    def trouble(self) -> str | None:
        """What went wrong, to follow a subject ("NVML ..."), or None if nothing did."""
        if self.ended and not self.damaged:
            return None
        if self.timed_out:
            return f"did not answer in {self.timeout:g} s"
        if self.status is not None and self.status < 0:
            return f"crashed with {signal_name(-self.status)}"
        if self.status:
            said = (self.stderr or self.stdout).decode("utf-8", "replace").strip().splitlines()
            return f"exited with status {self.status}" + (f" ({said[-1][:200]})" if said else "")
        return "gave an answer that was cut off" if self.started else "gave no answer"


def signal_name(number: int) -> str:
    return {known.value: known.name for known in signal.Signals}.get(number, f"signal {number}")


def ask(
    command: Sequence[str],
    request: Mapping[str, Any],
    timeout: float,
    *,
    sources: Mapping[str, str] | None = None,
    on_message: Callable[[frames.Message], None] | None = None,
    environment: Mapping[str, str] | None = None,
    own_session: bool = False,
    patience: float | None = None,
    stop: threading.Event | None = None,
) -> Answer:
    """Run ``request["task"]`` in the Python that ``command`` starts.

    With ``own_session`` all that the command started is ended too, but it has no terminal to
    ask for a password on. ``patience`` is for a command that carries the agent elsewhere: the
    agent sends a pulse, and so many seconds without one are a hang. Another thread can give up
    through ``stop``. Raises OSError if the command can't be started.
    """
    nonce = os.urandom(8).hex()
    is_local = patience is None
    request = {**request, "nonce": nonce, "pulse": not is_local}
    sources = sources or bundle.own_sources()
    agent = (
        bundle.parcel(sources, request) if is_local else bundle.script(sources, request).encode()
    )
    answer = Answer(timeout)
    finished = threading.Event()
    pipe = subprocess.PIPE
    child = subprocess.Popen(
        [*command, "-B", *(["-c", bundle.UNPACK] if is_local else ["-"])],
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        env=environment,
        start_new_session=own_session,
    )
    heard_at = began_at = time.monotonic()

    def hear(line: bytes) -> None:
        nonlocal heard_at
        message = frames.decode(nonce, line)
        if message is None:
            answer.damaged |= frames.marker(nonce) in line
            answer.on_terminal |= _INTERACTIVE_GREETING in line
            answer.stdout = (answer.stdout + line.lstrip(b"\n"))[-_KEPT_NOISE:]
            return
        heard_at = time.monotonic()
        if "started" in message:
            answer.started = True
        elif "ended" in message:
            answer.ended = True
            finished.set()
        elif "pulse" not in message:
            answer.messages.append(message)
            if on_message is not None:
                on_message(message)

    def overhear(line: bytes) -> None:
        answer.on_terminal |= _INTERACTIVE_GREETING in line
        answer.stderr = (answer.stderr + line)[-_KEPT_NOISE:]

    def is_hopeless() -> bool:
        now = time.monotonic()
        if patience is not None and now - heard_at > patience:
            answer.timeout, answer.timed_out = patience, True
        answer.timed_out |= now - began_at > timeout
        at_prompt = answer.on_terminal and not answer.started
        return answer.timed_out or at_prompt or (stop is not None and stop.is_set())

    grace = _GRACE_SECONDS if is_local else _TRANSPORT_GRACE_SECONDS
    try:
        _children.add(child)
        _in_background(_feed, child.stdin, agent)
        output = _in_background(_drain, child.stdout, hear, finished.set)
        errors = _in_background(_drain, child.stderr, overhear, lambda: None)
        # A dead child's pipes stay open while anything that it started lives on.
        while not finished.wait(0.05) and child.poll() is None:
            if is_hopeless():
                return answer
        if not answer.ended:
            output.join(grace)
            errors.join(grace)
        answer.status = _wait(child, grace)
    finally:
        # What a transport leaves on purpose, such as ssh's shared connection, is not ours to end.
        if is_local or not (answer.ended and answer.status == 0):
            _end(child, own_session, notice=0 if is_local else grace)
        _children.discard(child)
    return answer


def ask_child(
    request: Mapping[str, Any],
    timeout: float,
    on_message: Callable[[frames.Message], None] | None = None,
) -> Answer:
    """Run a task that may hang or crash in a fresh copy of this interpreter."""
    return ask([sys.executable], request, timeout, on_message=on_message)


def kill_children() -> None:
    for child in list(_children):
        child.kill()


def _in_background(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _feed(stream: IO[bytes], data: bytes) -> None:
    with contextlib.suppress(OSError), stream:
        stream.write(data)


def _drain(stream: IO[bytes], on_line: Callable[[bytes], None], done: Callable[[], None]) -> None:
    try:
        with stream:
            for line in iter(lambda: stream.readline(_LONGEST_LINE), b""):
                on_line(line)
    finally:
        done()


def _wait(child: subprocess.Popen[bytes], seconds: float) -> int | None:
    """A process that is stuck in a GPU driver survives SIGKILL, so no wait is unbounded."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    return child.returncode


def _end(child: subprocess.Popen[bytes], own_session: bool, notice: float) -> None:
    """With ``notice``, srun can cancel its job, and ssh can restore the terminal."""
    try:
        if notice:
            with contextlib.suppress(OSError):
                child.terminate()
            _wait(child, notice)
    finally:
        with contextlib.suppress(OSError):
            if own_session and hasattr(os, "killpg"):
                os.killpg(child.pid, signal.SIGKILL)
            else:
                child.kill()
        _wait(child, _GRACE_SECONDS)
