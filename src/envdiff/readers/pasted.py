"""Text as people paste it, cut into blocks of clean lines."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from envdiff.common.errors import EnvdiffError

MAX_LINES = 500_000
MAX_BLOCKS = 2_000

_INVISIBLE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]|[\u200b\ufeff\x1a]")
_LOG_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{1,9}Z ?")
_LOGGER = re.compile(
    r"[\d/-]{5,10} [\d:,.]{8,12} - (?:[\w.]{1,60} - )?INFO - |\[(?:INFO| *\d+s)\] |INFO:(?:\w+:| +)"
)
_QUOTE = re.compile(r" {0,3}>(?: >){0,9}(?: |$)")
_FENCE = re.compile(
    r"(?:```+|~~~+)(?: ?[\w-]{1,20}$)?|(?:</?(?:pre|details|code)>|<summary>.{0,200}?</summary>)+"
)
_LISTER = re.compile(
    r"(?:pip[\d.]{0,5} (?:freeze|list|inspect)|(?:conda|mamba|micromamba) (?:list|env|export)"
    r"|nvidia-smi(?:$| [-|>])|(?:cat|type) [^\d\s])"
)
_COMMAND = re.compile(
    r"(?:^|[$#>%!\u276f] ?)(?:sudo |python[\d.]{0,5} -m |uv |poetry run )?" + _LISTER.pattern
)
_FILTER = re.compile(
    r"\| ?(?:[ef]?grep|rg|findstr|head|tail|select-string)\b|--(?:not-required|outdated|user)"
    r"|(?:conda|mamba) list (?:-n \S+ )?[\w'\"^][^ ]*$",
    re.IGNORECASE,
)
_STRING_PIECE = re.compile(r"( {1,200})'([^']{0,2000}?)(\\n)?'([,}]?)\s*")
_ELLIPSIS = re.compile(r"[(\[<# ]{0,3}(?:\.\.\.|\u2026|snip\b|truncated\b)")
_CODE_TAG = re.compile(r"(?<!<pre>)<(code|tt|kbd|samp)>([^<>]{1,300})</\1>")
_MARKUP = re.compile(
    r"\*\*|:(?:code|literal|samp):(?=`)|`|</?(?:b|strong|i|em|u|code|li|br|p) ?/?>"
)
_EMPHASIS = re.compile(r"(?<![^\s(=:|])(\*|__?)(?=[^\W_])([^*]{1,200}?)(?<=[^\s_])\1(?![\w*])")
_PIN = re.compile(r"[A-Za-z][\w.\[\],-]* ?== ?\d[\w.+!]*")


class Line(NamedTuple):
    number: int
    text: str
    """Without the spaces around it."""
    indent: int


@dataclass
class Block:
    """What stands between two fences or prompts."""

    lines: list[Line] = field(default_factory=list)
    partial: bool = False
    """It was filtered or shortened, so it proves no absence."""
    announced: bool = False
    """The line above it names the command whose output it is."""


def without_markup(text: str) -> str:
    """Less the code spans, bold and italics of Markdown, reST and HTML."""
    return _EMPHASIS.sub(r"\2", _MARKUP.sub("", text))


def blocks(text: str) -> list[Block]:
    if text.count("\n") > MAX_LINES:
        raise EnvdiffError(f"too many lines: the limit is {MAX_LINES:,}")
    found = [Block()]
    for line in _lines(text):
        if "==" in line.text and len(line.text) < 200 and not _FENCE.match(line.text):
            bare = without_markup(line.text).strip()
            # No tool prints markup, so somebody picked this pin from among others.
            if bare != line.text and _PIN.fullmatch(bare):
                line, found[-1].partial = line._replace(text=bare), True
        if fence := _FENCE.match(line.text):
            # A command often stands just above the fence that holds its output.
            above = found[-1]
            caption = fence[0] + (above.lines[-1].text[-300:] if above.lines else "")
            announced = bool(_LISTER.search(caption)) or (above.announced and not above.lines)
            found.append(Block([], above.partial and not above.lines, announced))
            line = line._replace(text=line.text[fence.end() :].strip())
        if _is_prompt(line.text):
            found.append(Block([], bool(_FILTER.search(line.text)), announced=True))
        elif line.text.endswith(("```", "</pre>")):
            found[-1].lines.append(
                line._replace(text=line.text.removesuffix("</pre>").rstrip("` "))
            )
            found.append(Block())
        elif line.text:
            found[-1].partial |= bool(_ELLIPSIS.match(line.text))
            found[-1].lines.append(line)
        if len(found) > MAX_BLOCKS:
            raise EnvdiffError(f"too many fences and prompts: the limit is {MAX_BLOCKS:,}")
    return _with_answers([block for block in found if block.lines])


def _with_answers(found: list[Block]) -> list[Block]:
    """An issue's form may put a fence between a question and the version that answers it."""
    kept = found[:1]
    for block in found[1:]:
        is_asked = re.search("(?i)version", kept[-1].lines[-1].text[:200]) and not block.announced
        if is_asked and len(block.lines) < 4 and re.match(r"v?\d+\.\d", block.lines[0].text):
            kept[-1].lines += block.lines
        else:
            kept.append(block)
    return kept


def _is_prompt(text: str) -> bool:
    is_data = len(text) > 300 or text.startswith(('"', "{", "- ")) or " = " in text
    if is_data or not _LISTER.search(text):
        return False
    # A comment may name a command too, and must not cut its file in two.
    is_plain = _COMMAND.search(text) and not text.startswith("#") and "==" not in text
    return bool(is_plain or _FILTER.search(text))


def _lines(text: str) -> Iterator[Line]:
    text = re.sub(
        "[\xa0\u202f]|&nbsp;", " ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    )
    text = _CODE_TAG.sub(r"`\2`", text)
    # An issue's template gives its examples in comments.
    first, *rest = text.split("<!--")
    cuts = (part.partition("-->") for part in rest)
    text = first + "".join("\n" * a.count("\n") + b if end else a for a, end, b in cuts)
    for number, raw in enumerate(_unquoted(text.split("\n")), 1):
        for prefix in (_LOG_TIME, _LOGGER, _QUOTE):
            if match := prefix.match(raw):
                raw = raw[match.end() :]
        # A spreadsheet's empty cells come along when a listing is copied through it.
        is_padded = raw.rstrip().endswith("|") and "|" not in raw.rstrip("| \t\r")
        raw = raw.rstrip("| \t\r") if is_padded else raw
        # One backtick may open or close a quotation of many lines.
        if stripped := raw.strip().strip("`" if raw.count("`") == 1 else ""):
            margin = raw[: len(raw) - len(raw.lstrip())]
            yield Line(number, stripped, len(margin[:1000].expandtabs(4)))


def _unquoted(rows: list[str]) -> list[str]:
    """pprint cuts a long string into quoted pieces, at its line breaks and at the margin."""
    start, is_inside = None, False
    for index, row in enumerate(rows):
        if not is_inside or not (piece := _STRING_PIECE.fullmatch(row)):
            start, is_inside = None, row.rstrip().endswith("\\n'")
            continue
        if start is None or len(rows[start]) > 2_000:
            start, rows[index] = index, piece[1] + piece[2]
        else:
            rows[start], rows[index] = rows[start] + piece[2], ""
        start, is_inside = None if piece[3] else start, not piece[4]
    return rows


def joined(lines: list[Line]) -> Iterator[Line]:
    """Lines that end in a backslash, as one."""
    pending: list[Line] = []
    for line in lines:
        pending.append(line)
        if not line.text.endswith("\\") or line.text.startswith("#") or line is lines[-1]:
            parts = [part.text.removesuffix("\\").strip() for part in pending]
            # One of a requirement's many hashes tells all that they do.
            hashes = [part for part in parts if part.startswith("--hash")]
            kept = [part for part in parts if not part.startswith("--hash")] + hashes[:1]
            yield pending[0]._replace(text=" ".join(kept))
            pending = []


def as_text(lines: list[Line]) -> str:
    """The lines at their own numbers, so that a parser's errors point into the file."""
    parts, previous = [], 1
    for line in lines:
        margin = " " * (line.indent - lines[0].indent)
        parts.append("\n" * (line.number - previous) + margin + line.text)
        previous = line.number
    return "".join(parts)
