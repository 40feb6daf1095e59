"""What an environment holds, and the interface of the tools that build one."""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from envdiff.common import log
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten

_SECONDS = 3600
_DESCRIBE = """
import json, os, site, sys
sites = {*site.getsitepackages(), site.getusersitepackages()}
version = "%d.%d.%d" % sys.version_info[:3]
print("\\n" + json.dumps([sys.prefix, version, os.__file__, [p for p in sys.path if p in sites]]))
"""
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@|(?<=/t/)[^/\s]+|\?[^\s)`]+")


class CondaBuild(NamedTuple):
    name: str
    channel: str = ""
    version: str = ""
    """Empty for a package that is absent."""
    build: str = ""

    def __str__(self) -> str:
        return f"{self.channel}::{self.name}=={self.version}={self.build}"


@dataclass
class Contents:
    """Over the user's own environment, only what differs from it. None removes a package."""

    python: str | None = None
    wheels: dict[str, str | None] = field(default_factory=dict)
    conda: dict[str, CondaBuild] = field(default_factory=dict)


class Installation(NamedTuple):
    """An environment on this machine: the user's own, or one that was built."""

    python: str
    prefix: Path
    version: str
    standard_library: Path
    sites: list[Path]

    @staticmethod
    def of(python: str) -> Installation:
        done = call([python, "-B", "-c", _DESCRIBE], folder="/")
        if done.returncode:
            raise EnvdiffError(f"{python} does not start; check that environment")
        prefix, version, module, paths = json.loads(done.stdout.splitlines()[-1])
        sites = [*map(Path, dict.fromkeys(paths))]
        return Installation(python, Path(prefix), version, Path(module).parent, sites)

    @property
    def site(self) -> Path:
        """Where it installs."""
        return next(site for site in self.sites if site.is_relative_to(self.prefix))

    def distributions(self) -> dict[str, metadata.Distribution]:
        """Of two with one name, the one that is imported."""
        found: dict[str, metadata.Distribution] = {}
        for distribution in metadata.distributions(path=[*map(str, self.sites)]):
            try:
                found.setdefault(canonicalize_name(distribution.name), distribution)
            except (TypeError, ValueError, KeyError, OSError, AttributeError):
                continue  # its metadata is damaged, which a snapshot warns of
        return found


def recorded_files(distribution: metadata.Distribution) -> list[str]:
    """By their paths from its site-packages. Of one that lists none, its top-level modules."""
    if record := distribution.read_text("RECORD"):
        return [row.rsplit(",", 2)[0].strip('"') for row in record.splitlines() if row]
    modules = (distribution.read_text("top_level.txt") or "").split()
    return [module + suffix for module in modules for suffix in ("", ".py")]


def is_own_code(distribution: metadata.Distribution) -> bool:
    """Whether it was installed from a folder or a repository, editable or not."""
    return bool(re.search(r'"(dir|vcs)_info"', distribution.read_text("direct_url.json") or ""))


class InstallError(Exception):
    """The tool could not do it. ``said`` is all that it wrote, less any credentials."""

    def __init__(self, said: str) -> None:
        self.said = " ".join(_CREDENTIALS.sub("", said).encode("ascii", "ignore").decode().split())
        super().__init__(shorten(self.said.removeprefix("error: "), 300))


class Builder:
    """One installer. Each is asked in turn to add its share to a new environment."""

    def __init__(self, scratch: Path, base: Installation | None) -> None:
        self.scratch = scratch
        self.base = base
        """The user's own environment, if trials are overlays of it. Never write to it."""

    def build(self, prefix: Path, contents: Contents) -> set[Path]:
        """Gives the base's files that the environment must not see. Raises InstallError."""
        raise NotImplementedError


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def call(
    command: Sequence[str | Path],
    variables: Mapping[str, str] | None = None,
    text: str = "",
    folder: str | None = None,
) -> subprocess.CompletedProcess[str]:
    log.started([*map(str, command)])
    try:
        return subprocess.run(
            command,
            input=text,
            env=variables,
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise EnvdiffError(f"cannot run {command[0]}: {error}") from error
