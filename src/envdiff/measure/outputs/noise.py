"""Takes out of a log line what differs between any two runs: clocks, rates, bars, addresses."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from functools import lru_cache

_NUMBER = r"\d+(?:,\d{3}){0,4}(?:\.\d*)?(?:e[-+]?\d+)?"
_START = r"(?<![\w.])"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_CLOCK = r"(?:\d{1,3}:\d\d:\d\d(?:[.,]\d+)?|\d\d:\d\d)(?: ?[ap]m\b)?"
_ZONE = r"(?:z\b| ?[-+]\d\d:?\d\d\b| (?-i:UTC|GMT|[A-Z]{1,2}[SDE]T)\b)?"
_YEAR = r"\d{4}"
_TIME_UNIT = r"(?:[mnuµμ]?s(?:ecs?)?|(?:milli|micro|nano)?seconds?|min(?:ute)?s?|h(?:ou)?rs?)"
_SIZE_UNIT = r"[kmgt]i?b"

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_REWIND = re.compile(r"[\r\x08]+")
_TQDM = re.compile(
    r"(?:^[^|:]{0,80}: )?(?: {0,3}\d{1,3}%\|[^|]*\| \S+| ?(?<!\S)[\d.]+[a-zA-Z]+)"
    r" \[[\d:]+[<,][^\]]*\]"
)
_BAR = re.compile(r"[━╸╺█-▏░▒▓]{4,}|[\[|](?=[ .-]{0,200}[=#>])[=#>. -]{8,200}[\]|]")
_PROGRESS = re.compile(r"(?<![\d.])(?:(\d+) ?/ ?(\d+)|(\d+)(?:\.\d+)? ?%)")
_DAY = (
    rf"{_YEAR}[-/]\d\d[-/]\d\d|\d\d?[-/]\d\d?[-/]{_YEAR}|\d\d/\d\d/\d\d(?= \d\d:)"
    rf"|{_WEEKDAY}(?:{_MONTH} \d\d?,? |\d\d?[ /-]{_MONTH}[ /-]){_YEAR}"
)
_DATE = re.compile(
    rf"{_START}(?:{_WEEKDAY}{_MONTH} +\d\d? {_CLOCK}{_ZONE}(?: {_YEAR}\b)?"
    rf"|(?:{_DAY})(?!\d)(?:(?:[t_:]|,? )(?:{_CLOCK}|\d\d-\d\d-\d\d){_ZONE})?)",
    re.IGNORECASE,
)
_DATE_LABEL = re.compile(r"(?i)(?:\b|_)(?:at|on|now|time|timestamp|start(?:ed)?|finished)\W*$")

_MEASURE = (
    r"(?:time|timestamp|elapsed|took|eta|duration|runtime|walltime|uptime|latency|throughput"
    r"|secs?|seconds|ms|fps|qps|per_s(?:ec(?:ond)?)?|(?<=/)s|pid|ppid|tid|port|rss|mem|memory)"
)
_NOISE = re.compile(
    "|".join(
        (
            r"^[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ +\d+ \S+\]",  # the prefix of glog and absl
            r"(?<![\w./<])(?:~|[a-z]:)?[/\\](?:[\w.@+~-]+[/\\])+[\w.@+~-]*",  # an absolute path
            r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
            r"(?<=\bat )0x[0-9a-f]{6,16}\b|\b0x[0-9a-f]{12}\b",
            r"\b(?:host(?:name)?|user(?:name)?)['\"]? ?[=:] ?['\"]?[a-z][\w.-]*",
            r"(?:\b(?:process|thread)(?: id)?[ =:#]{1,3}\d{3,}\b|(?<=[a-z])\[\d{4,7}\](?=:))",
            r"(?<!\d)\d{8}[-_t]\d{6}(?!\d)",  # in a run's name
            rf"{_START}v?\d+(?:\.\d+){{2,}}(?:[-+.:]?\w+)*",  # a version, or a network address
            rf"(?<![a-z]){_MEASURE}(?:[_ ](?:taken|elapsed|used|usage|per[_ ]\w+|m?s|sec|mb|gb))?"
            rf"(?: ?\(\w+\))?['\"]?[ \t=:]{{1,12}}(?:{_CLOCK}|{_NUMBER})(?![\d.])"
            rf"(?:[hm]\d[\dms.]*| ?(?:{_TIME_UNIT}|{_SIZE_UNIT})\b(?![=:]))?",
            rf"(?<![\w.:]){_CLOCK}{_ZONE}(?![:.]?\d)",
            rf"{_START}(?:\d+h ?\d+m(?:in)?(?: ?[\d.]+s)?|\d+m(?:in)? ?[\d.]+s)\b",
            rf"{_START}(?:{_NUMBER}|\?) ?(?:[a-z]+ ?)?(?:/|per ){_TIME_UNIT}\b(?![=:])",
            rf"{_START}{_NUMBER} ?{_TIME_UNIT}(?:/| per )(?!max|mean|avg)[a-z]+\b",
            rf"{_START}{_NUMBER}(?:{_TIME_UNIT}|{_SIZE_UNIT})\b",
            # In "mean 0.5 min 0.1" or "0.4 HR@10", the word labels the next number and is no unit.
            rf"{_START}{_NUMBER} (?:{_TIME_UNIT}|{_SIZE_UNIT}|fps|[gt]flops)\b"
            r"(?! ?[=:]|[-@./]\w| +[-+]?(?:\.?\d|nan\b|inf\b))",
        )
    ),
    re.IGNORECASE,
)
_EPOCH = re.compile(rf"{_START}\d{{10}}(?:\d{{3}}){{0,3}}(?:\.\d+)?(?!\w)")
_EPOCH_WINDOW_SECONDS = 7 * 86400
_MORE_THAN_NUMBERS = re.compile(r"[^0e.,()\[\] \t+-]|\.0+\.|0-0")
_ZEROS = str.maketrans("123456789", "000000000")
_CACHED_LINE_LENGTH = 2000


def without_noise(line: str) -> str:
    line = _last_state(line)
    # A log has few kinds of line, and no pattern tells one digit from another.
    skeleton = line.translate(_ZEROS)
    find = _cached_spans if len(line) < _CACHED_LINE_LENGTH else _spans
    kept, position = [], 0
    for start, end, pattern in find(skeleton):
        if pattern is _DATE and not _is_stamp(line, start, end):
            continue
        if pattern is _EPOCH and not _is_now(int(line[start : start + 10])):
            continue
        kept.append(line[position:start])
        position = end
    return " ".join([*kept, line[position:]])


def _last_state(line: str) -> str:
    """Of a line that was drawn over and over, only the finished state is the same in each run."""
    states = reversed(_REWIND.split(_ESCAPE.sub("", line)))
    bare = (_TQDM.sub("", state) if " [" in state and ":" in state else state for state in states)
    line = next((state for state in bare if state.strip()), "")
    if _BAR.search(line) and (progress := _PROGRESS.search(line)):
        done, total, percent = progress.groups()
        return _BAR.sub("", line) if done == total and percent in (None, "100") else ""
    return line


def _spans(skeleton: str) -> list[tuple[int, int, re.Pattern[str]]]:
    """Each pattern looks only at what those before it left."""

    def find(
        start: int, end: int, patterns: tuple[re.Pattern[str], ...]
    ) -> Iterator[tuple[int, int, re.Pattern[str]]]:
        if patterns:
            for match in patterns[0].finditer(skeleton, start, end):
                yield from find(start, match.start(), patterns[1:])
                yield *match.span(), patterns[0]
                start = match.end()
            yield from find(start, end, patterns[1:])

    patterns = (_DATE, _NOISE, _EPOCH) if _MORE_THAN_NUMBERS.search(skeleton) else (_EPOCH,)
    return list(find(0, len(skeleton), patterns))


_cached_spans = lru_cache(4096)(_spans)


def _is_now(seconds: int) -> bool:
    return abs(seconds - time.time()) < _EPOCH_WINDOW_SECONDS


def _is_stamp(line: str, start: int, end: int) -> bool:
    """A date of long ago in the middle of a line is a result, which a time zone can change."""
    year = re.search(r"(?<![\d.,+])(?:19|20)\d\d(?!\d)", line[start:end])
    if year is None or abs(int(year[0]) - time.gmtime().tm_year) <= 1:
        return True
    before, after = line[max(0, start - 40) : start], line[end : end + 200]
    opens_line = start < 40 and re.fullmatch(r"[\W_A-Z]*", before) and re.search("[A-Za-z]", after)
    return bool(opens_line or _DATE_LABEL.search(before))
