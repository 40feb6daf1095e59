"""``snapshot --pid``: a running Python, read from /proc. It gets no signal and is not stopped."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from envdiff.agent.collectors.live import parse_environ
from envdiff.agent.recorder.native import mapped_libraries
from envdiff.agent.recorder.sources import installed_place
from envdiff.agent.shared.record import Record
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.process import libraries, variables
from envdiff.jobs.process.conditions import Conditions, snapshot_under
from envdiff.jobs.process.live_variables import current_variables

PYTHON = re.compile(r"(?:lib)?(?:python|pypy)[\d.]*[a-z]?(?:-c)?(?:\.so[\d.]*)?")
_PREFIX = re.compile(r"(.*)/lib(?:64)?/(python3\.\d+t?)/(site-packages|lib-dynload)/")
_FROM_VARIABLES = ("env.*", "blas.threads", "os.locale", "os.timezone", "gpu.count", "probe.*")
_FROM_PACKAGES = ("package.*", "build.*", "library.*", "blas.*", "cuda.*", "probe.*")


def snapshot_process(
    pid: int, request: Mapping[str, Any], on_progress: Callable[[str], None] | None = None
) -> Record:
    with _explained(pid):
        process = LiveProcess(pid)
    interpreter, is_certain = process.interpreter()
    started = process.environ or {}
    now = current_variables(pid, process.executable, process.maps) if started else None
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


class LiveProcess:
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.executable = os.readlink(f"/proc/{pid}/exe")
        self.cwd = os.readlink(f"/proc/{pid}/cwd")
        self.arguments = self._read("cmdline").split("\0")
        self.environ = parse_environ(os.fsencode(self._read("environ")))
        self.maps = self._read("maps")
        self.libraries = mapped_libraries(self.maps)
        self.limits = self._read("limits")
        self.affinity = sorted(os.sched_getaffinity(pid))
        user, group = re.findall(r"^[UG]id:\s+\d+\s+(\d+)", self._read("status"), re.MULTILINE)
        self.owner = int(user), int(group)

    def _read(self, name: str) -> str:
        with open(f"/proc/{self.pid}/{name}", "rb") as file:
            return os.fsdecode(file.read())

    def interpreter(self) -> tuple[str, bool]:
        """The path that it was started by, and whether that is certain.

        The kernel knows only the file that the path led to, which is outside of any venv.
        """
        executable = libraries.undeleted(self.executable)
        embedded = not PYTHON.fullmatch(os.path.basename(executable))
        if embedded and not any(_is_of_python(path) for path in self.libraries):
            name = os.path.basename(executable)
            raise EnvdiffError(f"process {self.pid} is {name}, not a Python; check the pid")
        candidates = [
            (path, is_certain)
            for path, is_certain in self._candidates(executable, embedded)
            if os.path.exists(path) and (embedded or os.path.realpath(path) == executable)
        ]
        if not candidates or not self._sees_our(candidates[0][0]):
            raise EnvdiffError(
                f"the interpreter of process {self.pid} is gone, or is in a container; "
                "use --via to take a snapshot there"
            )
        return candidates[0]

    def path_flags(self) -> list[str]:
        """Those of the interpreter's own flags that change where it finds packages."""
        letters = ""
        words = iter(self.arguments[1:])
        for word in words:
            match = re.fullmatch(r"-([bBdEiIOPqsSuvx]*)([cmWX]?)(.*)", word)
            if match is None or word == "-":
                break
            letters += match[1]
            if match[2] in ("c", "m"):
                break
            if match[2] and not match[3]:
                next(words, None)
        return [f"-{letter}" for letter in "EIPsS" if letter in letters]

    def _candidates(self, executable: str, embedded: bool) -> Iterator[tuple[str, bool]]:
        environ: Mapping[str, str] = self.environ or {}
        started_as = "" if embedded else self.arguments[0]
        if os.sep in started_as:
            for folder in (environ.get("PWD", self.cwd), self.cwd):
                yield os.path.join(folder, started_as), True
        elif started_as and "PATH" in environ:
            entries = (os.path.join(self.cwd, entry) for entry in environ["PATH"].split(os.pathsep))
            yield shutil.which(started_as, path=os.pathsep.join(entries)) or "", True
        # Extension modules show the environment, those of packages better than Python's own.
        found = {match.groups() for path in self.libraries if (match := _PREFIX.match(path))}
        for prefix, name, folder in sorted(found, key=lambda groups: groups[::-1], reverse=True):
            yield f"{prefix}/bin/{name}", folder == "site-packages"
        if not embedded:
            yield executable, False

    def _sees_our(self, path: str) -> bool:
        with contextlib.suppress(OSError):
            files = (os.path.dirname(os.path.abspath(path)), path)
            resolved = map(os.path.realpath, files)
            return all(os.path.samefile(f"/proc/{self.pid}/root{f}", f) for f in resolved)
        return False


def _is_of_python(library: str) -> bool:
    return bool(PYTHON.fullmatch(os.path.basename(library)) or ".cpython-3" in library)
