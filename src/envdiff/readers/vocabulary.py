"""The words of reports.yaml, and a label and its value as they read in those words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

from envdiff.knowledge.catalogue import catalogued
from envdiff.knowledge.loader import load_yaml
from envdiff.readers.pasted import Line

Shape = Literal["labelled", "columns", "words", "pin", "text"]
"""``a: 1``; ``a   1`` or a table's row; ``a 1``; a requirement; or no label at all."""

VARIABLE = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]{1,80}|LANG|TZ|PYTHON[A-Z]{4,20}")
BRACKETS = re.compile(
    r"[(\uff08](?!R\)|TM\))(?:[^()\uff08\uff09]|\([^()]*\))*[)\uff09]|\[[^\[\]]*\]"
)

_AROUND_A_NAME = re.compile(
    r"(?i)^(?:your|my|installed|current|the) | (?:python )?(?:package|library)(?= version)"
    r"|^(?:what |which |the )?version of | (?:are|do) you .*|(?<=\w)\[\w+\]"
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


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(vocabulary()["patterns"][name])


def without_doubts(text: str) -> str:
    """Less any brackets about what is not installed, such as an example."""
    return BRACKETS.sub(lambda aside: "" if pattern("doubt").search(aside[0]) else aside[0], text)


def known_package(label: str, *, is_phrase: bool = False) -> str | None:
    names = vocabulary()["names"]
    spellings = (label.replace(" ", "-"), label.replace(" ", "")) if label.count(" ") < 4 else ()
    # A family such as "torch*" vouches for a name, but not for a phrase.
    is_listed = catalogued().values.get if is_phrase else catalogued().get
    spaced = names.values() if " " in label else ()
    known = (name for name in spellings if name in names or name in spaced or is_listed(name))
    return next((names.get(name, name) for name in known), None)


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
        self.label = self.label or _label(self.written)
        if numbered := _DEVICES.match(self.label):
            self.label = numbered[1] + self.label[numbered.end() :]
            self.devices = len(numbered[2].split())

    @property
    def name(self) -> str:
        """The label without brackets or the word "version", unless a table has get_version."""
        joint = " " if self.shape == "columns" else " _.-"
        written = _AROUND_A_NAME.sub("", self.written) if self.asks_for_a_version else self.written
        question = r"version(?:[\W_]*$|\W*[(\[].*| (?:and|or|used|in use)\b.*)"
        return re.sub(rf"(?i)[{joint}]+{question}|\W*(?:\(|版本).*|^\W+", "", written)

    @cached_property
    def package(self) -> str | None:
        return known_package(self.label, is_phrase=" " in self.name)

    @property
    def fields(self) -> list[str]:
        return list(vocabulary()["labels"].get(self.label, ()))

    @property
    def is_known(self) -> bool:
        return self.shape != "pin" and bool(self.fields or self.package)

    @property
    def asks_for_a_version(self) -> bool:
        return bool(re.search("(?i)version|版本", self.written))

    @property
    def whole(self) -> str:
        return f"{self.written} {self.value}".strip()

    @property
    def answer(self) -> str:
        """Its value. An issue's form has it on the next line."""
        lines = [self.value] if self.value else [item.whole for item in self.items[:2]]
        is_choice = all(re.match(r"v?\d+\.\d+\.", line) for line in lines)
        text = " or ".join(line.split()[0] for line in lines) if is_choice and lines[1:] else ""
        # Two lines that begin alike and end otherwise describe two machines.
        if len({*lines}) > len({line[:12] for line in lines}) and self.asks_for_a_version:
            text = " or ".join(lines)
        is_asked = self.asks_for_a_version or (self.shape == "labelled" and self.is_known)
        return _respelled((text or "".join(lines[:1]))[:300], is_asked)


@lru_cache(maxsize=1000)
def _respelled(answer: str, is_asked: bool) -> str:
    for row in vocabulary()["respellings"]:
        if is_asked or not row.get("asked"):
            answer = re.sub(row["pattern"], row["gives"], answer)
    return answer


@lru_cache(maxsize=1000)
def _label(written: str) -> str:
    """Its words, less any that only qualify a known label, or repeat it in another script."""
    if pattern("hypothetical").search(written):
        return ""
    bare = BRACKETS.sub(" ", written.lower())
    halves = [] if bare.isascii() else bare.split("/")
    # A form's question goes on after the word "version".
    start = [] if pattern("doubt").search(bare.rstrip("?")) else bare.split(" version ")[:1]
    labels = [
        " ".join(pattern("filler").sub("", " ".join(re.findall(r"[^\W_]+\+*", part))).split())
        for part in (bare, *halves, *start)
    ]
    known = vocabulary()["labels"]
    for label in labels if " " in written or halves else ():
        if label in known or known_package(label, is_phrase=True):
            return label
        if known.get(shorter := pattern("qualifier").sub("", label)):
            return shorter
        shorter = pattern("package qualifier").sub("", label)
        if shorter not in known and known_package(shorter, is_phrase=True):
            return shorter
    return labels[0]


def by_pattern(table: str, line: Line, text: str) -> list[Entry]:
    """From the ``lines`` or ``images`` of reports.yaml."""
    return [
        Entry(line, "labelled", match.expand(label), value)
        for row in vocabulary()[table]
        if (match := re.search(row["pattern"], text[:300]))
        for label, template in row["gives"].items()
        if (value := match.expand(template)) or not template
    ]
