"""Which switches a job needs, found by letting them go and seeing whether its result holds.

The reference is the job with every switch pinned. A round stands for one other machine: it gives
many switches other values at once, so that a single run clears all that don't matter.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from envdiff.knowledge.pin import Switch


class Change(NamedTuple):
    switch: Switch
    value: str | None
    in_range: bool = True
    """False if only a CPU below the target level would come to this value."""


class Round(NamedTuple):
    changes: Sequence[Change]
    cpu: str | None = None
    """The CPU to emulate."""


class Sensitivity(NamedTuple):
    change: Change
    shown_by: Round
    """The fewest changes that give another result. As a rule, this one alone."""


class UnpinnedError(Exception):
    """A CPU gives another result although every switch is pinned."""

    def __init__(self, cpu: str | None) -> None:
        self.cpu = cpu


class Search:
    def __init__(
        self,
        differs: Callable[[Round], bool],
        likeliest_first: Callable[[Round], Sequence[Change]] = lambda round_: round_.changes,
    ) -> None:
        self._differs = differs
        self._likeliest_first = likeliest_first
        self.found: list[Sensitivity] = []
        self.precautions: list[Switch] = []
        """Pinned without having been seen to matter."""

    @property
    def needed(self) -> list[Switch]:
        return [f.change.switch for f in self.found if f.change.in_range] + self.precautions

    def left_of(self, round_: Round) -> Round:
        """The round as it is with the needed switches pinned, less what is known to differ."""
        needed, known = self.needed, [found.change for found in self.found]
        left = [c for c in round_.changes if c.switch not in needed and c not in known]
        return round_._replace(changes=left)

    def settle(self, rounds: Sequence[Round]) -> None:
        """Pin switches until every round gives the reference's result, with the same ones."""
        while unsettled := next((r for r in map(self.left_of, rounds) if self._differs(r)), None):
            fewest = self._fewest(unsettled)
            if not fewest.changes:
                raise UnpinnedError(unsettled.cpu)
            self.found.append(Sensitivity(min(fewest.changes, key=lambda c: c.in_range), fewest))

    def _fewest(self, round_: Round) -> Round:
        def of(changes: Sequence[Change]) -> Round:
            return round_._replace(changes=changes)

        if self._differs(of([])):
            return of([])
        changes = list(self._likeliest_first(round_))
        for change in changes:
            if self._differs(of([change])):
                return of([change])
        for change in changes[::-1]:
            rest = [other for other in changes if other != change]
            if self._differs(of(rest)):
                changes = rest
        return of(changes)
