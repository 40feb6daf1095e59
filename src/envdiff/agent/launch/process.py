"""Starting a Python, handing it the agent, and listening to it until a deadline."""

from __future__ import annotations

import contextlib
import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from typing import IO, Any, Callable, Iterator, Mapping, Sequence

from ..shared import frames
from . import bundle

_KEPT_NOISE = 16_384
_LONGEST_LINE = 64 * 2**20
_MOST_UNREAD = 64
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0
_TRANSPORT_GRACE_SECONDS = 3.0
_INTERACTIVE_GREETING = b'Type "help", "copyright", "credits" or "license"'
_CAUSE = r"(?i)error|fail|denied|refused|unable|cannot|could not|no such"
# At its prompt, Python runs a line as soon as it has it, and so stdin can stay open. These words,
# unlike a program after -c, survive any shell on the way.
_AT_A_PROMPT = ("-I", "-q", "-i")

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
        self.stdout = ""
        self.stderr = ""

    def noise(self) -> list[str]:
        """The last lines that were no messages."""
        return _lines(f"{self.stdout}\n{self.stderr}")

    def last_words(self) -> str:
        """The line that names the cause, which advice and farewells often follow."""
        lines = _lines(self.stderr) or _lines(self.stdout) or ["it said nothing"]
        line = next((line for line in reversed(lines) if re.search(_CAUSE, line)), lines[-1])
        return re.sub(r"^(ssh|\w+: error|error): ", "", line).rstrip(".")[:200]

    def trouble(self) -> str | None:
        """What went wrong, to follow a subject ("NVML ..."), or None if nothing did."""
        if self.ended and not self.damaged:
            return None
        if self.timed_out:
            return f"did not answer in {self.timeout:g} s"
        if self.status is not None and self.status < 0:
            return f"crashed with {signal_name(-self.status)}"
        if self.status:
            return f"exited with status {self.status}: {self.last_words()}"
        return "gave an answer that was cut off" if self.started else "gave no answer"


def _with(noise: str, line: bytes) -> str:
    return (noise + line.decode("utf-8", "replace"))[-_KEPT_NOISE:]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def signal_name(number: int) -> str:
    return {known.value: known.name for known in signal.Signals}.get(number, f"signal {number}")


class Conversation:
    """With one task of the agent. Open it, and iterate over the task's messages.

    ``patience`` is for a command that carries the agent elsewhere: the agent sends a pulse, and so
    many seconds without one are a hang. The way there may take ``queue_seconds`` more. Another
    thread can give up through ``stop``.
    """

    def __init__(
        self,
        timeout: float,
        patience: float | None = None,
        queue_seconds: float = 0.0,
        stop: threading.Event | None = None,
    ) -> None:
        self.answer = Answer(timeout)
        self._deadline = time.monotonic() + timeout
        self._patience, self._queue_seconds = patience, queue_seconds
        self._grace = _GRACE_SECONDS if patience is None else _TRANSPORT_GRACE_SECONDS
        self._stop = stop or threading.Event()
        self._nonce = os.urandom(8).hex()
        self._incoming: queue.Queue[frames.Message | None] = queue.Queue(_MOST_UNREAD)
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    @contextlib.contextmanager
    def opened(
        self,
        command: Sequence[str],
        request: Mapping[str, Any],
        sources: Mapping[str, str] | None = None,
        two_way: bool = False,
        blocked: Sequence[int] = (),
        **options: Any,
    ) -> Iterator[None]:
        """Run ``request["task"]`` in the Python that ``command`` starts, or raise OSError.

        ``two_way`` keeps its stdin for ``send``. It starts with the ``blocked`` signals blocked.
        ``options`` are Popen's: with ``start_new_session`` all that the command started is ended
        too, but it has no terminal to ask for a password on.
        """
        is_local = self._patience is None
        request = {**request, "nonce": self._nonce, "pulse": not is_local}
        flags = _AT_A_PROMPT if two_way else ("-B", *(["-c", bundle.UNPACK] if is_local else "-"))

        def start() -> subprocess.Popen[bytes]:
            if blocked:
                signal.pthread_sigmask(signal.SIG_BLOCK, blocked)
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            return subprocess.Popen([*command, *flags], **{**pipes, **options})

        def end(child: subprocess.Popen[bytes]) -> None:
            self._outgoing.put(None)
            # What a transport leaves on purpose, such as ssh's shared connection, is not ours.
            if is_local or not (self.answer.ended and self.answer.status == 0):
                _end(child, options.get("start_new_session"), 0 if is_local else self._grace)
            _children.discard(child)

        with owned(start, end) as self._child:
            _children.add(self._child)
            # Packed only now, while the other Python starts.
            sources = sources or bundle.agent_sources(request.get("probe", True))
            pack = bundle.line if two_way else bundle.parcel if is_local else bundle.script
            self._outgoing.put(pack(sources, request))
            if not two_way:
                self._outgoing.put(None)
            _in_background(self._feed, self._child.stdin)
            _in_background(self._hear, self._child.stdout)
            self._errors = _in_background(self._overhear, self._child.stderr)
            yield

    def send(self, **message: Any) -> None:
        """It never waits, so a signal handler may call it."""
        self._outgoing.put(frames.encode(self._nonce, message))

    def has_started(self) -> bool:
        """Waits for the agent's first word."""
        return self._next() is not None

    def __iter__(self) -> Iterator[frames.Message]:
        return (m for m in iter(self._next, None) if "started" not in m and "pulse" not in m)

    def _next(self) -> frames.Message | None:
        """Only the time spent here is silence: the caller may be held up by its own reader."""
        since, dead_seconds = time.monotonic(), 0.0
        # A dead child's pipes stay open while anything that it started lives on.
        while dead_seconds < self._grace:
            if self._is_hopeless(since):
                return None
            try:
                if (message := self._incoming.get(timeout=_POLL_SECONDS)) is not None:
                    return message
                break
            except queue.Empty:
                dead_seconds += _POLL_SECONDS * (self._child.poll() is not None)
        self._outgoing.put(None)
        if not self.answer.ended:
            self._errors.join(self._grace)
        self.answer.status = _wait(self._child, self._grace)
        return None

    def _is_hopeless(self, silent_since: float) -> bool:
        answer, now = self.answer, time.monotonic()
        if self._patience is not None:
            allowed = self._patience + (0 if answer.started else self._queue_seconds)
            if now - silent_since > allowed:
                answer.timeout, answer.timed_out = allowed, True
        answer.timed_out |= now > self._deadline
        at_prompt = answer.on_terminal and not answer.started
        return answer.timed_out or at_prompt or self._stop.is_set()

    def _feed(self, stdin: IO[bytes]) -> None:
        """A broken connection shows as the end of what is heard."""
        with contextlib.suppress(OSError), stdin:
            for data in iter(self._outgoing.get, None):
                stdin.write(data)
                stdin.flush()

    def _hear(self, stdout: IO[bytes]) -> None:
        answer = self.answer
        for line in self._read(stdout):
            if (message := frames.decode(self._nonce, line)) is None:
                answer.damaged |= frames.marker(self._nonce) in line
                answer.stdout = _with(answer.stdout, line.lstrip(b"\n"))
            else:
                answer.started |= "started" in message
                answer.ended |= "ended" in message
                self._incoming.put(None if answer.ended else message)
        self._incoming.put(None)

    def _overhear(self, stderr: IO[bytes]) -> None:
        for line in self._read(stderr):
            self.answer.stderr = _with(self.answer.stderr, line.replace(b">>> ", b""))

    def _read(self, stream: IO[bytes]) -> Iterator[bytes]:
        with stream:
            while line := stream.readline(_LONGEST_LINE):
                self.answer.on_terminal |= _INTERACTIVE_GREETING in line
                yield line


def ask(
    command: Sequence[str],
    request: Mapping[str, Any],
    timeout: float,
    patience: float | None = None,
    **options: Any,
) -> Answer:
    """A whole conversation, with its messages kept in the answer."""
    talk = Conversation(timeout, patience)
    with talk.opened(command, request, **options):
        talk.answer.messages.extend(talk)
    return talk.answer


def ask_child(request: Mapping[str, Any], timeout: float) -> Answer:
    """Run a task that may hang or crash in a fresh copy of this interpreter."""
    return ask([sys.executable], request, timeout)


@contextlib.contextmanager
def owned(
    start: Callable[[], subprocess.Popen[bytes]], end: Callable[[subprocess.Popen[bytes]], None]
) -> Iterator[subprocess.Popen[bytes]]:
    """A child that gets its ``end`` whenever Ctrl-C comes, even in the midst of Popen.

    Signal handlers run only in the main thread, so ``start`` has a thread of its own, whose CPUs
    and signal mask it may set for the child. That thread stays, since a child that has asked to
    die with its parent, as bwrap can, would die with it.
    """
    turn, tried, over = threading.Lock(), threading.Event(), threading.Event()
    outcomes: list[Any] = []

    def be_its_parent() -> None:
        with turn:
            try:
                outcomes.append(None if outcomes else start())
            except Exception as error:
                outcomes.append(error)
        tried.set()
        over.wait()

    try:
        _in_background(be_its_parent)
        tried.wait()
        if isinstance(outcomes[0], Exception):
            raise outcomes[0]
        yield outcomes[0]
    finally:
        with turn:
            outcomes.append(None)  # too late to start
        if isinstance(outcomes[0], subprocess.Popen):
            end(outcomes[0])
        over.set()


def kill_children() -> None:
    for child in list(_children):
        child.kill()


def _in_background(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _wait(child: subprocess.Popen[bytes], seconds: float) -> int | None:
    """A process that is stuck in a GPU driver survives SIGKILL, so no wait is unbounded."""
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    return child.returncode


def _end(child: subprocess.Popen[bytes], own_session: object, notice: float) -> None:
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
