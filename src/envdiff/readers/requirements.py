"""``pip freeze`` and requirements files.

``packaging`` refuses versions from before PEP 440, which real listings still have.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from envdiff.agent.shared.names import normalize
from envdiff.knowledge.catalogue import catalogued
from envdiff.model.fingerprint import UNREADABLE
from envdiff.readers.listing import NAME, VERSION, Listing, Pins
from envdiff.readers.pasted import Line

_NAMED = re.compile(rf"({NAME}) ?(\[[\w ,.-]*\])? ?(.*)")
_PIN = re.compile(rf"===? ?({VERSION})")
_RANGE = re.compile(r"(?:(?:[<>]=?|[=!~]=) ?[0-9][\w.*+!-]{0,99}(?: ?, ?|$)){1,20}")
_LOCATION = re.compile(r"[a-z+]{2,12}://|file:|git\+|\.\.?(?:[/\\\[]|$)|/|[A-Za-z]:[/\\]")
_ARCHIVE = re.compile(rf"({NAME}?)-(\d[\w.+!]{{0,99}})(?:-[\w.-]+\.whl|\.tar\.gz|\.zip)")
_MARKER = re.compile(r"""[( ]*['"a-z][\w .'"()<>=!~,*+-]{3,5000}""")
_OPTION = re.compile(r"-[rcif] ?\S|--[a-z]{2}[a-z-]*(?:[ =]|$)")
_EDITABLE = re.compile(rf"#+ ?Editable .{{0,80}}\(({NAME})==({VERSION})\)")
_FREEZE_OMITS = ("pip", "setuptools", "wheel", "distribute", "argparse", "wsgiref")


class Requirement(NamedTuple):
    name: str
    """Empty for a folder or a repository that is given no name."""
    version: str = UNREADABLE
    marker: str = ""
    commit: str = ""
    frozen: bool = True
    """``pip freeze`` could have printed it."""


def parse_requirement(text: str) -> Requirement | None:
    if len(text) > 20_000:
        return None
    text = " ".join(text.split()).partition(" #")[0]
    text, hashed, _ = text.partition(" --hash")
    text, _, marker = (part.strip() for part in text.partition(";"))
    if marker and not (_MARKER.fullmatch(marker) and re.search("['\"]", marker)):
        return None
    if (found := _parse_target(text)) is None:
        return None
    return found._replace(marker=marker, frozen=found.frozen and not marker and not hashed)


def _parse_target(text: str) -> Requirement | None:
    if editable := re.match(r"(?:-e|--editable)[ =]", text):
        return _from_location(text[editable.end() :], "")
    if _LOCATION.match(text) or (text.endswith(".whl") and " " not in text and "@" not in text):
        found = _from_location(text, "")
        return found._replace(frozen=False) if found.name or text.startswith("git+") else None
    if not (named := _NAMED.fullmatch(text)):
        return None
    name, extras, rest = normalize(named[1]), named[2], named[3]
    if pin := _PIN.fullmatch(rest):
        return Requirement(name, pin[1], frozen=not extras)
    if rest.startswith("@") and _LOCATION.match(rest[1:].strip()):
        return _from_location(rest[1:].strip(), name)
    if not rest or _RANGE.fullmatch(rest):
        return Requirement(name, frozen=False)
    return None


def _from_location(location: str, name: str) -> Requirement:
    """Only a name, a version and a commit are kept: the rest may hold a token."""
    address = re.split("[#?]", location, maxsplit=1)[0]
    commit = re.search(r"@([0-9a-f]{40})$", address)
    if egg := re.search(rf"[#&]egg=({NAME})", location):
        name = name or normalize(re.split(r"-\d", egg[1])[0])
    archive = _ARCHIVE.fullmatch(unquote(re.split(r"[/\\]", address)[-1][:300]))
    if archive and name in ("", normalize(archive[1])):
        return Requirement(normalize(archive[1]), archive[2])
    return Requirement(name, commit=commit[1] if commit else "")


def add_requirement(pins: Pins, requirement: Requirement) -> None:
    if not requirement.name:
        pins.listing.skipped += 1
        return
    pins.add(f"package.{requirement.name}", requirement.version, requirement.marker)
    if requirement.commit and not requirement.marker:
        pins.listing.facts[f"build.{requirement.name}.commit"] = requirement.commit


def read_requirements(lines: list[Line]) -> tuple[Listing | None, list[Line]]:
    listing = Listing("pip-freeze")
    found: list[Requirement] = []
    unread: list[Line] = []
    words: list[Line] = []
    frozen = True
    announced: Requirement | None = None
    in_via = False
    for line in _joined(lines):
        if line.text.startswith("#"):
            comment = line.text.lstrip("# ")
            if editable := _EDITABLE.match(line.text):
                announced = Requirement(normalize(editable[1]), editable[2])
            elif found and (comment.split()[:1] == ["via"] or (in_via and line.indent)):
                frozen, in_via = False, True
                for parent in comment.removeprefix("via").split(","):
                    if re.fullmatch(NAME, parent.strip()):
                        listing.depends(parent.strip(), [found[-1].name])
            continue
        in_via = False
        if re.fullmatch(NAME, line.text):
            words.append(line)
        elif requirement := parse_requirement(line.text):
            found.append(announced if announced and line.text.startswith("-e") else requirement)
            announced = None
        elif _OPTION.match(line.text) and not line.text.startswith(("-r", "-c", "--requirement")):
            frozen = False
        else:
            # A pin that can't be read, or a file that isn't here, hides a package.
            frozen &= not re.match(rf"{NAME}(?: ?==| @)|-[rc] ", line.text)
            unread.append(line)

    pinned = sum(requirement.version != UNREADABLE for requirement in found)
    if not pinned or (pinned < 3 and len(unread) + len(words) > 3 * len(found) + 2):
        return None, lines
    # A lone word is a package inside a tidy file, but may be a heading or a greeting.
    inside = set() if unread else {line.number for line in lines[1:-1]}
    for word in words:
        if word.number in inside or catalogued().get(normalize(word.text)):
            found.append(Requirement(normalize(word.text), frozen=False))
        else:
            unread.append(word)
    strays = (re.search(rf"(?<![\w.-])({NAME})=={VERSION}$", line.text[-400:]) for line in unread)
    frozen &= {normalize(stray[1]) for stray in strays if stray} <= {each.name for each in found}
    pins = Pins(listing)
    for requirement in found:
        add_requirement(pins, requirement)
    pins.settle()
    if not frozen or not all(requirement.frozen for requirement in found):
        listing.source = "requirements"
        listing.unknown["package.*"] = "a requirements file does not say what else is installed"
    elif listing.skipped:
        listing.unknown["package.*"] = "an editable install in this listing has no name"
    else:
        listing.complete.add("package.*")
        listing.unknown = {f"package.{name}": "pip freeze leaves it out" for name in _FREEZE_OMITS}
    return listing, unread


def _joined(lines: list[Line]) -> Iterator[Line]:
    """Lines that end in a backslash, as one."""
    pending: list[Line] = []
    for line in lines:
        pending.append(line)
        continues = line.text.endswith(" \\") and not line.text.startswith("#")
        if not continues or line is lines[-1]:
            parts = [part.text.removesuffix(" \\") for part in pending]
            hashes = [part for part in parts if part.startswith("--hash")]
            kept = [part for part in parts if not part.startswith("--hash")] + hashes[:1]
            yield pending[0]._replace(text=" ".join(kept))
            pending = []
