"""Which copy of each package a process loaded, and whether its code is what was installed."""

from __future__ import annotations

import base64
import contextlib
import functools
import glob
import hashlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from envdiff.agent.collectors.conda import CondaPackage, conda_packages
from envdiff.agent.collectors.distribution import Distribution
from envdiff.agent.collectors.installed import Installed
from envdiff.agent.recorder.sources import is_installed
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.jobs.facts.lineage import file_digest
from envdiff.jobs.launcher.journals import Process

_CODE = (".py", ".so", ".pyd")
_MOST_FILES = 20_000
_LARGE_BYTES = 4 << 20
_VERSION = re.compile(r"\d[\w.+!-]{0,60}")


class LoadedCode:
    def __init__(self, process: Process, processes: Sequence[Process]) -> None:
        """All that ``processes`` loaded in the environment of ``process``."""
        group = [other for other in reversed(processes) if other.environment == process.environment]
        sources = {name: file for other in group for name, file in other.sources.items()}
        self._versions = {name: text for other in group for name, text in other.versions.items()}
        # A search for entry points reads the metadata of every package, and loads none.
        read = (file for other in group for file in other.read if ".dist-info/" not in file)
        self._files = {*sources.values(), *read, *(process.libraries or ())}
        self._prefix = process.start.get("prefix", "")
        self._conda: dict[str, list[CondaPackage]] = {}
        self._tops = {name: file for name, file in sources.items() if "." not in name}
        path = [process.start["cwd"] or "/", *process.start["search_path"]]
        self.changed_path: list[str] | None = None
        """The import path, if the job loaded packages from elsewhere than it started with."""
        self._distributions = self._scan(path) if sources else {}
        owned = {name for found in self._distributions.values() for name in found.modules}
        # A package's private copies, such as those of setuptools, are part of it.
        packaged = tuple(os.path.realpath(e) + os.sep for e in path if is_installed(e + os.sep))
        first = {self._entry(name) for name in self._misplaced().values()}
        last = {self._entry(name) for name in self._tops.keys() - owned}
        last = {f for f in last if glob.glob(os.path.join(glob.escape(f), "*.dist-info"))}
        first, last = ({f for f in fs if not f.startswith(packaged)} for fs in (first, last))
        if last := last - set(map(os.path.realpath, path)) | first:
            self.changed_path = [*sorted(first), *path, *sorted(last)]
            self._distributions = self._scan(self.changed_path)
        self._packaged = packaged
        self.digested: list[str] = []
        """The folders and files all of whose code is in ``digests``."""

    def _scan(self, path: list[str]) -> dict[str, Distribution]:
        host = Host({"search_path": path})
        host.prefix = self._prefix
        return Installed(host).distributions

    def _root(self, module: str) -> str:
        """A top-level package's folder, or a module's file."""
        folder, name = os.path.split(self._tops[module])
        return folder if name.startswith("__init__.") else self._tops[module]

    def _entry(self, module: str) -> str:
        return os.path.realpath(os.path.dirname(self._root(module)))

    def _misplaced(self) -> dict[str, str]:
        """The distributions whose main module came from another folder than theirs."""
        misplaced = {}
        for name, found in self._distributions.items():
            loaded = found.modules & {name.replace("-", "_")} or found.modules
            loaded = loaded & self._tops.keys()
            is_elsewhere = all(self._entry(module) != found.folder for module in loaded)
            if loaded and is_elsewhere and not found.is_editable:
                misplaced[name] = min(loaded)
        return misplaced

    def _strays(self) -> dict[str, str]:
        misplaced = self._misplaced().items()
        return {n: m for n, m in misplaced if not self._entry(m).startswith(self._packaged)}

    def correct_versions(self, record: Record) -> None:
        """A copy with no metadata has the version that it states itself, and no known build."""
        for name, module in self._strays().items():
            if f"package.{name}" in record.facts:
                stated = self._versions.get(module, "")
                record.facts[f"package.{name}"] = (
                    stated if _VERSION.fullmatch(stated) else "unknown"
                )
                builds = [key for key in record.facts if key.startswith(f"build.{name}.")]
                record.facts.update(dict.fromkeys(builds, "unknown"))

    def digests(self) -> dict[str, str | None]:
        """Of each distribution that was loaded. None for one that is as it
        was installed, since a snapshot has the digest of its wheel."""

        @functools.lru_cache(maxsize=None)
        def resolved(folder: str) -> str:
            """Hundreds of folders share their parents, which realpath would look at each time."""
            parent, name = os.path.split(folder)
            is_plain = name not in ("", ".", "..") and not os.path.islink(folder)
            return os.path.join(resolved(parent), name) if is_plain else os.path.realpath(folder)

        splits = (file.rpartition(os.sep) for file in self._files)
        files = [resolved(folder) + os.sep + name for folder, _, name in splits]
        by_folder = {
            folder: {file[len(folder) + 1 :] for file in files if file.startswith(folder + os.sep)}
            for folder in {found.folder for found in self._distributions.values()}
        }
        tops = {path.partition(os.sep)[0] for paths in by_folder.values() for path in paths}
        row = re.compile(f'\n"?(?:{"|".join(map(re.escape, tops))})[/,]')
        strays = self._strays()
        digests: dict[str, str | None] = {}
        for name, found in self._distributions.items():
            is_apart = name in strays or found.is_editable
            # Most are not loaded, and a search of RECORD is far quicker than parsing it.
            if not (
                is_apart or found.modules & self._tops.keys() or row.search("\n" + found.record)
            ):
                continue
            if is_apart or not found.files:
                modules = [strays[name]] if name in strays else self._modules_of(found)
                self.digested += map(self._root, modules)
                if hashes := dict(pair for m in modules for pair in _hashes(self._root(m))):
                    digests[name] = _digest(hashes)
            elif loaded := by_folder[found.folder] & found.files.keys():
                edits = self._edits(found, loaded)
                digests[name] = _digest(edits) if edits else None
        return digests

    def _modules_of(self, found: Distribution) -> list[str]:
        """An editable install lists none, so they are those that lie in its project."""
        if not found.is_editable:
            return sorted(found.modules & self._tops.keys())
        project = unquote(str(found.origin.get("url")).partition("file://")[2])
        inside = [
            module
            for module, file in self._tops.items()
            if os.path.realpath(file).startswith(os.path.realpath(project) + os.sep)
            and not is_installed(file, anywhere=True)
        ]
        declared = {*found.read("top_level.txt").split(), found.name.replace("-", "_")}
        return sorted(declared.intersection(inside) or inside)

    def _edits(self, found: Distribution, loaded: set[str]) -> dict[str, str]:
        expected = {**found.files, **self._as_conda_installed(found)}
        record, edits = os.path.join(found.path, "RECORD"), {}
        for path in loaded:
            file = os.path.join(found.folder, path)
            with contextlib.suppress(OSError):
                status = os.stat(file)
                is_untouched = (
                    status.st_size > _LARGE_BYTES and status.st_mtime <= os.path.getmtime(record)
                )
                if not (is_untouched and found.is_on_disk(path)):
                    edits[path] = _spelled(file_digest(file))
        return {path: digest for path, digest in edits.items() if digest != expected[path]}

    def _as_conda_installed(self, found: Distribution) -> dict[str, str]:
        """conda patches files after RECORD is written, and puts its environment's path in them."""
        prefix = found.folder.rpartition(f"{os.sep}lib{os.sep}")[0]
        if prefix not in self._conda:
            host = Host({})
            host.prefix = prefix
            self._conda[prefix] = list(conda_packages(host).values())
        hashes = {}
        for package in self._conda[prefix]:
            if found.entry in package.metadata:
                with contextlib.suppress(OSError, ValueError, KeyError):
                    with open(package.record_path, "rb") as file:
                        entries = json.load(file)["paths_data"]["paths"]
                    for entry in entries:
                        digest = entry.get("sha256_in_prefix") or entry.get("sha256") or ""
                        path = entry["_path"].partition("site-packages/")[2]
                        hashes[path] = _spelled(digest)
        return hashes


def _hashes(root: str) -> Iterator[tuple[str, str]]:
    """Of all the code there, since two runs of one job need not load the same of it."""
    walk = sorted((folder, sorted(names)) for folder, _, names in os.walk(root))
    files = [os.path.join(folder, name) for folder, names in walk for name in names] or [root]
    for file in [file for file in files if file.endswith(_CODE)][:_MOST_FILES]:
        with contextlib.suppress(OSError):
            yield os.path.relpath(file, os.path.dirname(root)), _spelled(file_digest(file))


def _spelled(digest: str) -> str:
    """As a wheel's RECORD has it."""
    return "sha256=" + base64.urlsafe_b64encode(bytes.fromhex(digest)).decode().rstrip("=")


def _digest(hashes: dict[str, str]) -> str:
    return "sha256:" + hashlib.sha256(ascii(sorted(hashes.items())).encode()).hexdigest()[:16]
