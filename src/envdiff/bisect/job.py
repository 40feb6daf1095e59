"""Running the user's command once, in the environment that the workshop has built."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from envdiff.agent.shared.host import start_environment
from envdiff.bisect import processor, witness
from envdiff.bisect.plan import VARIABLE, Setup
from envdiff.bisect.products import Products
from envdiff.bisect.runs import Run
from envdiff.bisect.workshop import Workshop
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten
from envdiff.measure.outputs import from_lines

PRINTED = "what the job prints"

_EXCEPTION = re.compile(r"^(?:E +)?((?:\w+\.)*\w*(?:Error|Exception))(?::|$) ?(.*)", re.MULTILINE)
_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")
_KEPT_ERRORS = 65_536
_GRACE_SECONDS = 5.0


class NotRunError(EnvdiffError):
    """The command did not get as far as the trial's Python."""


class Job(NamedTuple):
    command: tuple[str, ...]
    outputs: tuple[str, ...]
    timeout: float


def run_job(job: Job, setup: Setup, shop: Workshop, products: Products) -> tuple[Run, set[str]]:
    """Also gives the user's files that it opened."""
    log, stdout, stderr = shop.prefix / witness.LOG, shop.folder / "stdout", shop.folder / "stderr"
    log.unlink(missing_ok=True)
    products.clear()
    started = time.monotonic()
    status = _execute(job, setup, _variables(setup, shop), stdout, stderr)
    seconds = time.monotonic() - started
    if status is None:
        return Run(
            None, {}, said=f"ran out of time after {job.timeout:g} s", seconds=seconds
        ), set()
    error, said = _failure(status, stderr)
    if not log.exists():
        raise NotRunError(
            f"{job.command[0]} did not use the trial's Python{f' ({said})' if said else ''}; start "
            "the job with plain `python`, not a path, a launcher or another environment's script"
        )
    outputs = products.read()
    if not job.outputs:
        with stdout.open(encoding="utf-8", errors="backslashreplace", newline="\n") as lines:
            outputs[PRINTED] = from_lines(line.removesuffix("\n") for line in lines)
    opened = set(map(os.fsdecode, filter(None, log.read_bytes().split(b"\0"))))
    return Run(status, outputs, error, said, seconds, shop.idle()), opened


def is_import_failure(run: Run) -> bool:
    return run.error.startswith(_IMPORT_ERRORS)


def _variables(setup: Setup, shop: Workshop) -> dict[str, str]:
    stated = {k.removeprefix(VARIABLE): v for k, v in setup.items() if k.startswith(VARIABLE)}
    variables = {
        **start_environment(),
        **stated,
        # A variable that a side sets itself would have steered its own CPU too.
        **{name: v for name, v in processor.emulation(setup).items() if not stated.get(name)},
        "PATH": os.pathsep.join([str(shop.prefix / "bin"), *os.get_exec_path()]),
        "VIRTUAL_ENV": str(shop.prefix),
        "PYTHONPYCACHEPREFIX": str(shop.bytecode),
        "PYTHONDONTWRITEBYTECODE": None,
        "PYTHONHOME": None,
    }
    return {name: value for name, value in variables.items() if value is not None}


def _execute(
    job: Job, setup: Setup, variables: dict[str, str], stdout: Path, stderr: Path
) -> int | None:
    try:
        with stdout.open("wb") as out, stderr.open("wb") as errors, processor.confined(setup):
            child = subprocess.Popen(
                job.command,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=errors,
                env=variables,
                start_new_session=True,
            )
    except OSError as error:
        reason = str(error.strerror).lower()
        raise NotRunError(f"cannot start {job.command[0]}: {reason}; check the command") from error
    try:
        return child.wait(job.timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        # Workers that outlive the command would write into the next trial's outputs.
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)


def _failure(status: int, stderr: Path) -> tuple[str, str]:
    """The kind of exception that ended the job, and its last words."""
    if status == 0:
        return "", ""
    with stderr.open("rb") as file:
        file.seek(max(0, stderr.stat().st_size - _KEPT_ERRORS))
        text = file.read().decode("utf-8", "replace")
    exceptions = list(_EXCEPTION.finditer(text))
    if not exceptions:
        last = text.strip().rpartition("\n")[2]
        return "", shorten(last or f"exited with status {status}", 200)
    kind, message = exceptions[-1].groups()
    # One side may lack a module while a mix lacks another.
    named = re.search(r"'[\w.]+'", message) if kind in _IMPORT_ERRORS else None
    return f"{kind} {named[0]}" if named else kind, shorten(exceptions[-1][0], 200)
