"""``run --ssh`` and ``--via``: sending ``run`` to another machine, and standing in for its job."""

from __future__ import annotations

import base64
import contextlib
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from envdiff.agent.launch import bundle, process
from envdiff.agent.shared.frames import Message
from envdiff.agent.shared.host import start_environment
from envdiff.capture import Options, asking, remote
from envdiff.capture.standalone import sources_of_run
from envdiff.common import log
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher import signals
from envdiff.jobs.launcher.streams import fill_closed_streams, write_all
from envdiff.jobs.remote.far_end import CHUNK_BYTES, PULSE_SECONDS, Channel, as_text
from envdiff.jobs.run import Plan

# At its prompt, Python runs a line as soon as it has it, and so stdin can stay open. These words,
# unlike a program after -c, survive any shell on the way.
_AT_A_PROMPT = ("-I", "-q", "-i")
_GRACE_SECONDS = 5.0


def record_elsewhere(
    plan: Plan, route: remote.Route, on_configs: Callable[[Mapping[str, bytes | None]], None]
) -> dict[str, Any]:
    """``on_configs`` gets each config file's bytes before the job starts. Ends as the far side did
    if that has said why it has no fingerprint."""
    fill_closed_streams()
    patience = remote.patience(Options(timeout=plan.request["timeout"]))
    nonce = os.urandom(8).hex()
    request = {
        "task": "launch.unpack",
        "channel": nonce,
        "patience": patience,
        "configs": plan.configs,
        "plan": plan._replace(destination=os.devnull),
    }
    line = f"exec({bundle.script(sources_of_run(), request)!a})\nraise SystemExit(1)\n".encode()
    for command in route.commands:
        answer = process.Answer(patience + route.queue_seconds)
        with _connection([*command, *_AT_A_PROMPT], route, nonce, answer) as channel:
            threading.Thread(target=channel.send_bytes, args=[line], daemon=True).start()
            hello = next(channel.receive(answer.timeout), None)
            if hello is not None:
                answer.started = True
                texts = hello["configs"].items()
                on_configs({name: text and base64.b64decode(text) for name, text in texts})
                last = _stand_in(channel, patience)
        if not answer.started and remote.lacks_python(answer, command[-1]):
            continue
        if not answer.started:
            raise remote.NoAnswerError(remote.diagnosis(answer, route.transport, route.python))
        if last is None:
            raise remote.NoAnswerError("the connection was lost, and the job there ends with it")
        if last["document"] is None:
            signals.exit_as(last["status"])
        return {
            **last["document"],
            "about": {**last["document"]["about"], "transport": route.transport},
        }
    raise remote.NoAnswerError(remote.no_python(route.python))


@contextlib.contextmanager
def _connection(
    command: Sequence[str], route: remote.Route, nonce: str, answer: process.Answer
) -> Iterator[Channel]:
    """Afterwards, ``answer`` says how the command ended."""
    log.started(command)
    with tempfile.TemporaryFile() as errors:
        try:
            # Ctrl-C is for the job, and must not end the command that carries it.
            with signals.held_back():
                carrier = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env=start_environment(),
                    start_new_session=not route.may_prompt,
                )
        except OSError as error:
            raise asking.cannot_start(command[0], error) from error
        assert carrier.stdin and carrier.stdout
        channel = Channel(nonce, carrier.stdout.fileno(), carrier.stdin.fileno())
        try:
            yield channel
        finally:
            channel.hang_up()
            with contextlib.suppress(subprocess.TimeoutExpired):
                answer.status = carrier.wait(_GRACE_SECONDS * answer.started or PULSE_SECONDS)
            carrier.kill()
            errors.seek(0)
            answer.stdout, answer.timed_out = channel.noise, channel.is_silent
            answer.stderr = errors.read(CHUNK_BYTES).replace(b">>> ", b"")


def _stand_in(channel: Channel, patience: float) -> Message | None:
    """Be the job's streams and take its signals. Returns the last message, if it came."""
    ended, wants_more = threading.Event(), threading.Semaphore()
    caught, catch = os.pipe()

    def pass_stdin() -> None:
        with contextlib.suppress(OSError):
            while wants_more.acquire() and (data := os.read(0, CHUNK_BYTES)):
                channel.send(stdin=as_text(data))
        channel.send(stdin="")

    def pass_signals() -> None:
        while number := os.read(caught, 1)[0]:
            channel.send(signal=number)

    def pulse() -> None:
        while not ended.wait(PULSE_SECONDS):
            channel.send(pulse=True)

    # In the background of a shell, reading the terminal must fail, and not stop envdiff.
    signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    with signals.handled_by(lambda number: write_all(catch, bytes([number]))):
        channel.send(go=True)
        for task in (pass_stdin, pass_signals, pulse):
            threading.Thread(target=task, daemon=True).start()
        try:
            for message in channel.receive(patience):
                if "more" in message:
                    wants_more.release()
                elif "data" in message:
                    _print(channel, message["stream"], base64.b64decode(message["data"]))
                elif "status" in message:
                    return message
        finally:
            ended.set()
    return None


def _print(channel: Channel, stream: int, data: bytes) -> None:
    try:
        write_all(stream, data)
    except ConnectionError:
        channel.send(close=stream)
    except OSError as error:
        raise EnvdiffError(f"cannot pass on what the job prints: {error.strerror}") from error
