"""What a run of words names, as in ``Ubuntu 22.04, torch2.1 on an A100``.

Only a list gives facts. Words that are neither a mention nor a connective make it a sentence.
"""

from __future__ import annotations

import re

from envdiff.readers.pasted import Line
from envdiff.readers.vocabulary import (
    BRACKETS,
    Entry,
    known_package,
    pattern,
    vocabulary,
    without_doubts,
)

_LONGEST = 500
_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]*|[^\W_]{1,2}?(?=[\x00-\x7f]|\W|$)|[^\W_]{2}")
_PATH = re.compile(r"(?<!\S)\S*?[A-Za-z][/\\][\w.-]*[A-Za-z]\S*")
# Python's compiler, and what follows the version in a file's name.
_TAIL = re.compile(r"\[(?:GCC|Clang|MSC) .*|(?<=\d)(?:\.(?:win|linux|tar|zip|exe)|-(?:cp|py)\d)\S*")
_PAIR = re.compile(
    r"(?<!for )([A-Za-z][\w.-]{0,40}?(?: [A-Za-z][\w-]{0,20}?){0,3}?)(?: ?版本)?"
    r"( ?(?:[:\uff1a\u4e3a\u662f]|==?|@) ?| is | \(|[ -]|)"
    r"[vV]?(\d+\.\d(?:\.?\w)*(?:\+(?!cud|py|t[efo]|ub|win)(?:\.?\w)*|-\d+-[a-z]+)?"
    r"|(?<=[a-zA-Z :=])\d{1,3}(?![\w.]*\w))",
    re.ASCII,
)
_OF_A_BUILD = re.compile(r"gcc|clang|compil|\bbuil[dt]")
"""A label for what something was made with, which says nothing of what runs."""
_HARDWARE = ("platform", "gpu", "cpu")


def listed(line: Line, text: str) -> list[Entry]:
    """The mentions of a line that is little else."""
    found, strays = _scan(line, text, 3) if re.search(r"\d|^.{,30}$", text) else ([], 0)
    known = sum(entry.is_known for entry in found)
    if not known:
        return found if "=" in text and not strays else []
    is_led = text.startswith((found[0].value, found[0].written))
    if is_led and (known > 1 or (found[0].label in _HARDWARE and line.text[0] in "-*")):
        return found if strays <= max(known, 3) else []
    if re.match(r"(?i)[-*] +(?:using|running) ", line.text):
        return found if strays <= 3 else []
    # "With numpy 1.26" is a caption, and "T4" may be anything.
    is_caption = known == 1 and re.match("(?i)(?:with|on|in|under|and|from) |.{,3}$", text)
    return found if strays <= known // 3 * 2 and not is_caption else []


def is_only_mentions(line: Line, text: str) -> bool:
    found, strays = _scan(line, text, 0)
    return not strays and any(entry.is_known for entry in found)


def remarks(entry: Entry) -> list[Entry]:
    """What a value names beside its own answer, as in ``CUDA: 12.4 (driver 550.54)``."""
    is_open = bool(pattern("open label").fullmatch(entry.label))
    is_vouched = is_open or (entry.is_known and entry.shape != "words")
    is_doubted = pattern("doubt").search((entry.label or entry.written).replace("any other", ""))
    has_own = entry.value or all(item.shape == "text" for item in entry.items[:1])
    if (
        entry.shape in ("pin", "text")
        or is_doubted
        or not has_own
        or _OF_A_BUILD.search(entry.label)
    ):
        return []
    # Square and curly brackets tell what something was built with.
    found, strays = _scan(entry.line, re.sub(r"[\[{].*", "", entry.answer), _LONGEST * is_vouched)
    if not is_vouched and (strays or len(entry.answer) < 4):
        return []
    for each in found:
        if (within := f"{each.label} in {entry.label}") in vocabulary()["labels"]:
            each.label = within
    if "system" in entry.fields and not is_open:
        found = [each for each in found if each.label != "platform"]
    # Beside a package, "windows" may be what it computes.
    return [
        e for e in found if (is_open or e.is_known) and not (entry.package and e.value.isalpha())
    ]


def _scan(line: Line, text: str, patience: int) -> tuple[list[Entry], int]:
    """The mentions, and how many other words there are outside brackets.

    It gives up once those outnumber the mentions by more than ``patience``.
    """
    if len(text) > _LONGEST or pattern("doubt").search(text := without_doubts(text)):
        return [], 0
    # What stands for a path starts with a digit, so that a number after it is not its version.
    text = _PATH.sub("0path", _TAIL.sub("", text))
    asides = {i for aside in BRACKETS.finditer(text) for i in range(*aside.span())}
    found: dict[str, list[Entry]] = {}
    position, strays, last_stray = 0, 0, -2
    while strays - len(found) <= patience and (word := _WORD.search(text, position)):
        start = word.start()
        if mention := _mention(line, text, start, start == last_stray + 1 or start in asides):
            entry, position = mention
            found.setdefault(entry.label, []).append(entry)
        elif connective := pattern("connective").match(text, start):
            position = connective.end()
        else:
            position = last_stray = word.end()
            strays += start not in asides and not (
                found and known_package(word[0].lower(), is_phrase=True)
            )
    if systems := found.get("platform"):
        found["platform"] = [
            Entry(line, "labelled", "platform", " ".join(e.value for e in systems))
        ]
    # "torch 2.0 and torch 2.1" is no one environment.
    return [same[0] for same in found.values() if len({e.value for e in same}) == 1], strays


def _mention(line: Line, text: str, start: int, must_be_known: bool) -> tuple[Entry, int] | None:
    for label in _HARDWARE:
        if match := pattern(label).match(text, start):
            choice = pattern("two releases").search(text, start)
            is_choice = label == "platform" and choice and choice.start() < match.end()
            end = choice.end() if choice and is_choice else match.end()
            return Entry(line, "labelled", label, text[start:end]), end
    if not (pair := _PAIR.match(text, start)):
        return None
    name, sign, version = pair.groups()
    entry = Entry(line, "words", name, version)
    if "." not in version:
        is_named = entry.label in vocabulary()["named by one number"]
    else:
        is_name = " " not in entry.name and not pattern("connective").fullmatch(entry.name)
        is_named = entry.is_known or (is_name and sign not in ("", "-") and not must_be_known)
    return (entry, pair.end()) if is_named else None
