"""Getting the recorder into every Python of a job, through a temporary sitecustomize."""

from __future__ import annotations

import marshal
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from typing import Any

from envdiff import agent
from envdiff.agent.recorder.children import BEFORE_A_VALUE, VARIABLE, with_folder
from envdiff.agent.recorder.pytest_outcomes import CURRENT_TEST
from envdiff.agent.shared.host import read_bytes
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher.guard import JOURNALS

_AGENT = os.path.dirname(os.path.abspath(agent.__file__))
_SHELL = re.compile(r"(?:.*/)?(?:ba|da|a)?sh")
_BEFORE_A_PROGRAM = re.compile(r"(?:^|[ /])(?:ba|da|a)?sh(?: --?[a-z]+| pipefail)* -[a-z]*c[a-z]*$")
_CLEARING = re.compile(
    r"(?:\S*/)?env (?:-i?|--ignore-environment|(?:-u ?|--unset[ =])PYTHONPATH) (?!-)"
)
_LONGEST_SCRIPT = 1 << 20
# An assignment where a command may start, as against one in the arguments of docker or echo.
_ASSIGNMENT = re.compile(
    r"((?:^|[;&|(]|\bthen\b|\bdo\b)[ \t]*"
    r"(?:(?:export|exec|env|\w+=\S*)[ \t]+)*PYTHONPATH=)(?![\s;~]|\Z|\"\"|'')",
    re.MULTILINE,
)
_ASKS_IF_SET = re.compile(r'\$\{PYTHONPATH:?[-=][^}]|-z "?\$\{?PYTHONPATH')


class Injection:
    """One run's folder, which goes on PYTHONPATH. Each Python hides it there as it starts."""

    def __init__(self, folder: str, settings: Mapping[str, Any]) -> None:
        """``settings`` are for the recorder."""
        if not re.fullmatch(r"[^:\n]+", folder):
            raise EnvdiffError("the temporary folder has a colon in it; set TMPDIR")
        self.folder = folder
        self.journals = os.path.join(folder, JOURNALS)
        os.makedirs(self.journals)
        startup = os.path.join(_AGENT, "recorder", "startup.py")
        shutil.copyfile(startup, os.path.join(folder, "sitecustomize.py"))
        settings = {
            **settings,
            "agent": _AGENT,
            "folder": folder,
            "journals": self.journals,
            "outer_test": os.environ.get(CURRENT_TEST),
        }
        with open(os.path.join(folder, "settings"), "wb") as file:
            marshal.dump(settings, file, 4)
            self.made_at = os.fstat(file.fileno()).st_ctime_ns
            """By the clock that stamps files."""

    def applied(
        self, command: Sequence[str], variables: Mapping[str, str], cwd: str
    ) -> tuple[list[str], dict[str, str]]:
        """Where the command or its script sets or clears PYTHONPATH, the folder stays in it."""
        words, is_assignment = list(command), False
        if clearing := _CLEARING.match(" ".join(words)):
            words.insert(clearing[0].count(" "), f"{VARIABLE}={self.folder}")
        for index, word in enumerate(words):
            name, equals, value = word.partition("=")
            if is_assignment and equals and name == VARIABLE:
                words[index] = f"{name}={with_folder(self.folder, value)}"
            elif _BEFORE_A_PROGRAM.search(" ".join(words[:index][-8:])):
                words[index] = self._mended(word)
            is_assignment = os.path.basename(word) == "env" or (
                is_assignment and ("=" in word or word.startswith("-") or word.isupper())
            )
        shell, call, text = _shell_script(words, variables, cwd)
        # A script runs as it is if it may write another, or depends on being read from its file.
        mended = re.sub(r"(?<=\$\{)BASH_SOURCE(?:\[0\])?|(?<=\$)BASH_SOURCE", "0", text)
        if _ASSIGNMENT.search(text) and not re.search("<<|BASH_SOURCE|\r", mended):
            copy = os.path.join(self.folder, "script")
            with open(copy, "wb") as file:
                file.write(os.fsencode(self._mended(mended)))
            program = f'eval "$(command -p cat {shlex.quote(copy)})"'
            words = [*shell, "-c", program, *call]
        if not variables.get(VARIABLE) and _ASKS_IF_SET.search(" ".join([text, *command])):
            return words, dict(variables)
        return words, {**variables, VARIABLE: with_folder(self.folder, variables.get(VARIABLE))}

    def _mended(self, script: str) -> str:
        entry = shlex.quote(self.folder + BEFORE_A_VALUE + os.pathsep)
        return _ASSIGNMENT.sub(lambda match: match[1] + entry, script)


def _shell_script(
    command: Sequence[str], variables: Mapping[str, str], cwd: str
) -> tuple[list[str], list[str], str]:
    """The shell of the script that a command starts, its name and arguments, and any text."""
    shell, call = [], list(command)
    if call[1:] and _SHELL.fullmatch(call[0]):
        shell.append(call.pop(0))
        while call[1:] and re.fullmatch("-[elux]+", call[0]):
            shell.append(call.pop(0))
    elif os.sep not in call[0]:
        call[0] = shutil.which(call[0], path=variables.get("PATH")) or ""
    path = os.path.join(cwd, call[0])
    data = read_bytes(path, _LONGEST_SCRIPT) or b""
    if b"\0" in data or len(data) == _LONGEST_SCRIPT or not (shell or os.access(path, os.X_OK)):
        return shell, call, ""
    text = os.fsdecode(data)
    first = text.partition("\n")[0]
    shell = shell or (first[2:].split() if first[:2] == "#!" else ["/bin/sh"])
    is_plain = any(map(_SHELL.fullmatch, shell)) and not {"-", "--"}.intersection(shell)
    return shell, call, text if is_plain else ""
