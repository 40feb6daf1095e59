"""A project's own view: its threshold, what its job uses, and what it has accepted."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from envdiff.agent.shared.names import normalize
from envdiff.common.patterns import GlobMap, glob
from envdiff.knowledge.rules import Rule
from envdiff.model.report import Threshold

NULLS = ("null", "Null", "NULL", "~")
ANY = object()
"""An accepted difference's value where the entry names none."""


class Acceptance(NamedTuple):
    key: str
    reason: str
    a: object = ANY
    b: object = ANY
    covers: Mapping[str, tuple[str | None, str | None]] | None = None
    """The consequences that are accepted with it, and their values. ``None`` is any."""


class Policy(NamedTuple):
    fail_on: Threshold = "high"
    uses: Sequence[str] = ()
    allow_unknown: Sequence[str] = ()
    accept: Sequence[Acceptance] = ()
    rules: Sequence[Rule] = ()
    roles: Mapping[str, str] = {}
    rtol: float = 0.0
    atol: float = 0.0
    outputs: Mapping[str, Mapping[str, float]] = {}
    """Each output's own ``rtol`` or ``atol``, by a pattern of keys."""

    def allows_unknown(self, key: str) -> bool:
        return any(glob(pattern, key) for pattern in self.allow_unknown)

    def tolerance_for(self, key: str) -> tuple[float, float]:
        patterns = GlobMap(self.outputs)  # in which "output.npy" may be a key or a file's name
        own = patterns.get(key.removeprefix("output.")) or patterns.get(key) or {}
        return own.get("rtol", self.rtol), own.get("atol", self.atol)


def package_names(texts: Iterable[str]) -> list[str]:
    """Each text may list several, as in "torch, pillow"."""
    return [normalize(name) for text in texts for name in text.replace(",", " ").split()]
