"""Running the job in a mix: recalled from the journal, or built, run and kept."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import shutil
from pathlib import Path

from envdiff.agent.shared import atomic
from envdiff.bisect.runs import Mix, Run, summarize
from envdiff.bisect.splits import Ties
from envdiff.jobs import launcher
from envdiff.jobs.dimensions import DIMENSIONS, conditions_of
from envdiff.jobs.dimensions.plan import Conditions, Keys, Plan
from envdiff.jobs.environments.builder import Installation, InstallError, recorded_files
from envdiff.jobs.trials import NotRunError, Trials
from envdiff.measure.outputs import results_from_document, results_to_document


class Journal:
    """The runs of a search that is under way, kept so that the same command resumes it.

    Nothing tells whether the job or its data have changed since. So kept runs only steer a search:
    whatever it concludes from is run afresh, and one disagreement discards them all.
    """

    def __init__(self, cache: Path, search: object) -> None:
        self._folder = cache / f"runs-{_digest(search)}"
        self._earlier = set(self._folder.glob("*"))

    def recall(self, trial: object) -> Run | None:
        path = self._folder / _digest(trial)
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            if path in self._earlier:
                results, *fields = json.loads(path.read_text())
                return Run(results_from_document(results), *fields)._replace(reused=True)
        return None

    def keep(self, trial: object, run: Run) -> None:
        # A full disk costs the means to resume, and not the search.
        with contextlib.suppress(OSError):
            if run.results is not None:
                self._folder.mkdir(mode=0o700, exist_ok=True)
                fields = [results_to_document(run.results), *run[1:]]
                atomic.write(str(self._folder / _digest(trial)), json.dumps(fields))

    def discard(self) -> None:
        self._earlier.clear()
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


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
