"""The one door to uv. It installs wheels alone, and never downloads a Python."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from envdiff.bisect import indexes
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten

Pins = Mapping[str, str]

# These would install other things than were asked for, or in another place.
_MEDDLING = re.compile(
    r"VIRTUAL_ENV|CONDA_PREFIX|PYTHONHOME|PYTHONPATH|UV_(PYTHON|SYSTEM_PYTHON|OVERRIDE|CONSTRAINT"
    r"|EXCLUDE|NO_BINARY\w*|NO_BUILD\w*|COMPILE_BYTECODE|VENV_\w+|REQUIRE_HASHES|RESOLUTION)"
)
_UNREACHABLE = re.compile(r"Failed to fetch|error sending request|Request failed|No space left")
_WHEELS_ONLY = ("--only-binary", ":all:")
_SECONDS = 3600


class InstallError(Exception):
    """uv could not do it. ``said`` is all that it wrote."""

    def __init__(self, said: str) -> None:
        self.said = " ".join(re.sub(r"[^\x00-\x7f]|(?<=://)[^/\s]*@", "", said).split())
        super().__init__(shorten(self.said.removeprefix("error: "), 300))


def find_uv() -> str:
    try:
        from uv import find_uv_bin

        return str(find_uv_bin())
    except (ImportError, FileNotFoundError):
        if path := shutil.which("uv"):
            return path
    raise EnvdiffError("bisect builds its trials with uv; run `pip install uv`")


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


class Installer:
    def __init__(self) -> None:
        self._uv = find_uv()
        from_pip, self._index_flags = indexes.from_pip()
        own = {name: value for name, value in os.environ.items() if not _MEDDLING.fullmatch(name)}
        self.variables = {**own, **from_pip, "UV_PYTHON_DOWNLOADS": "never"}

    def call(self, *arguments: str | Path, text: str = "", **variables: str) -> str:
        try:
            done = subprocess.run(
                [self._uv, "--color", "never", *arguments],
                input=text,
                env={**self.variables, **variables},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise EnvdiffError(f"cannot run {self._uv}: {error}") from error
        if done.returncode == 0:
            return done.stdout
        failure = InstallError(done.stderr)
        # An index that is down must not pass for a package that does not exist.
        if _UNREACHABLE.search(failure.said):
            raise EnvdiffError(f"uv failed: {failure}; mend that, and the same command resumes")
        raise failure

    def create(self, folder: Path, python: str, pins: Pins) -> None:
        self.call("venv", "--quiet", "--no-project", "--python", python, folder)
        if pins:
            self._pip("install", str(folder / "bin/python"), _lines(pins), "--no-deps", "-r", "-")

    def unavailable(self, python: str, pins: Pins) -> set[str]:
        """The names that have no wheel of that version for this Python."""
        waiting, missing = [sorted(pins)], set()
        while waiting:
            names = waiting.pop()
            try:
                self._compile(python, _lines({name: pins[name] for name in names}), "--no-deps")
            except InstallError as error:
                blamed = set(re.findall(r"([\w-]+)(?:==| was not found)", error.said)) & {*names}
                if len(names) == 1:
                    missing.update(names)
                elif 0 < len(blamed) < len(names):
                    waiting += [sorted(blamed), sorted({*names} - blamed)]
                else:
                    waiting += [names[::2], names[1::2]]
        return missing

    def closure(self, python: str, pins: Pins, liked: Pins, without: Iterable[str]) -> Pins:
        """The pins with all that they need, in the versions ``liked`` where those will do."""
        never = "".join(f"{name}; python_version < '0'\n" for name in without)
        with tempfile.TemporaryDirectory(prefix="envdiff-") as folder:
            overrides, earlier = Path(folder, "overrides.txt"), Path(folder, "earlier.txt")
            # A listing is believed even where its packages say that they don't go together.
            overrides.write_text(_lines(pins) + never)
            earlier.write_text(_lines(liked))
            return self._compile(python, _lines(pins), "--override", overrides, "-o", earlier)

    def newest_between(self, python: str, name: str, low: str, high: str) -> str | None:
        wanted = f"{name}>{low.partition('+')[0]},<{high.partition('+')[0]}"
        try:
            return self._compile(python, wanted, "--no-deps", "--prerelease", "disallow").get(name)
        except InstallError:
            return None

    def _compile(self, python: str, requirements: str, *flags: str | Path) -> Pins:
        if not requirements:
            return {}
        listed = self._pip("compile", python, requirements, "--no-header", *flags, "-")
        return dict(re.findall(r"^([a-z0-9-]+)==([\w.!+]+)", listed, re.MULTILINE))

    def _pip(self, verb: str, python: str, requirements: str, *flags: str | Path) -> str:
        options = ("--python", python, *_WHEELS_ONLY, *self._index_flags, *flags)
        return self.call("pip", verb, *options, text=requirements)


def _lines(pins: Pins) -> str:
    return "".join(f"{name}=={version}\n" for name, version in sorted(pins.items()))
