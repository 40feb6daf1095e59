"""Searching on the first differing call alone, so that a long job has short trials."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from envdiff.agent.recorder import variants
from envdiff.bisect import suspects
from envdiff.bisect.judge import REPEATS_OF_EACH_RESULT, FlakyError, Judge
from envdiff.bisect.mixes import Mixes
from envdiff.bisect.recipe import Recipe, Variant, saved_recipes
from envdiff.bisect.result import Call, Trial
from envdiff.bisect.runs import Comparison, Mix, Run, summarize
from envdiff.bisect.search import prove
from envdiff.jobs import launcher
from envdiff.jobs.dimensions.plan import Keys
from envdiff.jobs.launcher import Recording
from envdiff.measure.calls import alignment, group_of_test, leaves
from envdiff.measure.outputs import Results
from envdiff.measure.outputs.formats.logs import from_text

Values = Mapping[str, Mapping[str, Any]]
"""By the expression that gives each: its digest and, of an array, its first elements."""

_HASH_SEED = "PYTHONHASHSEED"
_CLOCKS = ("time.", "timeit.", "datetime.", "pandas.", "numpy.datetime64", "torch.cuda.")
_CHANCE = ("uuid.", "secrets.", "os.urandom", "os.getrandom", "os.getpid", "id")
# A job that takes longer is trusted to read the clock only to time itself.
SLOW_SECONDS = 30
# A call that takes more of a long job than this is tried on fewer rows.
_MOST_SHARE = 1 / 25
_LEAST_LIMIT_SECONDS = 15
_HALVINGS = (0, 6, 10, 14)


def is_left_to_chance(run: launcher.Run) -> bool:
    """Whether something besides a repeatable call may decide the job's result."""
    varying = run.calls.get("varying", ()) if run.calls else ()
    sources = _CHANCE + _CLOCKS * (run.used["seconds"] < SLOW_SECONDS)
    is_unseeded = any(p.unseeded or any(None in s for s in p.seeds.values()) for p in run.processes)
    return is_unseeded or any(name.startswith(sources) for name in varying)


def first_differing(mixes: Mixes, fixed: Keys, test: str | None, but: set[str]) -> SavedCall | None:
    """Between A's record and the job as it ran with these of A's values; or within one test.

    ``but`` names the places to pass over.
    """
    of_a, run = mixes.plan.fingerprints[0].evidence.get("calls"), mixes.launched.get(Mix(fixed))
    if not (of_a and run and run.calls):
        return None
    pairs = alignment.align(alignment.read(of_a), alignment.read(run.calls))
    sources = [
        pair
        for pair in pairs
        if pair.a.place["kind"] in ("call", "operator")
        and (test is None or pair.a.group == group_of_test(test))
        and pair.a.place["key"] not in but
        and pair.other_outputs
        and not leaves.public(pair.other_inputs)
    ]
    # An object's private state also differs between releases that compute alike.
    pair = min(sources, key=lambda pair: not leaves.public(pair.other_outputs), default=None)
    return pair and SavedCall(mixes, fixed, pair, is_first=not (fixed or but))


class SavedCall:
    recipe: Recipe
    variant: Variant
    """The data on which it was searched."""

    def __init__(self, mixes: Mixes, context: Keys, pair: alignment.Pair, is_first: bool) -> None:
        self.mixes = mixes
        self.context = context
        """The keys that have A's value in every trial of this call."""
        self.folder = Path(tempfile.mkdtemp(dir=mixes.trials.scratch))
        place = pair.b.place
        self.summary = Call(place["file"], place["line"], place["name"], is_first, [])
        self.found: Keys = frozenset()
        """What gives it A's recorded bits, once the search has proved that."""
        self.place = place["key"]
        self._pair = pair
        self._tried: dict[tuple[Keys, Variant], list[tuple[Variant, Values]]] = {}

    def saving_job(self) -> launcher.Job:
        job = self.mixes.trials.job
        wanted = {"call": [self.place, self._pair.b.round], "folder": str(self.folder)}
        return job._replace(recording=job.recording._replace(hand_over=wanted))

    def load(self) -> bool:
        """Choose the recipe and variant that give B's recorded bits, or else the first that run."""
        recorded, running = Run(self._results(self._pair.b.outputs)), []
        for recipe in saved_recipes(self.folder):
            self.recipe = recipe
            for run in self._attempts():
                if run.status != 0:
                    break
                self._on_b = run
                if self.variant.lengths != recipe.whole.lengths or _agree(run, recorded):
                    return True
                running.append((recipe, self.variant, run))
        if running:
            self.recipe, self.variant, self._on_b = running[0]
        return bool(running)

    def _attempts(self) -> Iterator[Run]:
        """On as many rows as are quick enough, and then with the job's global generators too."""
        seconds = self.mixes.launched[Mix()].used["seconds"]
        limit = max(seconds * _MOST_SHARE, _LEAST_LIMIT_SECONDS) if seconds > SLOW_SECONDS else None
        for variant in dict.fromkeys(map(self.recipe.fewer_rows, _HALVINGS)):
            self.variant = variant
            run = self._run(Mix(), limit)
            if limit is None or run.seconds < limit:
                break
        if run.status != 0 or variant == self.recipe.whole:
            yield run
        self.variant = self.variant._replace(generators="restored")
        yield self._run(Mix())

    def search(self, stages: Iterable[Keys], on_trial: Callable[[Trial, bool], None]) -> None:
        """It finds nothing unless the call, alone, first gives B's recorded bits."""
        like_a, like_b = (Run(self._results(call.outputs)) for call in self._pair[:2])
        judge = Judge(
            lambda mix, turn: self._on_b if (mix, turn) == (Mix(), 0) else self._run(mix),
            Comparison(),
            on_trial=lambda trial: on_trial(trial, True),
        )
        if self.variant.lengths != self.recipe.whole.lengths:
            end: Mix | None = Mix([*stages][-1] - self.context)  # A has no record of so few rows
        elif _agree(self._on_b, like_b):
            judge.expect(like_a)
            mixes = self._candidates(stages, like_a)
            end = next((mix for mix in mixes if _agree(judge.first_run(mix), like_a)), None)
        else:
            return
        if end is None or judge.first_run(end).status != 0:
            return
        judge.stand_for_a(end)
        odds = suspects.odds(self.mixes.plan, end.from_a)
        ties = self.mixes.ties(end.from_a, self.context)
        # A process for each repeat would mostly import libraries, so that is the last resort.
        for repeats in (0, REPEATS_OF_EACH_RESULT):
            judge.repeats_needed = repeats
            try:
                if not judge.check_ends():
                    return
                fixed = prove(judge, odds, ties).fixed
            except FlakyError:
                return
            if not repeats and self._repeats_itself(fixed):
                break
        self.summary.table.extend(judge.table)
        self.found = fixed

    def _candidates(self, stages: Iterable[Keys], like_a: Run) -> Iterator[Mix]:
        """Of each stage that the whole job has not ruled out: its likeliest change, then all."""
        earlier = self.context
        for stage in stages:
            keys, new, earlier = stage - self.context, stage - earlier, earlier | stage
            within_job = self._within(self.mixes.launched.get(Mix(self.context | keys)))
            if new and (within_job is None or _agree(within_job, like_a)):
                likeliest = next(iter(suspects.odds(self.mixes.plan, new)))
                yield Mix(self.mixes.ties(keys, self.context).along(frozenset(), [likeliest]))
                yield Mix(keys)

    def _within(self, run: launcher.Run | None) -> Run | None:
        """What this call gave in a run of the whole job, if it got A's inputs there."""
        if not (run and run.calls):
            return None
        pairs = alignment.align([self._pair.a], alignment.read(run.calls))
        return next((Run(self._results(p.b.outputs)) for p in pairs if not p.other_inputs), None)

    def tried(self, from_a: Keys, start: Variant) -> list[tuple[Variant, Values]]:
        """What the variant gives time after time, and then what smaller ones give."""
        if (from_a, start) not in self._tried:
            tried = [start] * (1 + REPEATS_OF_EACH_RESULT) + self.recipe.smaller(start)
            answers = self.answers(from_a, list(map(self.recipe.source, tried)))
            self._tried[from_a, start] = [(v, a) for v, (a, _) in zip(tried, answers, strict=False)]
        return self._tried[from_a, start]

    def answers(self, from_a: Keys, sources: list[str]) -> list[tuple[Values, str]]:
        """What each source gives and prints, all in one process."""
        shutil.copyfile(variants.__file__, self.folder / "variants.py")
        (self.folder / "variants.json").write_text(json.dumps(sources))
        answers = self.folder / "answers.jsonl"
        answers.write_text("")
        self._launch(from_a, "variants.py")
        return [json.loads(line) for line in answers.read_text("utf-8").split("\n")[:-1]]

    def _repeats_itself(self, fixed: Keys) -> bool:
        """Whether the call gives one result on B and another with the fix, time after time."""
        times = 1 + REPEATS_OF_EACH_RESULT
        a, b = (self.tried(side, self.variant)[:times] for side in (fixed, frozenset[str]()))
        return all(s and s[0][1] and s == s[:1] * times for s in (a, b)) and a != b

    def _launch(
        self, from_a: Keys, script: str, calls: bool = False, timeout: float | None = None
    ) -> launcher.Run | Run:
        """Start the trial's Python on a script in this call's folder."""
        base, mix = self.mixes.plan.base, Mix(self.context | from_a)
        # Held still, the order of sets can't pass for the effect of a change.
        seed = {**os.environ, **self.mixes.conditions(mix).variables}.get(_HASH_SEED) or ""
        job = launcher.Job(
            [base.python if base else "python", script],
            {_HASH_SEED: seed if seed.isdigit() else "0"},
            folder=str(self.folder),
            timeout=timeout or self.mixes.trials.job.timeout,
            recording=Recording(calls=calls),
        )
        return self.mixes.launch(mix, job)

    def _run(self, mix: Mix, timeout: float | None = None) -> Run:
        (self.folder / "alone.py").write_text(self.recipe.source(self.variant), "utf-8")
        launched = self._launch(mix.from_a, "alone.py", True, timeout)
        if isinstance(launched, Run):
            return launched
        if launched.status != 0 or not launched.calls:
            return summarize(launched)._replace(results=None)
        last = [call.outputs for call in alignment.read(launched.calls)][-1:]
        return summarize(launched)._replace(results=self._results(last[0] if last else {}))

    def _results(self, outputs: Mapping[str, leaves.Leaf]) -> Results:
        """Only the values in which the two recorded calls differ."""
        names = leaves.public(self._pair.other_outputs) or self._pair.other_outputs
        digest = " ".join(outputs[name].digest if name in outputs else "-" for name in names)
        return Results(0, {"the call": from_text(f"0.{zlib.crc32(digest.encode())}")}, {})


def _agree(run: Run, record: Run) -> bool:
    return Comparison().difference(run, record) is None
