"""Finished runs, kept so that the same command resumes a search."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from envdiff.agent.shared import atomic
from envdiff.bisect.installer import is_writable
from envdiff.bisect.runs import Run
from envdiff.measure.outputs import Output, from_document, to_document

_KEPT_SECONDS = 30 * 86400
_DIGESTED_UP_TO = 4 << 20
# A job may read any variable. These differ from one terminal to the next, and no job's result does.
_OF_THE_LOGIN = re.compile(
    r"_|OLDPWD|PWD|SHLVL|COLUMNS|LINES|DISPLAY|STY|WINDOW(ID)?|XAUTHORITY|GPG_TTY|\w*(COLOR|SESSION)\w*"
    r"|(TERM|SSH_|TMUX|DBUS_|VSCODE_|ITERM_|KITTY_|GNOME_|KONSOLE_|ENVDIFF_|PYTEST_CURRENT)\w*"
)
_DAMAGED = (OSError, ValueError, LookupError, TypeError, AttributeError)


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]


def cache_folder() -> Path | None:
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


def files_named(command: Sequence[str]) -> set[str]:
    """Also those inside a word, as in ``sh -c "python job.py"`` or ``--data=train.csv``."""
    words = {*command, *(part for word in command for part in re.split(r"[\s=;&|<>'\"]+", word))}
    words.add(shutil.which(command[0]) or "" if "python" not in command[0] else "")
    return {os.path.abspath(word) for word in words if os.path.isfile(word)}


class Journal:
    """Runs hold for as long as the files that the job read are unchanged."""

    def __init__(self, cache: Path, identity: str, scripts: set[str]) -> None:
        variables = {name: v for name, v in os.environ.items() if not _OF_THE_LOGIN.fullmatch(name)}
        self._folder = cache / digest(identity, variables)
        self._scripts = scripts
        self._inputs: dict[str, str | None] = {}
        self._written: set[str] = set()
        self._runs: dict[str, Any] = {}
        self._outputs: dict[str, Output | None] = {}
        _remove_old(cache)
        try:
            self._load(json.loads((self._folder / "runs.json").read_text()))
        except _DAMAGED:
            self._forget()

    def _load(self, document: Any) -> None:
        if any(_stamp(path) != stamp for path, stamp in document["inputs"].items()):
            self._forget()
            return
        self._inputs, self._runs = document["inputs"], dict(document["runs"])
        self._written = set(document["written"])

    def _forget(self) -> None:
        self._inputs, self._runs = {}, {}
        shutil.rmtree(self._folder, ignore_errors=True)

    def recall(self, key: str) -> Run | None:
        try:
            fields = self._runs[key]
            outputs = {name: d and self._output(d) for name, d in fields["outputs"].items()}
            return Run(**{**fields, "outputs": outputs, "reused": True})
        except _DAMAGED:
            return None

    def _output(self, name: str) -> Output:
        if name not in self._outputs:
            self._outputs[name] = from_document(json.loads((self._folder / name).read_text()))
        if (output := self._outputs[name]) is None:
            raise ValueError(name)
        return output

    def keep(self, key: str, run: Run, opened: Iterable[str], started: float) -> None:
        for path in {*self._scripts, *opened}:
            self._note_input(path, started)
        names = {name: output and digest(output.digest) for name, output in run.outputs.items()}
        self._runs[key] = {**run._asdict(), "outputs": names}
        document = {
            "inputs": self._inputs,
            "written": sorted(self._written),
            "runs": self._runs,
        }
        # A full disk costs the means to resume, and not the search.
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            for output in filter(None, run.outputs.values()):
                file = self._folder / digest(output.digest)
                if not file.exists():
                    atomic.write(str(file), json.dumps(to_document(output)))
            atomic.write(str(self._folder / "runs.json"), json.dumps(document))

    def _note_input(self, path: str, started: float) -> None:
        """What changes during a run is the job's log or product, unless it is its code."""
        if path in self._written or path.endswith(".pyc"):
            return
        if not os.path.exists(path):
            self._inputs.setdefault(path, None)
        elif os.stat(path).st_mtime < started:
            self._inputs[path] = self._inputs.get(path) or _stamp(path)
        elif path.endswith((".py", ".sh")):
            self._inputs[path] = "edited during a run"
        else:
            self._written.add(path)
            self._inputs.pop(path, None)


def _stamp(path: str) -> str | None:
    try:
        status = os.stat(path)
        if os.path.isdir(path):
            return digest(sorted(os.listdir(path)))
        if status.st_size > _DIGESTED_UP_TO or not os.path.isfile(path):
            return f"{status.st_size} {status.st_mtime_ns}"
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return None


def _remove_old(cache: Path) -> None:
    with contextlib.suppress(OSError):
        for runs in list(cache.glob("*/runs.json")):
            if time.time() - runs.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(runs.parent)
