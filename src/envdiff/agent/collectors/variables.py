"""Environment variables, by allow-list."""

from __future__ import annotations

import os
import re

from ..shared.host import Host
from ..shared.record import Record
from ..shared.redact import WITHHELD, Redactor, is_secret_name

_PLAIN = re.compile(r"|-?\d{1,4}(\.\d{1,4})?|true|false|yes|no|on|off", re.I)
_LIBRARY_LISTS = ("LD_PRELOAD", "LD_LIBRARY_PATH", "DYLD_INSERT_LIBRARIES", "DYLD_LIBRARY_PATH")
_MOST_LIBRARIES = 300
# A small library whole, and of a large one the headers, which hold its build id.
_READ_BYTES = 65_536


def collect(host: Host, record: Record) -> None:
    redactor = Redactor(host)
    shapes = {name: shape for name, shape in host.request["variables"].items() if "*" not in name}
    for family in (name for name in host.request["variables"] if name.endswith("*")):
        members = [n for n in host.environ if n.startswith(family[:-1]) and n not in shapes]
        named = [name for name in members if redactor.may_name(name)]
        shapes.update(dict.fromkeys(named, "plain"))
        if named == members:
            record.complete.append(f"env.{family}")
    for name, shape in shapes.items():
        value = host.environ.get(name)
        record.facts[f"env.{name}"] = value and recorded(name, value, shape, redactor)
        if value and name in _LIBRARY_LISTS and (digest := _libraries(host, value)):
            record.facts[f"resolved.{name}"] = digest


def recorded(name: str, value: str, shape: str, redactor: Redactor) -> str:
    """``shape`` is the allow-list's, or ``setting`` for an application's own variable."""
    if shape == "setting":
        return redactor.setting(name, value)
    is_free_text = shape == "plain" and not _PLAIN.fullmatch(value)
    if shape == "withheld" or is_free_text or is_secret_name(name):
        return WITHHELD
    if shape == "paths":
        paths = (redactor.text(path.rstrip("/\\")) for path in value.split(os.pathsep) if path)
        value = os.pathsep.join(re.split(r"[/\\]", path)[-1] for path in paths)
    return redactor.value(value)


def _libraries(host: Host, value: str) -> str | None:
    """A digest of the libraries that a list of files or folders gives, if all can be read."""
    import hashlib

    files = []
    for path in filter(None, value.split(":")):
        if not os.path.isabs(path):
            return None
        names = [name for name in host.listdir(path) if re.search(r"\.(so(\.|$)|dylib$)", name)]
        files += [f"{path}/{name}" for name in names] if host.exists(path + "/.") else [path]
    if not 0 < len(files) <= _MOST_LIBRARIES:
        return None
    digest = hashlib.sha256()
    found = [(file, start) for file in files if (start := host.read_bytes(file, _READ_BYTES))]
    for file, start in found:
        digest.update(ascii((os.path.basename(file), host.size(file))).encode() + start)
    return digest.hexdigest()[:16] if found else None
