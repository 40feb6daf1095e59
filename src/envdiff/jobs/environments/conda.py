"""conda's packages, through micromamba, mamba or conda.

A solver would refuse many mixes, or change what they hold. So it only finds each side's files,
and a mix is then made from an explicit list of those.
"""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from envdiff.common.errors import EnvdiffError
from envdiff.jobs.environments.builder import (
    Builder,
    CondaBuild,
    Contents,
    Installation,
    InstallError,
    call,
)

UNLISTED_PREFIX = "skeleton_env"
"""micromamba has no setting that keeps a prefix out of ~/.conda/environments.txt. Like conda, it
leaves out those that are named as conda-build's are."""

_PUBLIC_CHANNELS = ("conda-forge", "pkgs/main")
_UNREACHABLE = re.compile(r"CondaHTTPError|Download error|Transfer finalized|No space left")


def find_conda() -> str | None:
    named = (os.environ.get(name) for name in ("MAMBA_EXE", "CONDA_EXE"))
    programs = ("micromamba", "mamba", *filter(None, named), "conda")
    return next(filter(None, map(shutil.which, programs)), None)


def records(prefix: Path) -> dict[str, dict[str, Any]]:
    """By name, less the packages that pip has installed over."""
    found = {}
    for path in sorted(prefix.glob("conda-meta/*.json")):
        record = json.loads(path.read_bytes())
        metadata = [file for file in record.get("files", ()) if file.endswith("-info/METADATA")]
        if all((prefix / file).exists() for file in metadata):
            found[record["name"]] = record
    return found


class Conda(Builder):
    def __init__(self, scratch: Path, base: Installation | None) -> None:
        super().__init__(scratch, base)
        self._urls: dict[tuple[str, str, str], str] = {}

    def build(self, prefix: Path, contents: Contents) -> set[Path]:
        if not contents.conda:
            return set()
        urls = {name: record["url"] for name, record in self._own.items()}
        urls |= {name: build.version and self._url(build) for name, build in contents.conda.items()}
        self._create(prefix, ["@EXPLICIT", *filter(None, urls.values())])
        files = (file for record in self._own.values() for file in record.get("files", ()))
        return {self.base.prefix / file for file in files} if self.base else set()

    def unavailable(self, builds: Iterable[CondaBuild]) -> dict[str, str]:
        """Fetch one side's packages. Gives the names of those that can't be had, and why."""
        self._remember(self._own.values())
        wanted = {build.name: build for build in builds if not self._url(build)}
        channels = {name: self._channel(build.channel) for name, build in wanted.items()}
        missing = {
            name: f"{wanted[name].channel} is not among your conda channels"
            for name, channel in channels.items()
            if not channel
        }
        prefix = self.scratch / f"{UNLISTED_PREFIX}-fetched"
        while names := sorted(wanted.keys() - missing.keys()):
            specs = [str(wanted[name]._replace(channel=channels[name])) for name in names]
            flags = [
                f"--channel={c}" for c in {wanted[n].channel for n in names} & {*channels.values()}
            ]
            try:
                self._create(prefix, specs, "--no-deps", *flags)
            except InstallError as error:
                blamed = [name for name in names if _is_missing(name, error.said)] or names
                missing |= dict.fromkeys(blamed, "your conda channels can't supply that build")
            else:
                self._remember(records(prefix).values())
                break
            finally:
                shutil.rmtree(prefix, ignore_errors=True)
        return missing

    @cached_property
    def _own(self) -> dict[str, dict[str, Any]]:
        return records(self.base.prefix) if self.base else {}

    def _remember(self, found: Iterable[dict[str, Any]]) -> None:
        self._urls |= {(r["name"], r["version"], r["build"]): r["url"] for r in found}

    def _url(self, build: CondaBuild) -> str:
        return self._urls.get((build.name, build.version, build.build), "")

    def _channel(self, name: str) -> str:
        """Anybody can publish a channel of that name, so it must be one of yours."""
        return next((c for c in self._channels if f"/{c.rstrip('/')}".endswith(f"/{name}")), "")

    @cached_property
    def _channels(self) -> list[str]:
        program = str(find_conda())
        listing = ("list",) if "mamba" in Path(program).name else ("--show",)
        shown = call([program, "config", *listing, "channels", "--json"]).stdout
        configured = (json.loads(shown or "{}") or {}).get("channels") or []
        in_use = {record["url"].rsplit("/", 2)[0] for record in self._own.values()}
        return [*configured, *sorted(in_use), *_PUBLIC_CHANNELS]

    def _create(self, prefix: Path, lines: Sequence[str], *flags: str) -> None:
        # In a file, since a private channel's address holds its token.
        listing = self.scratch / "conda.txt"
        listing.write_text("".join(f"{line}\n" for line in lines))
        options = ("--yes", "--quiet", f"--prefix={prefix}", f"--file={listing}", *flags)
        # No pinned or default packages of the user's, and only what is imported gets compiled.
        settings = {
            "CONDA_REGISTER_ENVS": "false",
            "MAMBA_COMPILE_PYC": "false",
            "CONDA_CREATE_DEFAULT_PACKAGES": "",
            "CONDA_PINNED_PACKAGES": "",
        }
        done = call([str(find_conda()), "create", *options], {**os.environ, **settings})
        if done.returncode:
            failure = InstallError(done.stderr + done.stdout)
            if _UNREACHABLE.search(failure.said):
                raise EnvdiffError(f"conda failed: {failure}; mend that, and the command resumes")
            raise failure


def _is_missing(name: str, said: str) -> bool:
    """In the words of mamba, and of conda."""
    spec = rf"[ :]{re.escape(name)} ?=\S+"
    return bool(re.search(rf"{spec} \S+ does not exist|not available from.*{spec}", said))
