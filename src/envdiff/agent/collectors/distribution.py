"""One installed distribution, read from its metadata files. Nothing of it is imported."""

from __future__ import annotations

import binascii
import hashlib
import json
import os
import re
from functools import cached_property
from typing import Any

from ..shared.host import Host
from ..shared.names import normalize

_HEADER = re.compile(r"\n(Name|Version|Requires-Dist|Tag):(.*)", re.I | re.A)
# The look-ahead keeps the match from backtracking through the name on each of a RECORD's lines.
_TOP_LEVEL = re.compile(r"\n(?=([A-Za-z_]\w*))\1(?:/__init__\.py|\.py|\.[\w.-]*(?:so|pyd)),")
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?\s*(==[^*;,]+(?:;|$))?")
_HASHED_ROW = re.compile(r'\n(?!\.\./|bin/|Scripts/)((?:"[^"]*"|[^,]*)(?<!\.pyc),sha[^,]*)')
_MAX_HASHED_BYTES = 4 * 1024 * 1024


class Distribution:
    def __init__(self, host: Host, folder: str, entry: str) -> None:
        """``entry`` is a .dist-info, .egg-info, .egg or .whl in ``folder``."""
        self.host = host
        self.folder = folder
        self.entry = entry
        self.path = os.path.join(folder, entry)
        self._headers = _headers(self._metadata())
        name, version, *_ = [*entry.rpartition(".")[0].split("-"), ""]
        self.has_metadata = "name" in self._headers and "version" in self._headers
        self.name = normalize(self._headers.get("name", [name])[0])
        self.version = self._headers.get("version", [version])[0][:100] or "unknown"

    def read(self, name: str) -> str:
        return self.host.read(f"{self.path}/{name}") or ""

    def _metadata(self) -> str:
        """Up to the first empty line: the rest is the README."""
        paths = [f"{self.path}/{name}" for name in ("METADATA", "PKG-INFO", "EGG-INFO/PKG-INFO")]
        paths += [self.path] * self.entry.endswith("-info")
        data = next(filter(None, map(self.host.read_bytes, paths)), b"").lstrip()
        return data.partition(b"\n\n")[0].partition(b"\r\n\r\n")[0].decode("utf-8", "replace")

    @cached_property
    def record(self) -> str:
        return self.read("RECORD")

    def _content(self) -> list[str]:
        """RECORD's "path,hash" rows, less all that differs from one installer to the next."""
        return [row for row in _HASHED_ROW.findall("\n" + self.record) if ".dist-info/" not in row]

    @cached_property
    def files(self) -> dict[str, str]:
        """Hashes by path."""
        rows = (row.rpartition(",") for row in self._content())
        return {path.strip('"'): digest for path, _, digest in rows}

    @cached_property
    def modules(self) -> set[str]:
        """The top-level modules and regular packages; a namespace belongs to nobody."""
        return set(_TOP_LEVEL.findall("\n" + self.record) or self.declared_modules())

    def declared_modules(self) -> list[str]:
        return [] if self.record else self.read("top_level.txt").split()

    @cached_property
    def wheel_tags(self) -> list[str]:
        return sorted(_headers(self.read("WHEEL")).get("tag", []))

    @property
    def is_compiled(self) -> bool:
        return any(not tag.endswith("-any") for tag in self.wheel_tags)

    @cached_property
    def origin(self) -> dict[str, Any]:
        """direct_url.json. Its URL may hold a token, so it is never recorded."""
        text = self.read("direct_url.json")
        try:
            return dict(json.loads(text)) if text else {}
        except (ValueError, TypeError):
            return {}

    @property
    def is_editable(self) -> bool:
        folder = self.origin.get("dir_info")
        return isinstance(folder, dict) and bool(folder.get("editable"))

    def digest(self) -> str:
        """Identifies the wheel that was installed, not later edits."""
        rows = "\n".join(sorted(self._content())).replace('"', "")
        # A RECORD with no hashes would make any two builds alike.
        return hashlib.sha256(rows.encode()).hexdigest()[:16] if rows else "unknown"

    def requirements(self) -> dict[str, bool]:
        """The names that it requires without extras, and whether each is pinned exactly."""
        lines = self._headers.get("requires-dist")
        if lines is None and self.entry.endswith(".egg-info"):
            lines = ("\n" + self.read("requires.txt")).partition("\n[")[0].splitlines()
        found = (_REQUIREMENT.match(line) for line in lines or () if "extra ==" not in line)
        return {normalize(match[1]): bool(match[2]) for match in found if match}

    def is_on_disk(self, path: str) -> bool:
        """Whether a recorded file is there as this distribution shipped it."""
        full_path = os.path.join(self.folder, path)
        size = self.host.size(full_path)
        if size is not None and size > _MAX_HASHED_BYTES:
            return f"{self.files[path]},{size}" in self.record
        content = self.host.read_bytes(full_path)
        if content is None:
            return False
        encoded = binascii.b2a_base64(hashlib.sha256(content).digest()).decode().rstrip("=\n")
        return self.files[path] == "sha256=" + encoded.replace("+", "-").replace("/", "_")


def _headers(text: str) -> dict[str, list[str]]:
    headers: dict[str, list[str]] = {}
    for name, value in _HEADER.findall("\n" + text):
        headers.setdefault(name.lower(), []).append(value.strip())
    return headers
