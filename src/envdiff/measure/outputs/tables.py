"""Numbers in JSON and CSV files. Layout, key order and how long the job took are not output."""

from __future__ import annotations

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from envdiff.measure.outputs.model import Part
from envdiff.measure.outputs.printed import Transcript

# Narrower than for a log: in a file, "time" or "duration" is as often the result itself.
_TIMING = re.compile(
    r"(?i)(?:.*[_ /.-])?(?:elapsed|runtime|wall_?time|per_sec(?:ond)?|(?:created|started|finished)"
    r"_at|pid|hostname)(?:_(?:time|m?s|sec(?:ond)?s?))?"
)
_MAX_FIELDS = 256


class _Literal(str):
    """A JSON number as it was written."""


class _Fields:
    """One part for each of the first fields, so that a report can name the one that differs."""

    def __init__(self) -> None:
        self._transcripts: dict[str, Transcript] = defaultdict(Transcript)

    def __getitem__(self, name: str) -> Transcript:
        if name in self._transcripts or len(self._transcripts) < _MAX_FIELDS:
            return self._transcripts[name]
        others = self._transcripts["..."]
        others.word(name)
        return others

    def parts(self, compact: bool) -> Iterator[tuple[str, Part]]:
        for name in sorted(self._transcripts):
            yield name, self._transcripts[name].part("fields", compact)


def read_json(file: IO[bytes], compact: bool) -> Iterator[tuple[str, Part]]:
    fields = _Fields()
    _transcribe(_parse(file.read()), "", fields)
    return fields.parts(compact)


def read_json_lines(file: IO[bytes], compact: bool) -> Iterator[tuple[str, Part]]:
    fields = _Fields()
    for line in filter(bytes.strip, file):
        _transcribe(_parse(line), "", fields)
    return fields.parts(compact)


def _parse(data: bytes) -> object:
    return json.loads(data, parse_int=_Literal, parse_float=_Literal, parse_constant=_Literal)


def _transcribe(value: object, path: str, fields: _Fields) -> None:
    if isinstance(value, dict) and value:
        for key in sorted(value):
            if not _TIMING.fullmatch(key):
                _transcribe(value[key], f"{path}.{key}" if path else key, fields)
    elif isinstance(value, list):
        fields[path].word(f"[{len(value)}]")
        for item in value:
            _transcribe(item, path, fields)
    elif isinstance(value, _Literal):
        fields[path].number(value)
    else:
        fields[path].word(json.dumps(value))


def read_csv(file: IO[bytes], compact: bool) -> Iterator[tuple[str, Part]]:
    text = io.TextIOWrapper(file, "utf-8-sig", "backslashreplace", newline="")
    delimiter = max(",\t;", key=text.readline().count)
    text.seek(0)
    fields = _Fields()
    timings: set[int] = set()
    try:
        for number, row in enumerate(filter(None, csv.reader(text, delimiter=delimiter))):
            if number == 0:
                timings = {index for index, cell in enumerate(row) if _TIMING.fullmatch(cell)}
            # A column goes by its place, since the first row may be data and not a heading.
            for index, cell in enumerate(row):
                if index not in timings:
                    _add_cell(fields[f"column {index + 1}"], cell.strip())
    except csv.Error as error:
        raise ValueError(error) from error
    finally:
        text.detach()
    return fields.parts(compact)


def _add_cell(column: Transcript, cell: str) -> None:
    try:
        float(cell)
    except ValueError:
        column.word(json.dumps(cell))
    else:
        column.number(cell)
