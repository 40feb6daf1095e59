"""Passing signals on to the job exactly once, through the guard, and ending as the job did."""

from __future__ import annotations

import contextlib
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import NoReturn

from envdiff.agent.launch.process import signal_name
from envdiff.jobs.launcher import guard

STOPPING = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
PASSED_ON = (*STOPPING, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGXCPU)


@contextlib.contextmanager
def handled_by(handle: Callable[[int], None]) -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays ignored, and so it is for the job too."""
    numbers = [number for number in PASSED_ON if signal.getsignal(number) != signal.SIG_IGN]
    previous = {n: signal.signal(n, lambda number, frame: handle(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class Guard:
    """Within it, the job goes if envdiff is killed. ``folder``, a new one unless given, goes
    either way."""

    def __init__(self, folder: str | None = None, own_session: bool = True) -> None:
        self.received: list[int] = []
        self.folder = folder or os.path.abspath(tempfile.mkdtemp(prefix="envdiff-"))
        listen, self._orders = os.pipe()
        # It starts with these blocked, and so can tell later which of them came.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, PASSED_ON)
        try:
            command = [sys.executable, "-I", "-S", guard.__file__, self.folder]
            self._process = subprocess.Popen(
                command, stdin=listen, stdout=subprocess.DEVNULL, start_new_session=own_session
            )
        finally:
            os.close(listen)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def follow(self, pid: int) -> None:
        """Name the job, or 0 once it has ended. A signal that came before it goes to it now."""
        self._order("job", pid)

    def pass_on(self, number: int) -> None:
        self.received.append(number)
        self._order("signal", number)

    def __enter__(self) -> Guard:
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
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
    return f"was killed by {signal_name(-status)}" if status < 0 else f"exited with status {status}"
