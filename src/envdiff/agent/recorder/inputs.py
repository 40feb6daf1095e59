"""The files and variables that the job reads and writes, each with the line that did so."""

from __future__ import annotations

import os
import sys

from .hooks import Call, ImportWatcher, after_variable_changes, attempt, intercept, on_audit
from .journal import Journal
from .origins import origin
from .sources import is_own_code, is_standard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

NUMERIC_MODULES = ("numpy", "torch", "tensorflow", "jax", "cupy", "mlx", "polars", "pyarrow")
MOST_FILES = 20_000
_MOST_VARIABLES = 1000
_MOST_ARGUMENTS = 2000
_LONGEST_PATH = 4096
_NO_FILES = ("/dev/", "/proc/", "/sys/")
# Packages through which the job's own code asks for a variable by name.
_SETTINGS_READERS = ("decouple", "environ", "environs", "omegaconf", "starlette")

_files: Files | None = None


def watch(journal: Journal, folder: str, imports: ImportWatcher) -> Files:
    global _files
    _files = Files(journal, folder)
    on_audit("open", _files.opened)
    on_audit("os.rename", _files.renamed)
    on_audit("sqlite3.connect", _files.connected)
    Variables(journal, imports)
    return _files


def note_path(value: object, frame: FrameType) -> None:
    """For each argument of a call from the job's own code: native code opens files unseen."""
    if _files is not None:
        attempt(_files.named, frame, value)


class Files:
    def __init__(self, journal: Journal, folder: str) -> None:
        self._journal = journal
        self._ignored = (folder + os.sep, *_NO_FILES)
        self._written: set[str] = set()
        self._read: dict[str, bool] = {}
        self._arguments: set[str] = set()
        self._stdin_position = attempt(os.lseek, 0, 0, os.SEEK_CUR)

    def note_stdin(self) -> None:
        """The shell opens the file in ``job.py < data.csv``. It was read if its position moved."""
        if os.lseek(0, 0, os.SEEK_CUR) != self._stdin_position:
            self._journal.write(stdin=os.readlink("/proc/self/fd/0"))

    def opened(self, frame: FrameType | None, name: Any, mode: object, flags: int) -> None:
        if _is_importing(frame):
            return
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self._note_read(frame, name, is_certain=True)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._note_written(name)

    def renamed(self, frame: FrameType | None, source: Any, target: Any, *folders: int) -> None:
        if not _is_importing(frame):
            self._note_written(target)

    def connected(self, frame: FrameType | None, database: Any) -> None:
        name = os.fsdecode(database)
        path = name[len("file:") :].partition("?")[0] if name.startswith("file:") else name
        self._note_read(frame, path, is_certain=True)

    def named(self, frame: FrameType, value: Any) -> None:
        # Another kind of path would run code of the job's to give its text.
        name = str(value) if type(value).__module__.partition(".")[0] == "pathlib" else value
        if type(name) is not str or len(name) > _LONGEST_PATH or name in self._arguments:
            return
        if len(self._arguments) < _MOST_ARGUMENTS:
            self._arguments.add(name)
        if ("." in name or os.sep in name) and os.path.exists(name):
            self._note_read(frame, name, is_certain=False)

    def _path(self, name: Any) -> str | None:
        if type(name) is int:
            return None
        path = os.path.abspath(os.fsdecode(name))
        return None if path in self._written or path.startswith(self._ignored) else path

    def _note_written(self, name: Any) -> None:
        if path := self._path(name):
            self._written.add(path)
            self._journal.write(written=[path])

    def _note_read(self, frame: FrameType | None, name: Any, is_certain: bool) -> None:
        path = self._path(name)
        if not path or self._read.get(path) in (True, is_certain) or is_standard(path):
            return
        if len(self._read) < MOST_FILES:
            self._read[path] = is_certain
            status = attempt(os.stat, path)
            changed = status and status.st_ctime_ns
            self._journal.write(read={path: (*origin(frame), changed, is_certain)})


class Variables:
    """``os.environ`` encodes each name that it is asked for. Watching that, unlike wrapping the
    look-up, puts no frame of ours in the traceback of a KeyError."""

    def __init__(self, journal: Journal, imports: ImportWatcher) -> None:
        self._journal = journal
        self._read: set[str] = set()
        self._set: dict[str, str | None] = {}
        listed: dict[str, str] = {}
        environ: Any = os.environ
        encode, decode = environ.encodekey, environ.decodekey
        self._values: dict[bytes, bytes] = environ._data

        def encodekey(name: str) -> Any:
            # A copy of all the variables asks for each by the very string that it was given.
            if type(name) is str and name not in self._read and listed.get(name) is not name:
                attempt(self._asked, name, sys._getframe(1))
            return encode(name)

        def decodekey(key: bytes) -> str:
            name: str = decode(key)
            listed[name] = name
            return name

        # torch.compile calls such a function as it is, and does not trace it.
        vars(encodekey)["_dynamo_marked_constant"] = True
        environ.encodekey, environ.decodekey = encodekey, decodekey
        after_variable_changes(self._changed)
        imports.after_import(
            "pydantic_settings",
            lambda settings: intercept(
                settings, "EnvSettingsSource._extract_field_info", self._field_asked
            ),
        )

    def _asked(self, name: str, frame: FrameType) -> None:
        if frame.f_code.co_name != "__getitem__" or len(self._read) > _MOST_VARIABLES:
            return
        # The asker is the first frame beyond those of os.getenv and os.environ.get.
        while frame.f_back and (
            _package(frame) in ("os", "collections", *_SETTINGS_READERS)
            or frame.f_code.co_name == "expandvars"
        ):
            frame = frame.f_back
        actor, place = origin(frame) if not is_standard(frame.f_code.co_filename) else (None, None)
        if actor == "job":
            self._note(name, place)

    def _field_asked(self, call: Call) -> None:
        """pydantic copies all the variables, and looks for a field's in the copy, in any case."""
        source = call.arguments[0]
        file = getattr(sys.modules[source.settings_cls.__module__], "__file__", "<string>")
        if call.caller and call.caller.f_code.co_name == "get_field_value" and is_own_code(file):
            fold, nested = str if source.case_sensitive else str.upper, source.env_nested_delimiter
            for wanted in (fold(name) for _, name, _ in call.outcome):
                names = (os.fsdecode(name) for name in list(self._values))
                inner = (wanted + nested,) if nested else ()
                found = [n for n in names if fold(n) == wanted or fold(n).startswith(inner)]
                for name in set(found or [wanted]) - self._read:
                    self._note(name, origin(call.caller)[1])

    def _note(self, name: str, place: object) -> None:
        self._read.add(name)
        value = self._values.get(os.fsencode(name))
        text = None if value is None else os.fsdecode(value)
        self._journal.write(variables_read={name: (text, place)})

    def _changed(self, name: str, text: str | None, caller: FrameType | None) -> None:
        if self._set.get(name, 0) == text or name.startswith("PYTEST_"):
            return
        if origin(caller)[0] == "import":
            self._journal.write(set_by_imports={name: text})
        elif len(self._set) < _MOST_VARIABLES:
            self._set[name] = text
            # The time zone is read anew at any time.
            is_early = name == "TZ" or not any(module in sys.modules for module in NUMERIC_MODULES)
            self._journal.write(**{"set_early" if is_early else "set_late": {name: text}})


def _is_importing(frame: FrameType | None) -> bool:
    return frame is not None and frame.f_code.co_filename.startswith("<frozen importlib")


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
