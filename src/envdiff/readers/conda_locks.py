"""pixi.lock and conda-lock.yml, which hold one solution for each platform."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any

from envdiff.agent.shared.names import normalize
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten
from envdiff.readers.conda import Package, facts_of, key_of, parse_url
from envdiff.readers.listing import NAME, Listing, mapping, sequence, version_or_unreadable

MAX_PLATFORMS = 32

_SYSTEMS = {"osx": "darwin", "win": "win32"}

Solutions = dict[tuple[str, str], list[Package]]
"""The packages of each solution, by its name and its platform."""


def read_conda_lock(document: dict[str, Any]) -> Listing:
    listing = Listing("conda-lock")
    solutions: Solutions = defaultdict(list)
    for entry in map(mapping, sequence(document["package"])):
        package = _package(entry, entry.get("url"), from_pip=entry.get("manager") == "pip")
        if package is None:
            listing.skipped += 1
            continue
        solutions["", str(entry.get("platform"))].append(package)
        _depends(listing, package, list(mapping(entry.get("dependencies"))))
    return _settle(listing, solutions)


def read_pixi(document: dict[str, Any]) -> Listing:
    listing = Listing("pixi-lock")
    records = {_location(entry): entry for entry in map(mapping, sequence(document["packages"]))}
    subdirs = {
        str(platform.get("name")): str(platform["subdir"])
        for platform in map(mapping, sequence(document.get("platforms")))
        if "subdir" in platform
    }
    solutions: Solutions = defaultdict(list)
    seen = set()
    for name, entries in mapping(_environment(document, listing).get("packages")).items():
        for entry in map(mapping, sequence(entries)):
            location = _location(entry)
            record = records.get(location, {})
            package = _package(record, location, from_pip="pypi" in entry)
            if package is None:
                listing.skipped += 1
                continue
            solutions[name, subdirs.get(name, name)].append(package)
            if location not in seen:
                seen.add(location)
                _depends(listing, package, record.get("depends") or record.get("requires_dist"))
    return _settle(listing, solutions)


def _environment(document: dict[str, Any], listing: Listing) -> dict[str, Any]:
    environments = mapping(document["environments"])
    # A workspace that names all its environments still writes an empty default.
    filled = {n: e for n, e in environments.items() if mapping(e).get("packages")}
    if "default" not in filled and len(filled) > 1:
        raise EnvdiffError(
            f"ambiguous: it locks the environments {shorten(', '.join(filled), 80)} and no "
            "default; take a snapshot of the one that you mean"
        )
    if len(filled) > 1:
        message = f"read the default environment, and not the other {len(filled) - 1}"
        listing.warnings.append({"id": "other-environments", "message": message})
    return mapping(filled.get("default") or next(iter(filled.values()), None))


def _location(entry: dict[str, Any]) -> str:
    fields = ("conda", "pypi", "conda_source", "url", "path")
    return next((str(entry[field]) for field in fields if field in entry), "")


def _package(record: dict[str, Any], location: object, *, from_pip: bool) -> Package | None:
    if not from_pip and (package := parse_url(str(location))):
        return package
    name = record.get("name")
    if not isinstance(name, str) or not re.fullmatch(NAME, name):
        return None
    return Package(name, version_or_unreadable(record.get("version")), "pypi_0" if from_pip else "")


def _depends(listing: Listing, package: Package, needs: object) -> None:
    found = (re.match(NAME, str(need)) for need in sequence(needs) if "extra ==" not in str(need))
    keys = [key_of(package), *(key_of(package._replace(name=m[0])) for m in found if m)]
    names = [key[8:] if key and key.startswith("package.") else None for key in keys]
    if names[0]:
        listing.depends(names[0], names[1:])


def _settle(listing: Listing, solutions: Solutions) -> Listing:
    if len(solutions) > MAX_PLATFORMS:
        raise EnvdiffError(f"too many platforms: the limit is {MAX_PLATFORMS}")
    each = [(_marker(subdir), facts_of(packages)) for (_, subdir), packages in solutions.items()]
    for key in sorted({key for _, facts in each for key in facts}):
        values = list(dict.fromkeys(facts.get(key) for _, facts in each))
        if len(values) == 1:
            listing.add(key, values[0])
        elif None not in values or key.startswith(("package.", "library.", "build.")):
            listing.candidates[key] = [*sorted(values, key=lambda v: (v is None, v or ""))]
            listing.conditions[key] = [
                {"value": facts.get(key), "when": marker} for marker, facts in each
            ]
    from_pip = {normalize(p.name) for each in solutions.values() for p in each if p.from_pip}
    listing.absent_builds = {("conda", name) for name in from_pip}
    listing.unknown["package.*"] = "a lock file does not say what else is installed"
    return listing


def _marker(subdir: str) -> str:
    system, machine = subdir.split("-") if re.fullmatch(r"\w{1,20}-\w{1,20}", subdir) else ("", "")
    machine = {"64": "x86_64", "32": "i686"}.get(machine, machine)
    if system == "win":
        machine = {"x86_64": "AMD64", "arm64": "ARM64"}.get(machine, machine)
    return f"sys_platform == '{_SYSTEMS.get(system, system)}' and platform_machine == '{machine}'"
