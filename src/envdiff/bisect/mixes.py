"""Running the job in a mix: recalled from the journal, or built, run and kept."""

from __future__ import annotations

import functools

from envdiff.bisect.journal import Journal
from envdiff.bisect.runs import Mix, Run, summarize
from envdiff.bisect.splits import Ties
from envdiff.jobs import launcher
from envdiff.jobs.dimensions import DIMENSIONS, conditions_of
from envdiff.jobs.dimensions.plan import Conditions, Keys, Plan
from envdiff.jobs.environments.builder import Installation, InstallError, recorded_files
from envdiff.jobs.trials import NotRunError, Trials


class Mixes:
    def __init__(self, plan: Plan, trials: Trials, journal: Journal) -> None:
        self.plan = plan
        self.trials = trials
        self.launched: dict[Mix, launcher.Run] = {}
        """The whole record of each mix's first run, unless that was recalled."""
        self.variant: launcher.Job | None = None
        """What the next run starts in place of the usual job."""
        self.journal = journal
        self.ties = functools.cache(self._ties)

    def conditions(self, mix: Mix) -> Conditions:
        return conditions_of(self.plan.setup(mix.from_a) | dict(mix.pins))

    def build(self, from_a: Keys) -> Installation:
        return self.plan.environments.build(self.conditions(Mix(from_a)).contents)

    def stop_recording_calls(self) -> None:
        self.trials.job = self.trials.job._replace(recording=launcher.Recording(calls=False))

    def run(self, mix: Mix, turn: int) -> Run:
        if turn == 0 and mix in self.launched:
            return summarize(self.launched[mix])
        job, self.variant = self.variant, None
        trial = (repr(self.conditions(mix)), turn)
        if job is None and (kept := self.journal.recall(trial)):
            return kept
        launched = self.launch(mix, job)
        if isinstance(launched, Run):
            return launched
        self.launched.setdefault(mix, launched)
        self.journal.keep(trial, run := summarize(launched))
        return run

    def launch(self, mix: Mix, job: launcher.Job | None) -> launcher.Run | Run:
        """A ``Run`` stands for a mix in which the job did not get started."""
        try:
            return self.trials.run(self.conditions(mix), job)
        except InstallError as error:
            return Run(None, note=str(error), installed=False)
        except (NotRunError, launcher.NotStartedError) as error:
            if job is None and not mix.pins and mix.from_a in (frozenset(), self.plan.changes):
                raise
            return Run(None, note=str(error).partition(";")[0])

    def _ties(self, keys: Keys, context: Keys) -> Ties:
        """Among these changes, where those in ``context`` are made anyway."""
        ends, pairs = (context | keys, context), []
        if self.conditions(Mix(ends[0])).contents != self.conditions(Mix(ends[1])).contents:
            for side, end in enumerate(ends):
                built = self.build(end)
                needs = (pair for each in DIMENSIONS for pair in each.needs(self.plan, side, built))
                # If B's x needs B's y, then A's y can't be had without A's x.
                pairs += [pair[::-1] if side else pair for pair in needs if keys.issuperset(pair)]
        return Ties(keys, pairs)

    def modules(self, from_a: Keys) -> dict[str, set[str]]:
        """The top-level modules of each package in a mix."""
        return {
            name: {f.partition("/")[0].partition(".")[0] for f in recorded_files(distribution)}
            for name, distribution in self.build(from_a).distributions().items()
        }
