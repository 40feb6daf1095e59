"""The propagation graph of two environments: fixed edges, plus their own dependencies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from envdiff.knowledge.conditions import any_of
from envdiff.knowledge.loader import load_yaml
from envdiff.ranking.side import Side

PACKAGE = "package."
EVERY_JOB = "python"


class Graph:
    """A package and a native library of one name share the node ``package.<name>``."""

    def __init__(self, sides: Sequence[Side]) -> None:
        self.sides = sides
        self.nodes: dict[str, dict[str, Any]] = load_yaml("graph.yaml")["nodes"]
        self.builds_on: dict[str, list[str]] = load_yaml("graph.yaml")["builds_on"]
        self._existence: dict[str, bool | None] = {}

    @cached_property
    def dependencies(self) -> dict[str, set[str]]:
        """From the fingerprints' own metadata."""
        merged = defaultdict(set)
        for side in self.sides:
            for name, needs in side.fingerprint.evidence.get("dependencies", {}).items():
                merged[name].update(needs)
        return dict(merged)

    @cached_property
    def edges(self) -> dict[str, dict[str, str]]:
        """Each node's consumers, with the operation through which it reaches them."""
        edges: dict[str, dict[str, str]] = defaultdict(dict)
        for node, entry in self.nodes.items():
            for pattern, operation in entry.get("feeds", {}).items():
                edges[node].update(dict.fromkeys(self.expand(pattern), operation))
        for name, patterns in self.builds_on.items():
            for node in (node for pattern in patterns for node in self.expand(PACKAGE + pattern)):
                edges[node][PACKAGE + name] = ""
        for name, needs in sorted(self.dependencies.items()):
            for need in needs:
                edges[PACKAGE + need][PACKAGE + name] = ""
        return dict(edges)

    def expand(self, pattern: str) -> list[str]:
        """A family's members on either side, or its plain name to stand for unlisted ones."""
        if "*" not in pattern:
            return [pattern]
        families = (pattern, "library." + pattern.removeprefix(PACKAGE))
        keys = {key for side in self.sides for family in families for key in side.keys(family)}
        nodes = sorted({PACKAGE + key.partition(".")[2] for key in keys})
        return nodes or [pattern.replace("*", "").rstrip("-")]

    def exists(self, node: str) -> bool | None:
        """On either side. None if that is not known."""
        if node not in self._existence:
            self._existence[node] = self._find(node)
        return self._existence[node]

    def _find(self, node: str) -> bool | None:
        if node.startswith(PACKAGE):
            library = "library." + node.removeprefix(PACKAGE)
            if any(side.satisfies(library, "present") for side in self.sides):
                return True
            return any_of(side.satisfies(node, "present") for side in self.sides)
        entry = self.nodes.get(node, {})
        if "needs" in entry and self.exists(entry["needs"]) is False:
            return False
        if any(side.fingerprint.facts.get(entry.get("implied_by", "")) for side in self.sides):
            return True
        tests = entry.get("exists", {}).items()
        answers = [side.satisfies(key, test) for side in self.sides for key, test in tests]
        return any_of(answers) if answers else True

    def walk(self, starts: Iterable[str]) -> dict[str, str | None]:
        """Each node downstream that may exist, nearest first, with the node before it."""
        return self._search({n: None for n in starts if self.exists(n) is not False}, self.edges)

    def upstream(self, ends: Iterable[str]) -> dict[str, str | None]:
        """Each node that may exist and has a path to one of the ends, with its next node."""
        suppliers = defaultdict(list)
        for node, consumers in self.edges.items():
            for consumer in consumers:
                suppliers[consumer].append(node)
        return self._search(dict.fromkeys(sorted(ends)), suppliers)

    def _search(
        self, found: dict[str, str | None], neighbours: Mapping[str, Iterable[str]]
    ) -> dict[str, str | None]:
        queue = list(found)
        for node in queue:
            for neighbour in neighbours.get(node, ()):
                if neighbour not in found and self.exists(neighbour) is not False:
                    found[neighbour] = node
                    queue.append(neighbour)
        return found
