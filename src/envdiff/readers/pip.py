"""``pip list`` as a table or JSON, and ``pip inspect``; uv prints the same."""

from __future__ import annotations

import re
from typing import Any

from envdiff.readers.listing import (
    NAME,
    VERSION,
    Listing,
    Reading,
    mapping,
    package_key,
    sequence,
    version_or_unreadable,
)
from envdiff.readers.machine import add_system, add_text
from envdiff.readers.pasted import Line

TABLE_HEADER = (
    r"Package\s+Version(?:\s+(?:Build(?!\s+Size)|Editable|Location|Installer|Latest)\b.*)?$"
)

_ROW = re.compile(rf"({NAME})\s+({VERSION})(?:\s+(?:\d\S*|[/~.].*|[A-Za-z]:[\\/].*))?")
_WIDE_ROW = re.compile(rf"({NAME})\s+({VERSION})(?:\s.*)?")
_DOTTED_ROW = re.compile(rf"({NAME})\s+((?=\d+\.\d){VERSION})")
_LEGACY_ROW = re.compile(rf"({NAME}) \(({VERSION})(?:, .*)?\)")


def read_table(lines: list[Line]) -> Reading:
    header = lines[0].text.split()
    rows = [line for line in lines[1:] if line.text.strip("- \t")]
    listing, unread = _read_rows(rows, _WIDE_ROW if len(header) > 2 else _ROW)
    # `--outdated` adds this column, and drops the packages that are up to date.
    if "Latest" not in header and not any(_DOTTED_ROW.match(line.text) for line in unread):
        listing.complete.add("package.*")
    return [listing], unread


def read_legacy(lines: list[Line]) -> Reading:
    """The layout of pip 9, which had no header."""
    matched = sum(bool(_LEGACY_ROW.fullmatch(line.text)) for line in lines)
    if matched <= 10 and (matched < 2 or 2 * matched < len(lines)):
        return [], lines
    listing, unread = _read_rows(lines, _LEGACY_ROW)
    if "package.pip" in listing.facts:
        listing.complete.add("package.*")
    return [listing], unread


def _read_rows(lines: list[Line], row: re.Pattern[str]) -> tuple[Listing, list[Line]]:
    listing, unread = Listing("pip-list"), []
    for line in lines:
        if (match := row.fullmatch(line.text)) and (key := package_key(match[1])):
            listing.add(key, match[2])
        else:
            unread.append(line)
    return listing, unread


def read_json(rows: list[Any]) -> Listing:
    listing = Listing("pip-list-json")
    for row in map(mapping, rows):
        _add(listing, row)
    if not listing.skipped and not any("latest_version" in row for row in rows):
        listing.complete.add("package.*")
    return listing


def read_inspect(document: dict[str, Any]) -> Listing:
    listing = Listing("pip-inspect")
    for entry in sequence(document["installed"]):
        metadata = mapping(mapping(entry).get("metadata"))
        if _add(listing, metadata):
            origin = mapping(entry.get("direct_url"))
            if "dir_info" not in origin:
                listing.add_commit(
                    metadata["name"], mapping(origin.get("vcs_info")).get("commit_id")
                )
            needs = sequence(metadata.get("requires_dist"))
            listing.depends(metadata["name"], (n for n in needs if "extra ==" not in str(n)))
    if not listing.skipped:
        listing.complete.add("package.*")
    markers = mapping(document.get("environment"))
    add_text(listing, "python.version", markers.get("python_full_version"))
    add_text(listing, "python.implementation", markers.get("platform_python_implementation"))
    add_system(listing, f"{markers.get('platform_system')} {markers.get('platform_machine')}")
    if listing.facts.get("os.system") == "Linux":
        add_text(listing, "os.kernel", markers.get("platform_release"))
    return listing


def _add(listing: Listing, row: dict[str, Any]) -> bool:
    if key := package_key(row.get("name")):
        listing.add(key, version_or_unreadable(row.get("version")))
    else:
        listing.skipped += 1
    return key is not None
