"""Which distributions would really be imported, given the whole search path."""

from __future__ import annotations

import itertools
import os
import threading

from ..shared.host import Host
from .conda import CondaPackage, conda_packages
from .distribution import Distribution

_MODULE_SUFFIXES = (".py", ".pyc", ".so", ".pyd")
_FILES_TO_CHECK = 40


class Installed:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.distributions: dict[str, Distribution] = {}
        self.conda: dict[str, CondaPackage] = conda_packages(host)
        self.uncertain: set[str] = set()
        """Installed, but what an import would give is not, or may not be, that version."""
        self.overwritten: dict[str, str] = {}
        self.warnings: list[tuple[str, str]] = []
        self._listings = {folder: host.listdir(folder) for folder in self._folders()}
        self._by_stem: dict[tuple[str, str], list[str]] = {}
        for folder, entries in self._listings.items():
            for entry in entries:
                self._by_stem.setdefault((folder, entry.partition(".")[0]), []).append(entry)
        for folder in self._listings:
            self._scan(folder)
        self._find_shadowing_modules()
        self._find_rival_owners()

    def version(self, name: str) -> str | None:
        found = self.distributions.get(name)
        return found.version if found else None

    def read(self, name: str, path: str) -> str:
        """A file of an installed distribution, by its path under site-packages."""
        found = self.distributions.get(name)
        return (self.host.read(os.path.join(found.folder, path)) or "") if found else ""

    def _folders(self) -> list[str]:
        entries = (entry or self.host.cwd() for entry in self.host.search_path)
        return list(dict.fromkeys(self.host.resolve(entry) for entry in entries if entry))

    def _warn(self, id: str, message: str) -> None:
        self.warnings.append((id, message))

    def _scan(self, folder: str) -> None:
        found = []
        if folder.endswith((".egg", ".whl")) and self.host.exists(folder):
            found.append(Distribution(self.host, *os.path.split(folder)))
        for entry in self._listings[folder]:
            if entry.endswith((".dist-info", ".egg-info")):
                if entry.startswith("~"):
                    self._warn("leftover", f"{entry} was left by an interrupted pip; delete it")
                else:
                    found.append(Distribution(self.host, folder, entry))
        usable = sorted(filter(self._is_usable, found), key=lambda d: (d.name, not d.record))
        for name, copies in itertools.groupby(usable, lambda distribution: distribution.name):
            first, *others = copies
            winner = self.distributions.get(name)
            if winner is None:
                self.distributions[name] = self._choose([first, *others])
            elif winner.version != first.version:
                self._warn(
                    "shadowed", f"{name} {winner.version} hides {first.version}, later on the path"
                )

    def _is_usable(self, distribution: Distribution) -> bool:
        name, modules = distribution.name, distribution.modules
        if not distribution.has_metadata and distribution.entry.endswith("-info"):
            self._warn("broken-metadata", f"{name} has no readable metadata; reinstall it")
        if not distribution.record or not modules:
            return bool(name)
        if any(self._holds(distribution.folder, module) for module in modules):
            return True
        self._warn("missing-files", f"{name} is listed as installed, but its code is gone")
        return False

    def _holds(self, folder: str, module: str) -> bool:
        entries = self._by_stem.get((folder, module), ())
        if any(entry.endswith(_MODULE_SUFFIXES) for entry in entries):
            return True
        package = f"{folder}{os.sep}{module}{os.sep}__init__.py"
        return module in entries and (self.host.exists(package) or self.host.exists(package + "c"))

    def _choose(self, copies: list[Distribution]) -> Distribution:
        """Among one folder's records of one name, the one whose files are on disk."""
        versions = sorted({copy.version for copy in copies})
        if len(versions) == 1:
            return copies[0]
        name, owner = copies[0].name, _owner(copies)
        verdict = f"the files are those of {owner.version}" if owner else "reinstall it"
        self._warn("duplicate", f"{name} is recorded as {' and '.join(versions)}; {verdict}")
        if owner is None:
            self.uncertain.add(name)
        return owner or copies[0]

    def _find_shadowing_modules(self) -> None:
        folders = list(self._listings)
        # A backport such as argparse is hidden by the standard library, as intended.
        rivals = [folder for folder in folders if (folder, "os") not in self._by_stem]
        for name, distribution in self.distributions.items():
            if distribution.is_editable or distribution.folder not in folders:
                continue
            earlier = [f for f in folders[: folders.index(distribution.folder)] if f in rivals]
            public = {module for module in distribution.modules if not module.startswith("_")}
            main = public & {name.replace("-", "_")} or public
            if main and all(any(self._holds(f, module) for f in earlier) for module in main):
                self.uncertain.add(name)
                self._warn("shadowed", f"another {min(main)}, earlier on the path, hides {name}")

    def _find_rival_owners(self) -> None:
        claims: dict[tuple[str, str], list[Distribution]] = {}
        for distribution in self.distributions.values():
            for module in distribution.modules - {"tests", "test", "docs", "examples"}:
                claims.setdefault((distribution.folder, module), []).append(distribution)
        for (_, module), rivals in sorted(claims.items()):
            # A namespace's shared __init__.py is identical in each, and no conflict.
            if len(rivals) < 2 or not _contested_files(rivals):
                continue
            owner = _owner(rivals)
            verdict = f"the files are {owner.name}'s" if owner else "their files are mixed"
            names = " and ".join(rival.name for rival in rivals)
            self._warn("two-owners", f"{names} each install {module}, and {verdict}; keep one")
            for rival in rivals:
                if owner and rival is not owner and _contested_files([rival, owner]):
                    self.overwritten[rival.name] = owner.name
                    if rival.version != owner.version:
                        self.uncertain.add(rival.name)


def _contested_files(rivals: list[Distribution]) -> list[str]:
    pairs = itertools.combinations([rival.files for rival in rivals], 2)
    return sorted({path for a, b in pairs for path in a.keys() & b.keys() if a[path] != b[path]})


def _owner(rivals: list[Distribution]) -> Distribution | None:
    contested = _contested_files(rivals)[:_FILES_TO_CHECK]

    def share_on_disk(rival: Distribution) -> float:
        paths = [p for p in contested if p in rival.files] or list(rival.files)[:_FILES_TO_CHECK]
        return sum(map(rival.is_on_disk, paths)) / max(len(paths), 1)

    shares = [share_on_disk(rival) for rival in rivals]
    return rivals[shares.index(max(shares))] if shares.count(max(shares)) == 1 else None


_lock = threading.Lock()
_scans: dict[Host, Installed] = {}


def installed(host: Host) -> Installed:
    """Scanned once, for all the collectors that need it."""
    with _lock:
        if host not in _scans:
            _scans[host] = Installed(host)
        return _scans[host]
