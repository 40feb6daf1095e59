"""Finding the smallest set of changes that turns A into B, and whose undoing turns B into A.

The search supposes that the result depends only on the causes found so far. Two mixes that agree
on those and still behave differently prove it wrong, and halving the way between them finds one
more cause. So one cause, several independent ones, and ones that act only together are one case.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import NamedTuple

from envdiff.bisect.judge import FlakyError, Judge, Verdict
from envdiff.bisect.runs import Keys, Mix
from envdiff.bisect.splits import Ties, best_split

_PURPOSES = {"B": "reproduce", "A": "fix"}
_MOST_SKIPS_IN_A_ROW = 16
# A job with only two results can pass a proof by chance, so the proof is run again. A simple
# search that would end within this many runs repeats only as much of it as still fits.
_RUN_BUDGET = 10


class Proof(NamedTuple):
    cause: Keys
    reproducing: Keys
    """A with the cause, and with what that can't run without. It behaves like B."""
    fixed: Keys
    """B without the cause, and without what can't then run. It behaves like A."""
    unclear: Keys
    """Changes that could not be told from the cause, because the mixes between don't run."""


def prove(judge: Judge, weights: Mapping[str, float], ties: Ties) -> Proof:
    """For sides that the judge has found to differ. Raises FlakyError."""
    try:
        return _Search(judge, weights, ties).run()
    except FlakyError:
        # Drift that comes in most runs can pass for steady at first.
        if judge.steady is not None or not judge.may_waver:
            raise
        judge.check_ends(times=3)
        if judge.steady is None:
            raise
        return _Search(judge, weights, ties).run()


class _Search:
    def __init__(self, judge: Judge, weights: Mapping[str, float], ties: Ties) -> None:
        self._judge = judge
        self._weights = weights
        self._ties = ties
        self._ends = {"A": frozenset[str](), "B": frozenset(weights)}

    def run(self) -> Proof:
        while True:
            blocks, witnesses = self._without_the_needless(self._find())
            cause = frozenset[str]().union(*blocks)
            reproducing, fixed = self._check(cause, "B"), self._check(cause, "A")
            checks = [(Mix(reproducing), "reproduce"), (Mix(fixed), "fix")]
            spare = _RUN_BUDGET - self._judge.trials
            if len(blocks) == 1 and self._judge.steady is None and 0 <= spare < len(checks):
                checks = checks[len(checks) - spare :]
            if self._judge.confirm([*((Mix(mix), "search") for mix in witnesses), *checks]):
                untied = (block for block in blocks if block != self._ties.group(min(block)))
                unclear = (reproducing - fixed - cause).union(*untied)
                return Proof(cause, reproducing, fixed, unclear)

    def _find(self) -> list[Keys]:
        """Each block is one change, or several that could not be parted."""
        blocks: list[Keys] = []
        while pair := self._contradiction(frozenset[str]().union(*blocks)):
            # Noise would go on yielding causes until every change was one.
            if len(blocks) >= 2 and not self._judge.confirm((Mix(m), "search") for m in pair):
                blocks.clear()
            else:
                blocks.append(self._narrow(*pair))
        return blocks

    def _contradiction(self, cause: Keys) -> tuple[Keys, Keys] | None:
        for side in ("B", "A"):
            if pair := self._closest_disagreement(cause):
                return pair
            self._check(cause, side)
        return self._closest_disagreement(cause)

    def _closest_disagreement(self, cause: Keys) -> tuple[Keys, Keys] | None:
        seen = self._judge.seen()
        pairs = [
            (first, second)
            for shared in (cause, frozenset())
            for first, second in itertools.combinations(
                [mix for mix in seen if seen[mix] and mix & cause == shared], 2
            )
            if seen[first] != seen[second]
        ]
        return min(pairs, key=lambda pair: len(pair[0] ^ pair[1]), default=None)

    def _narrow(self, start: Keys, goal: Keys) -> Keys:
        expected, skips = self._verdict(start), 0
        while skips < _MOST_SKIPS_IN_A_ROW:
            mix = best_split(start, goal, self._weights, self._ties, self._judge.seen())
            if mix is None:
                break
            verdict = self._verdict(mix)
            skips = skips + 1 if verdict is None else 0
            if verdict is not None:
                start, goal = (mix, goal) if verdict == expected else (start, mix)
        return start ^ goal

    def _check(self, cause: Keys, side: str) -> Keys:
        """Run the other side with only the cause from this one, or the nearest mix that runs."""
        origin, purpose = self._ends["A" if side == "B" else "B"], _PURPOSES[side]
        target = self._target(cause, side)
        if self._verdict(target, purpose) is not None:
            return target
        needed = target ^ origin
        runnable = (m for m, v in self._judge.seen().items() if v and needed <= m ^ origin)
        nearest = min(runnable, key=lambda mix: len(mix ^ target))
        waiting = [sorted(nearest ^ target, key=lambda key: (self._weights[key], key))]
        while waiting:
            part = [key for key in waiting.pop() if key in nearest ^ target]
            mix = nearest ^ self._ties.along(nearest, part)
            if needed <= mix ^ origin and self._verdict(mix, purpose) is not None:
                nearest = mix
            elif len(part) > 1:
                waiting += [part[len(part) // 2 :], part[: len(part) // 2]]
        return nearest

    def _target(self, cause: Keys, side: str) -> Keys:
        origin = self._ends["A" if side == "B" else "B"]
        return origin ^ self._ties.along(origin, cause)

    def _without_the_needless(self, blocks: list[Keys]) -> tuple[list[Keys], list[Keys]]:
        """A change may matter only in mixes. Also gives the mixes that show the rest needed."""
        witnesses = []
        for block in blocks if len(blocks) > 1 else ():
            rest = [other for other in blocks if other != block]
            witness = self._refutation(frozenset[str]().union(*rest))
            if witness is None:
                return self._without_the_needless(rest)
            witnesses.append(witness)
        return blocks, list(dict.fromkeys(witnesses))

    def _refutation(self, cause: Keys) -> Keys | None:
        """A mix which shows that these changes are not the whole cause."""
        seen, checks = self._judge.seen(), {}
        for side in sorted("BA", key=lambda side: self._target(cause, side) not in seen):
            checks[side] = self._check(cause, side)
            if self._verdict(checks[side]) != side:
                return checks[side]
        return checks["B"] if checks["B"] - checks["A"] - cause else None

    def _verdict(self, mix: Keys, purpose: str = "search") -> Verdict:
        return self._judge.verdict(Mix(mix), purpose)
