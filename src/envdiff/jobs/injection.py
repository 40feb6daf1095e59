"""Getting the recorder into every Python of a job, through a temporary sitecustomize."""

from __future__ import annotations

import marshal
import os
import shutil
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from envdiff import agent
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.guard import JOURNALS

_VARIABLE = "PYTHONPATH"
_AGENT = os.path.dirname(os.path.abspath(agent.__file__))


class Recording(NamedTuple):
    """What to record, beyond the switches, seeds, imports and files that always are."""

    calls: bool = True
    trace: bool = False
    trace_steps: int | None = None


class Injection:
    """One run's folder. Its place on PYTHONPATH is all that changes in the job's variables."""

    def __init__(self, folder: str, recording: Recording) -> None:
        if os.pathsep in folder:
            raise EnvdiffError(f"the temporary folder has a {os.pathsep!r} in it; set TMPDIR")
        self.folder = folder
        self.journals = os.path.join(folder, JOURNALS)
        os.makedirs(self.journals)
        startup = os.path.join(_AGENT, "recorder", "startup.py")
        shutil.copyfile(startup, os.path.join(folder, "sitecustomize.py"))
        settings = {"agent": _AGENT, "journals": self.journals, **recording._asdict()}
        with open(os.path.join(folder, "settings"), "wb") as file:
            marshal.dump(settings, file, 4)

    def _before(self, search_path: str | None) -> str:
        return os.pathsep.join(filter(None, (self.folder, search_path)))

    def added_to(self, variables: Mapping[str, str]) -> dict[str, str]:
        return {**variables, _VARIABLE: self._before(variables.get(_VARIABLE))}

    def command(self, command: Sequence[str]) -> list[str]:
        """``env PYTHONPATH=src python job.py`` would otherwise push the recorder out."""
        words, is_assignment = list(command), False
        for index, word in enumerate(words):
            name, _, value = word.partition("=")
            if is_assignment and name == _VARIABLE:
                words[index] = f"{name}={self._before(value)}"
            is_assignment = os.path.basename(word) == "env" or (
                is_assignment and ("=" in word or word.startswith("-") or word.isupper())
            )
        return words

    def removed_from(self, environ: Mapping[str, str]) -> dict[str, str]:
        """A process's variables as they would have been without envdiff."""
        rest = dict(environ)
        entries = rest.pop(_VARIABLE, "").split(os.pathsep)
        search_path = os.pathsep.join(entry for entry in entries if entry != self.folder)
        if search_path or os.environ.get(_VARIABLE) == "":
            rest[_VARIABLE] = search_path
        return rest
