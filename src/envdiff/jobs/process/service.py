"""``snapshot --pid``: a snapshot under the conditions of a Python that is running already."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import Any

from envdiff.agent.recorder.sources import installed_place
from envdiff.agent.shared.record import Record
from envdiff.capture.asking import Conditions, Progress, snapshot_under
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.process import libraries, variables
from envdiff.jobs.process.live import LiveProcess

_FROM_VARIABLES = ("env.*", "blas.threads", "os.locale", "os.timezone", "gpu.count", "probe.*")
_FROM_PACKAGES = ("package.*", "build.*", "library.*", "blas.*", "cuda.*", "probe.*")


def snapshot_process(
    pid: int, request: Mapping[str, Any], on_progress: Progress | None = None
) -> Record:
    with _explained(pid):
        process = LiveProcess(pid)
    interpreter, is_certain = process.interpreter()
    started = process.environ or {}
    now = process.current_variables() if started else None
    differing = () if now is None else now.items() ^ started.items()
    changes = {name: (now or {}).get(name) for name, _ in differing}
    # Python sets this one by itself under the C locale.
    changes.pop("LC_CTYPE", None)
    conditions = Conditions(
        [interpreter, *process.path_flags()],
        variables.with_changes(started, changes, request),
        process.cwd,
        process.affinity,
        process.limits,
        process.owner if process.owner[0] != os.geteuid() else None,
    )
    folders = sorted({installed_place(path, anywhere=True)[0] for path in process.libraries} - {""})
    live = {"pid": pid, "loaded_from": folders}
    record = snapshot_under(conditions, {**request, **live}, on_progress)
    if not os.path.exists(f"/proc/{pid}/limits"):
        raise EnvdiffError(f"process {pid} ended while it was being read")
    if process.environ is None:
        record.forget(_FROM_VARIABLES, "the process wrote over its variables")
    elif now is not None:
        variables.record_late(changes, request, record)
    else:
        reason = "variables that the process has set since it started can be read only as root"
        record.unknown["runtime.env.*"] = reason
        if request["probe"]:
            record.warn("probed-as-started", f"the probes may not hold for it: {reason}")
    if not is_certain:
        record.forget(_FROM_PACKAGES, "the process hides which environment it uses")
    if process.executable.endswith(libraries.DELETED):
        record.forget(("python.version",), "its interpreter has been replaced since")
    libraries.record_libraries(process.libraries, record)
    if names := ", ".join(libraries.replaced(process.libraries)[:3]):
        record.warn(
            "replaced-since-start",
            f"the process still runs files that were replaced or removed ({names}), "
            "so the packages listed may not be those that it loaded",
        )
    return record


@contextlib.contextmanager
def _explained(pid: int) -> Iterator[None]:
    if not os.path.isdir("/proc/self"):
        raise EnvdiffError("--pid needs Linux's /proc; name the interpreter with --python")
    try:
        yield
    except PermissionError:
        raise EnvdiffError(
            f"no permission to read process {pid}; run envdiff as its user, or as root"
        ) from None
    except (FileNotFoundError, ProcessLookupError):
        if os.path.isdir(f"/proc/{pid}"):
            raise EnvdiffError(
                f"process {pid} has ended or is the kernel's; check the pid"
            ) from None
        raise EnvdiffError(f"no such process: {pid}; check the pid") from None
