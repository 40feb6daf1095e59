"""Passing signals on to the job exactly once, through the guard, and ending as the job did."""

from __future__ import annotations

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

from envdiff.jobs import guard

STOPPING = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_PASSED_ON = (*STOPPING, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGXCPU)


@contextlib.contextmanager
def handled_by(handle: Callable[[int], None]) -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays ignored, and so it is for the job too."""
    numbers = [number for number in _PASSED_ON if signal.getsignal(number) != signal.SIG_IGN]
    previous = {n: signal.signal(n, lambda number, frame: handle(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def held_back() -> Iterator[None]:
    """A process that is started inside has these signals blocked."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _PASSED_ON)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class Guard:
    """The job goes if envdiff is killed before this is dismissed. ``folder`` goes either way."""

    def __init__(self, folder: str, own_session: bool) -> None:
        self.received: list[int] = []
        self._folder = folder
        listen, self._orders = os.pipe()
        with held_back(), open(listen, "rb") as orders:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", guard.__file__, folder],
                stdin=orders,
                stdout=subprocess.DEVNULL,
                start_new_session=own_session,
            )

    def follow(self, pid: int) -> None:
        """Name the job, or 0 once it has ended. A signal that came before it goes to it now."""
        self._order("job", pid)

    def pass_on(self, number: int) -> None:
        self.received.append(number)
        self._order("signal", number)

    def dismiss(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._order("end", 0)
        os.close(self._orders)
        self._process.wait()

    def _order(self, order: str, number: int) -> None:
        with contextlib.suppress(OSError):
            os.write(self._orders, f"{order} {number:d}\n".encode())


def exit_as(status: int) -> NoReturn:
    """End as the job did. A shell's loop stops at Ctrl-C only if its child died of the signal."""
    if status < 0:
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
