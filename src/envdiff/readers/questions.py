"""A template's questions that were not answered one by one, each after its colon."""

from __future__ import annotations

import itertools
import re

from envdiff.readers.mentions import is_only_mentions
from envdiff.readers.pasted import Line
from envdiff.readers.vocabulary import BRACKETS, Entry, pattern, vocabulary

_UNPUNCTUATED = re.compile(r"([^(\[?]{2,80}(?:\([^()]*\)\??|\[[^\]]*\]|\?)) *(.*)")
_AND = re.compile(r" ?[/,;&] ?(?:and )?| and | \+ ")
_NEXT_VERSION = re.compile(r"(?<=\w) +(?=v?\d+\.\d)")
_VERSION = re.compile(r"v?\d+\.\d[\w.+-]*")
_SYS_VERSION = re.compile(r"[23]\.\d+\.\d+\w* (?:\((?:main|default|tags/|v[23])|\|).*")


def without_a_colon(line: Line, text: str) -> Entry | None:
    """As in ``Python (e.g. 3.8) 3.9`` and ``Which OS? Debian``."""
    if not (match := _UNPUNCTUATED.fullmatch(text)):
        return None
    entry = Entry(line, "labelled", match[1], match[2])
    if not entry.is_known and not entry.asks_for_a_version:
        return None
    if not entry.value:
        return entry if _in_brackets(entry) and line.text[0] in "-*" else None
    is_asked = match[1].endswith("?") or pattern("doubt").search(match[1])
    return entry if is_asked and _is_an_answer(line, entry.value) else None


def rephrased(entry: Entry, below: list[Entry]) -> list[Entry]:
    """One entry for each thing that is asked. ``below`` is the next two rows."""
    is_form = not entry.value and below and below[0].shape == "text"
    if entry.shape == "labelled" and not entry.value and not is_form:
        is_heading = below and below[0].line.indent > entry.line.indent
        return (not is_heading and _in_brackets(entry)) or [entry]
    if is_form:
        return _unzipped(entry, below[0], below[1:]) or [entry]
    return _unzipped(entry, entry, []) or [entry]


def join_releases(found: list[Entry]) -> None:
    """A system's name may be one answer, and its number the next."""
    for above, entry in itertools.pairwise(e for e in found if e.shape != "text"):
        if (
            entry.label in vocabulary()["release labels"]
            and entry.written
            and "system" in above.fields
            and re.fullmatch(r"[A-Za-z /]{3,40}", above.answer)
            and re.match(r"\d\d?\b", entry.answer)
        ):
            answer = entry if entry.value else entry.items[0]
            whole = f"{above.answer} {answer.value}"
            # A bare "Version" may be that of the project.
            if entry.label or pattern("whole release").match(whole):
                entry.label, answer.value = "os", whole


def _is_an_answer(line: Line, text: str) -> bool:
    return bool(_VERSION.fullmatch(text)) or is_only_mentions(line, text)


def _in_brackets(entry: Entry) -> list[Entry]:
    """People type over the example, or into the question itself."""
    rest = entry.written.partition("ersion ")[2]
    if rest and is_only_mentions(entry.line, rest) and not BRACKETS.search(rest):
        return [Entry(entry.line, "labelled", "other", rest)]
    question = BRACKETS.sub("", entry.written).strip()
    for aside in BRACKETS.findall(entry.written)[-1:] if entry.is_known else ():
        # Several are the template's examples.
        is_one = re.search(r"\d", aside) and not re.search("[,/;]", aside)
        if is_one and _is_an_answer(entry.line, answer := aside[1:-1].strip()):
            return [Entry(entry.line, "labelled", question, answer)]
    return []


def _unzipped(entry: Entry, answer: Entry, after: list[Entry]) -> list[Entry]:
    """``Driver / CUDA: 550.54 / 12.4`` is two."""
    # A label of the vocabulary's is parted only where the answer follows its form.
    joint = re.compile("/") if entry.fields else _AND
    labels = joint.split(BRACKETS.sub("", entry.written))
    if not 1 < len(labels) < 6 or "cudnn after cuda" in entry.fields:
        return []
    parts = [Entry(answer.line, "labelled", label.strip(), "") for label in labels]
    if not all(part.is_known for part in parts):
        return []
    # sys.version shows whose it is, wherever it stands.
    text, pythons = answer.value, [part for part in parts if part.label == "python"]
    if pythons and (python := _SYS_VERSION.search(text)):
        text, pythons[0].value = text[: python.start()].strip(" ,/"), python[0]
    elif pythons and after and after[0].label == "python":
        parts.remove(pythons[0])
    unanswered = [part for part in parts if not part.value]
    values = [value.strip() for value in joint.split(BRACKETS.sub("", text))]
    if all(map(_VERSION.fullmatch, spaced := _NEXT_VERSION.split(values[0]))):
        values[:1] = spaced
    if len(values) != len(unanswered):
        return []
    for part, value in zip(unanswered, values, strict=True):
        part.value = value
    return parts if all(map(_fits, parts)) else []


def _fits(part: Entry) -> bool:
    """A number that can't be the label's shows that the answers are in another order."""
    fields = (vocabulary()["fields"][name] for name in part.fields)
    shapes = [field.get("value") or field.get("fits", "") for field in fields]
    is_number = _VERSION.fullmatch(part.value)
    return not (shapes and is_number) or any(re.search(shape, part.value) for shape in shapes)
