"""conda's and mamba's listings, and environment files, MLflow's among them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from urllib.parse import unquote

from envdiff.agent.shared.names import conda_blas_vendor, conda_channel, conda_fact, normalize
from envdiff.common.versions import is_range
from envdiff.model.fingerprint import UNREADABLE
from envdiff.readers.listing import (
    NAME,
    Listing,
    Pins,
    Reading,
    mapping,
    sequence,
    version_or_unreadable,
)
from envdiff.readers.machine import add_system
from envdiff.readers.pasted import Line
from envdiff.readers.requirements import Requirement, add_requirement, parse_requirement

HEADER = (
    r"# packages in environment at|List of packages in environment|#?\s*Name\s+Version\s+Build"
    r"|Package\s+Version\s+Build\s+Size"
    r"|# This file may be used to create an environment|@EXPLICIT$|# platform: \w+-\w+$"
)

_WORD = r"[A-Za-z0-9_.+!]{1,200}"
_VERSION = r"\d[\w.+!-]{0,199}|custom"
_ROW = re.compile(rf"({NAME})\s+({_VERSION})\s+({_WORD}|<pip>|<develop>)(?:\s+(\S+)(?:\s+\S+)?)?")
_PIXI_ROW = re.compile(
    rf"({NAME})\s+({_VERSION})\s+(?:({_WORD})\s+)??(?:[\d.]+ \w+\s+)?(conda|pypi)\s+(\S+)"
)
_EXPORTED = re.compile(rf"(?:([\w.:/-]{{1,200}})::)?({NAME})==?({_WORD})=({_WORD})")
_ARCHIVE = re.compile(rf"({NAME})-({_WORD})-({_WORD})\.(?:conda|tar\.bz2)")
_SPEC = re.compile(rf"({NAME}) ?(?:(?:==?| ) ?(\d[\w.+!*]*)(?:[= ]([\w.+*]+))?|([<>=!~\[*].*))?")
_PIP_BUILDS = ("pypi_0", "<pip>", "<develop>", "dev_0")


class Package(NamedTuple):
    name: str
    version: str
    build: str = ""
    origin: str = ""
    """Its channel's name or address."""

    @property
    def from_pip(self) -> bool:
        return self.build in _PIP_BUILDS


def parse_row(text: str) -> Package | None:
    if pixi := _PIXI_ROW.fullmatch(text):
        return Package(pixi[1], pixi[2], "pypi_0" if pixi[4] == "pypi" else pixi[3] or "", pixi[5])
    if not (match := _ROW.fullmatch(text)):
        return None
    build = "pypi_0" if text.endswith(" pypi") else match[3]
    return Package(match[1], match[2], build, match[4] or "")


def parse_url(text: str) -> Package | None:
    address = text.partition("#")[0]
    match = _ARCHIVE.fullmatch(unquote(address.rpartition("/")[2][:300]))
    return Package(match[1], match[2], match[3], address) if match and "/" in address else None


def _parse_exported(text: str) -> Package | None:
    match = _EXPORTED.fullmatch(text)
    return Package(match[2], match[3], match[4], match[1] or "") if match else None


def parse_spec(text: str) -> Package | None:
    """A match spec. Its version may be a range, or not be given."""
    channel, _, spec = text.rpartition("::")
    match = _SPEC.fullmatch(spec) if len(text) < 1000 else None
    if not match:
        return None
    version, build = match[2] or "", match[3] or ""
    if match[1] == "python" and re.fullmatch(r"\d+\.\d+\.?\*", version):
        version = version.rstrip(".*")
    bounds = f"=={version.rstrip('.*')}.*" if version.endswith("*") else match[4] or ""
    ranged = parse_requirement("name" + re.sub(r"(?<=[\d*]) \S+$", "", bounds)) if bounds else None
    version = ranged.version if ranged else version_or_unreadable(version)
    return Package(match[1], version, "" if "*" in build else build, channel)


def facts_of(packages: Iterable[Package]) -> dict[str, str]:
    """What pip installed wins, since it overwrites what conda did."""
    facts: dict[str, str] = {}
    for package in sorted(packages, key=lambda p: (p.from_pip, -len(p.name), p.name)):
        key = key_of(package)
        if key is None or (key == "python.version" and package.version == UNREADABLE):
            continue
        facts[key] = UNREADABLE if is_range(package.version) else package.version
        build = f"build.{key.partition('.')[2]}.conda"
        if package.from_pip:
            facts.pop(build, None)
        elif package.build and key != "python.version":
            facts[build] = package.build
        if not package.from_pip and (vendor := conda_blas_vendor(package.name, package.build)):
            facts["blas.vendor"] = vendor
    if "package.numpy" in facts and "build.numpy.conda" not in facts:
        # A wheel brings its own BLAS, whatever conda has installed.
        facts.pop("blas.vendor", None)
    return facts


def key_of(package: Package) -> str | None:
    if package.from_pip:
        return f"package.{normalize(package.name)}"
    return "python.version" if package.name == "python" else conda_fact(package.name, package.build)


def listing_of(source: str, packages: list[Package], *, lists_pip: bool) -> Listing:
    listing = Listing(source, {**facts_of(packages)})
    for package in packages:
        key = key_of(package) or ""
        if package.from_pip:
            listing.absent_builds.add(("conda", normalize(package.name)))
        elif package.build:
            channel, subdir = conda_channel(package.origin)
            listing.conda[package.name] = {
                "version": package.version,
                "build": package.build,
                "channel": channel,
                "subdir": subdir,
                "key": key if listing.facts.get(key) == package.version else "",
            }
        if is_range(package.version) and listing.facts.get(key) == UNREADABLE:
            listing.conditions[key] = [{"value": package.version, "when": ""}]
    if not any(p.name in ("python", "pip") or "py" in p.build or not p.build for p in packages):
        # Without Python, native packages are all that the environment is about.
        for key, version in list(listing.facts.items()):
            if key.startswith("library."):
                listing.facts["package." + key.removeprefix("library.")] = version
    if "python.version" in listing.facts:
        listing.complete = {"library.*", "package.*"} if lists_pip else {"library.*"}
        if not any(package.build for package in packages if not package.from_pip):
            listing.complete.remove("library.*")
            listing.unknown["library.*"] = "without build strings, some may be taken for packages"
        for package in packages:
            by_name = conda_fact(package.name)
            if by_name and not package.from_pip and by_name != key_of(package):
                listing.unknown[by_name] = "its build string is that of a native package"
        if not lists_pip:
            listing.unknown["package.*"] = "this listing leaves out what pip installed"
    return listing


_LAYOUTS: dict[str, Callable[[str], Package | None]] = {
    "conda-explicit": parse_url,
    "conda-export": _parse_exported,
    "conda-list": parse_row,
}


def read_lines(lines: list[Line]) -> Reading:
    """One package a line: a table, ``--export`` or ``--explicit``."""
    is_header = re.compile(HEADER).match
    headed = bool(is_header(lines[0].text))
    body = [
        line
        for line in lines
        if not line.text.startswith("#")
        and not is_header(line.text)
        and re.search(r"\w", line.text)
    ]
    parsed = {name: [parse(line.text) for line in body] for name, parse in _LAYOUTS.items()}
    source = min(parsed, key=lambda name: parsed[name].count(None))
    packages = [package for package in parsed[source] if package]
    # Without a header, three words on a line are no proof: ask for a build string's shape too.
    builds = sum(bool(re.search(r"(?<!x86)_\d+$", package.build)) for package in packages)
    if not packages or not (headed or (builds and min(builds, 2) * len(packages) >= len(body))):
        return [], lines
    by_pixi = headed and "Kind" in lines[0].text.split()
    by_mamba = lines[0].text.startswith(("List of", "Name")) and not by_pixi
    # Before version 2, mamba listed no pip installs.
    hides_pip = by_mamba or source == "conda-explicit" or "::" in body[0].text
    lists_pip = any(p.from_pip for p in packages) or not hides_pip
    name = "micromamba-list" if by_mamba and source == "conda-list" else source
    name = "pixi-list" if by_pixi else name
    listing = listing_of(name, packages, lists_pip=lists_pip)
    if not headed and source == "conda-list":
        listing.complete.clear()
    for line in lines[:5]:
        if line.text.startswith("# platform: "):
            add_system(listing, line.text)
    return [listing], [
        line for line, package in zip(body, parsed[source], strict=True) if not package
    ]


def read_json(rows: list[Any]) -> Listing:
    packages = []
    for row in map(mapping, rows):
        from_pip = "pypi" in (row.get("channel"), row.get("kind"))
        build = "pypi_0" if from_pip else row.get("build_string", row.get("build"))
        if package := parse_row(f"{row.get('name', '')} {row.get('version')} {build}"):
            packages.append(
                package._replace(origin=str(row.get("url") or row.get("channel") or ""))
            )
    by_pixi = any("kind" in mapping(row) for row in rows)
    by_mamba = not by_pixi and any("url" in mapping(row) for row in rows)
    lists_pip = not by_mamba or any(package.from_pip for package in packages)
    source = "pixi-list-json" if by_pixi else "conda-list-json"
    listing = listing_of(source, packages, lists_pip=lists_pip)
    if len(packages) < len(rows):
        listing.skipped = len(rows) - len(packages)
        listing.complete.clear()
    return listing


def read_environment(document: dict[str, Any]) -> Listing:
    """``conda env export``, a file written by hand, or MLflow's two."""
    packages: list[Package | None] = []
    wanted = list(sequence(document.get("build_dependencies")))
    if "build_dependencies" in document:
        source = "mlflow-python-env"
        packages.append(parse_spec(f"python={document.get('python')}"))
        wanted += sequence(document.get("dependencies"))
    else:
        source = "mlflow-conda" if document.get("name") == "mlflow-env" else "conda-env"
        for entry in sequence(document["dependencies"]):
            if isinstance(entry, dict):
                wanted += sequence(entry.get("pip"))
            else:
                packages.append(parse_spec(entry) if isinstance(entry, str) else None)
    requirements = [
        parse_requirement(text) if isinstance(text, str) else None
        for text in wanted
        if not re.match(r"--(?!editable|requirement)|-[if] ", str(text))
    ]
    from_conda = [package for package in packages if package]
    from_pip = [requirement for requirement in requirements if requirement]
    skipped = packages.count(None) + requirements.count(None)

    listing = requested(source, from_conda, from_pip)
    listing.skipped += skipped

    is_exact = not any(p.version == UNREADABLE or is_range(p.version) for p in from_conda)
    if listing.skipped or not _is_export(from_conda) or not is_exact:
        listing.complete.clear()
        listing.unknown["package.*"] = "this file names only the packages that were asked for"
    return listing


def requested(source: str, from_conda: list[Package], from_pip: list[Requirement]) -> Listing:
    """What conda and then pip were told to install."""
    plain = [Package(r.name, r.version, "pypi_0") for r in from_pip if r.name and not r.marker]
    listing = listing_of(source, from_conda + plain, lists_pip=True)
    for package in from_conda if not _is_export(from_conda) else ():
        key = key_of(package) or ""
        # To conda, `numpy=1.26` is any 1.26.
        is_series = not package.build and re.fullmatch(r"\d+(\.\d+)?", package.version)
        if is_series and listing.facts.get(key) == package.version:
            listing.add_series(key, package.version)
    pins = Pins(listing)
    for requirement in from_pip:
        listing.facts.pop(f"package.{requirement.name}", None)
        add_requirement(pins, requirement)
    pins.settle()
    return listing


def _is_export(packages: list[Package]) -> bool:
    """Nobody asks for these by hand, and every export has them."""
    names = {package.name for package in packages}
    return len(names & {"openssl", "ca-certificates", "sqlite", "libsqlite", "vc", "tk"}) > 1
