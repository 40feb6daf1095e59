"""JSON and CSV, as a part for each key or column. Layout and key order are not output."""

from __future__ import annotations

import codecs
import csv
import io
import itertools
import json
import re
from collections.abc import Iterator
from json.encoder import encode_basestring_ascii
from typing import IO, Any

from envdiff.measure.outputs.formats import noise
from envdiff.measure.outputs.formats.transcript import Transcript
from envdiff.measure.outputs.model import MAX_LABELS, SAMPLE_NUMBERS, Parts, Role, label_of

_MAX_FIELDS = 256
_MAX_HELD_NUMBERS = 4_000_000
_WINDOW = 1 << 20
_MAX_LINE = 4 << 20
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SPACE = re.compile(r"\s+")


class _Number(str):
    """A number as it was written."""


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=_Number)


class _Field(Transcript):
    def __init__(self, room: int | None, role: Role | None, held: bool) -> None:
        super().__init__(room, held)
        self.role = role
        """None while it has held nothing but the time of day."""
        self.heading = ""
        self.labels = bytearray()
        self.revised = False


class _Fields:
    """One part for each of the first fields, so that a report can name the one that differs."""

    def __init__(self, room: int | None) -> None:
        self._room = room
        self._fields: dict[str, _Field] = {}
        self._numbers = self._labels = 0
        self._rows: dict[str, tuple[object, Iterator[int]]] = {}
        self._odd_rows: Transcript | None = None

    def get(self, name: str, role: Role | None) -> _Field:
        if name not in self._fields and len(self._fields) >= _MAX_FIELDS:
            shared = "..." if role == "result" else f"... ({role or 'times'})"
            field = self._fields.get(shared) or self._new(shared, role)
            field.word(name)
            return field
        return self._fields.get(name) or self._new(name, role)

    def _new(self, name: str, role: Role | None) -> _Field:
        self._fields[name] = _Field(self._room, role, self._numbers <= _MAX_HELD_NUMBERS)
        for field in self._fields.values() if self._room else ():
            field.sampler.room = max(SAMPLE_NUMBERS, 4 * (self._room or 0) // len(self._fields))
        return self._fields[name]

    def row(self, path: str, keys: object) -> None:
        """Where rows lack some fields, the fields alone don't tell which row a value is in."""
        if path not in self._rows and len(self._rows) < _MAX_FIELDS:
            self._rows[path] = keys, itertools.count()
        elif path in self._rows:
            usual, counter = self._rows[path]
            number = next(counter)
            if keys != usual:
                self._odd_rows = self._odd_rows or Transcript(self._room)
                self._odd_rows.word(f"{path} {number} {keys}")

    def add(self, field: _Field, value: object, line: int) -> None:
        """A value that is no ``_Number`` is a word."""
        if field.role is None and not noise.is_now(str(value)):
            field.role = "uncertain"
        if field.role in ("noise", None):
            return
        if type(value) is not _Number:
            word = encode_basestring_ascii(value) if type(value) is str else json.dumps(value)
            field.word(word)
            self._labels += 1
            if self._labels <= MAX_LABELS:
                field.labels.append(label_of(word.encode()))
            return
        field.number(value, line)
        self._numbers += 1
        if self._numbers == _MAX_HELD_NUMBERS + 1:
            for each in self._fields.values():
                each.held = None

    def parts(self, revised: bool = False) -> Parts:
        for name, field in sorted(self._fields.items()):
            part = field.part("fields")
            is_whole_column = self._labels <= MAX_LABELS and len(field.labels) > 2
            part = part._replace(
                role=field.role or "noise",
                heading=field.heading,
                labels=bytes(field.labels) if is_whole_column and not part.length else b"",
                revised=revised or part.revised or field.revised,
            )
            yield name, part
        if self._odd_rows:
            yield "the fields of each row", self._odd_rows.part("fields")._replace(revised=True)


def read_json(file: IO[bytes], room: int | None) -> Parts:
    fields = _Fields(room)
    if len(head := file.read(_MAX_LINE)) < _MAX_LINE:
        _transcribe(_parse(head), "", "result", fields, 0)
        return fields.parts()
    # A list's length comes before its items, so a first pass counts those of the long lists.
    lengths: list[int] = []
    for _ in _LongJson(file, lengths).whole():
        pass
    counted = iter(lengths)
    for path, role, value in _LongJson(file, []).whole():
        if value is list:
            fields.get(path, role).word(f"[{next(counted)}]")
        else:
            _transcribe(value, path, role, fields, 0)
    return fields.parts(revised=True)


def read_json_lines(file: IO[bytes], room: int | None) -> Parts:
    fields = _Fields(room)
    for number, line in enumerate(_short_lines(file), 1):
        if line.strip():
            _transcribe(_parse(line), "", "result", fields, number)
    return fields.parts()


def _parse(data: bytes) -> object:
    return _DECODER.decode(data.decode(json.detect_encoding(data)))


def _inside(path: str, role: Role | None, key: str) -> tuple[str, Role | None]:
    return f"{path}.{key}" if path else key, noise.role_of_field(key) if role == "result" else role


def _transcribe(value: object, path: str, role: Role | None, fields: _Fields, line: int) -> None:
    if isinstance(value, dict) and value:
        keys = sorted(value)
        if role == "result":
            fields.row(path, [key for key in keys if noise.role_of_field(key) == role])
        for key in keys:
            _transcribe(value[key], *_inside(path, role, key), fields, line)
    elif isinstance(value, list):
        fields.get(path, role).word(f"[{len(value)}]")
        for item in value:
            _transcribe(item, path, role, fields, line)
    else:
        fields.add(fields.get(path, role), value, line)


class _LongJson:
    """Parses what fits in a window whole, and steps into what does not."""

    def __init__(self, file: IO[bytes], lengths: list[int]) -> None:
        file.seek(0)
        self._file, self._lengths = file, lengths
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")()
        self._text, self._position = "", 0

    def whole(self) -> Iterator[tuple[str, Role | None, object]]:
        yield from self._pieces("", "result")
        self._take("")

    def _pieces(self, path: str, role: Role | None) -> Iterator[tuple[str, Role | None, object]]:
        """Values with their paths. The type ``list`` stands for the start of a long one."""
        opening = self._peek()
        try:
            value = self._value()
        except ValueError:
            if opening not in ("[", "{"):
                raise
        else:
            yield path, role, value
            return
        index = len(self._lengths)
        if opening == "[":
            self._lengths.append(0)
            yield path, role, list
        while self._take(opening, ",", "]", "}") in (opening, ","):
            if opening == "[":
                self._lengths[index] += 1
                yield from self._pieces(path, role)
            else:
                key = str(self._value())
                self._take(":")
                yield from self._pieces(*_inside(path, role, key))

    def _peek(self) -> str:
        is_low = len(self._text) - self._position < _WINDOW // 2
        if is_low and (more := self._decoder.decode(self._file.read(_WINDOW))):
            self._text, self._position = self._text[self._position :] + more, 0
        if space := _SPACE.match(self._text, self._position):
            self._position = space.end()
        return self._text[self._position : self._position + 1]

    def _take(self, *marks: str) -> str:
        if (mark := self._peek()) not in marks:
            raise ValueError("not JSON")
        self._position += 1
        return mark

    def _value(self) -> object:
        self._peek()
        value, self._position = _DECODER.raw_decode(self._text, self._position)
        return value


def _short_lines(file: IO[Any]) -> Iterator[Any]:
    while line := file.readline(_MAX_LINE):
        if len(line) == _MAX_LINE:
            raise ValueError("a line is too long for a table")
        yield line


def read_csv(file: IO[bytes], room: int | None) -> Parts:
    text = io.TextIOWrapper(file, "utf-8-sig", "backslashreplace", newline="")
    fields = _Fields(room)
    try:
        lines = _short_lines(text)
        first = next(lines, "")
        delimiter = _delimiter(first)
        columns: list[tuple[str, Role | None]] = []
        rows = filter(None, csv.reader(itertools.chain([first], lines), delimiter=delimiter))
        for number, row in enumerate(rows, 1):
            fields.row("", len(row))
            # A column goes by its place, since the first row may be data and not a heading.
            for cell in row[len(columns) :]:
                # A whole row in one cell has another delimiter, and is more than a timing.
                is_heading = number == 1 and (len(row) > 1 or cell.isidentifier())
                role = noise.role_of_field(cell.strip()) if is_heading else "result"
                columns.append((f"column {len(columns) + 1}", role))
            for (name, role), cell in zip(columns, map(str.strip, row)):
                field = fields.get(name, role)
                if number == 1 and role != "result":
                    field.word(json.dumps(cell))
                    field.heading = cell
                    continue
                value = _cell(cell, delimiter, field)
                fields.add(field, value, number)
                if number == 1 and type(value) is str and len(cell) <= 80:
                    field.heading = cell
    finally:
        text.detach()
    # Over a column of words, the first word may be data.
    parts = fields.parts(revised=delimiter != max(",\t;", key=first.count))
    return ((name, part if part.length else part._replace(heading="")) for name, part in parts)


def _delimiter(line: str) -> str:
    """A row such as ``0,5;0,7`` has more commas than delimiters."""
    bare = re.sub(r"(?<=\d),(?=\d)", "", line) if ";" in line or "\t" in line else line
    return max(",\t;", key=bare.count)


def _cell(cell: str, delimiter: str, field: _Field) -> str:
    try:
        float(cell)
    except ValueError:
        if not _DECIMAL_COMMA.fullmatch(cell) or (delimiter != ";" and _THOUSANDS.fullmatch(cell)):
            return cell
        cell, field.revised = cell.replace(",", "."), True
    return _Number(cell)
