"""Two sides as this machine can rebuild them, and the interface of a thing that is varied."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from envdiff.jobs.environments import Environments
from envdiff.jobs.environments.builder import CondaBuild, Contents, Installation
from envdiff.model.fingerprint import Fingerprint, Gap, Value, lookup
from envdiff.model.report import Report

Keys = frozenset[str]
Setting = str | CondaBuild | None
"""A version, a variable's value, an interpreter's path. None is absent or unset."""
Setup = dict[str, Setting]


@dataclass
class Conditions:
    """All that a job is run under. The fix is the difference between two of these."""

    variables: dict[str, str | None] = field(default_factory=dict)
    cpus: int | None = None
    contents: Contents = field(default_factory=Contents)


@dataclass
class Plan:
    fingerprints: tuple[Fingerprint, Fingerprint]
    report: Report
    environments: Environments
    """If it has a base, that is side B."""
    sides: tuple[Setup, Setup] = field(default_factory=lambda: ({}, {}))
    obstacles: dict[str, str] = field(default_factory=dict)
    """Why a key is not as a side has it."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """How a key is varied, where that only comes near to the sides."""
    emulated: set[str] = field(default_factory=set)
    guessed: set[str] = field(default_factory=set)
    """Keys whose values the files don't state: dependencies that a listing leaves out."""
    exact: set[str] = field(default_factory=set)
    """Packages of which ``==`` could give another build."""
    left_out: tuple[set[str], set[str]] = field(default_factory=lambda: (set(), set()))
    """The packages that a side has but its trials can't."""
    to_install: dict[str, list[str]] = field(default_factory=dict)
    """What the user is asked about before any index is, by heading."""
    notes: list[str] = field(default_factory=list)

    def stated(self, key: str) -> tuple[Value | Gap, Value | Gap]:
        """Of a lock file's candidates, one that the other side shares, or else the last."""
        a, b = (lookup(fingerprint, key) for fingerprint in self.fingerprints)
        return _chosen(a, b), _chosen(b, a)

    def keys(self, prefix: str) -> list[str]:
        named = {key for side in self.fingerprints for key in (*side.facts, *side.candidates)}
        return sorted(key for key in named if key.startswith(prefix))

    def put(self, key: str, a: Setting, b: Setting) -> None:
        self.sides[0][key], self.sides[1][key] = a, b

    def differs(self, key: str) -> bool:
        return key in self.report.differences

    @property
    def base(self) -> Installation | None:
        return self.environments.base

    @property
    def changes(self) -> Keys:
        a, b = self.sides
        return frozenset(key for key in a if a[key] != b[key])

    def setup(self, from_a: Keys) -> Setup:
        """B with A's values for these keys. Where B is this machine, it needs no setting up."""
        a, b = self.sides
        return {**({} if self.base else b), **{key: a[key] for key in from_a}}


class Dimension:
    """One kind of difference that can be varied. Most need only ``plan`` and ``apply``."""

    def plan(self, plan: Plan) -> None:
        """``put`` each side's value, or say the obstacle. The files may be a stranger's."""
        raise NotImplementedError

    def apply(self, setup: Setup, conditions: Conditions) -> None:
        """Give effect to those of its keys that the setup has."""
        raise NotImplementedError

    def resolve(self, plan: Plan) -> None:
        """The rest of ``plan``, once the user has agreed to ``to_install``: it may ask an index."""

    def needs(self, plan: Plan, side: int, built: Installation) -> Iterator[tuple[str, str]]:
        """Pairs of changes where this side's value of the first needs its value of the second."""
        return iter(())


def _chosen(value: Value | Gap, other: Value | Gap) -> Value | Gap:
    if isinstance(value, Gap) or not isinstance(value, tuple):
        return value
    others = other if isinstance(other, tuple) else (other,)
    shared = [option for option in value if not isinstance(other, Gap) and option in others]
    return next((option for option in reversed(shared or value) if option is not None), None)
