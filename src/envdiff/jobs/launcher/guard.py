"""A process beside the job, which passes signals on to it, and ends it if envdiff is killed.

A relayed job shares envdiff's process group, so that the terminal and job control work as without
envdiff. A signal that is sent to the group (Ctrl-C, a scheduler's SIGTERM) has therefore reached
the job already, and one that is sent to envdiff alone has not. Nothing in a signal says which it
was, so the guard, which is in the same group, looks whether it got that signal too.

This file is the guard's script. It starts for every run, and so imports little.
"""

from __future__ import annotations

import os
import signal
import sys
import time
from contextlib import suppress

JOURNALS = "journals.d"
"""As in the recorder's children.py, which this script can't import."""
_STRAGGLER_SECONDS = 0.05


def parent_of(pid: int) -> int | None:
    with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as file:
        return int(file.read().rpartition(b")")[2].split()[1])
    return None


def running_pids() -> list[int]:
    names = os.listdir("/proc") if os.path.isdir("/proc") else []
    return sorted(int(name) for name in names if name.isdigit())


def kill_job(pid: int | None, folder: str) -> None:
    """With all its descendants, and the Pythons that it left behind, which their journals name."""
    found = {*filter(None, [pid]), *(p for p in journal_pids(folder) if _is_of_job(p, folder))}
    stopped: set[int] = set()
    # A stopped process starts no other, so the search ends.
    while found - stopped:
        for member in found - stopped:
            _send(member, signal.SIGSTOP)
        stopped |= found
        found |= {other for other in running_pids() if parent_of(other) in stopped}
    for member in stopped:
        _send(member, signal.SIGKILL)


def journal_pids(folder: str) -> list[int]:
    with suppress(OSError):
        return [int(name.rpartition("-")[2]) for name in os.listdir(os.path.join(folder, JOURNALS))]
    return []


def _is_of_job(pid: int, folder: str) -> bool:
    """The number may have gone to another process since."""
    with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as file:
        return os.fsencode(folder) in file.read()
    return False


def _also_came_here(number: int) -> bool:
    # A scheduler signals the processes of a job one by one.
    if number not in signal.sigpending():
        time.sleep(_STRAGGLER_SECONDS)
    return number in signal.sigpending() and bool(signal.sigwait([number]))


def _send(pid: int, number: int) -> None:
    with suppress(OSError):
        os.kill(pid, number)


def main(folder: str) -> None:
    """Takes envdiff's orders from stdin. If they stop without an ``end``, envdiff was killed."""
    job, waiting = 0, []
    for line in sys.stdin:
        order, number = line.split()
        if order == "end":
            return
        if order == "job":
            job = int(number)
        elif not _also_came_here(int(number)) or not job:
            waiting.append(int(number))
        while job and waiting:
            _send(job, waiting.pop(0))
    kill_job(job, folder)
    if job:
        _send(-job, signal.SIGKILL)  # its group, if it leads one
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
