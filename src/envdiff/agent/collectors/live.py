"""Pointing the collectors at another process, which they read through /proc and never touch."""

from __future__ import annotations

import os

from ..shared.host import Host


def parse_environ(block: bytes) -> dict[str, str] | None:
    """None if it was wiped: a process that sets its title writes over its variables."""
    entries = (block[:-1] if block.endswith(b"\0") else block).split(b"\0")
    if not all(b"=" in entry for entry in entries):
        return None
    pairs = (os.fsdecode(entry).partition("=") for entry in reversed(entries))
    return {name: value for name, _, value in pairs}


def adopt(host: Host) -> None:
    """This interpreter is the process's own, started again under the same conditions."""
    host.process = f"/proc/{int(host.request['pid'])}"
    host.environ = parse_environ(host.read_bytes(f"{host.process}/environ") or b"") or host.environ
    # Its compiled modules show the folders that it has put on sys.path since.
    known = set(map(host.resolve, host.search_path))
    added = [folder for folder in host.request["loaded_from"] if folder not in known]
    host.search_path = [*added, *host.search_path]
