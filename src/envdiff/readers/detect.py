"""Finds every listing in a text by its content, and makes one fingerprint of them."""

from __future__ import annotations

import dataclasses
import re
from collections import Counter
from collections.abc import Callable, Iterator

from envdiff.common.documents import MalformedError
from envdiff.common.errors import EnvdiffError
from envdiff.model.evidence.environment import Notice
from envdiff.model.fingerprint import Fingerprint
from envdiff.readers import collect_env, conda, nvidia_smi, pip, show_versions, structured
from envdiff.readers.listing import Listing, merge
from envdiff.readers.pasted import Block, Line, blocks
from envdiff.readers.requirements import read_requirements

MAX_LISTINGS = 50
MAX_SECTIONS = 2_000
MAX_TEXT_LINES = 100_000
"""Outside JSON, TOML and YAML, where each line is offered to several readers."""

Reader = Callable[[list[Line]], tuple[Listing | None, list[Line]]]
"""Gives what it learnt, if the lines are its own, and the lines that it did not understand."""

_HEADED: dict[Reader, re.Pattern[str]] = {
    collect_env.read: re.compile(collect_env.HEADER),
    conda.read_lines: re.compile(conda.HEADER),
    nvidia_smi.read: re.compile(nvidia_smi.HEADER),
    pip.read_table: re.compile(pip.TABLE_HEADER),
    show_versions.read_hugging_face: re.compile(show_versions.HUGGING_FACE_HEADER),
    show_versions.read_pandas: re.compile(show_versions.PANDAS_HEADER),
    show_versions.read_sklearn: re.compile(show_versions.SKLEARN_HEADER),
}
# Comments, rules, and the date above nvidia-smi's table.
_LAYOUT = re.compile(r"#.*|[-+=]+|\w{3} \w{3} +\d+ [\d:]{8} \d{4}")
_HEADLESS: tuple[Reader, ...] = (conda.read_lines, pip.read_bare_rows, read_requirements)


def read_anything(text: str) -> Fingerprint:
    if not text or text.isspace():
        raise EnvdiffError("is empty; did the command that wrote it fail?")
    scan = _Scan()
    found = blocks(text)
    for block in found:
        scan.read(block)
    # A pin or two in the midst of prose is a quotation.
    if scan.skipped and len(found) > 1:
        for listing in scan.listings:
            if listing.source == "pip-freeze" and len(listing.facts) < 3:
                listing.complete.clear()
    if scan.fingerprints:
        return _only_fingerprint(scan)
    if scan.listings:
        return merge(scan.listings, scan.skipped)
    raise scan.trouble or EnvdiffError(
        "not a fingerprint or a listing that envdiff reads, or one without versions; give it "
        "the output of `envdiff snapshot`, `pip freeze` or `conda list`, or a lock file"
    )


def _only_fingerprint(scan: _Scan) -> Fingerprint:
    """A fingerprint keeps its id wherever it is pasted, so nothing is merged into it."""
    first = scan.fingerprints[0]
    if len({fingerprint.id for fingerprint in scan.fingerprints}) > 1:
        raise EnvdiffError("ambiguous: it holds several fingerprints; keep one in each file")
    if not scan.listings:
        return first
    sources = ", ".join(dict.fromkeys(listing.source for listing in scan.listings))
    warning: Notice = {
        "id": "skipped-lines",
        "message": f"read the fingerprint, and skipped {sources}",
    }
    warnings = [*first.evidence.get("warnings", []), warning]
    return dataclasses.replace(first, evidence={**first.evidence, "warnings": warnings})


class _Scan:
    def __init__(self) -> None:
        self.fingerprints: list[Fingerprint] = []
        self.listings: list[Listing] = []
        self.skipped: list[int] = []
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
        self.skipped += [line.number for line in loose if not _LAYOUT.fullmatch(line.text)]
        if block.partial:
            for listing in self.listings[known:]:
                listing.complete.clear()

    def _count(self, things: str, more: int, limit: int) -> None:
        self.counts[things] += more
        if self.counts[things] > limit:
            raise EnvdiffError(f"too many {things}: the limit is {limit:,}; is it the right file?")

    def _try(self, reader: Reader, lines: list[Line]) -> list[Line]:
        listing, unread = reader(lines)
        return unread if listing and self._keep(listing) else lines

    def _keep(self, listing: Listing) -> bool:
        if not listing.facts and not listing.candidates:
            self.trouble = EnvdiffError(f"looks like {listing.source}, but lists nothing")
            return False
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
            self.skipped += [line.number for line in lines]
            return
        if isinstance(found, Fingerprint):
            self.fingerprints.append(found)
        else:
            self._keep(found)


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
