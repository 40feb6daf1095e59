"""The throw-away environment. Each mix gets a fresh one, linked from uv's cache."""

from __future__ import annotations

import contextlib
import csv
import hashlib
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from email.parser import BytesHeaderParser
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from envdiff.bisect.installer import Installer, InstallError, Pins, is_writable
from envdiff.common.errors import EnvdiffError
from envdiff.common.versions import same_public_version

# So that a job with checkpoints for `run --trace` needs no change.
_WATCH_ONLY = "def watch(name, array):\n    pass\n"


class Distribution(NamedTuple):
    version: str
    requires: list[str]
    requires_python: str
    sources: set[str]
    """The top-level folders and modules that hold its Python code."""


class Workshop:
    def __init__(self, folder: Path, installer: Installer) -> None:
        self.folder = folder
        self.prefix = folder / "env"
        self.bytecode = folder / "bytecode"
        self.distributions: dict[str, Distribution] = {}
        self._installer = installer
        self._built: tuple[str, Pins] | None = None
        self._mirror = self.bytecode

    def build(self, python: str, pins: Pins) -> None:
        """Raises InstallError."""
        if self._built == (python, pins):
            return
        self._built = None
        shutil.rmtree(self.prefix, ignore_errors=True)
        self._installer.create(self.prefix, python, pins)
        site = next(self.prefix.glob("lib/*/site-packages"))
        self.distributions = dict(map(_read_distribution, site.glob("*.dist-info")))
        for name, version in pins.items():
            found = self.distributions.get(name)
            if found is None or not same_public_version(found.version, version):
                raise InstallError(f"uv's own settings replaced {name} {version}")
        shutil.copyfile(Path(__file__).with_name("witness.py"), site / "_envdiff_witness.py")
        (site / "_envdiff_witness.pth").write_text("import _envdiff_witness as w; w.start()\n")
        (site / "envdiff.py").write_text(_WATCH_ONLY)
        self._share_bytecode(python, site)
        self._built = (python, pins)

    def idle(self) -> tuple[str, ...]:
        """The packages of which no module has been compiled, and so none imported."""

        def is_compiled(source: str) -> bool:
            if source.endswith(".py"):
                return any(self._mirror.glob(f"{source[:-3]}.*.pyc"))
            return any((self._mirror / source).iterdir())

        if not is_compiled("_envdiff_witness.py"):
            return ()
        return tuple(
            name
            for name, distribution in sorted(self.distributions.items())
            if distribution.sources and not any(map(is_compiled, distribution.sources))
        )

    def _share_bytecode(self, python: str, site: Path) -> None:
        """Compile each release once. Python's own check, by size and second, can't tell two."""
        self._mirror = self.bytecode / site.relative_to(site.anchor)
        shutil.rmtree(self._mirror, ignore_errors=True)
        self._mirror.mkdir(parents=True)
        owners = defaultdict(list)
        for name, distribution in sorted(self.distributions.items()):
            for source in distribution.sources:
                owners[source].append((name, distribution.version))
        for source, releases in owners.items():
            if not source.endswith(".py"):
                identity = hashlib.sha256(repr((python, source, releases)).encode()).hexdigest()
                shared = self.folder / "compiled" / identity[:20]
                shared.mkdir(parents=True, exist_ok=True)
                (self._mirror / source).symlink_to(shared)


def _read_distribution(folder: Path) -> tuple[str, Distribution]:
    headers = BytesHeaderParser().parsebytes((folder / "METADATA").read_bytes())
    rows = csv.reader((folder / "RECORD").read_text("utf-8", "replace").splitlines())
    tops = {row[0].partition("/")[0] for row in rows if row and row[0].endswith(".py")}
    sources = {top for top in tops if top.removesuffix(".py").isidentifier()}
    requires = [str(line) for line in headers.get_all("Requires-Dist", [])]
    return canonicalize_name(str(headers["Name"])), Distribution(
        str(headers["Version"]).strip(), requires, str(headers.get("Requires-Python", "")), sources
    )


@contextlib.contextmanager
def open_workshop(installer: Installer, own_cache: Path | None) -> Iterator[Workshop]:
    try:
        uv_cache = Path(installer.call("cache", "dir").strip())
    except InstallError as error:
        raise EnvdiffError(f"uv does not work: {error}; mend its settings") from error
    has_cache = is_writable(uv_cache)
    # Files can be linked from the cache only within one file system.
    places = [Path(tempfile.gettempdir()), *filter(None, [own_cache])]
    near = (p for p in places if has_cache and p.stat().st_dev == uv_cache.stat().st_dev)
    with tempfile.TemporaryDirectory(
        prefix="envdiff-bisect-", dir=next(near, places[0]), ignore_cleanup_errors=True
    ) as name:
        folder = Path(name).resolve()
        if not has_cache:
            installer.variables["UV_CACHE_DIR"] = str(folder / "uv")
        yield Workshop(folder, installer)
