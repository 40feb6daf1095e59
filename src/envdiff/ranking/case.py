from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from envdiff.knowledge.catalogue import Catalogue
from envdiff.knowledge.facts import package_name, subject_of
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.rules import Rule
from envdiff.knowledge.subject import Subject
from envdiff.knowledge.variables import variable
from envdiff.knowledge.weights import setting
from envdiff.model.fingerprint import Fingerprint, Scalar
from envdiff.model.report import Difference
from envdiff.policy import Policy
from envdiff.ranking.differences.facts import options
from envdiff.ranking.graph import EVERY_JOB, PACKAGE, Graph
from envdiff.ranking.rules import rules_by_key, words_of
from envdiff.ranking.side import Side
from envdiff.ranking.signal import Measurement
from envdiff.ranking.signals import Signal

if TYPE_CHECKING:
    from envdiff.measure.calls import CallDifference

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
        self.measurements: dict[Signal, Measurement] = {}
        """Of the signals that have run so far."""
        self._subjects: dict[str, Subject] = {}

    def subject(self, key: str) -> Subject:
        if key not in self._subjects:
            self._subjects[key] = subject_of(key, self.catalogue)
        return self._subjects[key]

    @property
    def job_drifted(self) -> bool:
        """Whether the job's own results differ, if only within a tolerance."""
        return any(m.symptoms or m.tests for s, m in self.measurements.items() if s.is_of_the_job)

    @property
    def job_agrees(self) -> bool:
        """Whether the job's own results were compared, and are the same."""
        own = [m for signal, m in self.measurements.items() if signal.is_of_the_job]
        in_doubt = any(m.undecided or m.inconclusive for m in own)
        return any(m.compared for m in own) and not (self.job_drifted or in_doubt)

    @cached_property
    def differing_calls(self) -> list[CallDifference]:
        if "calls" not in self.a.evidence or "calls" not in self.b.evidence:
            return []
        from envdiff.measure.calls import differing_calls

        return differing_calls(self.a.evidence["calls"], self.b.evidence["calls"])

    @cached_property
    def called(self) -> set[str] | None:
        """The parts of the names of all that the job called. None without a record of that."""
        records = [side.evidence["calls"] for side in (self.a, self.b) if "calls" in side.evidence]
        names = {place["name"] for record in records for place in record["places"]}
        return {word for name in names for word in words_of(name)} if records else None

    @cached_property
    def reads(self) -> dict[str, tuple[object, ...] | None]:
        """The files, variables and connections that the job asked for, and at which line."""
        entries = (e for side in (self.b, self.a) for e in side.evidence.get("read_at", {}).items())
        return {key: place and tuple(place) for key, place in entries}

    def is_input(self, key: str) -> bool:
        """Data or settings of the job's own, as against what its libraries read."""
        if key.startswith("env."):
            return key in self.reads and variable(key.removeprefix("env.")) is None
        return self.subject(key).category == "inputs" and not key.startswith("os.")

    @cached_property
    def rules(self) -> dict[str, list[Rule]]:
        """Those that blame each difference, in order of precedence."""
        return rules_by_key(self)

    @cached_property
    def imported(self) -> set[str] | None:
        """The packages that either run imported. None unless both sides are runs."""
        if "imported" in self.a.evidence and "imported" in self.b.evidence:
            return {*self.a.evidence["imported"], *self.b.evidence["imported"]}
        return None

    @cached_property
    def used(self) -> set[str]:
        """The packages that the job is said or seen to use."""
        seen = {name for side in (self.a, self.b) for name in side.evidence.get("imported", [])}
        # A mistyped name must not clear all that the right one would have reached.
        return seen if self.unfound_uses or not self.uses else {*self.uses}

    def signs_of_numerics(self, key: str) -> list[str]:
        """What the fingerprints show of a package that is outside the catalogue."""

        def is_numeric(other: str) -> bool:
            role = self.catalogue.role(other)
            return role is not None and role.prior >= setting("numeric_prior")

        name = package_name(key)
        if name is None or self.catalogue.role(name) or key.startswith("code."):
            return []
        users = (node.removeprefix(PACKAGE) for node in self.graph.edges.get(PACKAGE + name, ()))
        needs = self.graph.dependencies.get(name, ())
        signs = {
            "is compiled": any(side.facts.get(f"build.{name}.wheel") for side in (self.a, self.b)),
            "builds on numeric packages": any(map(is_numeric, needs)),
            "is used by numeric packages": any(map(is_numeric, users)),
        }
        return [sign for sign, holds in signs.items() if holds]

    def values(self, key: str) -> tuple[Scalar, Scalar]:
        """A difference's two values. One candidate stands for all, none of which matched."""
        a, b = (next((o for o in options(v) if o is not None), None) for v in self.differences[key])
        return a, b

    @cached_property
    def swaps(self) -> dict[str, tuple[Scalar, Scalar]]:
        """Both versions, where one side has tensorflow and the other has tensorflow-cpu."""
        return {k: (self.values(a)[0], self.values(b)[1]) for a, b in self.swapped for k in (a, b)}

    @cached_property
    def swapped(self) -> list[tuple[str, str]]:
        """Each key that only A has, with the variant that B has in its place."""
        only: tuple[dict[str, str], ...] = ({}, {})
        for key in self.differences:
            if key.startswith(PACKAGE) and None in (values := self.values(key)):
                only[values[0] is None][_VARIANT.sub("", key)] = key
        return [(key, only[1][stem]) for stem, key in only[0].items() if stem in only[1]]

    def partner(self, key: str) -> str | None:
        """The other key of a swap."""
        return next((b if key == a else a for a, b in self.swapped if key in (a, b)), None)

    def twins(self, key: str) -> list[str]:
        """B's other variants of a package, which own the same files."""
        stem = _VARIANT.sub("", key)
        others = (k for k in self.sides[1].keys(f"{stem}*") if k != key and self.b.facts.get(k))
        return [other for other in others if _VARIANT.sub("", other) == stem]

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
