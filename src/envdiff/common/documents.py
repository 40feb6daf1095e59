"""Bytes to text, and text to data, within limits that keep a stranger's file harmless.

``read_text`` names the file in its errors. The parsers see only text: call them in ``blaming``.
"""

from __future__ import annotations

import gc
import io
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NoReturn

from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten, size

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 100
MAX_ITEMS = 2_000_000
MAX_TOML_ITEMS = 400_000
"""Lower, since the TOML parser takes up to a kilobyte for each."""

_TOO_DEEP = f"nested more deeply than the limit of {MAX_DEPTH} levels"
_YAML_PITFALLS = {
    "\t": "indent with spaces, not tabs",
    "\xa0": "there is a no-break space where a space belongs",
    "```": "remove the Markdown fence",
}


class MalformedError(EnvdiffError):
    """The text is not in the language that it was parsed as."""


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Put a file's name before the message of any error in the block."""
    try:
        yield
    except EnvdiffError as error:
        raise EnvdiffError(f"{'stdin' if path == '-' else path}: {error}") from error


def read_text(path: str) -> str:
    """A file's text, from UTF-8 or UTF-16, with any line ends. ``-`` is stdin."""
    with blaming(path):
        return decode(_read_bytes(path))


def _read_bytes(path: str) -> bytearray:
    if path == "-" and sys.stdin is None:
        raise EnvdiffError("it is closed; name a file")
    data = bytearray()
    try:
        with open(
            sys.stdin.fileno() if path == "-" else path, "rb", 0, closefd=path != "-"
        ) as file:
            while len(data) <= MAX_BYTES and (chunk := file.read(2**16)):
                data += chunk
    except FileNotFoundError:
        raise EnvdiffError("no such file; check the path") from None
    except IsADirectoryError:
        raise EnvdiffError("is a folder; name a file") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise EnvdiffError(f"cannot be read: {reason.lower()}") from None
    if len(data) > MAX_BYTES:
        raise EnvdiffError(f"too large: the limit is {size(MAX_BYTES)}; is it the right file?")
    return data


def decode(data: bytes | bytearray) -> str:
    text = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()
    if "\0" in text:
        raise EnvdiffError("is binary, not text; if it is compressed, unpack it first")
    return text


def parse_json(text: str) -> Any:
    """Strict JSON: no NaN, and no key twice."""
    if len(text) > MAX_ITEMS:
        _check_items(sum(map(text.count, "[{,:")), MAX_ITEMS)
    try:
        return _shallow(_JSON.decode(text))
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or (
            error.msg != "Extra data" and not text.rstrip().endswith(("}", "]"))
        ):
            problem = f"the JSON is cut off at line {error.lineno}; copy the whole file again"
        else:
            problem = f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        raise MalformedError(problem.removesuffix(" at")) from None
    except RecursionError:
        raise EnvdiffError(_TOO_DEEP) from None
    except ValueError:
        raise EnvdiffError("a number has too many digits; put it in quotes") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise EnvdiffError(f"duplicate key {shorten(repr(key), 60)}; keep one")
    return mapping


def _refuse_constant(name: str) -> NoReturn:
    raise EnvdiffError(f"{name} is not valid JSON; write a finite number, or put it in quotes")


_JSON = json.JSONDecoder(object_pairs_hook=_unique_keys, parse_constant=_refuse_constant)


def _shallow(document: Any) -> Any:
    # The collector's view of what containers hold walks a whole level at C speed.
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        if not (level := gc.get_referents(*level)):
            return document
    raise EnvdiffError(_TOO_DEEP)


def _check_items(count: int, limit: int) -> None:
    if count > limit:
        raise EnvdiffError(f"too many keys and values: the limit is {limit:,}")


def parse_toml(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    # The parser takes quadratic time and memory over a long dotted key, so look before it does.
    _check_items(sum(map(text.count, "\"'#\\")), MAX_ITEMS)
    skeleton = re.sub(r"""#.*|'[^'\n]*'?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?""", "", text)
    _check_items(sum(map(skeleton.count, "[{.,")), MAX_TOML_ITEMS)
    if "." * MAX_DEPTH in re.sub(r"[\w \t-]+", "", skeleton):
        raise EnvdiffError(_TOO_DEEP)
    try:
        document: dict[str, Any] = _shallow(tomllib.loads(text))
    except RecursionError:
        raise EnvdiffError(_TOO_DEEP) from None
    except ValueError as error:
        raise MalformedError(f"not valid TOML: {shorten(str(error), 160)}") from None
    return document


def parse_yaml(text: str, *, typed: bool = False) -> Any:
    """One document, or None if there is none. Unless ``typed``, every scalar stays text."""
    import yaml

    try:
        _check_yaml_size(yaml.parse(text, _yaml_loader(typed)))
        return yaml.load(text, _yaml_loader(typed))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line])
        hints = [hint for mark, hint in _YAML_PITFALLS.items() if mark in nearby]
        problem = "; ".join([str(error.problem), *hints[:1]])
        raise MalformedError(f"not valid YAML at line {line}: {problem}") from None
    except (yaml.YAMLError, ValueError, LookupError) as error:
        raise MalformedError(f"not valid YAML: {str(error).splitlines()[0]}") from None


def _check_yaml_size(events: Iterator[Any]) -> None:
    """Counts each alias as all that it stands for, before the loader recurses into anything."""
    items = characters = 0
    anchors: dict[str | None, tuple[int, int, int]] = {}
    begun: list[tuple[str | None, int, int]] = []
    heights = [0]
    for event in events:
        kind, problem = type(event).__name__.removesuffix("Event"), None
        if kind in ("Scalar", "SequenceStart", "MappingStart"):
            begun.append((event.anchor, items, characters))
            heights.append(0)
            items, characters = items + 1, characters + len(getattr(event, "value", ""))
        if kind in ("Scalar", "SequenceEnd", "MappingEnd"):
            (anchor, *before), height = begun.pop(), heights.pop() + 1
            anchors[anchor] = (items - before[0], characters - before[1], height)
            heights[-1] = max(heights[-1], height)
        elif kind == "Alias" and event.anchor in anchors:
            more, longer, height = anchors[event.anchor]
            items, characters = items + more, characters + longer
            heights[-1] = max(heights[-1], height)
        elif kind == "Alias":
            problem = f"the alias *{shorten(event.anchor, 60)} follows no anchor"
        elif kind == "DocumentStart" and items:
            problem = "a second YAML document starts here; keep one"
        if len(begun) + heights[-1] > MAX_DEPTH + 1:
            problem = _TOO_DEEP
        if items > MAX_ITEMS // 2 or characters > MAX_BYTES:
            limit = f"{MAX_ITEMS // 2:,} values or {size(MAX_BYTES)}"
            problem = f"too large with its aliases written out: the limit is {limit}"
        if problem:
            raise EnvdiffError(f"line {event.start_mark.line + 1}: {problem}")


@cache
def _yaml_loader(typed: bool) -> Any:
    """PyYAML's safe loader, held to JSON's types and to one value for each key."""
    import yaml

    scalars = ("null", "bool", "int", "float") if typed else ()
    tags = {f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map", "merge", *scalars)}

    class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
        def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
            tag = super().resolve(kind, value, implicit)
            return tag if tag in tags and len(value or "") <= 100 else self.DEFAULT_SCALAR_TAG

        def construct_object(self, node: Any, deep: bool = False) -> Any:
            if node.tag not in tags:
                _refuse(node, f"the tag {shorten(node.tag, 60)} is not read; write plain values")
            keys = set()
            for key, _ in node.value if node.id == "mapping" else ():
                if key.id == "scalar" and key.value in keys and not hasattr(node, "merged"):
                    _refuse(key, f"duplicate key {shorten(repr(key.value), 60)}; keep one")
                keys.add(key.value if key.id == "scalar" else None)
            return super().construct_object(node, deep)

        def flatten_mapping(self, node: Any) -> None:
            super().flatten_mapping(node)
            node.merged = True

    return Loader


def _refuse(node: Any, problem: str) -> NoReturn:
    raise EnvdiffError(f"line {node.start_mark.line + 1}: {problem}")
