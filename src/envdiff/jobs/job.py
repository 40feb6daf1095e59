"""One run of the job, with its own stdin, output, signals and status."""

from __future__ import annotations

import contextlib
import os
import subprocess
import time
from collections.abc import Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import Host
from envdiff.common.errors import EnvdiffError
from envdiff.jobs import resources
from envdiff.jobs.injection import Injection
from envdiff.jobs.signals import Forwarder
from envdiff.jobs.streams import Log, Relay


class NotStartedError(EnvdiffError):
    def __init__(self, program: str, error: OSError) -> None:
        missing = isinstance(error, FileNotFoundError)
        advice = "set variables with `env NAME=VALUE COMMAND`" if "=" in program else "check it"
        super().__init__(f"cannot run {program}: {str(error.strerror).lower()}; {advice}")
        self.status = 127 if missing else 126
        """As in a shell."""


class Ending(NamedTuple):
    status: int
    """Negative for a signal."""
    log: Log | None
    used: dict[str, float]


def run_job(
    command: Sequence[str],
    injection: Injection,
    signals: Forwarder,
    stdin: int | None,
    listen: bool,
) -> Ending:
    host = Host({})
    counters, started = resources.read_counters(host), time.monotonic()
    with contextlib.ExitStack() as stack:
        relay = Relay() if listen else None
        if relay:
            stack.callback(relay.finish)
        stack.enter_context(signals.installed())
        try:
            job = subprocess.Popen(
                injection.command(command),
                stdin=stdin,
                stdout=relay.sink if relay else None,
                env=injection.environment(),
                close_fds=False,
            )
            signals.follow(job.pid)
        except OSError as error:
            raise NotStartedError(command[0], error) from error
        finally:
            if relay:
                relay.start()
        _, status, rusage = os.wait4(job.pid, 0)
        job.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.monotonic() - started
    used = resources.usage(counters, resources.read_counters(host), rusage, seconds)
    return Ending(job.returncode, relay.log if relay else None, used)
