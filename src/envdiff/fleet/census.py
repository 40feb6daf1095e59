"""A folder of fingerprints, held as each node's departures from one of them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from envdiff.common.documents import MalformedError, blaming, parse_json, read_text
from envdiff.common.errors import EnvdiffError
from envdiff.model.fingerprint import Fingerprint, Gap, Value, from_document, lookup
from envdiff.readers import read, read_file

UNKNOWN = Gap("*", "unknown", "not recorded")
Item = tuple[str, Value | Gap]


class Node(NamedTuple):
    name: str
    path: str
    departures: tuple[Item, ...]
    coverage: int
    """An index into the census's ``coverages``."""


class Census:
    """Nodes are nearly alike, so this keeps little of each, and checks only what is new."""

    def __init__(self, folder: str) -> None:
        self.common = Fingerprint({})
        self.coverages: list[Fingerprint] = []
        self._coverage_numbers: dict[object, int] = {}
        self._items: dict[Item, Item] = {}
        self.nodes = [self._node(name, path) for name, path in _files(folder)]
        if not self.common.facts:
            reason = next(iter(self.fingerprint(self.nodes[0]).failed.values()), "it has no facts")
            raise EnvdiffError(f"{folder} holds no usable fingerprint ({reason})")

    def fingerprint(self, node: Node) -> Fingerprint:
        """Read again in full: evidence is too large to keep for every node."""
        try:
            return read_file(node.path)
        except EnvdiffError as error:
            return _unreadable(error, node.path)

    def usual(self, key: str, coverage: int) -> Value | Gap:
        """A key's value on the nodes that don't list it among their departures."""
        if key in self.common.facts:
            return self.common.facts[key]
        return _known(lookup(self.coverages[coverage], key))

    def _node(self, name: str, path: str) -> Node:
        try:
            departing, missing = self._read(path)
        except EnvdiffError as error:
            departing, missing = _unreadable(error, path), set()
        shape = (
            tuple(departing.complete),
            tuple(departing.unknown),
            tuple(departing.failed),
            repr(departing.candidates),
        )
        if shape not in self._coverage_numbers:
            self._coverage_numbers[shape] = len(self.coverages)
            self.coverages.append(replace(departing, facts={}, evidence={}, about={}, extra={}))
        number = self._coverage_numbers[shape]
        items: list[Item] = list(departing.facts.items())
        if "*" not in departing.failed:
            items += ((key, _known(lookup(self.coverages[number], key))) for key in missing)
        return Node(name, path, tuple(map(self._items.setdefault, items, items)), number)

    def _read(self, path: str) -> tuple[Fingerprint, set[str]]:
        """A fingerprint less the facts that are common, and the common keys that it lacks."""
        text = read_text(path)
        with blaming(path):
            try:
                document = parse_json(text)
            except MalformedError:
                document = None
            if not isinstance(document, dict) or not isinstance(document.get("facts"), dict):
                document = {"format": 1, **vars(read(text))}
            facts, common = document["facts"], self.common.facts
            new = {key: value for key, value in facts.items() if common.get(key, ...) != value}
            departing = from_document({**document, "facts": new})
        if not common:
            self.common = Fingerprint(facts)
            return replace(departing, facts={}), set()
        has_all = len(facts) - sum(key not in common for key in new) == len(common)
        return departing, set() if has_all else common.keys() - facts.keys()


def _known(value: Value | Gap) -> Value | Gap:
    return UNKNOWN if isinstance(value, Gap) else value


def _unreadable(error: EnvdiffError, path: str) -> Fingerprint:
    return Fingerprint({}, failed={"*": str(error).replace(path, os.path.basename(path))})


def _files(folder: str) -> Iterator[tuple[str, str]]:
    try:
        with os.scandir(folder) as entries:
            names = sorted(e.name for e in entries if e.is_file() and not e.name.startswith("."))
    except OSError as error:
        reason = str(error.strerror).lower()
        raise EnvdiffError(f"{folder}: {reason}; name a folder of fingerprints") from error
    if not names:
        raise EnvdiffError(f"{folder} holds no files; fill it with `envdiff fleet snapshot`")
    taken = set()
    for name in names:
        stem = os.path.splitext(name)[0]
        yield (name if stem in taken else stem), os.path.join(folder, name)
        taken.add(stem)
