"""Adding accepted differences to a policy's text, leaving its comments and layout alone."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

import yaml

from envdiff.common.errors import EnvdiffError
from envdiff.policy import Acceptance
from envdiff.policy.files import is_toml, parse_policy


def with_accepted(path: str, text: str, entries: Sequence[Acceptance]) -> str:
    before = parse_policy(path, text)
    text += "\n" if text and not text.endswith("\n") else ""
    edited = _in_toml(path, text, entries) if is_toml(path) else _in_yaml(text, entries)
    try:
        after = parse_policy(path, edited)
    except EnvdiffError:
        after = before
    if after._replace(accept=()) != before._replace(accept=()) or len(after.accept) != len(
        before.accept
    ) + len(entries):
        raise EnvdiffError(
            f"{path}: cannot add to `accept` as it is written; put each entry on lines of its own"
        )
    return edited


def _fields(entry: Acceptance) -> dict[str, object]:
    return {"key": entry.key, "a": entry.a, "b": entry.b, "reason": entry.reason}


def _quoted(value: object) -> str:
    """A string that YAML and TOML both read back as it was."""
    text = json.dumps("null" if value is None else str(value), ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)


def _in_toml(path: str, text: str, entries: Sequence[Acceptance]) -> str:
    is_shared = os.path.basename(path) == "pyproject.toml" or "tool.envdiff" in text
    header = "[[tool.envdiff.accept]]" if is_shared else "[[accept]]"
    for entry in entries:
        lines = (f"{name} = {_quoted(value)}\n" for name, value in _fields(entry).items())
        text += f"\n{header}\n{''.join(lines)}"
    return text


def _in_yaml(text: str, entries: Sequence[Acceptance]) -> str:
    items = [
        ", ".join(f"{k}: {'null' if v is None else _quoted(v)}" for k, v in _fields(entry).items())
        for entry in entries
    ]

    def block(indent: int) -> str:
        return "".join(f"{' ' * indent}- {{{item}}}\n" for item in items)

    root = yaml.compose(text, yaml.BaseLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    listed = next((value for key, value in pairs if key.value == "accept"), None)
    if listed is None:
        return f"{text}accept:\n{block(2)}"
    start, end = listed.start_mark, listed.end_mark
    if not isinstance(listed, yaml.SequenceNode) or not listed.value:
        line_end = text.index("\n", end.index) + 1
        return (
            text[: start.index].rstrip(" ")
            + text[end.index : line_end]
            + block(2)
            + text[line_end:]
        )
    if listed.flow_style:
        added = "".join(f"{{{item}}}, " for item in items)
        return text[: start.index + 1] + added + text[start.index + 1 :]
    # Before the first entry: after the last, a comment may belong to the next field.
    key_line_end = text.index("\n", next(k for k, v in pairs if v is listed).end_mark.index) + 1
    return text[:key_line_end] + block(start.column) + text[key_line_end:]
