"""A script: ``relaunch.py CONDITIONS COMMAND...`` runs a command as another process started."""

from __future__ import annotations

import marshal
import os
import resource
import sys
from contextlib import suppress

_LIMITS = {
    "Max open files": "RLIMIT_NOFILE",
    "Max stack size": "RLIMIT_STACK",
    "Max address space": "RLIMIT_AS",
    "Max locked memory": "RLIMIT_MEMLOCK",
    "Max processes": "RLIMIT_NPROC",
}


def _set_limit(line: str) -> None:
    """From a line of /proc/PID/limits."""
    for label, name in _LIMITS.items():
        if line.startswith(label):
            words = line[len(label) :].split()[:2]
            soft, hard = (int(w) if w.isdigit() else resource.RLIM_INFINITY for w in words)
            resource.setrlimit(getattr(resource, name), (soft, hard))


def main(path: str, *command: str) -> None:
    with open(path, "rb") as file:
        conditions = marshal.load(file)
    if conditions["affinity"]:
        with suppress(OSError):
            os.sched_setaffinity(0, conditions["affinity"])
    for line in conditions["limits"].splitlines():
        with suppress(OSError, ValueError):
            _set_limit(line)
    if conditions["owner"]:
        user, group = conditions["owner"]
        os.setgroups([])
        os.setgid(group)
        os.setuid(user)
    with suppress(OSError):
        os.chdir(conditions["cwd"] or ".")
    os.execve(command[0], command, conditions["environ"])


if __name__ == "__main__":
    main(*sys.argv[1:])
