"""Which labels in a report are packages. ``lr: 0.001`` and ``host: 10.0.0.1`` are not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from envdiff.agent.shared.names import normalize
from envdiff.readers.entries import Entry, known_package, vocabulary
from envdiff.readers.listing import Listing

# The label's own word may come again, or git's description of the commit; a remark may follow.
VERSION_AND_REMARK = re.compile(
    r"(?:\W{0,3}v\S+-g[0-9a-f]+\W{1,4}|(?P<again>[A-Za-z][\w-]*?)(?: ?==? ?|[ -]))?v?"
    r"(?P<version>\d+(?:\.\d+)*(?:[.+-]?[a-z][\w.+-]*?|\+[\w.]+?|-\d{4,})??)"
    r"(?:\.[x*])?\.?(?:$|\s*[(\[{@|,;<>'\uff08=!~#]"
    r"|\s+(?:[-/\\]|[A-Z]:\\"
    r"|(?:with|from|via|on|built|installed|cuda|cu\d+|cpu|gpu|for|pypi_0)\b))",
    re.I,
)
NOT_ONE_VALUE = re.compile(
    r"\be\.g\b|^(?i:not?|any|all|both) |^[<>]=? ?\d|^[\d.]+\+(?:\s|$)"
    r"|\bor (?:later|newer|higher|above)"
    r"|^[^(\[]*?\d\.[\dx][\w.+]*\s*(?:[,/&~]|->|\u2192|- |and|or|to|vs\.?)\s*v?\d+\.\d"
)
_RELEASE = re.compile(r"\d+\.\d+(?:\.\d|\.?(?:dev|post|rc)\d)")
"""What no setting or measurement looks like."""
_ADDRESS_OR_MEASURE = re.compile(
    r"(?:\d{1,3}\.){3}\d{1,3}$|0\.0\d|\d+\.\d{4}|[\d.]+e-?\d|[\d.]+[a-z]+$"
)
# `envdiff show` lists facts in this shape too.
_FACT = re.compile(r"(?:package|library|build|python|os|libc|[cg]pu|cuda|blas|limits|env)\.")
_STUBS = ("sklearn 0.0", "bs4 0.0")
_LIST_LENGTH = 4


class Row(NamedTuple):
    entry: Entry
    name: str
    version: str
    is_known: bool


def version_in(entry: Entry) -> str:
    match = VERSION_AND_REMARK.match(entry.answer)
    if not match or NOT_ONE_VALUE.search(entry.answer):
        return ""
    if re.search(rf"(?i)(?:,|and|or|vs\.?|to) {re.escape(entry.label)} ?\d", entry.answer):
        return ""
    again = (match["again"] or "version").lower()
    own = known_package(entry.label) or entry.label
    return (
        match["version"][:200]
        if again in ("version", entry.label) or known_package(again) == own
        else ""
    )


def add_packages(listing: Listing, run: list[Entry], *, is_vouched: bool) -> Iterator[Entry]:
    """Gives the entries that it read. ``is_vouched`` if the run is known to be about a machine."""
    rows = [row for row in map(_row, run) if row]
    versions = [row.version for row in rows if row.version]
    exact = sum(bool(_RELEASE.match(version)) for version in versions)
    known = sum(row.is_known and "." in row.version for row in rows)
    has_known = known > 0
    is_list = not listing.is_typed or (exact >= _LIST_LENGTH and 2 * exact > len(versions))
    headings = (*vocabulary()["package headings"],)
    is_list |= any(not entry.answer and entry.label.endswith(headings) for entry in run[:1])
    # Among settings, `timm: 0.5` is one too.
    has_settings = any(not row.is_known and row.version.count(".") == 1 for row in rows)
    if has_settings and not is_list and not is_vouched:
        rows = [row for row in rows if row.version.count(".") != 1 or _is_named_one(row)]
    if listing.is_typed and known < _LIST_LENGTH - 1:
        rows = [row for row in rows if row.is_known or not _is_a_word(row.entry)]
    # An issue's form asks for each version in a section of its own.
    is_about_a_machine = bool(listing.facts.keys() & {"python.version", "os.system"})
    spellings = {normalize(row.entry.written) for row in rows}
    for row in rows:
        entry, key = row.entry, f"package.{row.name}"
        is_asked = is_about_a_machine and _is_named_one(row)
        if _is_version(row, is_list, is_vouched or has_known or is_asked):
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


def _row(entry: Entry) -> Row | None:
    if entry.shape == "pin" or not entry.label or _FACT.match(entry.name):
        return None
    known = entry.package
    if known or re.fullmatch(r"[A-Za-z][\w.-]{1,99}", entry.name):
        return Row(entry, known or normalize(entry.name), version_in(entry), bool(known))
    return None


def _is_version(row: Row, is_list: bool, is_vouched: bool) -> bool:
    if row.is_known:
        return "." in row.version or (is_list and len(row.version) > 1)
    if "." not in row.version or _ADDRESS_OR_MEASURE.match(row.version):
        return False
    return is_list or (is_vouched and bool(_is_named_one(row) or _RELEASE.match(row.version)))


def _is_a_word(entry: Entry) -> bool:
    """A label such as ``Observed:`` is more likely English than a package's name."""
    return entry.shape != "columns" and bool(re.fullmatch("[A-Z][a-z]+", entry.written))


def _is_named_one(row: Row) -> bool:
    return "version" in row.entry.written.lower()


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
    if re.fullmatch(r"[\d.]+", version) and version.count(".") + 1 == numbers:
        listing.add_series(key, version)
    if others := vocabulary()["providers"].get(name):
        listing.providers[key] = [f"package.{other}" for other in others]
