"""Finds every listing in a text by its content, and makes one fingerprint of them."""

from __future__ import annotations

import dataclasses
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from envdiff.common import log
from envdiff.common.documents import MalformedError
from envdiff.common.errors import EnvdiffError
from envdiff.model.evidence.environment import Notice
from envdiff.model.fingerprint import Fingerprint
from envdiff.readers import conda, dockerfile, installs, nvidia_smi, pip, report, structured
from envdiff.readers.listing import Listing, Reading
from envdiff.readers.merging import environments, merge
from envdiff.readers.pasted import Block, Line, blocks
from envdiff.readers.requirements import read_requirements

MAX_LISTINGS = 50
MAX_SECTIONS = 2_000
MAX_TEXT_LINES = 100_000
"""Outside JSON, TOML and YAML, where each line is offered to several readers."""

_A_FEW_PINS = 15
_LONGEST_REPORT = 2_000

Reader = Callable[[list[Line]], Reading]

_HEADED: dict[Reader, re.Pattern[str]] = {
    conda.read_lines: re.compile(conda.HEADER),
    nvidia_smi.read: re.compile(nvidia_smi.HEADER),
    pip.read_table: re.compile(pip.TABLE_HEADER),
}
# Each gets the lines that those before it left.
_HEADLESS: tuple[Reader, ...] = (
    *(dockerfile.read, installs.read_log, installs.read_diff),
    *(conda.read_lines, pip.read_legacy, report.read, read_requirements),
)
# Comments, rules, and the date above nvidia-smi's table.
_LAYOUT = re.compile(r"#.*|[-+=|: ]+|\w{3} \w{3} +\d+ [\d:]{8} \d{4}")
_CHATTER = re.compile(r"\[notice\]|WARNING|DEPRECATION|Using Python|You (?:are|should)|.*[$>%]$")


def read_anything(text: str, *, may_be_two: bool = False) -> list[Fingerprint]:
    if not text or text.isspace():
        raise EnvdiffError("is empty; did the command that wrote it fail?")
    scan = _Scan()
    for block in blocks(text):
        scan.read(block)
    if scan.fingerprints:
        return _only_fingerprints(scan, 1 + may_be_two)
    if not scan.listings:
        raise scan.trouble or EnvdiffError(
            "not a fingerprint or a listing that envdiff reads, or one without versions; give it "
            "the output of `envdiff snapshot`, `pip freeze` or `conda list`, or a lock file"
        )
    # A few pins in the midst of prose are a quotation.
    for listing in scan.unannounced if scan.has_prose else ():
        if len(listing.facts) < _A_FEW_PINS:
            listing.complete.clear()
    listings = sorted(scan.listings, key=lambda listing: listing.line)
    return environments(listings, scan.skipped) if may_be_two else [merge(listings, scan.skipped)]


def _only_fingerprints(scan: _Scan, most: int) -> list[Fingerprint]:
    """A fingerprint keeps its id wherever it is pasted, so nothing is merged into it."""
    distinct = [*{fingerprint.id: fingerprint for fingerprint in scan.fingerprints}.values()]
    if len(distinct) > most:
        raise EnvdiffError("ambiguous: it holds several fingerprints; keep one in each file")
    # The summary above a fingerprint reads as a typed list.
    sources = ", ".join(dict.fromkeys(each.source for each in scan.listings if not each.is_typed))
    if not sources:
        return distinct
    warning: Notice = {
        "id": "skipped-lines",
        "message": f"read the fingerprint, and skipped {sources}",
    }
    first = distinct[0]
    warnings = [*first.evidence.get("warnings", []), warning]
    noted = dataclasses.replace(first, evidence={**first.evidence, "warnings": warnings})
    return [noted, *distinct[1:]]


class _Scan:
    def __init__(self) -> None:
        self.fingerprints: list[Fingerprint] = []
        self.listings: list[Listing] = []
        self.skipped: list[int] = []
        self.has_prose = False
        self.unannounced: list[Listing] = []
        """Pins that nothing shows to be the output of pip freeze."""
        self.trouble: EnvdiffError | None = None
        """Why some data was not read. An issue may quote a config, so it waits until the end."""
        self.counts: Counter[str] = Counter()

    def read(self, block: Block) -> None:
        known = len(self.listings)
        loose = []
        text = self._without_documents(block.lines)
        self._count("lines of text", len(text), MAX_TEXT_LINES)
        for reader, lines in _sections(text):
            self._count("headers", reader is not None, MAX_SECTIONS)
            loose += self._try(reader, lines) if reader else lines
        for reader in _HEADLESS:
            loose = self._try(reader, loose) if loose else loose
        skipped = [line for line in loose if not _LAYOUT.fullmatch(line.text)]
        self.skipped += [line.number for line in skipped]
        self.has_prose |= not all(_CHATTER.match(line.text[:300]) for line in skipped)
        is_frozen = block.announced or any(" @ file:" in line.text for line in text)
        for listing in self.listings[known:]:
            if block.partial:
                listing.complete.clear()
            if listing.source == "pip-freeze" and not is_frozen:
                self.unannounced.append(listing)

    def _count(self, things: str, more: int, limit: int) -> None:
        self.counts[things] += more
        if self.counts[things] > limit:
            raise EnvdiffError(f"too many {things}: the limit is {limit:,}; is it the right file?")

    def _try(self, reader: Reader, lines: list[Line]) -> list[Line]:
        listings, unread = reader(lines)
        why = (
            "its header"
            if reader in _HEADED and _HEADED[reader].match(lines[0].text)
            else "its lines"
        )
        kept = [self._keep(listing, lines[0], why) for listing in listings]
        return unread if any(kept) else lines

    def _keep(self, listing: Listing, first: Line, why: str) -> bool:
        if not listing.facts and not listing.candidates:
            self.trouble = EnvdiffError(f"looks like {listing.source}, but lists nothing")
            return False
        listing.line = listing.line or first.number
        count = len(listing.facts)
        log.debug("line %d: read %d facts as %s, by %s", listing.line, count, listing.source, why)
        self.listings.append(listing)
        self._count("listings", 1, MAX_LISTINGS)
        return True

    def _without_documents(self, lines: list[Line]) -> list[Line]:
        others: list[Line] = []
        while span := structured.find(lines):
            self._count("documents", 1, MAX_LISTINGS)
            others += lines[: span.start]
            self._read_document(lines[span.start : span.end], span.language)
            lines = lines[span.end :]
        return others + lines

    def _read_document(self, lines: list[Line], language: str) -> None:
        try:
            found = structured.read(lines, language)
        except (MalformedError, structured.ForeignError) as error:
            if isinstance(error, MalformedError) and _matters(lines, language):
                raise
            self.trouble = self.trouble or error
            # A tool's report says what it says, however much of its end was cut off.
            salvage = partial(report.read, tools_only=True)
            unread = self._try(salvage, lines) if len(lines) < _LONGEST_REPORT else lines
            self.skipped += [line.number for line in unread]
            return
        if isinstance(found, Fingerprint):
            log.debug("line %d: read a fingerprint", lines[0].number)
            self.fingerprints.append(found)
        else:
            self._keep(found, lines[0], f"the fields of its {language}")


def _matters(lines: list[Line], language: str) -> bool:
    """Whether a broken document was meant as the input, and is not some log or code."""
    return language != "JSON" or any('"facts"' in line.text for line in lines)


def _sections(lines: list[Line]) -> Iterator[tuple[Reader | None, list[Line]]]:
    """Cuts at each header. A format may have several, and starts again when one repeats."""
    current: Reader | None = None
    start = 0
    seen: set[str] = set()
    for index, line in enumerate(lines):
        for reader, header in _HEADED.items():
            if match := header.match(line.text):
                if reader is not current or match[0] in seen:
                    yield current, lines[start:index]
                    current, start, seen = reader, index, set()
                seen.add(match[0])
                break
    yield current, lines[start:]
