"""Finding the mix that stands for A: as few of its values as give B the results that it recorded.

What is free is tried before anything is installed, and one call before the whole job.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from envdiff.bisect import calls, recorded
from envdiff.bisect.judge import Judge
from envdiff.bisect.mixes import Mixes
from envdiff.bisect.result import Trial
from envdiff.bisect.runs import Mix, Run
from envdiff.jobs.dimensions import DIMENSIONS
from envdiff.jobs.dimensions.packages import PACKAGE
from envdiff.jobs.dimensions.plan import Keys, Plan
from envdiff.jobs.environments.builder import Contents

_MOST_CALLS = 3


class Console(NamedTuple):
    show: Callable[[str], None]
    on_trial: Callable[[Trial, bool], None]
    """With whether it ran the first differing call alone."""
    ask: Callable[[Plan], None]
    """Raises unless the user agrees to what the plan installs."""


class Stages:
    def __init__(self, mixes: Mixes, console: Console) -> None:
        self.is_resolved = False
        self.calls: list[calls.SavedCall] = []
        """Those that ran alone."""
        self._mixes, self._plan, self._console = mixes, mixes.plan, console

    def __iter__(self) -> Iterator[Keys]:
        """Ever more of A: what is free, what the job imports, and all."""
        plan, free = self._plan, self._free()
        if free:
            yield free
        self.resolve()
        imported = {
            name for side in plan.fingerprints for name in side.evidence.get("imported", ())
        }
        used = free | (plan.changes & {PACKAGE + name for name in imported})
        # conda's packages are mostly native libraries, which no import shows.
        has_conda = self._mixes.conditions(Mix(plan.changes)).contents.conda
        if plan.base and used != free and not has_conda:
            yield used
        yield plan.changes

    def resolve(self) -> None:
        """Get the user's consent, and only then ask the indexes."""
        if self.is_resolved:
            return
        if self._plan.to_install or not self._plan.base:
            self._console.ask(self._plan)
            self._console.show("looking for the packages")
        for dimension in DIMENSIONS:
            dimension.resolve(self._plan)
        self.is_resolved = True

    def stand_in_for_a(self, judge: Judge, record: Run | None) -> Keys:
        """All of A's values, if there is no record or nothing less gives it."""
        if record is not None:
            judge.expect(record)
            proved = self._search_on_calls(judge, record)
            self._mixes.stop_recording_calls()
            if proved and not calls.is_left_to_chance(self._mixes.launched[Mix()]):
                judge.repeats_needed = 0
            if proved and self._is_whole_cause(judge, proved):
                return proved
            for stage in self:
                if recorded.is_like(record, judge.first_run(Mix(stage)), judge.comparison):
                    return stage
        self._mixes.stop_recording_calls()
        self.resolve()
        return self._plan.changes

    def _is_whole_cause(self, judge: Judge, proved: Keys) -> bool:
        """Whether A with only these of B's values is like B: another change may act with them,
        further on. That is worth a run of a quick job, in the first stage that holds them."""
        b = judge.first_run(Mix())
        if b.seconds > calls.SLOW_SECONDS:
            return True
        stage = next(stage for stage in self if proved <= stage)
        rest = stage - self._mixes.ties(stage, frozenset()).along(stage, proved)
        run = judge.first_run(Mix(rest), "reproduce")
        return run.ending != b.ending or judge.comparison.difference(b, run) is None

    def _free(self) -> Keys:
        """The changes to this machine that need nothing installed."""
        changes = self._plan.changes if self._plan.base else ()
        conditions = {key: self._mixes.conditions(Mix(frozenset([key]))) for key in changes}
        return frozenset(key for key in changes if conditions[key].contents == Contents())

    def _search_on_calls(self, judge: Judge, record: Run) -> Keys | None:
        """Mend the first differing call, then any that differs next, until the job is like A."""
        mixes, fixed, in_vain = self._mixes, frozenset[str](), set[str]()
        for _ in range(_MOST_CALLS):
            tests = record.failed_tests ^ judge.first_run(Mix(fixed)).failed_tests
            call = calls.first_differing(mixes, fixed, min(tests, default=None), in_vain)
            if call is None:
                break
            # The run that saves the call's inputs also tries all that is free.
            mixes.variant, saving = call.saving_job(), fixed or self._free()
            run = judge.run_again(Mix(saving), "save")
            is_enough = recorded.is_like(record, run, judge.comparison)
            if call.load():
                self.calls.append(call)
                call.search([saving] if is_enough else self, self._console.on_trial)
            if not call.found:
                in_vain.add(call.place)
                continue
            fixed |= call.found
            if recorded.is_like(record, judge.first_run(Mix(fixed), "fix"), judge.comparison):
                return fixed
        return None
