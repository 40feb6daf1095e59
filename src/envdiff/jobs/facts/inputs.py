"""What the job's processes read, ran and tried to reach: files, code, variables, connections."""

from __future__ import annotations

import contextlib
import glob
import hashlib
import math
import os
import re
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from envdiff.agent.recorder.inputs import MOST_FILES
from envdiff.agent.recorder.sources import is_installed
from envdiff.agent.shared.host import read_bytes
from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import WITHHELD, Redactor
from envdiff.agent.shared.settings import is_credential_file
from envdiff.jobs.facts.lineage import file_digest
from envdiff.jobs.launcher.journals import Process

_WHOLE_BYTES = 256 << 20
_SAMPLES, _SAMPLE_BYTES = 256, 65_536
_BUDGET_BYTES = 2 << 30
_MOST_IN_A_FOLDER = 50
_LONGEST_NAME = 500
_CODE = (".py", ".pyc", ".pyi", ".pyx", ".ipynb", ".so", ".nbi", ".nbc", ".lock")
_SYSTEM = (
    "/etc/",
    "/lib",
    "/usr/lib",
    "/usr/share/",
    "/usr/local/lib",
    "/usr/local/share/",
    "/run/",
)
# Tools keep their own state in hidden folders, but these hold models and data.
_HIDDEN = re.compile(r"(?:^|/)(?:\.[^/]+|__pycache__|[^/]+\.(?:egg|dist)-info|torchinductor_\w+)/")
_STORES = re.compile(
    r"/\.(?:cache/(?:huggingface|torch/hub|whisper|clip)|keras/(?:models|datasets))/"
)
_STRING_OR_COMMENT = re.compile(rb"""(('{3}|"{3}|'|")(?:\\.|[^\\])*?\2)|#[^\n]*""", re.DOTALL)
# Native code opens these unseen: beside a model's config.json, or in a folder that is one table.
_UNSEEN = {"config.json": ("../*.safetensors", "../tokenizer.json"), ".parquet": ("**/*.parquet",)}


def _short_name(path: str, cwd: str, redactor: Redactor) -> str:
    """From the working directory. Of a file far from it, whose folders tell machines and people
    apart, only the name."""
    relative = os.path.relpath(path, cwd)
    common = os.path.commonpath([os.path.join(cwd, path), cwd])
    is_near = common == cwd or (common.count(os.sep) > 1 and relative.count("../") <= 2)
    names = relative.split(os.sep) if is_near else ["...", os.path.basename(path)]
    return "/".join(map(redactor.text, names))[-_LONGEST_NAME:]


class Inputs:
    """Adds to ``record``. The first of the ``processes`` speaks for the job."""

    def __init__(
        self, processes: Sequence[Process], is_excluded: Callable[[str], bool], record: Record
    ) -> None:
        self._processes, self._is_excluded, self._record = processes, is_excluded, record
        self._cwd: str = processes[0].start["cwd"] or "/"
        self._prefixes = tuple({p.start["prefix"] + os.sep for p in processes})
        self._pythons = {
            p.start[key] for p in processes for key in ("executable", "real_executable")
        }
        self._redactor = Redactor()
        self._budget = _BUDGET_BYTES
        record.evidence["read_at"] = {}

    def _place(self, place: Any) -> list[Any] | None:
        if place is None or self._is_excluded(place[0].partition("/")[0]):
            return None
        return [self._redactor.text(place[0]), place[1]]

    def _note_place(self, key: str, places: Iterable[Any]) -> None:
        self._record.evidence["read_at"][key] = self._place(next(filter(None, places), None))

    def add_variables(self) -> None:
        reads = defaultdict(list)
        for process in self._processes:
            for name, read in process.variables_read.items():
                reads[name].append(read)
        for name, found in reads.items():
            if (
                not re.fullmatch(r"[\w.-]{1,200}", name, re.ASCII)
                or self._redactor.text(name) != name
            ):
                continue
            self._note_place(f"env.{name}", (place for _, place in found))
            if f"env.{name}" not in self._record.facts:
                values = {value and self._setting(name, value) for value, _ in found}
                self._record.facts[f"env.{name}"] = one_value(values)

    def _setting(self, name: str, value: str) -> str:
        """An id or a port is withheld even if it is harmless: it differs from run to run."""
        is_setting = self._redactor.may_name(name.replace("_NAME", ""))
        return self._redactor.setting(name, value) if is_setting else WITHHELD

    def add_connections(self) -> None:
        errors: dict[str, set[str]] = defaultdict(set)
        for process in self._processes:
            for (place, _), error in process.connections.items():
                if error is not None:
                    where = ":".join(map(str, self._place(place) or ["library"]))
                    errors[f"runtime.network.{where}"].add(error)
                    self._note_place(f"runtime.network.{where}", [place])
        self._record.facts.update({key: one_value(names) for key, names in errors.items()})
        self._record.complete.append("runtime.network.*")

    def add_files(self, started_at: int, tracked: Sequence[str]) -> None:
        """``tracked`` are paths that have facts of their own."""
        roots = tuple(os.path.realpath(path) + os.sep for path in tracked)
        files = {
            path: read
            for path, read in self._data_files(started_at)
            if not (os.path.realpath(path) + os.sep).startswith(roots)
        }
        by_folder, groups = defaultdict(list), defaultdict(list)
        for path in sorted(files):
            by_folder[os.path.dirname(path)].append(path)
        for folder, paths in by_folder.items():
            for path in paths:
                named = folder if len(paths) > _MOST_IN_A_FOLDER else path
                name = _short_name(named, self._cwd, self._redactor)
                groups[f"file.{name}" + "/" * (named == folder)].append(path)
        is_whole = all(len(process.read) < MOST_FILES for process in self._processes)
        for key, paths in sorted(groups.items(), key=lambda group: (len(group[1]), group[0])):
            if len(paths) == 1 or is_whole:
                self._note_place(key, (files[path][0] for path in paths))
                self._digest(key, {path: files[path][1] for path in paths})
        # Not a `file.` key, whose absence would count against the same data from a pipe.
        for path in [process.stdin for process in self._processes if process.stdin][:1]:
            changed = _changed(path)
            if changed is not None and changed <= started_at and self._is_data(path, "job"):
                self._digest("input.stdin", {path: changed})
        if is_whole:
            self._record.complete.append("file.*")
        else:
            self._record.unknown["file.*"] = f"the job read over {MOST_FILES:,} files; use --input"

    def add_sources(self, started_at: int, packaged: Sequence[str]) -> None:
        """The job's own code that ran, less what ``packaged`` folders have a digest of.

        They are never all there is, so a file that ran on one side only is no difference.
        """
        paths = {path for process in self._processes for path in process.files}
        for process in self._processes:  # as by exec(open("settings.py").read())
            paths.update(
                p
                for p, (actor, *_, is_sure) in process.read.items()
                if actor == "job" and is_sure and p.endswith(".py")
            )
        roots = tuple(os.path.realpath(path) + os.sep for path in packaged)
        texts = defaultdict(list)
        for path in paths:
            name = _short_name(path, self._cwd, self._redactor)
            if (
                (_changed(path) or math.inf) <= started_at
                and not (os.path.realpath(path) + os.sep).startswith(roots)
                and not (self._is_a_tool_s(path) or is_installed(path, anywhere=True))
                and not is_credential_file(path)
                and not any(
                    self._is_excluded(part.partition(".")[0]) for part in path.split(os.sep)
                )
            ):
                texts[name].append(_code_in(read_bytes(path) or b""))
        for name, found in texts.items():
            digest = hashlib.sha256(b"\0".join(sorted(found))).hexdigest()[:16]
            self._record.facts[f"source.{name}"] = f"sha256:{digest}"

    def _data_files(self, started_at: int) -> Iterator[tuple[str, tuple[Any, int | None]]]:
        """Each with its place and its ctime then. What came to be during the run is no input."""
        for process in reversed(self._processes):
            for path, (actor, place, changed, is_certain) in process.read.items():
                if changed is None or changed > started_at or not self._is_data(path, actor):
                    continue
                is_gone = is_certain and not os.path.exists(path)
                if is_gone or (os.path.isfile(path) and (is_certain or _changed(path) == changed)):
                    yield path, (place, changed)
                for ending, patterns in _UNSEEN.items():
                    for pattern in patterns if path.endswith(ending) else ():
                        search = os.path.normpath(os.path.join(glob.escape(path), pattern))
                        for other in glob.glob(search, recursive=True):
                            if (_changed(other) or 0) <= started_at:
                                yield other, (place, _changed(other))

    def _is_data(self, path: str, actor: str) -> bool:
        if actor == "import" or path.endswith(_CODE) or is_installed(path, anywhere=True):
            return False
        if path in self._pythons:  # as in print(sys.executable)
            return False
        return actor == "job" or not self._is_a_tool_s(path)

    def _is_a_tool_s(self, path: str) -> bool:
        is_here = path.startswith(self._cwd + os.sep)
        own_prefixes = tuple(p for p in self._prefixes if not (self._cwd + os.sep).startswith(p))
        is_system_s = path.startswith(own_prefixes) or (not is_here and path.startswith(_SYSTEM))
        below = path[len(os.path.commonpath([path, self._cwd])) :]
        is_hidden = _HIDDEN.search(below) and not _STORES.search(path)
        return is_system_s or bool(is_hidden)

    def _digest(self, key: str, files: dict[str, int | None]) -> None:
        digests = []
        for path, changed in files.items():
            if is_credential_file(path):
                reason = "it may hold credentials"
            elif _changed(path) != changed:
                reason = "it changed after the job read it"
            elif self._budget < 0:
                reason = "the job read too much to digest all of it; use --input"
            else:
                reason = "it could not be read"
                with contextlib.suppress(OSError):
                    digests.append((os.path.basename(path), self._digest_of(key, path)))
                    continue
            self._record.unknown[key] = reason
        if len(digests) < len(files):
            return
        listing = hashlib.sha256(ascii(sorted(digests)).encode()).hexdigest()
        self._record.facts[key] = f"sha256:{digests[0][1] if len(files) == 1 else listing}"

    def _digest_of(self, key: str, path: str) -> str:
        size = os.path.getsize(path)
        self._budget -= size if size <= _WHOLE_BYTES else _SAMPLES * _SAMPLE_BYTES
        if size <= _WHOLE_BYTES:
            return file_digest(path)
        self._record.unknown[key] = "only samples of so large a file are compared; use --input"
        digest = hashlib.sha256(b"%d" % size)
        with open(path, "rb", 0) as file:
            for number in range(_SAMPLES):
                file.seek((size - _SAMPLE_BYTES) * number // (_SAMPLES - 1))
                digest.update(file.read(_SAMPLE_BYTES))
        return digest.hexdigest()


def _code_in(source: bytes) -> bytes:
    """Without comments, blank lines and line endings. Tokens would differ between Pythons."""
    text = b"\n".join(source.splitlines())
    lines = _STRING_OR_COMMENT.sub(lambda match: match[1] or b"", text).splitlines()
    return b"\n".join(filter(None, map(bytes.rstrip, lines)))


def one_value(values: Iterable[Any]) -> Any:
    """One fact, from what several processes had."""
    distinct = set(values)
    if len(distinct) == 1:
        return distinct.pop()
    texts = sorted("unset" if value is None else str(value) for value in distinct)
    return WITHHELD if WITHHELD in distinct else " + ".join(texts)[:_LONGEST_NAME]


def _changed(path: str) -> int | None:
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return status.st_ctime_ns if stat.S_ISREG(status.st_mode) else None
    return None
