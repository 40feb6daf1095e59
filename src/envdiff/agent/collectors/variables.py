"""Environment variables, by allow-list."""

from __future__ import annotations

import os
import re

from ..shared.host import Host
from ..shared.record import Record
from ..shared.redact import WITHHELD, Redactor, is_identity_name, is_secret_name

_PLAIN = re.compile(r"|-?\d{1,4}(\.\d{1,4})?|true|false|yes|no|on|off", re.I)


def collect(host: Host, record: Record) -> None:
    redactor = Redactor(host)
    shapes = {name: shape for name, shape in host.request["variables"].items() if "*" not in name}
    for family in (name for name in host.request["variables"] if name.endswith("*")):
        members = [n for n in host.environ if n.startswith(family[:-1]) and n not in shapes]
        named = [name for name in members if _is_safe_to_name(name, redactor)]
        shapes.update(dict.fromkeys(named, "plain"))
        if named == members:
            record.complete.append(f"env.{family}")
    for name, shape in shapes.items():
        value = host.environ.get(name)
        record.facts[f"env.{name}"] = value and _recorded(name, value, shape, redactor)


def _is_safe_to_name(name: str, redactor: Redactor) -> bool:
    is_private = is_secret_name(name) or is_identity_name(name)
    return name.isascii() and len(name) < 200 and not is_private and redactor.text(name) == name


def _recorded(name: str, value: str, shape: str, redactor: Redactor) -> str:
    is_free_text = shape == "plain" and not _PLAIN.fullmatch(value)
    if shape == "withheld" or is_free_text or is_secret_name(name):
        return WITHHELD
    if shape == "paths":
        paths = (redactor.text(path.rstrip("/\\")) for path in value.split(os.pathsep) if path)
        value = os.pathsep.join(re.split(r"[/\\]", path)[-1] for path in paths)
    return redactor.value(value)
