"""Changing a policy's accepted differences, leaving its comments and layout alone."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

import yaml

from envdiff.common.errors import EnvdiffError
from envdiff.policy import Acceptance
from envdiff.policy.files import is_toml, parse_policy

# From a table's header to its last value: a comment after that belongs to what follows.
_TOML_ENTRY = re.compile(
    r"^\n?[ \t]*\[\[\s*(?:tool\.envdiff\.)?accept\s*\]\].*\n"
    r"(?:(?:[ \t]*(?:#.*)?\n)*[ \t]*[^\s#\[].*\n)*",
    re.M,
)


def edited(
    path: str, text: str, added: Sequence[Acceptance], dropped: Sequence[Acceptance] = ()
) -> str:
    before = parse_policy(path, text)
    text += "\n" if text and not text.endswith("\n") else ""
    if dropped:
        spans = _toml_spans(text) if is_toml(path) else _yaml_spans(text)
        for entry, (start, end) in reversed(list(zip(before.accept, spans, strict=False))):
            if entry in dropped:
                text = text[:start] + text[end:]
    if added:
        text = _add_to_toml(path, text, added) if is_toml(path) else _add_to_yaml(text, added)
    try:
        after = parse_policy(path, text)
    except EnvdiffError:
        after = before
    kept = [entry for entry in before.accept if entry not in dropped]
    is_as_meant = len(after.accept) == len(kept) + len(added) and all(
        entry in after.accept for entry in kept
    )
    if not is_as_meant or after._replace(accept=()) != before._replace(accept=()):
        raise EnvdiffError(
            f"{path}: cannot edit `accept` as it is written; put each entry on lines of its own"
        )
    return text


def _fields(entry: Acceptance) -> dict[str, object]:
    return {"key": entry.key, "a": entry.a, "b": entry.b, "reason": entry.reason}


def _quoted(value: object) -> str:
    """A string that YAML and TOML both read back as it was."""
    text = json.dumps("null" if value is None else str(value), ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)


def _toml_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TOML_ENTRY.finditer(text)]


def _add_to_toml(path: str, text: str, entries: Sequence[Acceptance]) -> str:
    is_shared = os.path.basename(path) == "pyproject.toml" or "tool.envdiff" in text
    for entry in entries:
        lines = ["", "[[tool.envdiff.accept]]" if is_shared else "[[accept]]"]
        lines += [f"{name} = {_quoted(value)}" for name, value in _fields(entry).items()]
        lines += [
            f"covers.{_quoted(key)} = [{_quoted(a)}, {_quoted(b)}]"
            for key, (a, b) in (entry.covers or {}).items()
        ] or ["covers = {}"]
        text += "\n".join(lines) + "\n"
    return text


def _accept_nodes(text: str) -> tuple[yaml.Node, yaml.Node] | None:
    root = yaml.compose(text, yaml.BaseLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    return next(((key, value) for key, value in pairs if key.value == "accept"), None)


def _yaml_spans(text: str) -> list[tuple[int, int]]:
    """The whole lines of each entry."""
    nodes = _accept_nodes(text)
    spans = []
    for entry in nodes[1].value if nodes else ():
        last = entry
        while isinstance(last, yaml.CollectionNode) and not last.flow_style:
            last = last.value[-1][1] if isinstance(last, yaml.MappingNode) else last.value[-1]
        dash = text.rfind("-", 0, entry.start_mark.index)
        spans.append((text.rfind("\n", 0, dash) + 1, text.index("\n", last.end_mark.index - 1) + 1))
    return spans


def _yaml_lines(entry: Acceptance) -> list[str]:
    """An entry as lines that, joined by commas in braces, are its flow style too."""

    def spelled(value: object) -> str:
        return "null" if value is None else _quoted(value)

    covers = [
        f"{_quoted(k)}: [{spelled(a)}, {spelled(b)}]" for k, (a, b) in (entry.covers or {}).items()
    ]
    fields = [f"{name}: {spelled(value)}" for name, value in _fields(entry).items()]
    inside = "".join(f"\n  {line}," for line in covers) + "\n" if covers[1:] else "".join(covers)
    return [*fields, f"covers: {{{inside}}}"]


def _add_to_yaml(text: str, entries: Sequence[Acceptance]) -> str:
    def block(indent: int) -> str:
        margin = " " * indent
        items = ("\n".join(_yaml_lines(entry)).replace("\n", f"\n{margin}  ") for entry in entries)
        return "".join(f"{margin}- {item}\n" for item in items)

    nodes = _accept_nodes(text)
    if nodes is None:
        return f"{text}accept:\n{block(2)}"
    key, listed = nodes
    start, end = listed.start_mark, listed.end_mark
    if not isinstance(listed, yaml.SequenceNode) or not listed.value:
        line_end = text.index("\n", end.index) + 1
        head = text[: start.index].rstrip(" ") + text[end.index : line_end]
        return head + block(2) + text[line_end:]
    if listed.flow_style:
        items = (", ".join(_yaml_lines(entry)).replace("\n", "") for entry in entries)
        added = "".join(f"{{{item}}}, " for item in items)
        return text[: start.index + 1] + added + text[start.index + 1 :]
    # Before the first entry: after the last, a comment may belong to the next field.
    key_line_end = text.index("\n", key.end_mark.index) + 1
    return text[:key_line_end] + block(start.column) + text[key_line_end:]
