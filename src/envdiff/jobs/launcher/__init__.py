"""The one way to start a job and gather its record, which ``run``, ``bisect`` and ``pin`` share."""

from __future__ import annotations

import contextlib
import errno
import importlib
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from envdiff.agent.launch.process import owned
from envdiff.agent.recorder.recorder import CALLS
from envdiff.agent.shared.host import Host, start_environment
from envdiff.common import log
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher import guard, resources, signals
from envdiff.jobs.launcher.calls import read_calls
from envdiff.jobs.launcher.injection import Injection
from envdiff.jobs.launcher.journals import Process, leaders, read_journals
from envdiff.jobs.launcher.monitor import Monitor
from envdiff.jobs.launcher.outputs import Capture
from envdiff.jobs.launcher.streams import fill_closed_streams

if TYPE_CHECKING:
    from envdiff.measure.outputs import Results
    from envdiff.model.evidence.calls import Calls

_NOT_STARTED = 127


class Recording(NamedTuple):
    """What to record, beyond the switches, seeds, imports and inputs that always are."""

    calls: bool = True
    trace: bool = False
    trace_steps: int | None = None
    emulator: Sequence[str] = ()
    """A command such as qemu's, through which each Python of the job starts again."""
    hand_over: dict[str, Any] | None = None
    """The ``call`` whose inputs to save, and the ``folder`` for them."""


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
    keep_all: bool = False
    """Keep every number of the outputs, and not a summary of them."""
    recording: Recording = Recording()
    instead: Mapping[str, str] = {}
    """By the real path of an environment, the Python to run wherever the job starts that one's."""
    import_ahead: Sequence[str] = ()
    """Modules of ours to load while it runs, so that they delay neither its start nor the end."""


class Run(NamedTuple):
    status: int | None
    """Negative for a signal, and None if the job ran out of time."""
    results: Results
    processes: list[Process]
    """Its Pythons, in the order in which they started."""
    used: dict[str, float]
    """Seconds, CPU seconds, peak memory and the like."""
    interrupted: bool
    """Whether envdiff was told to stop meanwhile, and passed that on."""
    errors: str
    """The end of a quiet job's stderr. It may hold secrets."""
    started_at: int
    """A file whose ctime is later was changed while the job ran."""
    calls: Calls | None
    recording: Recording

    @property
    def is_cut_short(self) -> bool:
        return self.status != 0 or self.interrupted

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
        self.status = _NOT_STARTED if missing else 126
        """As in a shell."""


def launch(
    job: Job,
    watcher: Callable[[Injection], contextlib.AbstractContextManager[object]] | None = None,
) -> Run:
    """``watcher`` is open while the job runs."""
    fill_closed_streams()
    with contextlib.ExitStack() as stack:
        job_guard = stack.enter_context(signals.Guard(own_session=job.quiet))
        scratch = job_guard.folder
        injection = Injection(scratch, {**job.recording._asdict(), "instead": dict(job.instead)})
        if watcher is not None:
            stack.enter_context(watcher(injection))
        paths = [os.path.join(job.folder or "", path) for path in job.outputs]
        capture = Capture(paths, scratch, job.quiet, job.keep_all)
        try:
            status, used = _run(job, injection, job_guard, capture)
        except BaseException:
            capture.finish(_NOT_STARTED)
            raise
        processes = read_journals(injection.journals)
        leads = leaders(processes)
        results = capture.finish(
            -signal.SIGKILL if status is None else status,
            several_ranks=len(leads) > 1 or sum(bool(p.tests) for p in processes) > 1,
            python=leads[0].start["executable"] if leads else None,
        )
        calls = read_calls(os.path.join(scratch, CALLS))
    used["network_seconds"] = round(sum(process.network_seconds for process in processes), 3)
    interrupted = any(number in signals.STOPPING for number in job_guard.received)
    return Run(
        status,
        results,
        processes,
        used,
        interrupted,
        capture.errors,
        injection.made_at,
        calls,
        job.recording,
    )


def _run(
    job: Job, injection: Injection, job_guard: signals.Guard, capture: Capture
) -> tuple[int | None, dict[str, float]]:
    host = Host({})
    counters, started = resources.read_counters(host), time.monotonic()
    out_of_time = threading.Event()
    with contextlib.ExitStack() as stack:
        if not job.quiet:
            stack.enter_context(signals.handled_by(job_guard.pass_on))
        stack.callback(job_guard.follow, 0)
        try:
            child = stack.enter_context(
                owned(
                    lambda: _start(job, injection, capture),
                    lambda child: _end(child, injection.folder, job.quiet),
                )
            )
            job_guard.follow(child.pid)
            monitor = Monitor(child.pid, injection)
            stack.callback(monitor.finish)
        finally:
            capture.start()
        for module in job.import_ahead:
            importlib.import_module(module)
        if job.timeout is not None:

            def expire() -> None:
                out_of_time.set()
                guard.kill_job(child.pid, injection.folder)

            timer = threading.Timer(job.timeout, expire)
            # First, since Ctrl-C may come during the start, and Python waits for a timer at exit.
            stack.callback(timer.cancel)
            timer.start()
        _, status, rusage = os.wait4(child.pid, 0)
        child.returncode = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else status >> 8
        seconds = time.monotonic() - started
    used = resources.usage(counters, resources.read_counters(host), rusage, seconds)
    used["memory_growth"] = resources.growth(monitor.memory)
    return None if out_of_time.is_set() else child.returncode, used


def _start(job: Job, injection: Injection, capture: Capture) -> subprocess.Popen[bytes]:
    variables = {k: v for k, v in {**start_environment(), **job.variables}.items() if v is not None}
    command, variables = injection.applied(job.command, variables, job.folder or "")
    log.started(job.command)

    def start(*shell: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*shell, *command],
            stdin=job.stdin,
            stdout=capture.stdout,
            stderr=capture.stderr,
            env=variables,
            cwd=job.folder,
            close_fds=job.quiet,
            start_new_session=job.quiet,
        )

    try:
        if job.affinity is not None:
            os.sched_setaffinity(0, job.affinity)  # of this thread, which is the job's alone
        try:
            return start()
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
            return start("/bin/sh", "-c", 'exec "$@"', "sh")  # a script with no #! line
    except OSError as error:
        raise NotStartedError(job.command[0], error) from error


def _end(child: subprocess.Popen[bytes], folder: str, with_leftovers: bool) -> None:
    """Workers that outlived a quiet job would write into the outputs of the next."""
    is_running = child.returncode is None
    if is_running or with_leftovers:
        guard.kill_job(child.pid if is_running else None, folder)
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
        child.poll()
