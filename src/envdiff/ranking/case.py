from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from envdiff.knowledge.catalogue import Catalogue
from envdiff.knowledge.facts import package_name, subject_of
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.subject import Subject
from envdiff.model.fingerprint import Fingerprint, Scalar
from envdiff.model.report import Difference
from envdiff.policy import Policy
from envdiff.ranking.differences.facts import options
from envdiff.ranking.graph import EVERY_JOB, PACKAGE, Graph
from envdiff.ranking.side import Side

_VARIANT = re.compile(r"-(?:cpu|gpu|rocm|macos|intel|simd|contrib|headless|cu(?:da)?\d+x?)(?=-|$)")


class Case:
    """Two fingerprints and their differences: what every step of the ranking works from."""

    def __init__(
        self,
        a: Fingerprint,
        b: Fingerprint,
        differences: dict[str, Difference],
        equal: set[str],
        policy: Policy,
    ) -> None:
        self.a = a
        self.b = b
        self.differences = differences
        self.equal = equal
        self.policy = policy
        self.sides = (Side(a), Side(b))
        self.graph = Graph(self.sides)
        self.catalogue = Catalogue(policy.roles)
        aliases = load_yaml("graph.yaml")["imported_as"]
        self.uses = [aliases.get(name, name) for name in policy.uses]
        self.unfound_uses = [n for n in self.uses if self.graph.exists(PACKAGE + n) is False]

    def subject(self, key: str) -> Subject:
        return subject_of(key, self.catalogue)

    def values(self, key: str) -> tuple[Scalar, Scalar]:
        """A difference's two values. One candidate stands for all, none of which matched."""
        a, b = (next((o for o in options(v) if o is not None), None) for v in self.differences[key])
        return a, b

    @cached_property
    def swaps(self) -> dict[str, tuple[Scalar, Scalar]]:
        """Both versions, where one side has tensorflow and the other has tensorflow-cpu."""
        only: tuple[dict[str, str], ...] = ({}, {})
        for key in self.differences:
            if key.startswith(PACKAGE) and None in (values := self.values(key)):
                only[values[0] is None][_VARIANT.sub("", key)] = key
        pairs = ((only[0][stem], only[1][stem]) for stem in only[0].keys() & only[1].keys())
        return {key: (self.values(a)[0], self.values(b)[1]) for a, b in pairs for key in (a, b)}

    def entry_points(self, key: str) -> Sequence[str]:
        """Where a difference enters the graph."""
        name, reaches = package_name(key), self.subject(key).reaches
        return (reaches or [EVERY_JOB]) if name is None else [PACKAGE + name, *reaches]

    def downstream(self, key: str) -> dict[str, int]:
        """The nodes that a difference reaches, by how many hops."""
        hops = {key: 0}
        for node, before in self.graph.walk(self.entry_points(key)).items():
            is_itself = node == f"{PACKAGE}{package_name(key)}"
            hops[node] = 0 if is_itself else hops[before or key] + 1
        return hops
