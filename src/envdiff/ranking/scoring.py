"""The model: a difference's log-odds are the sum of its weighted clues."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from envdiff.knowledge.weights import log_odds, probability, setting, weights
from envdiff.model.report import Step
from envdiff.ranking.case import Case
from envdiff.ranking.groups import group
from envdiff.ranking.signal import Clue
from envdiff.ranking.signals import Signal

Clues = dict[Signal, list[Clue]]


@dataclass
class Suspect:
    """One difference, with each step of the reasoning kept."""

    key: str
    odds: float = 0.0
    """Log-odds."""
    clues: list[Clue] = field(default_factory=list)
    """Those that counted."""
    steps: list[Step] = field(default_factory=list)
    cleared: str | None = None
    """Why it can't reach the job's results."""

    @property
    def score(self) -> float:
        return probability(self.odds)

    def weigh(self, signal: Signal, clue: Clue) -> None:
        move = weights()[clue.name] * clue.amount
        if self.cleared and move >= 0:
            return
        self.odds = max(self.odds + move, log_odds(clue.floor) if clue.floor else -math.inf)
        self.cleared = self.cleared or (clue.note if clue.clears else None)
        self.clues.append(clue)
        if clue.note:
            self.steps.append(Step(signal.step, round(self.score, 4), clue.note))


def weigh(case: Case) -> list[list[Suspect]]:
    """The differences in groups that are one change each, with the leading key first."""
    clues: dict[str, Clues] = {key: defaultdict(list) for key in case.differences}
    for signal, measurement in case.measurements.items():
        for clue in measurement.clues:
            if clue.key in clues:
                clues[clue.key][signal].append(clue)
    alone = {key: _suspect(key, own.items()) for key, own in clues.items()}

    def follower(key: str, leader: str) -> Suspect:
        """What was measured of a change holds for its consequences, unless they were measured."""
        shared = {s: found for s, found in clues[leader].items() if s.step == "evidence"}
        known = {**shared, **clues[key]}
        return _suspect(key, ((s, known[s]) for s in case.measurements if s in known))

    groups = group(case, {key: suspect.odds for key, suspect in alone.items()})
    return [
        [alone[leader], *(follower(key, leader) for key in related)]
        for leader, related in groups.items()
    ]


def _suspect(key: str, clues: Iterable[tuple[Signal, list[Clue]]]) -> Suspect:
    suspect = Suspect(key)
    for signal, found in clues:
        for clue in found:
            suspect.weigh(signal, clue)
    return suspect


def given_drift(odds: Sequence[float]) -> list[float]:
    """The chance that each is a cause, once it is known that something is. Several may be."""
    sharpness, shift = weights()["drift.sharpness"], weights()["drift.shift"]
    unrecorded = log_odds(setting("unrecorded_prior"))
    chances = [probability(sharpness * each + shift) for each in (*odds, unrecorded)]
    something = 1 - math.prod(1 - chance for chance in chances)
    return [chance / something for chance in chances[:-1]]
