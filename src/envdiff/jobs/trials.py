"""Running one job again and again under other conditions, for ``bisect`` and ``pin``."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from envdiff.common.errors import EnvdiffError
from envdiff.jobs import originals
from envdiff.jobs.dimensions.plan import Conditions
from envdiff.jobs.dimensions.variables import NO_BYTECODE
from envdiff.jobs.environments import Environments
from envdiff.jobs.environments.builder import Contents, Installation, is_writable
from envdiff.jobs.launcher import Job, Run, launch
from envdiff.jobs.launcher.journals import leaders
from envdiff.jobs.launcher.streams import Replay, fill_closed_streams

# A job whose native code writes files under ever new names would never settle.
_MOST_RERUNS = 6
_KEPT = ("runs-*", "envdiff-displaced-*", "bytecode-*")
_KEPT_SECONDS = 30 * 86400
_AFTER_A_KILL = """
import sys
sys.stdin.read()
sys.path[:] = sys.argv[2:]
from envdiff.jobs.originals import recover
recover(sys.argv[1])
"""


class NotRunError(EnvdiffError):
    """The command did not get as far as the trial's Python."""


class Trials:
    def __init__(self, job: Job, scratch: Path, cache: Path, locks: dict[int, int]) -> None:
        self.job = job
        self.scratch = scratch
        self.cache = cache
        """For what outlasts a search."""
        self.environments = Environments(scratch, cache)
        self.reruns = 0
        """Runs that were made again, to tell who wrote a file in an output folder."""
        self.originals = originals.Originals(str(scratch), [*map(os.path.realpath, job.outputs)])
        self._locks = locks
        self._stdin = Replay(str(scratch))

    def overlay(self, run: Run) -> Installation:
        """From now on, build environments over the one that this run of the job used."""
        if all(process.unreached for process in run.processes):
            raise NotRunError(
                f"no Python of {self.job.command[0]} reported; it must run on this machine, "
                "without -I, -E or -S"
            )
        base = Installation.of(leaders(run.processes)[0].start["executable"])
        self.environments = Environments(self.scratch, self.cache, base)
        sources = (source for process in run.processes for source in process.sources.values())
        self.environments.imported = {Path(source).parent for source in sources}
        return base

    def run(self, conditions: Conditions, job: Job | None = None) -> Run:
        """Raises InstallError and NotRunError. ``job`` is a variant of the usual one."""
        job, base, built = job or self.job, self.environments.base, None
        # No bytecode is written beside the user's sources.
        variables: dict[str, str | None] = {NO_BYTECODE: "1"}
        if conditions.contents != Contents():
            built = self.environments.build(conditions.contents)
            bytecode = str(self.environments.bytecode.folder)
            variables = {NO_BYTECODE: None, "PYTHONPYCACHEPREFIX": bytecode}
            if base:
                job = job._replace(instead={os.path.realpath(base.prefix): built.python})
            else:
                path = os.pathsep.join([str(built.prefix / "bin"), *os.get_exec_path()])
                variables |= {"PATH": path, "VIRTUAL_ENV": str(built.prefix), "PYTHONHOME": None}
        if conditions.cpus:
            job = job._replace(affinity=sorted(os.sched_getaffinity(0))[: conditions.cpus])
        job = job._replace(
            variables={**conditions.variables, **job.variables, **variables}, quiet=True
        )
        with originals.locked(self._locks):
            run = self._launch(job)
            while job.outputs and not self.originals.is_settled:
                if run.status is None or self.reruns == _MOST_RERUNS:
                    break
                self.reruns += 1
                run = self._launch(job)
        used = (Path(process.start["executable"]) for process in run.processes)
        if (
            built
            and run.status is not None
            and not any(p.is_relative_to(built.prefix) for p in used)
        ):
            raise NotRunError(
                f"{job.command[0]} did not use the trial's Python; start the job with plain "
                "`python`, or leave out B to vary the environment that the job does use"
            )
        return run

    def _launch(self, job: Job) -> Run:
        with self._stdin.stdin() as stdin:
            job = job._replace(stdin=subprocess.DEVNULL if os.isatty(0) else stdin)
            return launch(job, self.originals.kept if job.outputs else None)


@contextlib.contextmanager
def open_trials(job: Job, inputs: Sequence[str] = ()) -> Iterator[Trials]:
    """Even if envdiff is killed, the outputs are put back and the environments deleted."""
    words = (piece for word in job.command for piece in re.split(r"[\s=;&|<>'\"]+", word))
    code = [word for word in (*job.command, *words) if word.endswith((".py", ".sh"))]
    needed = [os.getcwd(), os.path.expanduser("~"), *inputs, *filter(os.path.isfile, code)]
    originals.check_outputs(job.outputs, needed)
    fill_closed_streams()
    with contextlib.ExitStack() as stack:
        # Installers can link files from their caches only within one file system.
        cache = _cache_folder()
        scratch = Path(tempfile.mkdtemp(prefix="envdiff-trials-", dir=cache)).resolve()
        for folder in (old for pattern in _KEPT for old in (cache or scratch).glob(pattern)):
            with contextlib.suppress(OSError):
                if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                    shutil.rmtree(folder)
        locks = originals.open_locks(job.outputs)
        for descriptor in locks:
            stack.callback(os.close, descriptor)
        # It shares the locks, so the next search waits for it.
        survivor = subprocess.Popen(
            [sys.executable, "-IB", "-c", _AFTER_A_KILL, scratch, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=list(locks),
            start_new_session=True,
        )
        trials = Trials(job, scratch, cache or scratch, locks)
        try:
            yield trials
        finally:
            survivor.kill()
            survivor.communicate()
            trials.originals.leave()
            # If a file could not be put back, its copy is all that there is.
            if trials.originals.is_restored:
                shutil.rmtree(scratch, ignore_errors=True)


def _cache_folder() -> Path | None:
    """The first that can be written. Without one, a search works but can't be resumed."""
    users = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    preferred = Path(os.environ.get("ENVDIFF_CACHE_DIR") or Path(users, "envdiff"), "bisect")
    if is_writable(preferred):
        return preferred.absolute()
    shared = Path(tempfile.gettempdir(), f"envdiff-cache-{os.getuid()}")
    with contextlib.suppress(OSError):
        shared.mkdir(mode=0o700, exist_ok=True)
        if shared.lstat().st_uid == os.getuid() and is_writable(shared):
            return shared
    return None
