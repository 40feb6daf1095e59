"""Labels and their values, from lines, bullets, tables, headings and printed dictionaries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from envdiff.knowledge.catalogue import catalogued
from envdiff.knowledge.loader import load_yaml
from envdiff.readers.pasted import Line

Shape = Literal["labelled", "columns", "words", "pin", "text"]
"""``a: 1``; ``a   1`` or a table's row; ``a 1``; a requirement; or no label at all."""

VARIABLE = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]{1,80}|LANG|TZ|PYTHON[A-Z]{4,20}")

_LONGEST = 4_000
_TAG = re.compile(r"\[(pip|uv|conda)3?\] ?(.*)")
_BULLET = re.compile(
    r"(?:[-*+\u2022\u00b7]|\d{1,2}[.)]|>>>)\s+(?:\[[ xX]\] )?|-(?=[A-Za-z])|\d[\uff09\u3001]"
)
_NOTEBOOK = re.compile(r"^In \[\d+\]:|^Out\[\d+\]: u?")
_SYMBOLS = r"[\u251c\u2514\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"
_MARKUP = re.compile(rf"\*\*|`|</?(?:b|strong|code|li|br|p) ?/?>|{_SYMBOLS}")
_LABEL = r"(?:[^:\uff1a=(\[\t]|\([^()]{0,200}\)|\[[^\]]{0,200}\]){1,120}?"
_SIGN = r"[:\uff1a](?!//)|(?<![<>~!=])==?(?!=)"
_LABELLED = re.compile(rf"({_LABEL})(?: *({_SIGN})| (\.{{2,}}|-) |  | ?\t)\s*(.*)")
_WORDS = re.compile(r"([A-Za-z][\w.+-]{0,60}(?: [A-Za-z][\w.]{0,20}){0,3}) (v?\d+\.\d.*)")
_PAIR = re.compile(
    r"([A-Za-z][\w.-]{0,40}(?: (?i:version|driver|toolkit|lightning))*)"
    r"(?: ?[:\uff1a] ?| ?==? ?| )(v?\d+\.\d[\w.+]*?)\.?(?: +|$)"
)
_SEPARATOR = re.compile(r"[,;\uff0c\u3001] ?(?:and )?| [/+|] | and ")
_INTRODUCTION = re.compile(
    r"(?i)^(?:my (?:env\w*|setup|system|config\w*) is|I(?: a|')m (?:using|running|on)|I use):? "
)
_QUESTION = re.compile(
    r"^(?:what|which) (?:is )?|(?:are|do) you (?:using|use|running|run)(?: on)?$"
)
_FILLER = re.compile(
    r"\b(?:versions?(?: of| number| used| or commit(?: hash| id)?)?|ver|your|installed|the)\b|版本"
)
_DEVICES = re.compile(r"^(gpu|xpu|device) ?(\d+(?: \d+)*)(?= |$)")


@cache
def vocabulary() -> dict[str, Any]:
    """reports.yaml, with ``labels``: the fields that each label tells."""
    words = load_yaml("reports.yaml")
    labels: dict[str, list[str]] = {label: [] for group in words["ignored"] for label in group}
    for name, described in words["fields"].items():
        for label in described["labels"]:
            labels.setdefault(label, []).append(name)
    return {**words, "labels": labels}


def known_package(label: str, *, is_phrase: bool = False) -> str | None:
    names = vocabulary()["names"]
    spellings = (label.replace(" ", "-"), label.replace(" ", "")) if label.count(" ") < 4 else ()
    # A family such as "torch*" vouches for a name, but not for a phrase.
    is_listed = catalogued().values.get if is_phrase else catalogued().get
    return next(
        (names.get(name, name) for name in spellings if name in names or is_listed(name)), None
    )


@dataclass
class Entry:
    line: Line
    shape: Shape
    written: str
    """The label, as it stands."""
    value: str
    label: str = ""
    """As reports.yaml spells labels."""
    heading: str = ""
    is_nested: bool = False
    """It is a bullet, or is indented under its heading."""
    devices: int = 0
    """How many a label such as ``GPU 0,1`` counts."""
    columns: list[str] = field(default_factory=list)
    """A table's cells after the value."""
    items: list[Entry] = field(default_factory=list)
    """The lines without a label that follow it."""

    def __post_init__(self) -> None:
        bare = re.sub(r"\([^()]*\)|\[[^\]]*\]", " ", self.written.lower())
        words = _QUESTION.sub("", " ".join(re.findall(r"[^\W_]+\+*", bare)))
        self.label = self.label or " ".join(_FILLER.sub("", words).split())
        if any(f"({word})" in self.written.lower() for word in vocabulary()["hypothetical"]):
            self.label = ""
        if numbered := _DEVICES.match(self.label):
            self.label = numbered[1] + self.label[numbered.end() :]
            self.devices = len(numbered[2].split())

    @property
    def name(self) -> str:
        """The label without brackets or the word "version", unless a table has get_version."""
        joint = " " if self.shape == "columns" else " _."
        return re.sub(rf"(?i)\W*\(.*|[{joint}]+version\W*$|^\W+", "", self.written)

    @property
    def package(self) -> str | None:
        return known_package(self.label, is_phrase=" " in self.name)

    @property
    def fields(self) -> list[str]:
        return list(vocabulary()["labels"].get(self.label, ()))

    @property
    def whole(self) -> str:
        return f"{self.written} {self.value}".strip()

    @property
    def answer(self) -> str:
        """Its value. An issue's form has it on the next line."""
        text = (self.value or "".join(item.whole for item in self.items[:1]))[:300]
        return re.sub(vocabulary()["lead-in"], r"\1", text)


def entries(lines: list[Line]) -> list[Entry]:
    """At least one for each line, so that a reader can tell what it has left unread."""
    found: list[Entry] = []
    headings: list[Entry] = []
    owner: Entry | None = None
    for entry in (entry for line in lines for entry in _parse(line)):
        if entry.shape == "text" and not (owner and "gpu" in owner.fields):
            entry = next(iter(by_pattern(vocabulary()["cards"], entry.line, entry.value)), entry)
        found.append(entry)
        if owner and (entry.shape == "text" or (entry.shape == "words" and not owner.value)):
            owner.items.append(entry)
        if entry.shape == "text":
            continue
        is_heading = not entry.value
        # A heading holds what follows at its own margin, unless something was indented under it.
        ends_one = is_heading or (len(found) > 1 and found[-2].line.indent > entry.line.indent)
        while headings and headings[-1].line.indent + ends_one > entry.line.indent:
            headings.pop()
        entry.heading = headings[-1].label if headings else ""
        entry.is_nested = entry.line.text[0] in "-*" or any(
            above.line.indent < entry.line.indent for above in headings[-1:]
        )
        headings += [entry] * is_heading
        # As in `pip show`, or under a heading that names a package.
        is_own = entry.written in ("Version", "Client")
        if is_own and owner and (owner.written == "Name" or not owner.value):
            name = f"{owner.value or owner.written} version"
            found[-1] = entry = Entry(entry.line, entry.shape, name, entry.value)
        owner = entry
    return found


def by_pattern(table: list[dict[str, Any]], line: Line, text: str) -> list[Entry]:
    """From the ``lines``, ``cards`` or ``images`` of reports.yaml."""
    return [
        Entry(line, "labelled", match.expand(label), value)
        for row in table
        if (match := re.search(row["pattern"], text[:300]))
        for label, template in row["gives"].items()
        if (value := match.expand(template)) or not template
    ]


def _parse(line: Line) -> Iterator[Entry]:
    text = _NOTEBOOK.sub(lambda prompt: ">>>" * (prompt[0][0] == "I"), line.text[:_LONGEST])
    if len(pairs := re.split(r",\s{2,}(?='[^']+': )", text)) > 1:
        yield from (entry for pair in pairs for entry in _parse(line._replace(text=pair)))
        return
    if tag := _TAG.match(text):
        yield Entry(line, "labelled", "", tag[2], "[conda]" if tag[1] == "conda" else "[pip]")
        return
    if re.match(r"[\w.\[\],-]+ ?(?:[<>~!]=|[<>]|=== ?\d|@ )", text):
        yield Entry(line, "pin", "", text)
        return
    bullet = _BULLET.match(text)
    is_heading = re.fullmatch(r"#+ [^:]*|#{2,} .*:|\*\*[^*:]+\*\*|>>> \S+", text)
    text = _MARKUP.sub("", text[bullet.end() if bullet else 0 :]).removeprefix("##").strip()
    if known := by_pattern(vocabulary()["lines"], line, text):
        yield from known
    elif is_heading and not _WORDS.fullmatch(text.lstrip("# ")):
        yield Entry(line, "labelled", text.strip("#: "), "")
    elif text.startswith(("|", "\u2502", "\u2503")):
        cells = [cell.strip() for cell in re.split("[|\u2502\u2503]", text)[1:]]
        label, value, *columns = [*filter(None, cells), "", ""]
        yield Entry(line, "columns", label, value, columns=[*filter(None, columns)])
    elif text.startswith("# ") and line.text.startswith("# "):
        yield Entry(line, "text", "", line.text)
    else:
        yield from _labelled(line, text.lstrip("#[{ "), bool(bullet))


def _labelled(line: Line, text: str, is_bullet: bool) -> Iterator[Entry]:
    match = _LABELLED.fullmatch(text)
    for listed in (_INTRODUCTION.sub("", text), match[4] if match else ""):
        if len(several := _enumerated(line, listed)) > 1:
            yield from several
            return
    text = _spaced(text) if " " not in text else text
    words = _WORDS.fullmatch(text)
    if words and not (match and match.end(1) <= words.end(1)):
        yield Entry(line, "words", words[1], words[2])
    elif match and (match[2] or match[3]):
        is_pin = match[2] == "==" and not is_bullet
        yield Entry(line, "pin" if is_pin else "labelled", match[1].strip("'\" "), _bare(match[4]))
    elif match:
        value, *columns = re.split(r"\s{2,}|\t", match[4])
        yield Entry(line, "columns", match[1], value, columns=columns)
    else:
        yield Entry(line, "text", "", _bare(text))


def _enumerated(line: Line, text: str) -> list[Entry]:
    """From ``Ubuntu 22.04, torch 2.1 cuda11.8``. Any other word makes it a sentence."""
    found: list[Entry] = []
    patterns = vocabulary()["lines"] + vocabulary()["cards"]
    for part in _SEPARATOR.split(text.rstrip(".")) if len(text) < 1000 else ():
        if known := by_pattern(patterns, line, part.strip()):
            found += known
            continue
        rest = start = _spaced(part.strip())
        while pair := _PAIR.match(rest):
            entry = Entry(line, "words", pair[1], pair[2])
            known = by_pattern(patterns, line, pair[0].strip())
            if not (rest == start or "=" in pair[0] or known or entry.package or entry.fields):
                break
            found += known or [entry]
            rest = rest[pair.end() :]
        if rest:
            return []
    # "torch 2.0 and torch 2.1" is no one environment.
    return found if len({entry.label for entry in found}) == len(found) else []


def _spaced(text: str) -> str:
    names = "|".join(vocabulary()["run together"])
    return re.sub(rf"(?i)(?<![^ ])({names})-?(?=\d+\.\d[\d.]*(?:\+\w+)?(?: |$))", r"\1 ", text)


def _bare(value: str) -> str:
    """Without the quotes and brackets of JSON, or of a dictionary that Python printed."""
    quoted = re.fullmatch(r"""\[?(['"])([^'"]*)\1[\]},]*""", value)
    if quoted or value in ("{", "["):
        return quoted[2] if quoted else ""
    return value.removesuffix("}]").rstrip("},")
