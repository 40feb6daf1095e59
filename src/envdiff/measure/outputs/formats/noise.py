"""Tells results from what differs between any two runs: clocks, rates, addresses.

Only what is surely noise is dropped. What merely looks like it is set aside as uncertain. Neither
enters an output's digest, so the digest never depends on the day.
"""

from __future__ import annotations

import bisect
import itertools
import re
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from envdiff.measure.outputs.model import Role

_NUMBER = r"\d+(?:,\d{3}){0,4}(?:\.\d*)?(?:e[-+]?\d+)?"
_START = r"(?<![\w.])"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_CLOCK = r"(?:\d{1,3}:\d\d:\d\d(?:[.,]\d+)?|\d\d:\d\d)(?: ?[ap]m\b)?"
_ZONE = r"(?:z\b| ?[-+]\d\d:?\d\d\b| (?-i:UTC|GMT|[A-Z]{1,2}[SDE]T)\b)?"
_YEAR = r"\d{4}"
_SECONDS = r"(?:[mnuµμ]?s(?:ecs?)?|(?:milli|micro|nano)?seconds?)"
_TIME_UNIT = rf"(?:{_SECONDS}|min(?:ute)?s?|h(?:ou)?rs?)"
_SIZE_UNIT = r"[kmgt]i?b"
_WORK = (
    r"(?:train(?:ing)?|fit|score|eval(?:uation)?|inference|predict|step|epoch|batch|iter(?:ation)?"
    r"|data|wall|cpu|gpu|exec(?:ution)?|compile|compute|elapsed)"
)
_LEVEL = r"(?:DEBUG|INFO|WARN(?:ING)?|ERROR)\b"
_UNIT_OF_WORK = (
    r"(?:it|iter(?:ation)?|step|epoch|batch(?:es)?|sample|example|tok(?:en)?|im(?:g|age))s?"
)

_DAY = (
    rf"{_YEAR}[-/]\d\d[-/]\d\d|\d\d?[-/]\d\d?[-/]{_YEAR}|\d\d/\d\d/\d\d(?= \d\d:)"
    rf"|{_WEEKDAY}(?:{_MONTH} \d\d?,? |\d\d?[ /-]{_MONTH}[ /-]){_YEAR}"
)
_DATE = re.compile(
    rf"(?i){_START}(?:{_WEEKDAY}{_MONTH} +\d\d? {_CLOCK}{_ZONE}(?: {_YEAR}\b)?"
    rf"|(?:{_DAY})(?!\d)(?:(?:[t_:]|,? )(?:{_CLOCK}|\d\d-\d\d-\d\d){_ZONE})?)"
)
_EPOCH = re.compile(rf"{_START}\d{{10}}(?:\d{{3}}){{0,3}}(?:\.\d+)?(?!\w)")
_DATE_LABEL = re.compile(r"(?i)(?:\b|_)(?:at|on|now|time|timestamp|start(?:ed)?|finished)\W*$")
# No run's clock shows a time outside these, so such a time is a result unless it stamps a line.
_CLOCK_YEARS = range(2025, 2045)
_CLOCK_EPOCHS = range(1_735_689_600, 2_366_841_600)
_LONGEST_JOB_SECONDS = 30 * 86_400

_MEASURE = (
    r"(?:time|timestamp|elapsed|took|eta|duration|runtime|walltime|uptime|latency|throughput"
    r"|secs?|seconds|ms|fps|qps|per_s(?:ec(?:ond)?)?|(?<=/)s|pid|ppid|tid|port|rss|mem|memory)"
)
_IDENTIFIERS = (
    r"^[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ +\d+ \S+\]",  # the prefix of glog and absl
    r"(?<![\w./<])(?:~|[a-z]:)?[/\\](?:[\w.@+~-]+[/\\])+[\w.@+~-]*",  # an absolute path
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    r"(?<=\bat )0x[0-9a-f]{6,16}\b|\b0x[0-9a-f]{12}\b",
    r"\b(?:host(?:name)?|user(?:name)?)['\"]? ?[=:] ?['\"]?[a-z][\w.-]*",
    r"(?:\b(?:process|thread)(?: id)?[ =:#]{1,3}\d{3,}\b|(?<=[a-z])\[\d{4,7}\](?=:))",
    r"(?<!\d)\d{8}[-_t]\d{6}(?!\d)",  # in a run's name
    rf"{_START}v?\d+(?:\.\d+){{2,}}(?:[-+.:]?\w+)*",  # a version, or a network address
)
_QUANTITIES = (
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
_SUSPECT = re.compile(
    # The first test only saves time: none of these starts inside a word, a number or a gap.
    r"(?i)(?! |(?<=[a-z])[a-z]|(?<=0)0)"
    f"(?:(?P<sure>{'|'.join(_IDENTIFIERS)})|{'|'.join(_QUANTITIES)})"
)
_MEAN = rf"{_NUMBER}(?: \( *{_NUMBER}\))?"
_OF_THE_RUN = (
    r"(?:run|job)[ _-]?(?:id|name)['\"]?[ =:]{1,3}['\"]?[\w-]+|batch job \d+",
    # In the name of a run's file or folder: the time, or the next free number.
    rf"(?<=[_/-])(?:{_YEAR}-\d\d-\d\d[t_/-]\d\d[-:_]?\d\d(?:[-:_]?\d\d)?|\d{{8}}_\d{{4}}\b)",
    rf"(?<=[_-])(?:\d{{10}}|\d{{14}})(?=\.[a-z]|/)|{_MONTH}\d\d_\d\d-\d\d-\d\d[\w.-]*",
    r"(?<=/)version_\d+|runs/(?:\w+/)?(?:exp|train|val|predict)\d*\b",
    r"datetime\(\d{4}(?:, \d\d?){5}, \d+",
    # Timings and loads, in the forms of much-copied training scripts.
    rf"time:? +{_MEAN}\s+data:? +{_MEAN}|m?s/(?:batch|step|iter)[ =:]+{_NUMBER}(?= *(?:[|,]|$))",
    rf"(?:mfu|[cg]pu(?:[ _](?:util\w*|usage))?)[ =:]+{_NUMBER}%|speed-?up[ =:]+{_NUMBER}",
    rf"(?:fps|time_elapsed) +\| {_NUMBER}|time (?:for|to) [a-z ]{{1,30}}[:=] ?{_NUMBER}",
    rf"{_WORK}_time['\"]?[:=] ?(?:array\()?\[[\d.e, +-]*",
)
_TOOLS = re.compile(
    "|".join(
        (
            r"(?P<sure>^(?:\S+\.py )?[.FEsxX]+ *\[ *\d+%\]$|^\[gw\d+\] (?:\[ *\d+%\])?",
            r"^=+(?= .* in \d)|(?<=\ds)(?: \([\d:]+\)(?: =+)?| =+)$",  # pytest's last line
            r"^\d+\.\d\ds (?:call|setup|teardown) .*|^\(\d+ durations < .*",
            r"^(?:platform \w+ -- Python|plugins:|created: \S+ workers?$).*|^\d+ workers? (?=\[)",
            r"^[IWEF]0000 00:00:[\d.]+ +\d+",  # absl's prefix, before it is set up
            # LightGBM times two ways of threading, and says which won.
            r"^\[LightGBM\] \[\w+\] Auto-choosing .*|^.{0,40}ou can set `force_..._wise=true`.*",
            r"^.*(?:generated new fontManager|is building the font cache.*)$",  # on a new machine
            r"^\d+\.\d\duser \S+system \S+elapsed .*|^\d+inputs\+\d+outputs .*",  # GNU time
            r"^[\d.]+ \S?s ± [\d.]+ \S?s per loop .*|(?<=, started )(?:daemon )?\d{9,}(?=\)>)",
            r"^\[Parallel\(n_jobs=.*|\bv_num[=:] ?[\w.]+|^CPU times: .*)",
            r"(?<= )\d+\.\d\dm *$",  # the minutes left, in scikit-learn's boosting
            # Beside a log's level, it may be the id of a process or thread.
            rf"(?<![\w.,:+-])\d{{3,}}(?=\W{{1,4}}{_LEVEL})|(?<=INFO )[\[(]\d{{3,}}[\])]",
            r"^\[\d{4,7}\] |\[ *\d+%\](?= [A-Z]|$)",
            f"(?i:(?<![a-z])(?:{'|'.join(_OF_THE_RUN)}))",
        )
    )
)

# These see a suspect between « and », with the text around it.
_VALUE = r"[^»\d]*[\d.,e+-]+"
_NO_WORD = r"(?! ?[a-z]+\b(?![=:]))"
_SURELY_TIMED = rf"[^»\d]*(?:[\d.,e+-]+ ?{_SECONDS}|[\d:.]*:[\d:.]+|[\dhms. ]+s)»"
_SURE = re.compile(
    "(?i)"
    + "|".join(
        (
            rf"(?<![a-z]){_WORK}[_ -]?«(?:run)?time(?:{_VALUE}»{_NO_WORD}|{_SURELY_TIMED})",
            rf"(?:«(?:elapsed|took|eta|(?:run|wall|up)time|time.(?:taken|elapsed))|total «time)"
            rf"{_SURELY_TIMED}",
            rf"«(?:elapsed|took|time.elapsed)\W+\d+\.[\de-]+»{_NO_WORD}",
            r"\b(?:done|finished|completed?|passed|failed|skipped|warnings?|trained|loaded|ran)"
            rf" in «{_SURELY_TIMED}",
            rf"«[^»]*(?<![a-z])(?:{_UNIT_OF_WORK}|{_SIZE_UNIT}) ?(?:/|per ){_SECONDS}»",
            rf"(?<![a-z]){_UNIT_OF_WORK}(?:/«s|_«per_s)|{_SECONDS}(?:/| per ){_UNIT_OF_WORK}»",
            r"«\d+s»(?: -)? \d+[mu]?s/(?:step|epoch)",  # Keras
            r"(?-i:PASSED|FAILED|SKIPPED|XFAIL|XPASS|ERROR)[^«]*«\[| {8}«\[ *\d+%",  # pytest
            r"«(?:pp?id|tid|port)\W+\d{3,7}»",
            rf"(?:«(?:mem|rss)|peak «)[^»]*\d ?{_SIZE_UNIT}»",
            # The stamp of a log line.
            rf"^[\W_A-Z]*«[^»]*:\d\d:\d\d(?:,\d{{3}}»[\]:]?\s|[^»]*»\W+{_LEVEL})",
            r"^«[^»]*:\d\d:\d\d\.\d+»: [iwe] ",  # TensorFlow's
            r"^\[«[^»]*:\d\d:\d\d[^»]*»\] *[a-z[]",
        )
    )
)
_NOT_A_CLOCK = r"(?<![a-z])(?:(?:day|week|month|year)s?|predicted|sim(?:ulat(?:ed|ion))?)[_ ]"
_NOT_SURE = re.compile(
    # Grouped digits or a date, and no version; fractions, and no path; a time that was computed.
    rf"(?i)«(?:0{{1,3}}\.000\.000|00?\.00?\.0000|[/0.e+-]*/[0.e+-]*)»"
    rf"|{_NOT_A_CLOCK}(?:{_WORK}[_ ]?)?«"
    # The users of a recommender; "process 300 items".
    r"|«user|«(?:process|thread|port)[^»]*» [a-z]{3,}s\b"
)
_DECIMAL_COMMA = re.compile(r"(?<![-/\d,.:])(0{1,4}),(?=0+(?![-/.,:]?\d))")
_LONG_FRACTION = re.compile(r"(?<=0\.0000)0+(?![-_tT0])")
_HEX_ID = re.compile(r"\b(?=[0e]*[a-df])[0a-f]{8,}(?:(?:-[0a-f]{4}){3}-[0a-f]{12})?\b")
_AS_LETTERS = str.maketrans("0bcdef", "aaaaaa")
_MORE_THAN_NUMBERS = re.compile(r"[^0e.,()\[\] \t+-]|\.0+\.|0-0")
_MORE_THAN_WORDS = re.compile(r"[0/\\=:?-]")
_CACHED_LENGTH = 2000

ZEROS = bytes.maketrans(b"123456789", b"000000000")
"""Makes a line's skeleton. A log has few of those, and no pattern tells one digit from another."""


class Span(NamedTuple):
    start: int
    end: int
    role: Role
    time: re.Pattern[str] | None = None
    """The pattern of a time, whose role also depends on its digits."""
    is_stamp: bool = False
    revised: bool = False
    """Whether an earlier version kept some of it."""


def suspects(skeleton: str) -> tuple[Span, ...]:
    """The spans of a line that may be no results. Ids and numbers' lengths hardly matter."""
    if not _MORE_THAN_WORDS.search(skeleton):
        return ()
    skeleton = _HEX_ID.sub(lambda match: match[0].translate(_AS_LETTERS), skeleton)
    cuts = [match.span() for match in _LONG_FRACTION.finditer(skeleton)]
    short = _LONG_FRACTION.sub("", skeleton)
    spans = _cached_spans(short) if len(short) < _CACHED_LENGTH else _spans(short)
    if not (spans and cuts):
        return spans
    shifts = [0, *itertools.accumulate(end - start for start, end in cuts)]
    places = [start - shift for (start, _), shift in zip(cuts, shifts)]
    return tuple(
        span._replace(
            start=span.start + shifts[bisect.bisect(places, span.start)],
            end=span.end + shifts[bisect.bisect(places, span.end)],
        )
        for span in spans
    )


def _spans(skeleton: str) -> tuple[Span, ...]:
    """Each pattern looks only at what those before it left."""
    text = _DECIMAL_COMMA.sub(r"\1.", skeleton)

    def find(start: int, end: int, patterns: tuple[re.Pattern[str], ...]) -> Iterator[Span]:
        if patterns:
            for match in patterns[0].finditer(text, start, end):
                yield from find(start, match.start(), patterns[1:])
                is_new = match.re is _TOOLS or match[0] != skeleton[match.start() : match.end()]
                yield _span(match, text, revised=is_new or match[0].endswith(",000"))
                start = match.end()
            yield from find(start, end, patterns[1:])

    patterns = (_TOOLS, _DATE, _SUSPECT) if _MORE_THAN_NUMBERS.search(text) else ()
    return tuple(find(0, len(text), (*patterns, _EPOCH)))


_cached_spans = lru_cache(4096)(_spans)


def _span(match: re.Match[str], line: str, revised: bool) -> Span:
    start, end = match.span()
    before, after = line[max(0, start - 40) : start], line[end : end + 200]
    marked = f"{before}«{match[0]}»{after[:40]}"
    is_sure = (match.lastgroup == "sure" or _SURE.search(marked)) and not _NOT_SURE.search(marked)
    if is_sure or match.re not in (_DATE, _EPOCH):
        return Span(start, end, "noise" if is_sure else "uncertain", revised=revised)
    opens_line = start < 40 and re.fullmatch(r"[\W_A-Z]*", before) and re.search("[A-Za-z]", after)
    is_stamp = bool(opens_line or _DATE_LABEL.search(before))
    return Span(start, end, "uncertain", match.re, is_stamp, revised)


def role_of_time(span: Span, text: str) -> tuple[Role, bool]:
    """Also whether version 1, which took only the last year or week for the clock, may differ."""
    if span.time is _EPOCH:
        if int(text[:10]) not in _CLOCK_EPOCHS:
            return "result", False
        if not span.is_stamp and abs(int(text[:10]) - time.time()) > _LONGEST_JOB_SECONDS:
            return "fleeting", True  # a checksum or a large error, which no digest may depend on
        is_clock = is_now(text)
        return "noise" if span.is_stamp and is_clock else "uncertain", not is_clock
    if span.is_stamp:
        return "noise" if ":" in text and is_now(text) else "uncertain", False
    year = re.search(r"(?<![\d.,+])(?:19|20)\d\d(?!\d)", text)
    if year is None:
        return "uncertain", False
    is_near = abs(int(year[0]) - time.gmtime().tm_year) <= 1
    return ("uncertain", not is_near) if int(year[0]) in _CLOCK_YEARS else ("result", False)


def is_now(text: str) -> bool:
    """Within a day, whatever the time zone."""
    now = time.time()
    if _EPOCH.fullmatch(text):
        return abs(int(text[:10]) - now) < 86_400
    return text[:10] in _days_around(int(now // 86_400))


@lru_cache(1)
def _days_around(day: int) -> set[str]:
    return {time.strftime("%Y-%m-%d", time.gmtime((day + n) * 86_400)) for n in (-1, 0, 1)}


_PREFIX, _UNIT = r"(?:.*[_ /.-])?", r"(?:[_ ]\(?(?:time|m?s|sec(?:ond)?s?)\)?)?"
_NOISE_FIELD = re.compile(
    rf"(?i){_PREFIX}(?:{_WORK}[_ ]?(?:run)?time|elapsed|{_UNIT_OF_WORK}_per_sec(?:ond)?|hostname)"
    + _UNIT
)
_TIME_FIELD = re.compile(
    rf"(?i){_PREFIX}(?:time_?stamp|(?:creat|updat|start|finish|sav|logg|generat|complet)ed_at)"
    r"|(?:start_|end_|date|asc)time|ts"
)
_UNCERTAIN_FIELD = re.compile(
    rf"(?i)(?:{_PREFIX}(?:run_?time|per_s(?:ec(?:ond)?)?|pid|throughput|latency|fps)"
    rf"|(?:(?:total|{_WORK})_){{0,2}}(?:time(?:_taken)?|dur(?:ation)?|sec(?:ond)?s)){_UNIT}"
    r"|(?:.*\.)?(?:(?:run|job)_?(?:id|name)|latency_\w+|(?:peak|max)_(?:gpu_)?(?:mem|rss)\w*)"
)


@lru_cache(4096)
def role_of_field(name: str) -> Role | None:
    """For a column or key. None for a time, which is noise only where it ``is_now``."""
    if _NOISE_FIELD.fullmatch(name):
        return "uncertain" if re.search(_NOT_A_CLOCK, name.lower()) else "noise"
    if _TIME_FIELD.fullmatch(name):
        return None
    return "uncertain" if _UNCERTAIN_FIELD.fullmatch(name) else "result"
