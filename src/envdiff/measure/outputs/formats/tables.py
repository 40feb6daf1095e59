"""Numbers in JSON, CSV, text files and notebooks. Layout and key order are not output."""

from __future__ import annotations

import codecs
import csv
import io
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from json.encoder import encode_basestring_ascii
from typing import IO, Any

from envdiff.measure.outputs.formats import noise
from envdiff.measure.outputs.formats.logs import Log
from envdiff.measure.outputs.formats.transcript import Transcript
from envdiff.measure.outputs.model import MAX_LABELS, SAMPLE_NUMBERS, Parts, Role, label_of, opaque

_MAX_FIELDS = 256
_MAX_HELD_NUMBERS = 4_000_000
_WINDOW = 1 << 20
_MAX_LINE = 4 << 20
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SPACE = re.compile(r"\s+")


class _Literal(str):
    """A JSON number as it was written."""


_DECODER = json.JSONDecoder(parse_int=_Literal, parse_float=_Literal, parse_constant=_Literal)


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

    def add(self, field: _Field, value: object, line: int) -> None:
        """A value that is no ``_Literal`` is a word."""
        if field.role is None and not noise.is_now(str(value)):
            field.role = "uncertain"
        if field.role in ("noise", None):
            return
        if type(value) is not _Literal:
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
            yield (
                name,
                part._replace(
                    role=field.role or "noise",
                    heading=field.heading,
                    labels=bytes(field.labels) if is_whole_column and not part.length else b"",
                    revised=revised or part.revised or field.revised,
                ),
            )


def read_json(file: IO[bytes], room: int | None) -> Parts:
    fields = _Fields(room)
    if len(head := file.read(_MAX_LINE)) < _MAX_LINE:
        _transcribe(_parse(head), "", "result", fields, 0)
        return fields.parts()
    # A list's length comes before its items, so a first pass counts those of the long lists.
    lengths: list[int] = []
    for _ in _LongJson(file, lengths).pieces("", "result"):
        pass
    counted = iter(lengths)
    for path, role, value in _LongJson(file, []).pieces("", "result"):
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
        for key in sorted(value):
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

    def pieces(self, path: str, role: Role | None) -> Iterator[tuple[str, Role | None, object]]:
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
                yield from self.pieces(path, role)
            else:
                key = str(self._value())
                self._take(":")
                yield from self.pieces(*_inside(path, role, key))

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
            # A column goes by its place, since the first row may be data and not a heading.
            for cell in row[len(columns) :]:
                role = noise.role_of_field(cell.strip()) if number == 1 else "result"
                columns.append((f"column {len(columns) + 1}", role))
            for (name, role), cell in zip(columns, map(str.strip, row)):
                field = fields.get(name, role)
                if number == 1 and role != "result":
                    field.word(json.dumps(cell))
                    field.heading = cell
                    continue
                value = _cell(cell, delimiter, field)
                if number == 1 and type(value) is str and len(cell) <= 80:
                    field.heading = cell
                fields.add(field, value, number)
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
    return _Literal(cell)


def read_text(file: IO[bytes], room: int | None) -> Parts:
    """As numpy.savetxt writes. Unlike in a log, everything counts but the width of a space."""
    transcript, line = Transcript(room), 1
    while data := file.read(_WINDOW):
        text = (data + file.readline(_WINDOW)).decode("utf-8", "backslashreplace")
        lines = range(line, line + text.count("\n") + 1)
        words = "".join(transcript.split(text, lines))
        transcript.word(re.sub(r" ?(\0|\n) ?", r"\1", re.sub(r"[ \t\r]+", " ", words)))
        line = lines[-1]
    yield "", transcript.part("fields")


def read_log(file: IO[bytes], room: int | None) -> Parts:
    log = Log(keep_all=room is None)
    while data := file.read(_WINDOW):
        log.add(data)
    return log.parts()


def read_notebook(file: IO[bytes], room: int | None) -> Parts:
    """What each cell of code printed and showed. Ids, counts, timings and source don't count."""
    cells = [cell for cell in json.load(file)["cells"] if cell["cell_type"] == "code"]
    for number, cell in enumerate(cells, 1):
        texts: dict[str, str] = defaultdict(str)
        pictures = []
        for output in cell["outputs"]:
            data = output.get("data", {})
            if "text" in output:  # where a stream is cut into messages depends on timing
                texts[output["name"]] += "".join(output["text"])
            else:
                texts["value"] += "".join(data.get("text/plain", output.get("ename", ""))) + "\n"
            pictures += [
                "".join(data[kind]) for kind in ("image/png", "image/jpeg") if kind in data
            ]
        if pictures:  # they also change with the plotting library
            part = opaque(picture.strip().encode() for picture in pictures)
            yield f"cell {number} pictures", part._replace(role="uncertain")
        for stream, text in sorted(texts.items()):
            log = Log(stream == "stderr", keep_all=room is None)
            log.add(text.encode("utf-8", "backslashreplace"))
            place = f"cell {number}" if stream == "stdout" else f"cell {number} {stream}"
            for name, part in log.parts():
                yield f"{place} {name}".strip(), part._replace(heading=place)
