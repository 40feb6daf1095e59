"""Runs in, verdicts out: does a mix behave like A, like B, or like neither?"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable

from envdiff.bisect.result import Trial
from envdiff.bisect.runs import Keys, Mix, Run, Tolerance

Verdict = str | None
"""``A``, ``B``, a name for each other result, or None for a mix that is skipped."""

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
        changes: Keys,
        tolerance: Tolerance,
        repeat: int = 1,
        on_trial: Callable[[Trial], None] = lambda trial: None,
    ) -> None:
        self.ends = {"A": Mix(frozenset()), "B": Mix(changes)}
        self.runs: dict[Mix, list[Run]] = defaultdict(list)
        self.table: list[Trial] = []
        self.steady: str | None = None
        """The side that repeats itself, if only one does."""
        self._run = run
        self._tolerance = tolerance
        self._repeat = repeat
        self._on_trial = on_trial
        self._results: dict[str, Run] = {}
        self._labels: dict[Mix, list[Verdict]] = defaultdict(list)
        self._endings: set[tuple[int | None, str]] = set()

    def first_run(self, side: str) -> Run:
        self._run_until(self.ends[side], 1, "end")
        return self.runs[self.ends[side]][0]

    def check_ends(self, times: int = 1) -> str | None:
        """How the sides differ, or None if they don't. Raises FlakyError."""
        for side, end in self.ends.items():
            self._run_until(end, times * max(2, self._repeat), "end")
            if self._repeat == 1 and self._wavers(end):
                raise FlakyError(f"between two runs of {side}, {self._wavering(end)}")
        steady = [side for side, end in self.ends.items() if not self._wavers(end)]
        if not steady:
            raise FlakyError(f"between two runs of A, {self._wavering(self.ends['A'])}")
        self.steady = steady[0] if len(steady) == 1 else None
        of_a, of_b = (self.runs[end] for end in self.ends.values())
        pairs = [(of_a[0], run) for run in of_b] + [(run, of_b[0]) for run in of_a]
        return next(filter(None, (self._tolerance.difference(*pair) for pair in pairs)), None)

    def verdict(self, mix: Mix, purpose: str) -> Verdict:
        labels = self._labels[mix]
        self._run_until(mix, 1, purpose)
        is_new = labels[0] not in ("A", "B") and not any(
            labels[0] in others for other, others in self._labels.items() if other != mix
        )
        self._settle(mix, max(self._repeat, 1 + is_new), purpose)
        return self._verdict(mix)

    def seen(self) -> dict[Keys, Verdict]:
        return {mix.moved: self._verdict(mix) for mix in self.runs if not mix.pins}

    def confirm(self, mixes: Iterable[tuple[Mix, str]]) -> bool:
        """Run each again. False if drift that comes and goes has now shown in one of them."""
        if self.steady is None:
            for mix, purpose in mixes:
                self._settle(mix, len(self.runs[mix]) + 1, purpose)
            return True
        enough = self._enough_runs()
        steady = self.ends[self.steady]
        self._settle(steady, enough, "end")
        if self._wavers(steady):
            raise FlakyError(f"between two runs of {self.steady}, {self._wavering(steady)}")
        for mix, purpose in mixes:
            before = self._verdict(mix)
            self._settle(mix, enough, purpose)
            if self._verdict(mix) != before:
                return False
        return True

    @property
    def trials(self) -> int:
        return sum(run.installed for runs in self.runs.values() for run in runs)

    @property
    def may_waver(self) -> bool:
        return self._repeat > 1

    def _enough_runs(self) -> int:
        (labels,) = (self._labels[end] for side, end in self.ends.items() if side != self.steady)
        rate = max(1, sum(label != self._steady_label for label in labels)) / (len(labels) + 1)
        needed = math.ceil(math.log(_CHANCE_OF_MISSING) / math.log1p(-rate))
        return max(self._repeat + 1, min(needed, _MOST_REPEATS_FACTOR * self._repeat))

    @property
    def _steady_label(self) -> Verdict:
        return self._labels[self.ends[str(self.steady)]][0]

    def _settle(self, mix: Mix, runs: int, purpose: str) -> None:
        """Run a mix up to so many times, for as long as another run could change its verdict."""
        labels = self._labels[mix]
        while len(labels) < runs and labels[0] is not None:
            if self.steady is not None and self._verdict(mix) != self.steady:
                return
            self._run_until(mix, len(labels) + 1, purpose)
            if self.steady is None and self._wavers(mix):
                raise FlakyError(f"between two runs of one mix, {self._wavering(mix)}")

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

    def _wavering(self, mix: Mix) -> str:
        first, *rest = self.runs[mix]
        if stuck := next((run for run in rest if run.status is None), None):
            return f"one {stuck.said}"
        differences = (self._tolerance.difference(first, run) for run in rest)
        return next(filter(None, differences), "the result lies at the edge of the tolerance")

    def _run_until(self, mix: Mix, runs: int, purpose: str) -> None:
        while len(self._labels[mix]) < runs:
            run = self._run(mix, len(self._labels[mix]))
            label = self._label(mix, run)
            self.runs[mix].append(run)
            self._labels[mix].append(label)
            result = (label or "skipped").partition(" ")[0] if run.installed else "not installed"
            release = " ".join(f"{key.partition('.')[2]}=={version}" for key, version in mix.pins)
            row = (result, run.status, round(run.seconds, 2), run.reused, run.said)
            self.table.append(Trial(purpose, sorted(mix.moved), release or None, *row))
            self._on_trial(self.table[-1])

    def _label(self, mix: Mix, run: Run) -> Verdict:
        side = next((side for side, end in self.ends.items() if end == mix), None)
        if side is not None:
            self._endings.add(run.ending)
        # A failure that neither side has is the mix's own, and says nothing of the drift.
        if run.status is None or (run.status != 0 and run.ending not in self._endings):
            return None
        # A result within the tolerance of two others goes by its own mix's earlier runs.
        known = sorted(self._results, key=lambda label: label not in self._labels[mix])
        for label in known:
            if self._tolerance.difference(self._results[label], run) is None:
                return label
        label = side if side and side not in self._results else f"other {len(self._results)}"
        self._results[label] = run
        return label
