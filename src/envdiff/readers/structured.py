"""Finds JSON, TOML and YAML among pasted lines, and tells whose they are by their fields."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from envdiff.common.documents import parse_json, parse_toml, parse_yaml
from envdiff.common.errors import EnvdiffError
from envdiff.model.fingerprint import Fingerprint, from_document
from envdiff.readers import conda, conda_locks, locks, packed, pip, report, requirements, wandb
from envdiff.readers.listing import NAME, Listing, mapping, sequence
from envdiff.readers.pasted import Line, as_text, blocks


class ForeignError(EnvdiffError):
    """Well-formed data that is about something else."""


class Span(NamedTuple):
    start: int
    end: int
    language: str


_JSON_START = re.compile(r'\{\s*(?:["}]|$)|\[\s*(?:[\[\]]|\{(?!\')|$)')
_JSON_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?')
_TOML_SIGN = re.compile(r"\[\[(?:packages?|distribution)\]\]|lock-version = |\[project\]$")
_TOML_LINE = re.compile(r"""\[\[?[\w."-]+\]\]?$|[\w."'-]+ = |[#\]{"]|\}\]""")
_YAML_SIGN = re.compile(r"(?:(?:build_)?dependencies|environments|package):\s*(?:[\[#].*)?$")
_YAML_START = re.compile(
    r"(?:name|channels|prefix|variables|version|metadata|platforms|python|packages?"
    r"|environments|(?:build_)?dependencies):(?:\s|$)"
)
_YAML_LINE = re.compile(r"[a-z_-]+:(?:\s|$)|- |#|\]$")


def find(lines: list[Line]) -> Span | None:
    """The first document among the lines."""
    for index, line in enumerate(lines):
        if line.text == packed.OPENING:
            rest = range(index, len(lines))
            end = next((i for i in rest if lines[i].text == packed.CLOSING), len(lines))
            return Span(index, end + 1, "packed")
        if _TOML_SIGN.match(line.text):
            start = next(i for i, each in enumerate(lines) if _TOML_LINE.match(each.text))
            end = max(i for i, each in enumerate(lines) if _TOML_LINE.match(each.text))
            return Span(start, end + 1, "TOML")
        if _JSON_START.match(line.text):
            return Span(index, _json_end(lines, index), "JSON")
        # A report may have such a heading too, above its labels.
        below = lines[min(index + 1, len(lines) - 1)]
        if _YAML_SIGN.match(line.text) and not re.match(rf"(?:- )?{NAME} *: +\d+\.", below.text):
            return _yaml_span(lines, index)
    return None


def _json_end(lines: list[Line], start: int) -> int:
    depth = 0
    for index in range(start, len(lines)):
        if len(text := lines[index].text) > 2**20:
            return index + 1
        bare = _JSON_STRING.sub("", text)
        depth += sum(map(bare.count, "[{")) - sum(map(bare.count, "]}"))
        if depth <= 0:
            return index + 1
    return len(lines)


def _yaml_span(lines: list[Line], sign: int) -> Span:
    margin = lines[sign].indent

    def belongs(line: Line) -> bool:
        return line.indent > margin or bool(_YAML_LINE.match(line.text))

    start = first = end = sign
    while first > 0 and belongs(lines[first - 1]):
        first -= 1
        if lines[first].indent == margin and _YAML_START.match(lines[first].text):
            start = first
    while end < len(lines) and (end == sign or belongs(lines[end])):
        end += 1
    return Span(start, end, "YAML")


def read(lines: list[Line], language: str) -> Fingerprint | Listing:
    if language == "packed":
        rows = [line.text for line in lines[1:] if line.text != packed.CLOSING]
        return from_document(parse_json(packed.unpack(rows)))
    if language == "YAML":
        # mamba quotes a Windows path here without escaping it.
        document = parse_yaml(as_text([line for line in lines if line.text[:7] != "prefix:"]))
    else:
        document = (parse_json if language == "JSON" else parse_toml)(as_text(lines))
    return _interpret(document, language)


def _interpret(document: Any, language: str) -> Fingerprint | Listing:
    fields = mapping(document)
    if fields.get("kind") == "report" or {"findings", "verdict"} <= fields.keys():
        raise EnvdiffError("is a report, not a fingerprint; give the files that were compared")
    if "facts" in fields or isinstance(fields.get("format"), int):
        return from_document(document)
    rows = sequence(fields.get("packages") if "log_history" in fields else document)
    columns = {column for row in rows for column in mapping(row)}
    if {"name", "version"} <= columns:
        is_conda = "build_string" in columns or {"build", "kind"} <= columns
        return conda.read_json(rows) if is_conda else pip.read_json(rows)
    if document == [] and language == "JSON":
        raise ForeignError("is an empty list, with no packages in it")
    if reader := _reader(fields):
        return reader(fields)
    # pandas and numpy print as JSON what they otherwise print as a report.
    text = json.dumps(document, indent=1, default=str) if len(repr(document)) < 100_000 else ""
    labelled = [line for block in blocks(text.replace(": null", ": None")) for line in block.lines]
    for listing in report.read(labelled, tools_only=True)[0]:
        return listing
    raise ForeignError(f"is {language}, but not a fingerprint or a listing that envdiff reads")


def _reader(fields: dict[str, Any]) -> Callable[[dict[str, Any]], Listing] | None:
    def has(*names: str) -> bool:
        return all(name in fields for name in names)

    first = mapping(next(iter(sequence(fields.get("package") or fields.get("distribution"))), None))
    metadata = mapping(fields.get("metadata"))
    by_poetry = "python-versions" in first or "lock_version" in metadata
    signs = (
        (pip.read_inspect, has("installed", "pip_version")),
        (locks.read_pipfile, has("_meta", "default")),
        (locks.read_pylock, has("lock-version")),
        (locks.read_poetry, has("package") and by_poetry),
        (locks.read_uv, has("version") and isinstance(first.get("source"), dict)),
        (conda_locks.read_conda_lock, has("package") and "manager" in first),
        (conda_locks.read_pixi, has("environments", "packages")),
        (requirements.read_project, isinstance(fields.get("project"), dict)),
        (wandb.read, has("os", "python")),
        (conda.read_environment, isinstance(fields.get("dependencies"), list)),
        (conda.read_environment, has("build_dependencies")),
    )
    return next((reader for reader, fits in signs if fits), None)
