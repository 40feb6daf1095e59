"""The one way to start a job and gather its record, which ``run``, ``bisect`` and ``pin`` share."""

from __future__ import annotations

import contextlib
import errno
import logging
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple

from envdiff.agent.shared.host import Host, start_environment
from envdiff.common.errors import EnvdiffError
from envdiff.jobs import guard, resources, signals
from envdiff.jobs.injection import Injection, Recording
from envdiff.jobs.journals import Process, read_journals
from envdiff.jobs.streams import Log, Relay, fill_closed_streams
from envdiff.measure import outputs
from envdiff.measure.outputs import Output

_KEPT_ERROR_BYTES = 16_384

Watcher = Callable[[Injection], "contextlib.AbstractContextManager[object]"]


class Job(NamedTuple):
    command: Sequence[str]
    variables: Mapping[str, str | None] = {}
    """Changes to envdiff's own. None removes one."""
    affinity: Sequence[int] | None = None
    folder: str | None = None
    stdin: int | None = None
    """A descriptor, or subprocess.DEVNULL. None is envdiff's own."""
    timeout: float | None = None
    outputs: Sequence[str] = ()
    quiet: bool = False
    """A quiet job has no terminal, prints nothing, gets none of envdiff's signals, and leaves no
    process behind. Any other behaves as it would without envdiff, and needs the main thread."""
    recording: Recording = Recording()


class Run(NamedTuple):
    status: int | None
    """Negative for a signal, and None if the job ran out of time."""
    outputs: Mapping[str, Output | None]
    processes: list[Process]
    """Its Pythons, in the order in which they started."""
    used: dict[str, float]
    """Seconds, CPU seconds, peak memory and the like."""
    interrupted: bool
    """Whether envdiff was told to stop meanwhile, and passed that on."""
    errors: str
    """The end of a quiet job's stderr. It may hold secrets."""
    log: Log | None

    @property
    def exception(self) -> str | None:
        """The type of what ended a failed job, never its text. Of a missing module, its name."""
        raised = [process for process in self.processes if process.exception and self.status]
        return min(raised, key=lambda process: process.worker).exception if raised else None


class NotStartedError(EnvdiffError):
    def __init__(self, program: str, error: OSError) -> None:
        missing = isinstance(error, FileNotFoundError)
        advice = "set variables with `env NAME=VALUE COMMAND`" if "=" in program else "check it"
        super().__init__(f"cannot run {program}: {str(error.strerror).lower()}; {advice}")
        self.status = 127 if missing else 126
        """As in a shell."""


def launch(job: Job, watcher: Watcher | None = None) -> Run:
    """``watcher`` is open while the job runs."""
    fill_closed_streams()
    with contextlib.ExitStack() as stack:
        scratch = os.path.abspath(tempfile.mkdtemp(prefix="envdiff-"))
        job_guard = signals.Guard(scratch, own_session=job.quiet)
        stack.callback(job_guard.dismiss)
        injection = Injection(scratch, job.recording)
        if watcher is not None:
            stack.enter_context(watcher(injection))
        printed, errors = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
        relay = None if job.quiet or job.outputs else Relay()
        streams = {"stdout": printed, "stderr": errors} if job.quiet else {}
        status, used = _run(job, injection, job_guard, streams, relay)
        errors.seek(max(0, errors.seek(0, os.SEEK_END) - _KEPT_ERROR_BYTES))
        return Run(
            status,
            _outputs(job, printed) if job.quiet else {},
            read_journals(injection.journals),
            used,
            interrupted=any(number in signals.STOPPING for number in job_guard.received),
            errors=errors.read().decode("utf-8", "replace"),
            log=relay.log if relay else None,
        )


def _outputs(job: Job, printed: IO[bytes]) -> dict[str, Output | None]:
    if not job.outputs:
        printed.seek(0)
        lines = (line.decode("utf-8", "backslashreplace").rstrip("\n") for line in printed)
        return {"output.stdout": outputs.from_lines(lines)}
    paths = {name: os.path.join(job.folder or "", name) for name in job.outputs}
    return {n: outputs.from_path(p) if os.path.exists(p) else None for n, p in paths.items()}


def _run(
    job: Job,
    injection: Injection,
    job_guard: signals.Guard,
    streams: Mapping[str, Any],
    relay: Relay | None,
) -> tuple[int | None, dict[str, float]]:
    host = Host({})
    counters, started = resources.read_counters(host), time.monotonic()
    out_of_time = threading.Event()
    with contextlib.ExitStack() as stack:
        if relay:
            stack.callback(relay.finish)
        if not job.quiet:
            stack.enter_context(signals.handled_by(job_guard.pass_on))
        try:
            child = _start(job, injection, {"stdout": relay.sink} if relay else streams)
        finally:
            if relay:
                relay.start()
        job_guard.follow(child.pid)
        stack.callback(job_guard.follow, 0)
        stack.callback(_end, child, injection.folder, job.quiet)
        if job.timeout is not None:

            def expire() -> None:
                out_of_time.set()
                guard.kill_job(child.pid, injection.folder)

            timer = threading.Timer(job.timeout, expire)
            timer.start()
            stack.callback(timer.cancel)
        _, status, rusage = os.wait4(child.pid, 0)
        child.returncode = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else status >> 8
        seconds = time.monotonic() - started
    used = resources.usage(counters, resources.read_counters(host), rusage, seconds)
    return None if out_of_time.is_set() else child.returncode, used


def _start(job: Job, injection: Injection, streams: Mapping[str, Any]) -> subprocess.Popen[bytes]:
    variables = {k: v for k, v in {**start_environment(), **job.variables}.items() if v is not None}
    # The arguments may hold secrets, and so may the variables' values.
    logging.getLogger(__name__).debug(
        "starting %s, with changes to: %s", job.command[0], ", ".join(job.variables) or "nothing"
    )

    def start(*shell: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*shell, *injection.command(job.command)],
            stdin=job.stdin,
            env=injection.added_to(variables),
            cwd=job.folder,
            close_fds=job.quiet,
            start_new_session=job.quiet,
            **streams,
        )

    try:
        with _confined(job.affinity):
            try:
                return start()
            except OSError as error:
                if error.errno != errno.ENOEXEC:
                    raise
                return start("/bin/sh", "-c", 'exec "$@"', "sh")  # a script with no #! line
    except OSError as error:
        raise NotStartedError(job.command[0], error) from error


@contextlib.contextmanager
def _confined(affinity: Sequence[int] | None) -> Iterator[None]:
    """A child inherits the CPUs of the thread that starts it."""
    if affinity is None:
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, affinity)
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _end(child: subprocess.Popen[bytes], folder: str, with_leftovers: bool) -> None:
    """Workers that outlived a quiet job would write into the outputs of the next."""
    is_running = child.returncode is None
    if is_running or with_leftovers:
        guard.kill_job(child.pid if is_running else None, folder)
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
        child.poll()
