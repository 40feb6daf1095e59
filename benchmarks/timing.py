"""Whole-process wall time and peak memory, for benchmarks that report ratios."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ENVDIFF = str(Path(sys.executable).with_name("envdiff"))
# Without bytecode, every run would time the compiler.
_ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


def once(command):
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen(list(map(str, command)), env=_ENVIRONMENT, **quiet)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{command} exited with {child.returncode}")
    return Cost(
        time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime
    )


def race(commands, rounds):
    """Medians after one warm-up, taking turns so that a busy moment costs all alike."""
    costs = [{name: once(command) for name, command in commands.items()} for _ in range(rounds + 1)]
    return {
        name: Cost(*map(statistics.median, zip(*(c[name] for c in costs[1:]), strict=True)))
        for name in commands
    }


def judge(name, value, most):
    print(f"{name:<52}{value:>8.2f}  (at most {most}){'' if value <= most else '  MISSED'}")
    return value <= most
