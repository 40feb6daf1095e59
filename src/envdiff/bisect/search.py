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
from envdiff.bisect.result import Interaction, Purpose
from envdiff.bisect.runs import Mix
from envdiff.bisect.splits import Ties, best_split
from envdiff.jobs.dimensions.plan import Keys

_PURPOSES: dict[str, Purpose] = {"B": "reproduce", "A": "fix"}
_MOST_SKIPS_IN_A_ROW = 16


class Proof(NamedTuple):
    """``reproducing`` and ``fixed`` are mixes, by the keys that have A's value."""

    cause: Keys
    reproducing: Keys
    """A with the cause, and with what that can't run without. It behaves like B."""
    fixed: Keys
    """B without the cause, and without what can't then run. It behaves like A."""
    unclear: Keys
    """Changes that could not be told from the cause, because the mixes between don't run."""
    interaction: Interaction | None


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
        self._ends = {"B": frozenset[str](), "A": frozenset(weights)}

    def run(self) -> Proof:
        while True:
            blocks, refutations = self._without_the_needless(self._find())
            cause = frozenset[str]().union(*blocks)
            fixed, reproducing = self._check(cause, "A"), self._check(cause, "B")
            interaction = self._interaction(blocks)
            checks: list[tuple[Mix, Purpose]] = [(Mix(mix), "search") for mix in refutations]
            checks += [(Mix(fixed), "fix"), (Mix(reproducing), "reproduce")]
            if self._judge.confirm(checks):
                self._judge.rule_out_chance(checks[-2:])
                untied = (block for block in blocks if block != self._ties.group(min(block)))
                unclear = (fixed - reproducing - cause).union(*untied)
                return Proof(cause, reproducing, fixed, unclear, interaction)

    def _interaction(self, blocks: list[Keys]) -> Interaction | None:
        if len(blocks) < 2:
            return None
        alone = {self._verdict(self._target(block, "B")) for block in blocks}
        if alone == {"A"}:
            return "together"
        return "mixed" if alone & {"A", None} else "independent"

    def _find(self) -> list[Keys]:
        """Each block is one change, or several that could not be told apart."""
        blocks: list[Keys] = []
        while pair := self._contradiction(frozenset[str]().union(*blocks)):
            # Noise would go on yielding causes until every change was one.
            if len(blocks) >= 2 and not self._judge.confirm((Mix(m), "search") for m in pair):
                blocks.clear()
            else:
                blocks.append(self._narrow(*pair))
        return blocks

    def _contradiction(self, cause: Keys) -> tuple[Keys, Keys] | None:
        for side in ("A", "B"):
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
            keys = [key for key in waiting.pop() if key in nearest ^ target]
            mix = nearest ^ self._ties.along(nearest, keys)
            if needed <= mix ^ origin and self._verdict(mix, purpose) is not None:
                nearest = mix
            elif len(keys) > 1:
                waiting += [keys[len(keys) // 2 :], keys[: len(keys) // 2]]
        return nearest

    def _target(self, cause: Keys, side: str) -> Keys:
        origin = self._ends["A" if side == "B" else "B"]
        return origin ^ self._ties.along(origin, cause)

    def _without_the_needless(self, blocks: list[Keys]) -> tuple[list[Keys], list[Keys]]:
        """A change may matter only in mixes. Also gives the mixes that show the rest needed."""
        refutations = []
        for block in blocks if len(blocks) > 1 else ():
            rest = [other for other in blocks if other != block]
            refutation = self._refutation(frozenset[str]().union(*rest))
            if refutation is None:
                return self._without_the_needless(rest)
            refutations.append(refutation)
        return blocks, list(dict.fromkeys(refutations))

    def _refutation(self, cause: Keys) -> Keys | None:
        """A mix which shows that these changes are not the whole cause."""
        seen, checks = self._judge.seen(), {}
        for side in sorted("BA", key=lambda side: self._target(cause, side) not in seen):
            checks[side] = self._check(cause, side)
            if self._verdict(checks[side]) != side:
                return checks[side]
        return checks["B"] if checks["A"] - checks["B"] - cause else None

    def _verdict(self, mix: Keys, purpose: Purpose = "search") -> Verdict:
        return self._judge.verdict(Mix(mix), purpose)
