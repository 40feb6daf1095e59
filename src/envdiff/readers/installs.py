"""What the logs of pip, uv, Poetry and conda say was installed, and a diff of two listings."""

from __future__ import annotations

import re

from envdiff.agent.shared.names import normalize
from envdiff.readers import conda
from envdiff.readers.listing import NAME, VERSION, Listing, Reading
from envdiff.readers.pasted import Line

_BUILD_STEP = re.compile(r"^#\d+ [\d.]+ +")
_CHANGE = re.compile(rf"([-+~]) ?({NAME})==({VERSION})(?: \(from (\S+)\))?")
_UV_SUMMARY = re.compile(r"(?:Resolved|Prepared|Installed|Uninstalled|Audited) \d+ packages? in ")
_STATEMENTS = (
    re.compile(rf"Requirement already satisfied: ({NAME}).* \(({VERSION})\)"),
    re.compile(rf"[-\u2022] (?:Installing|Updating|Downgrading) ({NAME}) \((?:.* )??({VERSION})\)"),
)
_PROGRESS = re.compile(
    r"(?:Collecting|Downloading|Using cached|Installing collected|Attempting uninstall"
    r"|Found existing|Uninstalling|Successfully uninstalled|Looking in|Using Python) |\u2501"
)


def read_log(lines: list[Line]) -> Reading:
    """Later lines outrank earlier ones, since a log tells of changes."""
    listing, unread = Listing("pip-log"), []
    texts = [_BUILD_STEP.sub("", line.text[:100_000]) for line in lines]
    is_summed_up = any(map(_UV_SUMMARY.match, texts))
    # uv indents its changes by one space. A diff does not, and a list of bullets has no plus.
    is_uv = is_summed_up or any(
        line.indent == 1 and line.text[0] == "+" and _CHANGE.fullmatch(line.text) for line in lines
    )
    for line, text in zip(lines, texts, strict=True):
        stated = next(filter(None, (each.fullmatch(text[:2000]) for each in _STATEMENTS)), None)
        if is_uv and (change := _CHANGE.fullmatch(text)):
            listing.source = "uv-log"
            listing.facts[f"package.{normalize(change[2])}"] = (
                None if change[1] == "-" else change[3]
            )
            if change[1] != "-" and str(change[4]).startswith("git+"):
                listing.add_commit(change[2], change[4].partition("#")[0].rpartition("@")[2])
        elif text.startswith("Successfully installed "):
            for word in text.split()[2:]:
                if wheel := re.fullmatch(rf"({NAME})-(\d[\w.+!]{{0,199}})", word):
                    listing.facts[f"package.{normalize(wheel[1])}"] = wheel[2]
        elif "::" in text and (package := conda.parse_url(_as_address(text))):
            listing.source = "conda-log"
            listing.facts |= conda.facts_of([package])
        elif stated:
            listing.facts[f"package.{normalize(stated[1])}"] = stated[2]
        elif not _UV_SUMMARY.match(text) and not _PROGRESS.match(text):
            unread.append(line)
    return ([listing], unread) if listing.facts else ([], lines)


def _as_address(text: str) -> str:
    """conda ends each line of its plan with ``channel/subdir::name-version-build``."""
    return text.split()[-1].replace("::", "/") + ".conda" if " " in text else ""


def read_diff(lines: list[Line]) -> Reading:
    """Two environments, of which it shows the lines that differ and a few that don't."""
    sides = {"-": Listing("diff"), "+": Listing("diff")}
    changes = [change for change in (_CHANGE.fullmatch(line.text) for line in lines) if change]
    names = [{normalize(change[2]) for change in changes if change[1] == sign} for sign in sides]
    if not names[0] & names[1]:
        return [], lines
    unread = []
    for line in lines:
        pin = _CHANGE.fullmatch(line.text) or _CHANGE.fullmatch(f"~{line.text}")
        for sign, listing in sides.items():
            if pin and pin[1] in (sign, "~"):
                listing.facts[f"package.{normalize(pin[2])}"] = pin[3]
        unread += [line] * (not pin)
    for listing in sides.values():
        listing.facts = {f"package.{name}": None for name in names[0] | names[1]} | listing.facts
    return [*sides.values()], unread
