"""Runs in, verdicts out: does a mix behave like A, like B, or like neither?"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from envdiff.bisect.result import Purpose, Trial, TrialResult
from envdiff.bisect.runs import Comparison, Mix, Run
from envdiff.jobs.dimensions.plan import Keys

Verdict = str | None
"""``A``, ``B``, a name for each other result, or None for a mix that is skipped."""

# A job that tosses a coin between two results, however it is weighted, gives each of them this
# many times where that was predicted in at most one search of 4**7, or 16,384.
REPEATS_OF_EACH_RESULT = 7
# The accepted chance that drift which comes and goes hides in every run of a proof.
_CHANCE_OF_MISSING = 0.002
_MOST_REPEATS_FACTOR = 10


class FlakyError(Exception):
    """One environment gave two results."""


class Judge:
    """A result is believed once it has been seen twice.

    With ``repeat``, one side may be unsteady. A mix then counts as the steady side for as long
    as every run of it agrees with that side, and as the unsteady one from the first that doesn't.
    """

    def __init__(
        self,
        run: Callable[[Mix, int], Run],
        comparison: Comparison,
        repeat: int = 1,
        on_trial: Callable[[Trial], None] = lambda trial: None,
    ) -> None:
        self.comparison = comparison
        self.ends = {"B": Mix()}
        self.runs: dict[Mix, list[Run]] = defaultdict(list)
        self.steady: str | None = None
        """The side that repeats itself, if only one does."""
        self.repeats_needed = REPEATS_OF_EACH_RESULT
        self._run = run
        self._repeat = repeat
        self._on_trial = on_trial
        self._log: list[tuple[Purpose, Mix, int]] = []
        self._results: dict[str, Run] = {}
        self._labels: dict[Mix, list[Verdict]] = defaultdict(list)

    def first_run(self, mix: Mix, purpose: Purpose = "end") -> Run:
        self._run_until(mix, 1, purpose)
        return self.runs[mix][0]

    def run_again(self, mix: Mix, purpose: Purpose) -> Run:
        self._run_until(mix, len(self.runs[mix]) + 1, purpose)
        return self.runs[mix][-1]

    def expect(self, recorded: Run) -> None:
        """Until a mix stands for A, this is what A is like."""
        self.comparison = self.comparison.between(recorded, self.first_run(Mix()))
        self._results["A"] = recorded

    def stand_for_a(self, mix: Mix) -> None:
        self.ends = {"B": Mix(), "A": mix}
        self._relabel(self.comparison.between(self.first_run(mix), self.first_run(Mix())))

    def check_ends(self, times: int = 1) -> str | None:
        """How the sides differ, or None if they don't. Raises FlakyError."""
        for end in self.ends.values():
            # Where no repeats are needed, other evidence has shown that the job is steady.
            self._run_until(end, times * max(1 + bool(self.repeats_needed), self._repeat), "end")
            self._run_afresh(end, "end")
            if not self.may_waver:
                self._insist_on_one_result(end)
        steady = [side for side, end in self.ends.items() if not self._wavers(end)]
        if not steady:
            self._insist_on_one_result(self.ends["A"])
        self.steady = steady[0] if len(steady) == 1 else None
        ends = (self.runs[end] for end in self.ends.values())
        if not (self._drift() or any(self.comparison.has_doubts(r[0], r[-1]) for r in ends)):
            self._relabel(self.comparison._replace(doubts_count=True))
        return self._drift()

    def verdict(self, mix: Mix, purpose: Purpose) -> Verdict:
        self._run_until(mix, 1, purpose)
        first = self._labels[mix][0]
        is_new = first not in ("A", "B") and not any(
            first in labels for other, labels in self._labels.items() if other != mix
        )
        self._settle(mix, max(self._repeat, 1 + is_new), purpose)
        return self._verdict(mix)

    def seen(self) -> dict[Keys, Verdict]:
        between = (m for m in self.runs if m.from_a <= self.ends["A"].from_a and not m.pins)
        return {mix.from_a: self._verdict(mix) for mix in between}

    def confirm(self, mixes: Iterable[tuple[Mix, Purpose]]) -> bool:
        """Run each again. False if drift that comes and goes has now shown in one of them."""
        if self.steady is not None:
            steady = self.ends[self.steady]
            self._settle(steady, self._enough_runs(), "end")
            self._insist_on_one_result(steady)
        for mix, purpose in mixes:
            before = self._verdict(mix)
            if self.steady is not None:
                self._settle(mix, self._enough_runs(), purpose)
            elif self.repeats_needed:
                self._settle(mix, len(self.runs[mix]) + 1, purpose)
            self._run_afresh(mix, purpose)
            if self._verdict(mix) != before:
                return False
        return True

    def rule_out_chance(self, mixes: Sequence[tuple[Mix, Purpose]]) -> None:
        """Repeat the two mixes of a proof until no coin would pass it. Raises FlakyError."""
        if self.steady is not None:
            self._rule_out_even_odds(
                sorted(mixes, key=lambda each: self._verdict(each[0]) != self.steady)
            )
            return
        for mix, purpose in mixes:
            alike = (each for each in self._labels.values() if each[:1] == self._labels[mix][:1])
            missing = self.repeats_needed - sum(len(labels) - 1 for labels in alike)
            self._settle(mix, len(self.runs[mix]) + missing, purpose)

    def _rule_out_even_odds(self, mixes: Sequence[tuple[Mix, Purpose]]) -> None:
        """By Fisher's exact test: if all wavered alike, would every departure be in one mix?"""
        (calm, _), (wavering, _) = mixes
        for _ in range(_MOST_REPEATS_FACTOR * self._repeat):
            self._insist_on_one_result(calm)
            labels = self._labels[wavering]
            departures = sum(label != self._steady_label for label in labels)
            ways = math.comb(len(labels) + len(self.runs[calm]), departures)
            if math.comb(len(labels), departures) * 4**REPEATS_OF_EACH_RESULT <= ways:
                return
            for mix, purpose in (mixes[0], *mixes):
                self.run_again(mix, purpose)
        raise FlakyError("it departs from its usual result too rarely to tell why; raise --repeat")

    @property
    def table(self) -> list[Trial]:
        return [self._trial(*entry) for entry in self._log]

    @property
    def may_waver(self) -> bool:
        return self._repeat > 1

    def _drift(self) -> str | None:
        of_a, of_b = (self.runs[self.ends[side]] for side in "AB")
        pairs = [(of_a[0], run) for run in of_b] + [(run, of_b[0]) for run in of_a]
        return next(filter(None, (self.comparison.difference(*pair) for pair in pairs)), None)

    def _enough_runs(self) -> int:
        (labels,) = (self._labels[end] for side, end in self.ends.items() if side != self.steady)
        rate = max(1, sum(label != self._steady_label for label in labels)) / (len(labels) + 1)
        needed = math.ceil(math.log(_CHANCE_OF_MISSING) / math.log1p(-rate))
        return max(self._repeat + 1, min(needed, _MOST_REPEATS_FACTOR * self._repeat))

    @property
    def _steady_label(self) -> Verdict:
        return self._labels[self.ends[str(self.steady)]][0]

    def _settle(self, mix: Mix, runs: int, purpose: Purpose) -> None:
        """Run a mix up to so many times, for as long as another run could change its verdict."""
        labels = self._labels[mix]
        while len(labels) < runs and labels[0] is not None:
            if self.steady is not None and self._verdict(mix) != self.steady:
                return
            self._run_until(mix, len(labels) + 1, purpose)
            if self.steady is None:
                self._insist_on_one_result(mix)

    def _run_afresh(self, mix: Mix, purpose: Purpose) -> None:
        while self.runs[mix][-1].reused:
            self.run_again(mix, purpose)
            if not self.may_waver:
                self._insist_on_one_result(mix)

    def _verdict(self, mix: Mix) -> Verdict:
        labels = self._labels[mix]
        if self.steady is None:
            return labels[0]
        if None in labels:
            return None
        unsteady = "B" if self.steady == "A" else "A"
        return self.steady if set(labels) == {self._steady_label} else unsteady

    def _wavers(self, mix: Mix) -> bool:
        return len(set(self._labels[mix])) > 1

    def _insist_on_one_result(self, mix: Mix) -> None:
        if self._wavers(mix):
            first, *rest = self.runs[mix]
            stuck = (f"one {run.note}" for run in rest if run.status is None)
            reasons = filter(None, (*stuck, *(self.comparison.difference(first, r) for r in rest)))
            reason = next(reasons, "the result lies at the edge of the tolerance")
            raise FlakyError(f"between two runs of {self._side(mix) or 'one mix'}, {reason}")

    def _side(self, mix: Mix) -> str | None:
        return next((side for side, end in self.ends.items() if end == mix), None)

    def _run_until(self, mix: Mix, runs: int, purpose: Purpose) -> None:
        while (turn := len(self._labels[mix])) < runs:
            run = self._run(mix, turn)
            self.runs[mix].append(run)
            self._labels[mix].append(self._label(mix, run))
            self._log.append((purpose, mix, turn))
            self._on_trial(self._trial(purpose, mix, turn))

    def _relabel(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._results.clear()
        self._labels.clear()
        for mix in dict.fromkeys([*self.ends.values(), *self.runs]):
            for run in self.runs[mix]:
                self._labels[mix].append(self._label(mix, run))

    def _label(self, mix: Mix, run: Run) -> Verdict:
        side = self._side(mix)
        endings = {of_end.ending for end in self.ends.values() for of_end in self.runs[end]}
        # A failure that neither side has is the mix's own, and says nothing of the drift.
        if run.status is None or (run.status != 0 and run.ending not in endings):
            return None
        # A result within the tolerance of two others goes by its own mix's earlier runs.
        for label in sorted(self._results, key=lambda label: label not in self._labels[mix]):
            if self.comparison.difference(self._results[label], run) is None:
                return label
        label = side if side and side not in self._results else f"other {len(self._results)}"
        self._results[label] = run
        return label

    def _trial(self, purpose: Purpose, mix: Mix, turn: int) -> Trial:
        run, label = self.runs[mix][turn], self._labels[mix][turn]
        names: dict[Verdict, TrialResult] = {"A": "A", "B": "B", None: "skipped"}
        result = names.get(label, "other") if run.installed else "not installed"
        release = " ".join(f"{key.partition('.')[2]}=={version}" for key, version in mix.pins)
        row = (result, run.status, round(run.seconds, 2), run.reused, run.note)
        return Trial(purpose, sorted(mix.from_a), release or None, *row)
