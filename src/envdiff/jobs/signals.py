"""Passing signals on to the job, exactly once.

The job shares envdiff's process group, so that the terminal and job control work as without it.
A signal that is sent to the group (Ctrl-C, a scheduler's SIGTERM) has therefore reached the job
already, and one that is sent to envdiff alone has not. Nothing in a signal says which it was, so
an idle process in the same group bears witness.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import time
from collections.abc import Iterator
from typing import NoReturn

_NAMES = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU")
_STRAGGLER_SECONDS = 0.05


class Forwarder:
    def __init__(self, orders: int) -> None:
        self._orders = orders
        self.received: list[int] = []

    def follow(self, pid: int) -> None:
        """Name the job, or 0 once it has ended. A signal that came before it goes to it now."""
        self._order(f"job {pid}")

    def handle(self, number: int, frame: object) -> None:
        self.received.append(number)
        self._order(f"signal {number}")

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """A signal that is ignored, as under nohup, stays ignored for the job too."""
        numbers = [n for n in _numbers() if signal.getsignal(n) != signal.SIG_IGN]
        previous = {number: signal.signal(number, self.handle) for number in numbers}
        try:
            yield
        finally:
            self.follow(0)
            for number, handler in previous.items():
                signal.signal(number, handler)

    def _order(self, line: str) -> None:
        with contextlib.suppress(OSError):
            os.write(self._orders, f"{line}\n".encode())


def _numbers() -> list[int]:
    return [getattr(signal, name) for name in _NAMES]


@contextlib.contextmanager
def forwarder(scratch: str) -> Iterator[Forwarder]:
    """Enter this before any thread starts. If envdiff is killed, the job and ``scratch`` go too."""
    listen, orders = os.pipe()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _numbers())
    witness = os.fork()
    if witness == 0:
        _bear_witness(listen, orders, scratch)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    os.close(listen)
    try:
        yield Forwarder(orders)
    finally:
        with contextlib.suppress(OSError):
            os.write(orders, b"end 0\n")
        os.close(orders)
        os.waitpid(witness, 0)


def _bear_witness(listen: int, orders: int, scratch: str) -> NoReturn:
    try:
        os.close(orders)
        job, waiting = 0, []
        for line in os.fdopen(listen):
            order, number = line.split()
            if order == "end":
                os._exit(0)
            if order == "job":
                job = int(number)
            elif not _also_came_here(int(number)) or not job:
                waiting.append(int(number))
            while job and waiting:
                _send(job, waiting.pop(0))
        if job:
            _send(job, signal.SIGKILL)
        shutil.rmtree(scratch, ignore_errors=True)
    finally:
        os._exit(0)


def _also_came_here(number: int) -> bool:
    # A scheduler signals the processes of a job one by one.
    if number not in signal.sigpending():
        time.sleep(_STRAGGLER_SECONDS)
    return number in signal.sigpending() and bool(signal.sigwait([number]))


def _send(pid: int, number: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(pid, number)


def exit_as(status: int) -> NoReturn:
    """End as the job did. A shell's loop stops at Ctrl-C only if its child died of the signal."""
    if status < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    raise SystemExit(status if status >= 0 else 128 - status)


def describe_status(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    names = {number.value: number.name for number in signal.Signals}
    return f"was killed by {names.get(-status, f'signal {-status}')}"
