"""Text files, logs and notebooks; and documents that are their bytes, less a stamp."""

from __future__ import annotations

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from envdiff.measure.outputs.formats.arrays import CHUNK_BYTES
from envdiff.measure.outputs.formats.logs import Log
from envdiff.measure.outputs.formats.transcript import Transcript
from envdiff.measure.outputs.model import DATED, Part, Parts, opaque

STAMPS = {
    ".pdf": rb"/(?:Creation|Mod)Date ?\([^)]{0,40}\)",
    ".svg": rb'<dc:date>[^<]*|(?:(?<=#)|(?<=id="))(?:[hmp]|image|C\w{1,20}_)[0-9a-f]{10}\b',
    ".mat": rb"\AMATLAB .{0,100}Created on: [\w :]{24}",
    ".xml": rb"<dcterms:(?:created|modified) [^>]{0,80}>[^<]*",  # inside a spreadsheet
}
"""What these hold anew each time that they are written. In SVG, matplotlib's ids are random."""
_SHOWN_AS_TEXT = ("text/markdown", "text/latex", "application/json")
_AN_OBJECT = re.compile(r"<[^<>]*>")


def _windows(file: IO[bytes], is_text: bool = True) -> Iterator[bytes]:
    while data := file.read(CHUNK_BYTES):
        if is_text and b"\0" in data:
            raise ValueError("not text")
        yield data + file.readline(CHUNK_BYTES)


def read_text(file: IO[bytes], room: int | None) -> Parts:
    """As numpy.savetxt writes. Unlike in a log, nothing is left out but the width of a space."""
    transcript, line = Transcript(room), 1
    for window in _windows(file):
        text = window.decode("utf-8", "backslashreplace")
        lines = range(line, line + text.count("\n") + 1)
        words = "".join(transcript.split(text, lines))
        transcript.word(re.sub(r" ?(\0|\n) ?", r"\1", re.sub(r"[ \t\r]+", " ", words)))
        line = lines[-1]
    if file.tell():
        yield "", transcript.part("fields")._replace(revised=False)


def read_log(file: IO[bytes], room: int | None) -> Parts:
    log = Log(keep_all=room is None)
    for window in _windows(file):
        log.add(window)
    yield from log.parts()
    if log.has_noise:
        yield DATED


def read_stamped(stamp: bytes, file: IO[bytes], room: int | None) -> Parts:
    digest, stamps = hashlib.sha256(), 0
    for window in _windows(file, is_text=False):
        rest, count = re.subn(stamp, b"", window)
        digest.update(rest)
        stamps += count
    yield "", Part("bytes", "", digest.hexdigest()[:32], revised=stamps > 0)
    if stamps:
        yield DATED


def read_events(file: IO[bytes], room: int | None) -> Parts:
    """TensorBoard's records, without their checksums and the clock that each starts with."""

    def records() -> Iterator[bytes]:
        while head := file.read(12):
            size = int.from_bytes(head[:8], "little")
            if not 9 <= size < 64 * CHUNK_BYTES or (record := file.read(size + 4))[:1] != b"\t":
                raise ValueError("not an event")
            yield head[:8] + record[9:size]

    yield "", opaque(records())._replace(revised=True)
    yield DATED


def read_notebook(file: IO[bytes], room: int | None) -> Parts:
    """What each cell of code printed and showed. Ids, counts, timings and source don't count."""
    cells = [cell for cell in json.load(file)["cells"] if cell["cell_type"] == "code"]
    for number, cell in enumerate(cells, 1):
        texts: dict[str, str] = defaultdict(str)
        pictures = []
        for output in cell["outputs"]:
            if "text" in output:  # where a stream is cut into messages depends on timing
                texts[output["name"]] += "".join(output["text"])
                continue
            data = {kind: _text(value) for kind, value in output.get("data", {}).items()}
            plain = data.pop("text/plain", output.get("ename", ""))
            rich = [data.pop(kind) for kind in _SHOWN_AS_TEXT if kind in data]
            is_vague = not plain or _AN_OBJECT.fullmatch(plain)
            texts["value"] += "\n".join([plain, *(rich if is_vague else ()), ""])
            pictures += [data[kind] for kind in sorted(data) if is_vague or "image/" in kind]
        if pictures:  # they also change with the plotting library
            part = opaque(picture.strip().encode() for picture in pictures)
            yield f"cell {number} pictures", part._replace(role="uncertain")
        for stream, text in sorted(texts.items()):
            log = Log(stream == "stderr", keep_all=room is None)
            log.add(text.encode("utf-8", "backslashreplace"))
            place = f"cell {number}" if stream == "stdout" else f"cell {number} {stream}"
            for name, part in log.parts():
                revised = part.revised or stream == "value"
                yield f"{place} {name}".strip(), part._replace(heading=place, revised=revised)
    yield DATED


def _text(value: object) -> str:
    """A notebook holds text whole or as a list of lines, and JSON as it is."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "".join(value)
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True)
