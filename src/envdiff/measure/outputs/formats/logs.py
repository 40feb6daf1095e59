"""What a job printed as an output, read as a stream in bounded memory."""

from __future__ import annotations

import hashlib
import re
import zlib
from collections.abc import Sequence

from envdiff.measure.outputs.formats import noise
from envdiff.measure.outputs.formats.bars import Bars, is_drawn
from envdiff.measure.outputs.formats.transcript import NUMBER, Transcript
from envdiff.measure.outputs.model import (
    SAMPLE_NUMBERS,
    Output,
    Part,
    Parts,
    Role,
    assemble,
    opaque,
)

WHOLE_LOG_NUMBERS = 32_768
_WINDOW_BYTES = 1 << 18
_SORTABLE_BYTES = 8 << 20
_MAX_WORDINGS = 200
_CACHED_CHARACTERS = 4 << 20
_VERSION_1_LINES, _VERSION_1_BYTES = 110_000, 32 << 20

# numpy 2 prints np.float64(0.5) where numpy 1 prints 0.5.
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:[a-z]+\d+|str_)\(([^()\n]*)\)|\bnp\.(True|False)_")
_DIGEST = re.compile(r"\b[0-9a-f]{12,}\b")
_ANY_DIGITS = re.compile(r"(\d+(?:\.\d+)?(?:e[-+]?\d{1,3}\b)?)")
_SOURCE_LINE = re.compile(
    rb"(\.(?:pyx?|cc|cpp|cu|h)|<(?:module|stdin|string|lambda|unknown|(?:frozen|ipython)[^>]{1,60})>)"
    rb'(?::|:\w+:|\[line:|", line )\d+'
)
_WARNING = re.compile(
    # Python ends a warning, which may have many lines, with the line of code that gave it.
    rb"(?m)^(?:.*:: \w*Warning: .*(?:\n  \S.*|(?:\n.*){1,15}?\n  (?=\S).*(?:[()]|import ).*)?"
    rb"|Traceback \(most.*(?:\n  .*)*|(?:OPENCV: |You cannot disable CPU features).*"
    rb"|.*(?:\.(?:cc|cpp|cu|h):|[Dd]eprecat|will be removed).*)"
)
_NOT_DIGITS = re.compile(r"\D+")
_ONLY_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))
_FILE_NAME = re.compile(r"[/\\](?!tmp|[^/\\]*\d{8})([^/\\]+\.[A-Za-z]\w*)$")


class Log:
    """Stdout is one text. Stderr is shared with libraries, whose remarks come and go, so its lines
    are grouped by their wording, and so are the values that progress bars show."""

    def __init__(self, is_stderr: bool = False, keep_all: bool = False) -> None:
        self._is_stderr = is_stderr
        self._room = None if keep_all else WHOLE_LOG_NUMBERS
        self._pending = bytearray()
        self._line = 1
        self._bytes = 0
        self._spans: dict[str, tuple[noise.Span, ...] | None] = {}
        self._cached = 0
        self._text = Transcript(self._room, held=not is_stderr)
        self._has_text = self._has_digests = self._revised = self.has_noise = False
        self._word_breaks, self._file_names = hashlib.sha256(), hashlib.sha256()
        self._digests = hashlib.sha256()
        self._any_order = 0
        self._uncertain = Transcript(SAMPLE_NUMBERS)
        self._doubts: list[tuple[str, int]] = []
        self._bars = Bars()
        self._groups = _Groups(self._room)

    def add(self, data: bytes) -> None:
        self._pending += data
        if self._bytes or len(self._pending) > _SORTABLE_BYTES:
            while len(self._pending) >= _WINDOW_BYTES:
                self._transcribe(*self._next_lines())

    def output(self, several_ranks: bool = False) -> Output:
        """Ranks print at the same time, in no order of their own."""
        return assemble(self.parts(several_ranks), self._room)

    def parts(self, several_ranks: bool = False) -> Parts:
        is_sortable = not self._bytes
        ordered: list[tuple[str, int]] = []
        while self._pending:
            texts, lines = self._next_lines()
            if several_ranks and is_sortable:
                ordered += zip(texts, lines)
            else:
                self._transcribe(texts, lines)
        ordered.sort()
        for start in range(0, len(ordered), 1000):
            self._transcribe(*zip(*ordered[start : start + 1000]))
        is_long = self._line > _VERSION_1_LINES or self._bytes > _VERSION_1_BYTES
        revised = self._revised or self._bars.revised or is_long
        if several_ranks and not is_sortable:
            yield "", Part("bytes", "", f"{self._any_order:x}", revised=True)
            return
        if self._has_text:
            text = self._text.part("printed")._replace(revised=revised)
            yield ("words", text._replace(role="uncertain")) if self._is_stderr else ("", text)
            if not (self._is_stderr or several_ranks):
                # The text holds neither. By its name, this meets only that of the same words.
                part = opaque([self._word_breaks.digest(), self._file_names.digest()])
                heading = "spaces between words, or names at the end of paths"
                yield f"fine print {text.form[:8]}", part._replace(role="warning", heading=heading)
        if self._has_digests:  # unlike other words, equal digests vouch for the results
            yield "digests", Part("bytes", "", self._digests.hexdigest()[:32], revised=is_long)
        if self._uncertain.sampler.length:
            yield "uncertain", self._uncertain.part("printed")._replace(role="uncertain")
        yield from self._groups.parts(several_ranks)

    def _next_lines(self) -> tuple[list[str], Sequence[int]]:
        """Without noise. Where a window ends depends on the text alone, not on how it came."""
        window, is_whole = bytes(self._pending[:_WINDOW_BYTES]), True
        if len(window) == _WINDOW_BYTES:
            end = window.rfind(b"\n") + 1
            if not end and (end := max(0, window.rfind(b"\r", 1, _WINDOW_BYTES // 2))):
                is_whole = False
            window = window[: end or window.rfind(b" ") + 1 or window.rfind(b",") + 1 or None]
        del self._pending[: len(window)]
        self._bytes += len(window)
        if self._is_stderr:
            window = self._without_warnings(_SOURCE_LINE.sub(rb"\1:", window))
        texts, skeletons = _lines(window), _lines(window.translate(noise.ZEROS))
        lines = range(self._line, self._line + len(texts))
        self._line = lines[-1]
        if not is_whole:
            return [self._drawn(texts[0], self._line, is_whole)], lines
        known = self._spans
        for index, skeleton in enumerate(skeletons):
            spans = known[skeleton] if skeleton in known else self._learn(skeleton)
            if spans is None:
                texts[index] = self._drawn(texts[index], lines[index], is_whole)
            elif spans:
                texts[index] = self._without(spans, texts[index], lines[index])
        return texts, lines

    def _learn(self, skeleton: str) -> tuple[noise.Span, ...] | None:
        """None for a line that was redrawn or has a bar."""
        self._cached += len(skeleton) + 100
        if self._cached > _CACHED_CHARACTERS:
            self._spans.clear()
            self._cached = 0
        spans = self._spans[skeleton] = None if is_drawn(skeleton) else noise.suspects(skeleton)
        return spans

    def _drawn(self, text: str, line: int, is_whole: bool) -> str:
        last, shown = self._bars.read(text, is_whole)
        self.has_noise |= last != text.rstrip("\r")
        for role, values in shown:
            self._groups.add(role, "bar", self._sifted(values, line), line)
        return self._sifted(last, line)

    def _sifted(self, text: str, line: int) -> str:
        return self._without(noise.suspects(_skeleton(text)), text, line)

    def _without(self, spans: Sequence[noise.Span], text: str, line: int) -> str:
        kept, position = [], 0
        for span in spans:
            found = text[span.start : span.end]
            role, revised = noise.role_of_time(span, found) if span.time else (span.role, False)
            self._revised |= revised or span.revised
            if role == "result":
                continue
            if role == "uncertain":
                self._doubts.append((found, line))
            elif role == "fleeting":
                self._groups.add(role, "number", found, line)
            elif "/" in found and (name := _FILE_NAME.search(found)):
                self._file_names.update(name[1].encode() + b"/")
            self.has_noise = True
            kept.append(text[position : span.start])
            position = span.end
        kept.append(text[position:])
        return " ".join(kept)

    def _without_warnings(self, window: bytes) -> bytes:
        kept: list[bytes] = []
        position, line = 0, self._line
        for warning in _WARNING.finditer(window):
            kept += window[position : warning.start()], b"\n" * warning[0].count(b"\n")
            line += kept[-2].count(b"\n")
            for number, text in enumerate(_lines(warning[0]), line):
                self._groups.add("warning", "line", self._sifted(text, number), number)
            position, line = warning.end(), line + len(kept[-1])
        return b"".join([*kept, window[position:]])

    def _transcribe(self, texts: Sequence[str], lines: Sequence[int]) -> None:
        self._any_order += sum(map(zlib.crc32, map(str.encode, texts)))
        text = "\n".join(texts)
        if "np." in text:
            text = _NUMPY_SCALAR.sub(r"\1\2", text)
        if self._is_stderr:
            pairs = zip(text.split("\n"), lines)
            words = "".join(t for t, n in pairs if not self._groups.add("message", "line", t, n))
            rest = ""
        else:
            words, rest = self._text.split(text, lines)
            spelled = words.encode().translate(_ONLY_LETTERS).split()
            self._word_breaks.update(b" ".join([*spelled, b""]))
            for digest in _DIGEST.findall(words):
                self._has_digests = True
                self._digests.update(digest.encode())
        # Padding and line breaks follow the width of the numbers.
        bare = "".join(words.split()) + "".join(rest.split())
        self._has_text |= bool(bare)
        self._text.word(bare)
        if self._doubts:
            doubts, places = zip(*self._doubts)
            words, rest = self._uncertain.split("\n".join(doubts), places, _ANY_DIGITS)
            self._uncertain.word("".join((words + rest).split()))
            self._doubts = []
        self._groups.flush()


class _Groups:
    """Lines by their wording, of which only a short hash is kept: too short to confirm a guess."""

    def __init__(self, room: int | None) -> None:
        self._room = room and room // 2
        self._wordings: dict[str, str | None] = {}
        self._transcripts: dict[tuple[Role, str], Transcript] = {}
        self._batches: dict[tuple[Role, str], list[tuple[str, int]]] = {}

    def add(self, role: Role, what: str, text: str, line: int) -> bool:
        """False for a line that has no number."""
        skeleton = _skeleton(text)
        if skeleton not in self._wordings:
            if len(self._wordings) > 4096 or len(skeleton) > 2000:
                self._wordings.clear()
            wording, count = NUMBER.subn("\0", skeleton)
            checksum = zlib.crc32(re.sub(r"[\s.]+|(?<=0)0+", "", wording).encode())
            self._wordings[skeleton] = f"{checksum & 0xFFFF:04x}" if count else None
        if (name := self._wordings[skeleton]) is None:
            return False
        key = role, f"{what} {name}"
        if key not in self._transcripts:
            if len(self._transcripts) >= _MAX_WORDINGS:
                key = "fleeting" if role == "message" else role, f"other {what}s"
            self._transcripts.setdefault(key, Transcript(self._room))
        self._batches.setdefault(key, []).append((text, line))
        return True

    def flush(self) -> None:
        for key, batch in self._batches.items():
            texts, lines = zip(*batch)
            transcript = self._transcripts[key]
            words, rest = transcript.split("\n".join(texts), lines)
            is_mixed = key[1].startswith("other")
            transcript.word("".join(words.split()) if is_mixed else _NOT_DIGITS.sub("", words))
            transcript.word("".join(rest.split()))
        self._batches = {}

    def parts(self, several_ranks: bool) -> Parts:
        for role, name in sorted(self._transcripts):
            part = self._transcripts[role, name].part("printed")
            is_jumbled = several_ranks and "bar" in name
            yield f"{role} {name}", part._replace(role="uncertain" if is_jumbled else role)


def _lines(data: bytes) -> list[str]:
    return data.decode("utf-8", "backslashreplace").split("\n")


def _skeleton(text: str) -> str:
    return text.encode().translate(noise.ZEROS).decode()


def from_text(text: str | bytes, is_stderr: bool = False, keep_all: bool = False) -> Output:
    """What a job printed. Pass bytes, or text whose carriage returns are still there."""
    log = Log(is_stderr, keep_all)
    log.add(text.encode("utf-8", "backslashreplace") if isinstance(text, str) else text)
    return log.output()
