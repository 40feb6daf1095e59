"""The two sides as this machine can rebuild them, and what it can't vary."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from envdiff.bisect.result import Change
from envdiff.bisect.runs import Keys, Mix
from envdiff.model.fingerprint import Fingerprint, Gap, Value, lookup
from envdiff.model.report import Difference
from envdiff.policy import Policy
from envdiff.ranking import rank
from envdiff.ranking.differences.facts import options
from envdiff.ranking.differences.markers import resolve

PACKAGE = "package."
VARIABLE = "env."
PYTHON = "python.version"

Setup = dict[str, str | None]
"""By key: a version, a variable's value, an interpreter's path. None is absent or unset."""

_LEAST_ODDS = 0.01
_MOST_SCORE = 0.95
_FOLLOWER_SHARE = 0.3
# A package can act without being imported, through its data or its native libraries.
_IDLE_SHARE = 0.05


@dataclass
class Plan:
    fingerprints: tuple[Fingerprint, Fingerprint]
    sides: tuple[Setup, Setup] = field(default_factory=lambda: ({}, {}))
    obstacles: dict[str, str] = field(default_factory=dict)
    """Why a key is not as a side has it."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """How a key is varied, where that only comes near to the sides."""
    emulated: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.report = rank(*self.fingerprints)
        a, b = self.fingerprints
        self.fingerprints = (resolve(a, b), resolve(b, a))

    def stated(self, key: str) -> tuple[Value | Gap, Value | Gap]:
        """Of a lock file's candidates, one that the other side shares, or else the last."""
        a, b = (lookup(fingerprint, key) for fingerprint in self.fingerprints)
        return _chosen(a, b), _chosen(b, a)

    def keys(self, prefix: str) -> list[str]:
        named = {key for side in self.fingerprints for key in (*side.facts, *side.candidates)}
        return sorted(key for key in named if key.startswith(prefix))

    def put(self, key: str, a: str | None, b: str | None) -> None:
        self.sides[0][key], self.sides[1][key] = a, b

    def differs(self, key: str) -> bool:
        return key in self.report.differences

    @property
    def changes(self) -> Keys:
        a, b = self.sides
        return frozenset(key for key in a if a[key] != b[key])

    def setup(self, mix: Mix) -> Setup:
        a, b = self.sides
        return {**a, **{key: b[key] for key in mix.moved}, **dict(mix.pins)}

    def odds(self, used: Collection[str] = (), idle: Collection[str] = ()) -> dict[str, float]:
        """Of being the cause, for each change: by the ranking, and what the job imports."""
        report = rank(*self.fingerprints, Policy(uses=tuple(sorted(used)))) if used else self.report
        odds: dict[str, float] = {}
        changes = self.changes
        for finding in report.findings:
            score = min(finding.score, _MOST_SCORE)
            odds[finding.key] = score / (1 - score)
            share = _FOLLOWER_SHARE if finding.key in changes else 1
            odds.update(dict.fromkeys(finding.related, odds[finding.key] * share))
        shares = {PACKAGE + name: _IDLE_SHARE for name in idle}
        return {k: max(odds.get(k, 0), _LEAST_ODDS) * shares.get(k, 1) for k in sorted(changes)}

    def varied(self) -> dict[str, Change]:
        """Likeliest first."""
        odds, (a, b) = self.odds(), self.sides
        return {
            key: Change(
                *self.report.differences.get(key, Difference(a[key], b[key])),
                emulated=key in self.emulated,
                note=self.stand_ins.get(key, ""),
            )
            for key in sorted(odds, key=lambda key: -odds[key])
        }

    def untested(self, with_stand_ins: bool = False) -> dict[str, str]:
        """Likeliest first. What merely follows from a change that is varied is varied with it."""
        changes, untested = self.changes - set(self.stand_ins if with_stand_ins else ()), {}
        for finding in self.report.findings:
            for key in (finding.key, *finding.related):
                follows = finding.key in changes and not key.endswith(".conda")
                if key not in changes and (key in self.obstacles or not follows):
                    untested[key] = self.obstacles.get(key, "it can't be varied on this machine")
        return untested


def _chosen(value: Value | Gap, other: Value | Gap) -> Value | Gap:
    if isinstance(value, Gap) or not isinstance(value, tuple):
        return value
    shared = [o for o in value if not isinstance(other, Gap) and o in options(other)]
    return next((o for o in reversed(shared or value) if o is not None), None)


def pins_of(setup: Setup) -> dict[str, str]:
    return {
        key.removeprefix(PACKAGE): version
        for key, version in setup.items()
        if key.startswith(PACKAGE) and version is not None
    }
