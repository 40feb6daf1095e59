"""Packages as they would be imported, which build each is, and who depends on whom."""

from __future__ import annotations

import fnmatch
import os
import re

from ..shared.host import Host
from ..shared.names import conda_fact, normalize
from ..shared.record import Record
from .conda import CondaPackage
from .distribution import Distribution
from .installed import Installed, installed

_COMMIT = re.compile(r"[0-9a-f]{7,64}")


def collect(host: Host, record: Record) -> None:
    found = installed(host)
    requirements = {name: d.requirements() for name, d in found.distributions.items()}
    for name, distribution in found.distributions.items():
        record.facts[f"package.{name}"] = (
            "unknown" if name in found.uncertain else distribution.version
        )
    from_conda = _record_conda(found, record, requirements)
    for name, distribution in found.distributions.items():
        build = {} if name in from_conda else _build(host, distribution)
        if name in found.overwritten:
            build["variant"] = f"overwritten by {found.overwritten[name]}"
        record.facts.update({f"build.{name}.{part}": value for part, value in build.items()})
    for id, message in found.warnings:
        record.warn(id, message)

    excluded = _exclude(host, record, requirements)
    record.complete += [] if excluded else ["package.*", "build.*"]
    record.complete += ["library.*"] if found.conda and not excluded else []
    for section, pinned_only in (("dependencies", False), ("pins", True)):
        edges = {
            name: sorted(n for n, pin in needs.items() if n in requirements and pin >= pinned_only)
            for name, needs in requirements.items()
        }
        record.evidence[section] = {name: needs for name, needs in edges.items() if needs}
    if host.request.get("modules"):
        modules: dict[str, list[str]] = record.evidence.setdefault("modules", {})
        for name in sorted(found.distributions.keys() - excluded):
            for module in found.distributions[name].modules:
                modules.setdefault(module, []).append(name)


def _build(host: Host, distribution: Distribution) -> dict[str, str]:
    build = {"digest": distribution.digest()} if distribution.record else {}
    if distribution.is_compiled:
        build["wheel"] = " ".join(distribution.wheel_tags)
    repository = distribution.origin.get("vcs_info")
    commit = repository.get("commit_id") if isinstance(repository, dict) else None
    if distribution.is_editable:
        build.update(variant="editable", digest="unknown")
        commit = _checked_out_commit(host, str(distribution.origin.get("url")))
    if isinstance(commit, str) and _COMMIT.fullmatch(commit):
        build["commit"] = commit
    return build


def _checked_out_commit(host: Host, url: str) -> str | None:
    """From git's files: running git would execute the repository's own fsmonitor command."""
    # A path on Windows is written /C:/folder.
    escaped = re.sub(r"^/(?=[A-Za-z](?::|%3A))", "", url.partition("file://")[2]).encode()
    folder = os.fsdecode(re.sub(rb"%(\w\w)", lambda m: bytes.fromhex(m[1].decode()), escaped))
    while not host.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    git = os.path.join(folder, ".git")
    git = os.path.join(folder, host.fields(git, ":").get("gitdir", git))
    head = host.read(os.path.join(git, "HEAD")) or ""
    if not head.startswith("ref: "):
        return head
    shared = os.path.join(git, host.read(os.path.join(git, "commondir")) or "")
    packed = {ref: commit for commit, ref in host.fields(f"{shared}/packed-refs", " ").items()}
    return host.read(os.path.join(shared, head[5:])) or packed.get(head[5:])


def _record_conda(
    found: Installed, record: Record, requirements: dict[str, dict[str, bool]]
) -> set[str]:
    """Add conda's builds and native packages. Returns the distributions that conda installed."""
    by_entry = {d.entry: d for d in found.distributions.values()}
    names: dict[str, list[str]] = {}
    for package in found.conda.values():
        key = None
        claimed = [by_entry[entry] for entry in sorted(package.metadata) if entry in by_entry]
        names[package.name] = [d.name for d in claimed if package.installed(d, found.host)]
        if package.metadata and not names[package.name]:
            record.warn("pip-over-conda", f"conda's {package.name} {package.version} was replaced")
        elif not package.metadata and (key := _key_without_metadata(package, found)):
            record.facts[key] = package.version
            names[package.name] = [key.partition(".")[2]]
        if package.name == "python":
            key = "python.version"
        record.evidence.setdefault("conda", {})[package.spelling] = {
            "version": package.version,
            "build": package.build,
            "channel": package.channel,
            "subdir": package.subdir,
            "key": key or next((f"package.{name}" for name in names[package.name]), ""),
        }
    for package in found.conda.values():
        for name in names[package.name]:
            # conda's tzdata and the Python package of that name share a build key.
            if package.metadata or name not in found.distributions:
                record.facts[f"build.{name}.conda"] = package.build
            needs = {own: pin for n, pin in package.depends.items() for own in names.get(n, ())}
            requirements[name] = {**requirements.get(name, {}), **needs}
    return {name for p in found.conda.values() if p.metadata for name in names[p.name]}


def _key_without_metadata(package: CondaPackage, found: Installed) -> str | None:
    key = conda_fact(package.name)
    if key is None or key.startswith("library."):
        return key
    if key.partition(".")[2] in found.distributions:
        return None
    return key if package.has_modules else f"library.{package.name}"


def _exclude(host: Host, record: Record, requirements: dict[str, dict[str, bool]]) -> set[str]:
    """Remove every mention of the packages that ``--exclude`` names."""
    patterns = [normalize(pattern) for pattern in host.request.get("exclude", ())]
    excluded = {name for pattern in patterns for name in fnmatch.filter(requirements, pattern)}
    for name in excluded:
        del requirements[name]
    record.facts = {k: v for k, v in record.facts.items() if k.split(".")[1] not in excluded}
    for name, package in list(record.evidence.get("conda", {}).items()):
        if excluded & {normalize(name), package["key"].partition(".")[2]}:
            del record.evidence["conda"][name]
    record.warnings = [
        warning
        for warning in record.warnings
        if not any(name in normalize(warning["message"]) for name in excluded)
    ]
    return excluded
