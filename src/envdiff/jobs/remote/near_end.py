"""``run --ssh`` and ``--via``: sending ``run`` to another machine, and standing in for its job."""

from __future__ import annotations

import base64
import contextlib
import math
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

from envdiff.agent.launch.process import Conversation
from envdiff.agent.shared.frames import PULSE_SECONDS, Message
from envdiff.agent.shared.record import Record
from envdiff.capture import remote
from envdiff.capture.asking import NoAnswerError
from envdiff.capture.standalone import sources_of_run
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher import signals
from envdiff.jobs.launcher.streams import CHUNK_BYTES, fill_closed_streams, write_all
from envdiff.jobs.remote.far_end import as_text
from envdiff.jobs.run import Plan


def record_elsewhere(
    plan: Plan, route: remote.Route, on_config: Callable[[str, bytes], None]
) -> Record:
    """``on_config`` gets each config's name and bytes before the job starts. Ends as the far side
    did if that has said why it has no fingerprint."""
    fill_closed_streams()
    request = {
        "task": "launch.unpack",
        "timeout": remote.patience(plan.request["timeout"]),
        "configs": plan.configs,
        "plan": plan._replace(destination=os.devnull),
    }
    # Ctrl-C is for the job, and must not end the command that carries it.
    options: Any = {"sources": sources_of_run(), "two_way": True, "blocked": signals.PASSED_ON}
    with remote.connect(route, request, math.inf, **options) as talk:
        hello = next(iter(talk), None)
        if hello is None:
            raise NoAnswerError(f"envdiff there {talk.answer.trouble()}")
        for name, text in hello["configs"].items():
            if text is None:
                raise EnvdiffError(f"--config {name}: cannot read {plan.configs[name]} there")
            on_config(name, base64.b64decode(text))
        last = _stand_in(talk)
    if last is None:
        raise NoAnswerError("the connection was lost, and the job there ends with it")
    if last["document"] is None:
        signals.exit_as(last["status"])
    last["document"]["about"]["transport"] = route.transport
    return Record.of(last["document"])


def _stand_in(talk: Conversation) -> Message | None:
    """Be the job's streams and take its signals. Returns the last message, if it came."""
    ended, wants_more, last = threading.Event(), threading.Semaphore(), None

    def pass_stdin() -> None:
        with contextlib.suppress(OSError):
            while wants_more.acquire() and (data := os.read(0, CHUNK_BYTES)):
                talk.send(stdin=as_text(data))
        talk.send(stdin="")

    def pulse() -> None:
        while not ended.wait(PULSE_SECONDS):
            talk.send(pulse=True)

    # In the background of a shell, reading the terminal must fail, and not stop envdiff.
    signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    with signals.handled_by(lambda number: talk.send(signal=number)):
        talk.send(go=True)
        for task in (pass_stdin, pulse):
            threading.Thread(target=task, daemon=True).start()
        try:
            for message in talk:
                if talk.answer.damaged:
                    break
                if "more" in message:
                    wants_more.release()
                elif "data" in message:
                    _print(talk, message["stream"], base64.b64decode(message["data"]))
                else:
                    last = message
        finally:
            ended.set()
    return last


def _print(talk: Conversation, stream: int, data: bytes) -> None:
    try:
        write_all(stream, data)
    except ConnectionError:
        talk.send(close=stream)
    except OSError as error:
        raise EnvdiffError(f"cannot pass on what the job prints: {error.strerror}") from error
