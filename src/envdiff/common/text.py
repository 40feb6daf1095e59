"""Turning values, which may be a stranger's, into text that is safe to show."""

from __future__ import annotations

import re

_BYTE_KEYS = frozenset(
    {"gpu.memory", "limits.memory", "limits.shm", "limits.stack", "limits.swap", "os.memory"}
)


def visible(text: str) -> str:
    """Spell out control and formatting characters, so that they can't steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def size(count: float) -> str:
    for unit in ("B", "KiB", "MiB", "GiB"):
        if abs(count) < 1024:
            return f"{count:.4g} {unit}"
        count /= 1024
    return f"{count:.4g} TiB"


def describe(key: str, value: object) -> str:
    """A fact's value, or a list of candidates, in words."""
    if value is None:
        return "unset" if key.startswith(("env.", "seed.")) else "absent"
    if isinstance(value, (list, tuple)):
        return " or ".join(describe(key, option) for option in value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and key in _BYTE_KEYS:
        return size(value)
    if value == "unknown":
        return "set" if key.startswith("env.") else "present"
    return visible(str(value)) or '""'


def inert_in_logs(text: str) -> str:
    """So that no CI service takes a line for a command. In JSON, the escapes mean the same."""
    if "::" not in text and "##" not in text:
        return text
    text = re.sub(r"(?m)(?:^|(?<=\r))([^\S\n]*):(?=:)", r"\1\\u003a", text)
    return re.sub(r"(?<=#)#(?=\w{0,20}\[)", r"\\u0023", text)
