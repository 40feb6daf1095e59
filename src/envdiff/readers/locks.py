"""uv.lock, poetry.lock, pylock.toml and Pipfile.lock.

Development groups count as installed, as they are by each tool's default or on the machine
where the lock was made. Extras do only where a dependency asks for them.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from typing import Any

from envdiff.readers.listing import (
    Listing,
    Pins,
    conditions,
    mapping,
    only_about_python,
    package_key,
    sequence,
    version_or_unreadable,
)

_OPTIONAL = "extra == 'optional'"
"""A marker that nothing decides."""
_MAX_ROUTES = 8
_MAX_ROUTE_LENGTH = 500

Entry = dict[str, Any]
Route = frozenset[str]
"""The markers that all hold on one path from the project to a package."""


def _listing(source: str) -> Listing:
    return Listing(source, unknown={"package.*": "a lock file does not say what else is installed"})


def _named(listing: Listing, entries: object) -> list[tuple[str, Entry]]:
    found = [(package_key(entry.get("name")), entry) for entry in map(mapping, sequence(entries))]
    listing.skipped += sum(key is None for key, _ in found)
    return [(key, entry) for key, entry in found if key]


def _version(entry: Entry) -> str:
    return version_or_unreadable(entry.get("version"))


def _marker(text: object) -> str:
    if not isinstance(text, str) or not text:
        return ""
    return text if len(text) <= 5000 and not re.search(r"[/\\@]", text) else _OPTIONAL


def _settle(listing: Listing, options: list[tuple[str, str, str]]) -> Listing:
    """Older locks hold several versions of a package without saying when each applies."""
    versions = defaultdict(set)
    for key, version, _ in options:
        versions[key].add(version)
    pins = Pins(listing)
    for key, version, marker in options:
        pins.add(key, version, marker or (_OPTIONAL if len(versions[key]) > 1 else ""))
    pins.settle()
    return listing


def read_pylock(document: Entry) -> Listing:
    listing, options = _listing("pylock"), []
    for key, entry in _named(listing, document.get("packages")):
        options.append((key, _version(entry), _marker(entry.get("marker"))))
        if "directory" not in entry:
            listing.add_commit(entry["name"], mapping(entry.get("vcs")).get("commit-id"))
        needs = sequence(entry.get("dependencies"))
        listing.depends(entry["name"], (mapping(need).get("name") for need in needs))
    return _settle(listing, options)


def read_poetry(document: Entry) -> Listing:
    """PDM's lock file has the same shape."""
    is_pdm = "lock_version" in mapping(document.get("metadata"))
    listing, options = _listing("pdm-lock" if is_pdm else "poetry-lock"), []
    for key, entry in _named(listing, document["package"]):
        markers = entry.get("markers", entry.get("marker"))
        if isinstance(markers, dict):
            # One for each group; a group without one always wants the package.
            groups = sorted(set(map(str, sequence(entry.get("groups")))))
            by_group = [markers.get(group) for group in groups]
            markers = " or ".join(f"({m})" for m in by_group) if all(by_group) else ""
        marker = _marker(markers) or (_OPTIONAL if entry.get("optional") is True else "")
        options.append((key, _version(entry), marker))
        source = mapping(entry.get("source"))
        if source.get("type") != "directory" and "path" not in entry:
            commit = source.get("resolved_reference", entry.get("revision"))
            listing.add_commit(entry["name"], commit)
        needs = entry.get("dependencies")
        listing.depends(entry["name"], [*mapping(needs), *sequence(needs)])
    return _settle(listing, options)


def read_pipfile(document: Entry) -> Listing:
    listing, options = _listing("pipfile-lock"), []
    default = mapping(document.get("default"))
    for section, packages in document.items():
        for name, entry in mapping(packages if section != "_meta" else None).items():
            if not (key := package_key(name)):
                listing.skipped += 1
            elif section == "default" or name not in default:
                pin = str(mapping(entry).get("version")).lstrip("=")
                marker = _marker(mapping(entry).get("markers"))
                # Pipenv writes the Pythons that a package supports as its marker.
                if only_about_python(marker) and not re.search(r"==|<=? ?.3", marker):
                    marker = ""
                options.append((key, version_or_unreadable(pin), marker))
                if "version" in mapping(entry) or "ref" in mapping(entry):
                    listing.add_commit(name, entry.get("ref"))
    return _settle(listing, options)


def read_uv(document: Entry) -> Listing:
    listing = _listing("uv-lock")
    entries = _named(listing, document.get("package", document.get("distribution")))
    routes = _routes([entry for _, entry in entries])
    options: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for (key, entry), ways in zip(entries, routes, strict=True):
        # A virtual project is a list of dependencies, and is never installed itself.
        source = mapping(entry.get("source"))
        if source.keys() & {"git", "registry"}:
            commit = str(source["git"]).rpartition("#")[2] if "git" in source else None
            listing.add_commit(entry["name"], commit)
        if "virtual" not in source:
            marker = " or ".join(sorted(" and ".join(f"({m})" for m in sorted(w)) for w in ways))
            options[key].append((_version(entry), marker if ways else _OPTIONAL))
            listing.depends(entry["name"], (e.get("name") for e in _edges(entry, "dependencies")))
    for key, versions in options.items():
        distinct = sorted({version for version, _ in versions})
        # uv's markers are on the edges. One version is the lock's answer, until the other side
        # shows a platform where no path leads to it.
        if len(distinct) == 1:
            listing.add(key, distinct[0])
        else:
            listing.candidates[key] = [*distinct]
        if all(marker for _, marker in versions):
            listing.conditions[key] = conditions(versions)
    return listing


def _edges(entry: Entry, field: str) -> list[Entry]:
    groups = [entry.get(field), *mapping(entry.get(field)).values()]
    return [mapping(edge) for group in groups for edge in sequence(group)]


def _graph(entries: list[Entry]) -> list[list[tuple[int, Route]]]:
    """The edges from each entry, and after them those from each of their extras."""
    extras = [
        (index, extra)
        for index, entry in enumerate(entries)
        for extra in mapping(entry.get("optional-dependencies"))
    ]
    nodes = {pair: len(entries) + number for number, pair in enumerate(extras)}
    by_name: dict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        by_name[entry["name"]].append(index)

    def follow(edges: list[Entry]) -> list[tuple[int, Route]]:
        return [
            (node, frozenset({_marker(edge.get("marker"))} - {""}))
            for edge in edges
            for target in by_name.get(str(edge.get("name")), [])[:_MAX_ROUTES]
            if edge.get("version") in (None, entries[target].get("version"))
            for node in (
                target,
                *(nodes.get((target, str(e))) for e in sequence(edge.get("extra"))),
            )
            if node is not None
        ]

    graph = [follow(_edges(e, "dependencies") + _edges(e, "dev-dependencies")) for e in entries]
    for (index, extra), node in nodes.items():
        graph.append(follow(_edges(entries[index]["optional-dependencies"], extra)))
        graph[index].append((node, frozenset([_OPTIONAL])))
    return graph


def _routes(entries: list[Entry]) -> list[set[Route]]:
    """For each entry, the conditions under which the project leads to it."""
    edges = _graph(entries)
    wanted = {target for targets in edges for target, _ in targets}
    queue: deque[tuple[int, Route]] = deque(
        (index, frozenset())
        for index, entry in enumerate(entries)
        if index not in wanted or {"editable", "virtual"} & set(mapping(entry.get("source")))
    )
    routes: list[set[Route]] = [set() for _ in edges]
    visits = [0] * len(edges)
    while queue:
        index, route = queue.popleft()
        # Paths multiply, so past a few the answer is "perhaps".
        if route and (visits[index] >= _MAX_ROUTES or sum(map(len, route)) > _MAX_ROUTE_LENGTH):
            route = frozenset([_OPTIONAL])
        if not any(known <= route for known in routes[index]):
            visits[index] += 1
            routes[index] = {known for known in routes[index] if not route <= known} | {route}
            queue.extend(
                (target, route | markers)
                for target, markers in edges[index]
                if frozenset() not in routes[target]
            )
    return routes[: len(entries)]
