"""Bytes to text, and text to data, within limits that keep a stranger's file harmless.

``read_text`` names the file in its errors. The parsers see only text: call them in ``blaming``.
"""

from __future__ import annotations

import gc
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten, size

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 100
MAX_ITEMS = 2_000_000
MAX_TOML_ITEMS = 400_000
"""Lower, since the TOML parser takes up to a kilobyte for each."""

_TOO_DEEP = f"nested more deeply than the limit of {MAX_DEPTH} levels"
_YAML_TAG = "tag:yaml.org,2002:"
_YAML_TYPES = {_YAML_TAG + name for name in ("null", "bool", "int", "float")}
_YAML_TAGS = {None, "!", *_YAML_TYPES, *(_YAML_TAG + name for name in ("str", "seq", "map"))}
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
    """A file's text, whatever its encoding and line ends. ``-`` is stdin."""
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
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        # Windows programs still save in the system's code page.
        text = "\0" if re.search(rb"[\0-\6]", data) else data.decode("cp1252", "replace")
    if "\0" in text:
        raise EnvdiffError("is binary, not text; if it is compressed, unpack it first")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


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
        return _YamlBuilder(getattr(yaml, "CSafeLoader", yaml.SafeLoader)(text), typed).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line])
        hints = [hint for mark, hint in _YAML_PITFALLS.items() if mark in nearby]
        problem = "; ".join([str(error.problem), *hints[:1]])
        raise MalformedError(f"not valid YAML at line {line}: {problem}") from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise MalformedError(f"not valid YAML: {str(error).splitlines()[0]}") from None


class _YamlBuilder:
    """Builds data from the parser's events, counting each alias as all that it stands for."""

    def __init__(self, loader: Any, typed: bool) -> None:
        self.loader = loader
        self.typed = typed
        self.items = 0
        self.characters = 0
        self.deepest = 0
        self.anchors: dict[str, tuple[Any, int, int, int]] = {}

    def document(self) -> Any:
        self.loader.get_event()
        if self._next()[0] == "StreamEnd":
            return None
        document = self._value(*self._next(), 0)
        self.loader.get_event()
        kind, event = self._next()
        if kind != "StreamEnd":
            self._fail(event, "a second YAML document starts here; keep one")
        return document

    def _next(self) -> tuple[str, Any]:
        event = self.loader.get_event()
        return type(event).__name__.removesuffix("Event"), event

    def _fail(self, event: Any, problem: str) -> NoReturn:
        raise EnvdiffError(f"line {event.start_mark.line + 1}: {problem}")

    def _count(self, event: Any, items: int, characters: int, depth: int) -> None:
        self.items += items
        self.characters += characters
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            self._fail(event, _TOO_DEEP)
        if self.items > MAX_ITEMS // 2 or self.characters > MAX_BYTES:
            limit = f"{MAX_ITEMS // 2:,} values or {size(MAX_BYTES)}"
            self._fail(event, f"too large with its aliases written out: the limit is {limit}")

    def _value(self, kind: str, event: Any, depth: int) -> Any:
        if kind == "Alias":
            if event.anchor not in self.anchors:
                self._fail(event, f"the alias *{shorten(event.anchor, 60)} follows no anchor")
            value, items, characters, height = self.anchors[event.anchor]
            self._count(event, items, characters, depth + height)
            return value
        if event.tag not in _YAML_TAGS:
            self._fail(event, f"the tag {shorten(event.tag, 60)} is not read; write plain values")
        items, characters, deepest = self.items, self.characters, self.deepest
        self.deepest = 0
        self._count(event, 1, len(event.value) if kind == "Scalar" else 0, depth)
        if kind == "Scalar":
            value = self._typed(event) if self.typed else event.value
        elif kind == "SequenceStart":
            value = [child for _, child in self._children(depth)]
        else:
            value = self._mapping(depth)
        if event.anchor:
            growth = (self.items - items, self.characters - characters, self.deepest - depth)
            self.anchors[event.anchor] = (value, *growth)
        self.deepest = max(self.deepest, deepest)
        return value

    def _children(self, depth: int) -> Iterator[tuple[Any, Any]]:
        kind, event = self._next()
        while not kind.endswith("End"):
            yield event, self._value(kind, event, depth + 1)
            kind, event = self._next()

    def _mapping(self, depth: int) -> dict[Any, Any]:
        own: dict[Any, Any] = {}
        inherited: dict[Any, Any] = {}
        children = self._children(depth)
        for (event, key), (_, value) in zip(children, children, strict=True):
            if isinstance(key, (list, dict)):
                self._fail(event, "a key must be a plain value")
            if key in own:
                self._fail(event, f"duplicate key {shorten(repr(key), 60)}; keep one")
            if key != "<<":
                own[key] = value
                continue
            for parent in reversed(value) if isinstance(value, list) else [value]:
                if not isinstance(parent, dict):
                    self._fail(event, "<< merges only mappings")
                inherited.update(parent)
        return {**inherited, **own} if inherited else own

    def _typed(self, event: Any) -> Any:
        from yaml import ScalarNode

        if len(event.value) > 100:
            return event.value
        tag = event.tag or self.loader.resolve(ScalarNode, event.value, event.implicit)
        if tag not in _YAML_TYPES:
            return event.value
        try:
            return self.loader.yaml_constructors[tag](self.loader, ScalarNode(tag, event.value))
        except (ValueError, LookupError):
            self._fail(event, f"{event.value!r} is no {tag.removeprefix(_YAML_TAG)}")
