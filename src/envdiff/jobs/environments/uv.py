"""Wheels, through uv. It builds nothing from source, and never downloads a Python."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from envdiff.common.errors import EnvdiffError
from envdiff.jobs.environments import indexes
from envdiff.jobs.environments.builder import (
    Builder,
    Contents,
    InstallError,
    call,
    is_own_code,
    is_writable,
    recorded_files,
)

Pins = Mapping[str, str]

# These would install other things than were asked for, or in another place.
_MEDDLING = re.compile(
    r"VIRTUAL_ENV|CONDA_PREFIX|PYTHONHOME|PYTHONPATH|UV_(PYTHON|SYSTEM_PYTHON|OVERRIDE|CONSTRAINT"
    r"|EXCLUDE|NO_BINARY\w*|NO_BUILD\w*|COMPILE_BYTECODE|VENV_\w+|REQUIRE_HASHES|RESOLUTION)"
)
_REFUSED = re.compile(r"401 Unauthorized|403 Forbidden")
_UNREACHABLE = re.compile(r"Failed to fetch|error sending request|Request failed|No space left")
_FOR_ONE_PYTHON = re.compile(r"^Tag: \w+-[cp]p\d", re.MULTILINE)


def find_uv() -> str:
    try:
        from uv import find_uv_bin

        return str(find_uv_bin())
    except (ImportError, FileNotFoundError):
        if path := shutil.which("uv"):
            return path
    raise EnvdiffError("bisect builds its trials with uv; run `pip install uv`")


class Uv(Builder):
    def build(self, prefix: Path, contents: Contents) -> set[Path]:
        own = self.base.distributions() if self.base else {}
        wheels = dict(contents.wheels)
        if contents.python and self.base:
            bound = {
                n: d for n, d in own.items() if _FOR_ONE_PYTHON.search(d.read_text("WHEEL") or "")
            }
            again = {n: d.version for n, d in bound.items() if not (n in wheels or is_own_code(d))}
            wheels = {**dict.fromkeys(bound), **self.available(contents.python, again), **wheels}
        if not prefix.exists():
            python = contents.python or (self.base.python if self.base else "")
            self.call("venv", "--quiet", "--no-project", "--python", python, prefix)
        pins = {name: version for name, version in wheels.items() if version}
        for index, names in self._by_index(pins).items():
            lines = _lines({name: pins[name] for name in names}, "===")
            # conda may have put its own build of the same version there.
            flags = ("--no-deps", "--reinstall", "-r", "-")
            self._pip("install", str(prefix / "bin/python"), lines, index, *flags)
        replaced = [own[name] for name in wheels.keys() & own.keys()]
        hidden = {Path(str(d.locate_file(path))) for d in replaced for path in recorded_files(d)}
        return hidden | {Path(getattr(d, "_path", "")) for d in replaced}

    def available(self, python: str, pins: Pins, equals: str = "===") -> dict[str, str]:
        """What the index has for this Python. ``==2.6.0`` may give 2.6.0+cpu; ``===`` never."""
        waiting = list(self._by_index(pins).items())
        found: dict[str, str] = {}
        while waiting:
            index, names = waiting.pop()
            try:
                lines = _lines({name: pins[name] for name in names}, equals)
                found.update(self._compile(python, lines, index, "--no-deps"))
            except InstallError as error:
                blamed = set(re.findall(r"([\w-]+)(?:==| was not found)", error.said)) & {*names}
                if 0 < len(blamed) < len(names):
                    waiting += [(index, sorted(blamed)), (index, sorted({*names} - blamed))]
                elif len(names) > 1:
                    waiting += [(index, names[::2]), (index, names[1::2])]
        return found

    def closure(self, python: str, pins: Pins, liked: Pins, without: Iterable[str]) -> Pins:
        """The pins with all that they need, in the versions ``liked`` where those will do."""
        never = "".join(f"{name}; python_version < '0'\n" for name in without)
        explicit = tuple(place for index in self._by_index(pins) for place in index)
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            overrides, earlier = Path(folder, "overrides.txt"), Path(folder, "earlier.txt")
            # A listing is believed even where its packages say that they don't go together.
            overrides.write_text(_lines(pins) + never)
            earlier.write_text(_lines(liked))
            flags = ("--override", overrides, "-o", earlier)
            variables = indexes.also(explicit)
            return self._compile(python, _lines(pins), (), *flags, **variables)

    def newest_between(self, python: str, name: str, low: str, high: str) -> str | None:
        wanted = f"{name}>{low.partition('+')[0]},<{high.partition('+')[0]}"
        flags = ("--no-deps", "--prerelease", "disallow")
        try:
            return self._compile(python, wanted, self._explicit.get(name, ()), *flags).get(name)
        except InstallError:
            return None

    def call(self, *arguments: str | Path, text: str = "", **variables: str) -> str:
        done = call([find_uv(), "--color", "never", *arguments], self._variables | variables, text)
        if done.returncode == 0:
            return done.stdout
        failure = InstallError(done.stderr)
        # Neither an index that refuses nor one that is down may pass for a missing package.
        if refusal := _REFUSED.search(failure.said):
            raise EnvdiffError(
                f"your package index answered {refusal[0]}; check its credentials, "
                "and the same command resumes"
            )
        if _UNREACHABLE.search(failure.said):
            raise EnvdiffError(f"uv failed: {failure}; mend that, and the same command resumes")
        raise failure

    @cached_property
    def _variables(self) -> dict[str, str]:
        variables = {k: v for k, v in os.environ.items() if not _MEDDLING.fullmatch(k)}
        cache = call([find_uv(), "--color", "never", "cache", "dir"], variables)
        if cache.returncode:
            raise EnvdiffError(f"uv does not work: {InstallError(cache.stderr)}; mend its settings")
        if not is_writable(Path(cache.stdout.strip())):
            variables["UV_CACHE_DIR"] = str(self.scratch / "uv")
        return {**variables, "UV_PYTHON_DOWNLOADS": "never"}

    @cached_property
    def _explicit(self) -> dict[str, indexes.Explicit]:
        return indexes.explicit()

    def _by_index(self, names: Iterable[str]) -> dict[indexes.Explicit, list[str]]:
        groups = defaultdict(list)
        for name in sorted(names):
            groups[self._explicit.get(name, ())].append(name)
        return groups

    def _compile(
        self, python: str, lines: str, index: indexes.Explicit, *flags: str | Path, **variables: str
    ) -> Pins:
        if not lines:
            return {}
        listed = self._pip("compile", python, lines, index, "--no-header", *flags, "-", **variables)
        return dict(re.findall(r"^([a-z0-9-]+)===?([\w.!+]+)", listed, re.MULTILINE))

    def _pip(
        self,
        verb: str,
        python: str,
        lines: str,
        index: indexes.Explicit,
        *flags: str | Path,
        **variables: str,
    ) -> str:
        prefix = self.base.prefix if self.base else None
        settings, index_flags = indexes.only(index) if index else indexes.from_pip(prefix)
        options = ("--python", python, "--only-binary", ":all:", *index_flags, *flags)
        return self.call("pip", verb, *options, text=lines, **settings | variables)


def _lines(pins: Pins, equals: str = "==") -> str:
    return "".join(f"{name}{equals}{version}\n" for name, version in sorted(pins.items()))
