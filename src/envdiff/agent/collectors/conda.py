"""The records that conda keeps of an environment."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..shared.host import Host
from ..shared.names import conda_channel, normalize
from .distribution import Distribution

# A record lists every file twice and reaches megabytes, so it is searched and not parsed.
_METADATA = rb'site-packages/([^/"]+\.(?:dist|egg)-info)[/"]'
_DEPENDS = rb'(?s)"depends":\s*\[(.*?)\]\s*[,}]'


class CondaPackage(NamedTuple):
    name: str
    """Normalized, as in a fact's key."""
    spelling: str
    version: str
    build: str
    channel: str
    subdir: str
    depends: dict[str, bool]
    """Names, and whether each is pinned to one version."""
    metadata: set[str]
    """The .dist-info and .egg-info entries that it installed."""
    has_modules: bool
    record_path: str

    def installed(self, distribution: Distribution, host: Host) -> bool:
        """False once pip has installed over it, even at the same version."""
        if distribution.entry not in self.metadata:
            return False
        if not distribution.folder.startswith(host.resolve(host.prefix)):
            return False
        # Some conda packages still name the pip that built them.
        marker = os.path.join(distribution.path, "INSTALLER")
        built_by_pip = host.read(marker) not in (None, "conda")
        return not (built_by_pip and host.modified(marker) > host.modified(self.record_path))


def conda_packages(host: Host) -> dict[str, CondaPackage]:
    """Under the prefix, since CONDA_PREFIX is unset without activation."""
    packages = {}
    folder = os.path.join(host.prefix, "conda-meta")
    for entry in host.listdir(folder):
        parts = entry[: -len(".json")].rsplit("-", 2)
        if not entry.endswith(".json") or len(parts) != 3:
            continue
        path = os.path.join(folder, entry)
        content = host.read_bytes(path) or b""
        listed = re.search(_DEPENDS, content)
        specs = re.findall(r'"([\w.-]+) ?([^" ]*)[^"]*"', listed[1].decode() if listed else "")
        name = normalize(parts[0])
        channel, subdir = conda_channel(_text(content, "url") or _text(content, "channel"))
        packages[name] = CondaPackage(
            name=name,
            spelling=parts[0],
            channel=channel,
            subdir=subdir or _text(content, "subdir"),
            version=parts[1],
            build=parts[2],
            depends={normalize(n): bool(re.fullmatch(r"(==)?\d[\w.]*", v)) for n, v in specs},
            metadata={found.decode() for found in set(re.findall(_METADATA, content))},
            has_modules=b"site-packages/" in content,
            record_path=path,
        )
    return packages


def _text(record: bytes, field: str) -> str:
    value = re.search(rb'"%s":\s*"([^"]*)"' % field.encode(), record)
    return value[1].decode("utf-8", "replace") if value else ""
