"""Which labels in a report are packages. ``lr: 0.001`` and ``host: 10.0.0.1`` are not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from envdiff.agent.shared.names import normalize
from envdiff.model.fingerprint import UNREADABLE
from envdiff.readers.listing import Listing
from envdiff.readers.vocabulary import BRACKETS, Entry, known_package, pattern, vocabulary

# The label's own word may come again, or git's description of the commit.
_VERSION = re.compile(
    r"(?:\W{0,3}v\S+-g[0-9a-f]+\W{1,4}(?=\d))?"
    r"(?:(?P<again>[A-Za-z][\w-]*?)(?: ?==? ?| +|-|(?=\d+\.)))??"
    r"[v'\"]?(?:==? ?)?(?P<version>\d+(?:\.\d+)*"
    r"(?:[.+-]?[a-z][\w.+-]*?|\+[\w.-]+?|-\d{4,}|-\d+-[a-z]+)??)"
    r"(?:\.[x*]|-[cg]pu)?\.?(?![\w.+:%*-])(?P<remark>.*)",
    re.I | re.ASCII,
)
_RELEASE = re.compile(r"\d+\.\d+(?:\.\d|\.?(?:dev|post|rc)\d)")
"""What no setting or measurement looks like."""
_ADDRESS_OR_MEASURE = re.compile(
    r"(?:\d{1,3}\.){3}\d{1,3}$|0\.0\d|\d+\.\d{4}|\d{5,}\.\d+$|[\d.]+e-?\d|[\d.]+(?!\.?dev)[a-z]+$"
)
# `envdiff show` lists facts in this shape too.
_FACT = re.compile(
    r"(?:package|library|build|python|os|libc|[cg]pu|cuda|blas|limits|env)\.|\w+\.[A-Z]+$"
)
_STUBS = ("sklearn 0.0", "bs4 0.0")
_LIST_LENGTH = 4


class Row(NamedTuple):
    entry: Entry
    name: str
    version: str
    is_known: bool


def is_vague(entry: Entry) -> bool:
    """Whether it gives several values, a range or an example, or is how a sentence begins."""
    if pattern("no answer").search(entry.answer):
        return True
    # A choice of releases still names the system.
    if "system" not in entry.fields and pattern("not one value").search(entry.answer):
        is_a_pair = "cudnn after cuda" in entry.fields
        return not is_a_pair or bool(pattern("two toolkits").search(entry.answer))
    match = _VERSION.match(entry.answer)
    if not match or "system" in entry.fields or pattern("remark").match(match["remark"]):
        return not match and entry.shape == "words"
    is_asked = entry.shape == "labelled" and (entry.is_known or entry.asks_for_a_version)
    return not is_asked or bool(pattern("doubt").search(BRACKETS.sub("", match["remark"])))


def version_in(entry: Entry) -> str:
    match = _VERSION.match(entry.answer)
    if not match or is_vague(entry):
        return ""
    again = (match["again"] or "version").lower()
    if re.search(rf"(?i)(?:,|and|or|vs\.?|to) (?:{re.escape(entry.label)}|{again}) ?\d", match[0]):
        return ""
    own = entry.package or entry.label
    is_own = again in ("version", *entry.label.split()[-1:]) or own in (again, known_package(again))
    # Under "NAME version", a word that means nothing else is another name for it.
    is_own |= entry.asks_for_a_version and not (
        again in vocabulary()["labels"] or known_package(again) or pattern("doubt").search(again)
    )
    is_release = not pattern("no release").match(f"{own} {match['version']}")
    return match["version"][:200] if is_own and is_release else ""


def add_packages(listing: Listing, run: list[Entry], *, is_vouched: bool) -> Iterator[Entry]:
    """Gives the entries that it read. ``is_vouched`` if the run is known to be about a machine."""
    answers = {
        id(e.items[0]) for e in run if e.items and not e.value and e.package and version_in(e)
    }
    rows = [row for row in map(_row, run) if row and id(row.entry) not in answers]
    versions = [row.version for row in rows if row.version]
    exact = sum(bool(_RELEASE.match(version)) for version in versions)
    known = sum(row.is_known and "." in row.version for row in rows)
    has_known = known > 0
    is_list = not listing.is_typed or (exact >= _LIST_LENGTH and 2 * exact > len(versions))
    headings = (*vocabulary()["package headings"],)
    is_list |= any(not entry.answer and entry.label.endswith(headings) for entry in run[:1])
    amid = _amid_packages(run, rows) if has_known else set()
    # Among settings, `timm: 0.5` is one too.
    has_settings = any(
        not row.is_known and row.version.count(".") == 1 and row.name not in amid for row in rows
    )
    if has_settings and not is_list and not is_vouched:
        rows = [row for row in rows if row.version.count(".") != 1 or row.entry.asks_for_a_version]
    if listing.is_typed and known < _LIST_LENGTH - 1:
        is_beside_python = is_vouched and "python.version" in listing.facts
        rows = [
            row
            for row in rows
            if row.is_known
            or not _is_a_word(row.entry)
            or (is_beside_python and _RELEASE.match(row.version))
        ]
    # An issue's form asks for each version in a section of its own.
    is_about_a_machine = bool(listing.facts.keys() & {"python.version", "os.system"})
    spellings = {normalize(row.entry.written) for row in rows}
    for row in rows:
        entry, key = row.entry, f"package.{row.name}"
        is_asked = is_about_a_machine and (entry.asks_for_a_version or entry.is_nested)
        if _is_version(row, is_list or row.name in amid, is_vouched or has_known or is_asked):
            # PyPI has other packages under modules' names, such as the stub sklearn 0.0.
            own = normalize(entry.written)
            if own in vocabulary()["names"] and (
                row.name in spellings or f"{own} {row.version}".startswith(_STUBS)
            ):
                key = f"package.{own}"
            _add(listing, key, row.version)
            yield entry
        elif _is_absent(row, is_list, has_known):
            listing.facts.setdefault(key, None)
            yield entry
        elif entry.value == "installed" and is_list and (row.is_known or row.name in amid):
            listing.facts.setdefault(key, UNREADABLE)
            yield entry


def _amid_packages(run: list[Entry], rows: list[Row]) -> set[str]:
    """The names that have a package on either side, in a list that has several."""
    sure = {
        id(row.entry)
        for row in rows
        if _RELEASE.match(row.version) or row.entry.value.lower() in vocabulary()["absent"]
    }
    between = {
        id(entry)
        for above, entry, below in zip(run, run[1:], run[2:], strict=False)
        if {id(above), id(below)} <= sure
        and len({(each.shape, each.line.indent) for each in (above, entry, below)}) == 1
    }
    return {
        row.name
        for row in rows
        if id(row.entry) in between
        and len(sure) >= _LIST_LENGTH - 1
        and not pattern("setting").search(row.entry.label)
    }


def _row(entry: Entry) -> Row | None:
    if entry.shape == "pin" or not entry.label or _FACT.match(entry.name):
        return None
    known = entry.package
    name, words = entry.name, entry.label.split()
    # "Rasa SDK version" is that of rasa-sdk, but "Cython Build version" is no package's.
    if entry.asks_for_a_version and entry.shape == "labelled" and len(words) == 2:
        is_plain = not {*words} & (vocabulary()["labels"].keys() - {"sdk", "core"})
        name = name.replace(" ", "-") if is_plain and not pattern("doubt").search(name) else name
    is_ignored = not known and name.lower() in vocabulary()["labels"]
    if is_ignored and name != entry.written:
        return None
    if known or re.fullmatch(r"[A-Za-z][\w.-]{1,99}", name, re.ASCII):
        return Row(entry, known or normalize(name), version_in(entry), bool(known))
    return None


def _is_version(row: Row, is_list: bool, is_vouched: bool) -> bool:
    if row.is_known:
        is_major = row.entry.asks_for_a_version and re.fullmatch(r"[1-9]\d?|20\d{4,6}", row.version)
        return "." in row.version or bool(is_major) or (is_list and len(row.version) > 1)
    is_measure = _ADDRESS_OR_MEASURE.match(row.version) and not row.entry.asks_for_a_version
    if "." not in row.version or is_measure:
        return False
    # A setting would have a colon or an equals sign.
    is_bullet = row.entry.shape == "words" and row.entry.line.text[0] in "-*"
    is_plain = row.entry.asks_for_a_version or is_bullet or _RELEASE.match(row.version)
    return is_list or (is_vouched and bool(is_plain))


def _is_a_word(entry: Entry) -> bool:
    """A label such as ``Observed:`` is more likely English than a package's name."""
    return entry.shape != "columns" and bool(re.fullmatch("[A-Z][a-z]+", entry.written))


def _is_absent(row: Row, is_list: bool, has_known: bool) -> bool:
    words = re.sub(r"^[<(\[]|[>)\]].*| \(.*|\.$", "", row.entry.value.lower())
    if words in vocabulary()["absent"]:
        # SGLang looks a module's name up among the distributions, and so never finds it.
        is_sure = words != "module not found" or row.name == normalize(row.entry.written)
        return is_sure and has_known
    # Settings are None too, but they are indented under a heading of their own.
    is_setting = not row.is_known and "config" in row.entry.heading
    return (
        words in vocabulary()["absent in a list"]
        and not is_setting
        and (is_list or (row.is_known and has_known and words == "not found"))
    )


def _add(listing: Listing, key: str, version: str) -> None:
    if listing.facts.get(key) is not None:
        return
    listing.facts[key] = version
    name = key.partition(".")[2]
    # People write 2.1 for 2.1.2, and cv2 gives three of its distribution's four numbers.
    numbers = 3 if name == "opencv-python" else 2 if listing.is_typed else 0
    if re.fullmatch(r"[\d.]+", version) and version.count(".") < numbers:
        listing.add_series(key, version)
    if others := vocabulary()["providers"].get(name):
        listing.providers[key] = [f"package.{other}" for other in others]
