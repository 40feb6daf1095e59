"""Keeping the user's own files under ``--output``, which each trial overwrites.

Nothing is moved. The files are copied before a trial, and afterwards only what the job wrote is
undone. So between trials the paths are as the user has them, and each trial starts from that.
"""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from envdiff.agent.shared import atomic
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher.injection import Injection
from envdiff.jobs.launcher.journals import read_journals

_STATE = "originals.json"
_FOLDER = "folder"
_KILL_SECONDS = 10


def check_outputs(names: Sequence[str], needed: Iterable[str]) -> None:
    """``needed`` are the paths that no output may hold."""
    for name in names:
        if os.path.exists(name) and not (os.path.isfile(name) or os.path.isdir(name)):
            raise EnvdiffError(f"--output {name} is not a file or a folder")
        for other in needed:
            if Path(other).resolve().is_relative_to(Path(name).resolve()):
                raise EnvdiffError(f"--output {name} holds {other}; name only what the job writes")


def open_locks(names: Sequence[str]) -> dict[int, int]:
    """Descriptors of the folders above the outputs, outermost first, and how to lock each."""
    above = [[f for f in Path(name).resolve().parents if f.is_dir()] for name in names]
    nearest, locks = {folders[0] for folders in above}, {}
    for folder in sorted({folder for folders in above for folder in folders}):
        with contextlib.suppress(OSError):
            locks[os.open(folder, os.O_RDONLY)] = (
                fcntl.LOCK_EX if folder in nearest else fcntl.LOCK_SH
            )
    return locks


@contextlib.contextmanager
def locked(locks: dict[int, int]) -> Iterator[None]:
    """Two searches that share an output take turns, where the file system has locks."""
    with contextlib.ExitStack() as stack:
        for descriptor, mode in locks.items():
            with contextlib.suppress(OSError):
                fcntl.flock(descriptor, mode)
                stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)
        yield


@dataclass
class Originals:
    scratch: str
    roots: list[str]
    stamps: dict[str, str] = field(default_factory=dict)
    """Of all that was there before the trial."""
    copies: dict[str, str] = field(default_factory=dict)
    jobs_own: list[str] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    """Changed during the last trial, but not by its Python: by native code, or by someone else.
    What changes in the next trial too is the job's."""
    inferred: list[str] = field(default_factory=list)
    """Taken for the job's only because they changed twice, as another program's log would."""
    launch_folder: str = ""
    is_settled: bool = True
    """Whether the last trial's outputs were the job's alone, written from the usual start."""

    @contextlib.contextmanager
    def kept(self, injection: Injection) -> Iterator[None]:
        """Open around one trial."""
        journals = Path(self.scratch, "journals")
        shutil.rmtree(journals, ignore_errors=True)
        # The launcher deletes its folder when envdiff is killed, and `recover` needs these.
        shutil.move(injection.journals, journals)
        os.symlink(journals, injection.journals)
        self.launch_folder = injection.folder
        with _explained("keep a copy of"):
            self._copy()
            atomic.write(os.path.join(self.scratch, _STATE), json.dumps(asdict(self)))
        try:
            yield
        finally:
            with _explained("put back", f"copies are in {self.scratch}"):
                self._restore()

    @property
    def is_restored(self) -> bool:
        return not Path(self.scratch, _STATE).exists()

    @property
    def displaced(self) -> Path:
        """It outlasts the search, with each version of an inferred file that was undone."""
        return Path(self.scratch).with_name(Path(self.scratch).name.replace("trials", "displaced"))

    def leave(self) -> None:
        """At the end, a file whose writer is in doubt stays, with its original beside it."""
        for path in self.copies.keys() & set(self.doubtful):
            names = (f"{path}.envdiff-kept{number or ''}" for number in range(1000))
            beside = next(name for name in names if not os.path.lexists(name))
            with _explained("put back"):
                shutil.copy2(self.copies[path], beside, follow_symlinks=False)

    def _copy(self) -> None:
        now = self._scan()
        for path in self.copies.keys() - now.keys():
            del self.copies[path]
        for path, stamp in now.items():
            if stamp not in (_FOLDER, self.stamps.get(path)) and path not in self.doubtful:
                self.copies[path] = self.copies.get(path) or os.path.join(
                    self.scratch, os.urandom(8).hex()
                )
                _put(path, self.copies[path])
        # A folder that only holds a doubtful file may be the job's too.
        new = {path for path in now.keys() - self.stamps.keys() if now[path] == _FOLDER}
        self.stamps = {p: s for p, s in now.items() if not (self.doubtful and p in new)}

    def _restore(self) -> None:
        now, doubted = self._scan(), set(self.doubtful)
        processes = read_journals(os.path.join(self.scratch, "journals"))
        written = {os.path.realpath(path) for process in processes for path in process.written}
        changed = {p for p, s in now.items() if s not in (_FOLDER, self.stamps.get(p))}
        own = changed & {*self.roots, *self.jobs_own, *written, *doubted}
        self.inferred = sorted({*self.inferred, *(own & doubted)})
        for path in own & set(self.inferred):
            self._keep_displaced(path)
        for path in own - self.copies.keys():
            os.unlink(path)
        for path in sorted(now.keys() - self.stamps.keys(), reverse=True):
            with contextlib.suppress(OSError):
                os.rmdir(path)  # only if it is an empty folder
        for path, stamp in sorted(self.stamps.items()):
            if stamp == _FOLDER:
                os.makedirs(path, exist_ok=True)
            elif path in self.copies and (path in own or path not in now):
                _put(self.copies[path], path)
                self.stamps[path] = _stamp(path)
        for path in doubted - changed:
            self.stamps.pop(path, None)  # someone else's, and so to be copied anew
        self.jobs_own, self.doubtful = sorted({*self.jobs_own, *own}), sorted(changed - own)
        self.is_settled = not (self.doubtful or own & doubted)
        os.unlink(os.path.join(self.scratch, _STATE))

    def _keep_displaced(self, path: str) -> None:
        digest = hashlib.sha256()
        with contextlib.suppress(OSError), open(path, "rb") as file:
            while chunk := file.read(1 << 20):
                digest.update(chunk)
        self.displaced.mkdir(mode=0o700, exist_ok=True)
        _put(path, str(self.displaced / f"{digest.hexdigest()[:8]}-{os.path.basename(path)}"))

    def _scan(self) -> dict[str, str]:
        paths = [str(path) for root in self.roots for path in (root, *Path(root).parents)]
        for folder, folders, files in (level for root in self.roots for level in os.walk(root)):
            paths += [os.path.join(folder, name) for name in (*folders, *files)]
        return {path: stamp for path in paths if (stamp := _stamp(path))}


def recover(scratch: str) -> None:
    """For the process that outlives an envdiff that is killed."""
    with contextlib.suppress(FileNotFoundError):
        originals = Originals(**json.loads(Path(scratch, _STATE).read_text()))
        deadline = time.monotonic() + _KILL_SECONDS
        # That folder goes once the job is dead.
        while os.path.exists(originals.launch_folder) and time.monotonic() < deadline:
            time.sleep(0.01)
        originals._restore()
        originals.leave()
    shutil.rmtree(scratch, ignore_errors=True)


def _stamp(path: str) -> str:
    """Empty for what is neither a file, a link nor a folder."""
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
            return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return _FOLDER if stat.S_ISDIR(status.st_mode) else ""
    return ""


def _put(source: str, target: str) -> None:
    if os.path.islink(target) or (os.path.islink(source) and os.path.exists(target)):
        os.unlink(target)
    shutil.copy2(source, target, follow_symlinks=False)


@contextlib.contextmanager
def _explained(verb: str, advice: str = "check --output") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = str(error.strerror or error).lower()
        raise EnvdiffError(f"cannot {verb} {error.filename}: {reason}; {advice}") from error
