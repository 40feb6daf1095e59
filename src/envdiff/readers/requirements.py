"""``pip freeze`` and requirements files.

``packaging`` refuses versions from before PEP 440, which real listings still have.
"""

from __future__ import annotations

import itertools
import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from envdiff.agent.shared.names import normalize
from envdiff.common.versions import is_range
from envdiff.knowledge.catalogue import catalogued
from envdiff.model.fingerprint import UNREADABLE
from envdiff.readers.listing import NAME, VERSION, Listing, Pins, Reading, mapping, sequence
from envdiff.readers.pasted import Line, joined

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
    """Or a range."""
    marker: str = ""
    commit: str | None = ""
    """Of a repository, or its branch. None for a release, and empty if that is not known."""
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
    # People write it, but the project of that name on PyPI only says to install torch.
    name = "torch" if name == "pytorch" else name
    if bracketed := re.fullmatch(r"\(([<>=!~][^()]*)\)", rest):
        extras, rest = "()", bracketed[1]
    if pin := _PIN.fullmatch(rest):
        return Requirement(name, pin[1], commit=None, frozen=not extras)
    if rest.startswith("@") and _LOCATION.match(rest[1:].strip()):
        return _from_location(rest[1:].strip(), name)
    if not rest or _RANGE.fullmatch(rest):
        return Requirement(name, rest.replace(" ", "").rstrip(",") or UNREADABLE, frozen=False)
    return None


def _from_location(location: str, name: str) -> Requirement:
    """Only a name, a version and a commit are kept: the rest may hold a token."""
    address = re.split("[#?]", location, maxsplit=1)[0]
    if egg := re.search(rf"[#&]egg=({NAME})", location):
        name = name or normalize(re.split(r"-\d", egg[1])[0])
    archive = _ARCHIVE.fullmatch(unquote(re.split(r"[/\\]", address)[-1][:300]))
    if archive and name in ("", normalize(archive[1])):
        return Requirement(normalize(archive[1]), archive[2])
    is_repository = re.match(r"(?:git|hg|svn|bzr)\+", address)
    return Requirement(name, commit=address.rpartition("@")[2] if is_repository else "")


def add_requirement(pins: Pins, requirement: Requirement) -> None:
    if not requirement.name:
        pins.listing.skipped += 1
        return
    pins.add(f"package.{requirement.name}", requirement.version, requirement.marker)
    if requirement.commit != "" and not requirement.marker:
        pins.listing.add_commit(requirement.name, requirement.commit)


def read_project(document: dict[str, Any]) -> Listing:
    """pyproject.toml, less its extras and groups."""
    project = mapping(document["project"])
    pins = Pins(Listing("pyproject"))
    for text in sequence(project.get("dependencies")):
        add_requirement(pins, parse_requirement(str(text)) or Requirement(""))
    python = str(project.get("requires-python")).replace(" ", "")
    if _RANGE.fullmatch(python):
        pins.add("python.version", python)
    pins.settle()
    return pins.listing


def read_requirements(lines: list[Line]) -> Reading:
    """A line of prose between two pins of one package starts another listing."""
    starts, prose = [0], 0
    seen: dict[str, int] = {}
    for index, line in enumerate(lines):
        if pin := re.fullmatch(rf"({NAME})=={VERSION}", line.text):
            if starts[-1] <= seen.get(normalize(pin[1]), -1) < prose:
                starts.append(prose)
            seen[normalize(pin[1])] = index
        elif not parse_requirement(line.text) or re.fullmatch(NAME, line.text):
            prose = index
    readings = [_read_one(lines[a:b]) for a, b in itertools.pairwise([*starts, len(lines)])]
    return [x for found, _ in readings for x in found], [x for _, rest in readings for x in rest]


def _read_one(lines: list[Line]) -> Reading:
    listing = Listing("pip-freeze")
    found: list[Requirement] = []
    unread: list[Line] = []
    words: list[Line] = []
    frozen = True
    announced: Requirement | None = None
    in_via = False
    for line in joined(lines):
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

    # In code or prose, `loss<2` is no requirement.
    pinned = sum(
        not (is_range(each.version) and unread and not catalogued().get(each.name))
        for each in found
        if each.version != UNREADABLE or each.commit
    )
    if not pinned or (pinned < 3 and len(unread) + len(words) > 3 * len(found) + 2):
        return [], lines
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
    listing.line = next((line.number for line in lines if "==" in line.text), 0)
    return [listing], unread
