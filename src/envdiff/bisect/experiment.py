"""One bisection, from the fingerprints to a result."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator
from typing import NamedTuple

from envdiff import __version__
from envdiff.bisect import calls, recorded, suspects
from envdiff.bisect.fix import SCRIPT, check_export, export, fix_for
from envdiff.bisect.journal import Journal
from envdiff.bisect.judge import FlakyError, Judge
from envdiff.bisect.mixes import Mixes
from envdiff.bisect.releases import first_releases
from envdiff.bisect.reproducer import write_reproducer
from envdiff.bisect.result import Result, Trial
from envdiff.bisect.runs import Comparison, Mix, Run
from envdiff.bisect.search import Proof, prove
from envdiff.bisect.splits import Ties
from envdiff.capture import Options
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural
from envdiff.jobs.dimensions import DIMENSIONS
from envdiff.jobs.dimensions.packages import PACKAGE
from envdiff.jobs.dimensions.plan import Conditions, Keys, Plan
from envdiff.jobs.dimensions.pythons import PYTHON
from envdiff.jobs.environments.builder import Contents
from envdiff.jobs.injection import Recording
from envdiff.jobs.launcher import Job
from envdiff.jobs.recording import document_of
from envdiff.jobs.trials import Trials, cache_folder, open_trials
from envdiff.measure.outputs import Tolerance, compare_results
from envdiff.model.fingerprint import Fingerprint, from_document
from envdiff.ranking import rank
from envdiff.ranking.differences.markers import resolve

_MOST_CALLS = 3
_HOW_CAUSES_ACT = {
    None: "These {} differences move as one, and reproduce the drift",
    "independent": "Each of these {} differences changes the result by itself",
    "together": "These {} differences change the result only together",
    "mixed": "It takes all of these {} differences to reproduce the drift",
}


class Request(NamedTuple):
    files: tuple[str, ...]
    command: tuple[str, ...]
    outputs: tuple[str, ...] = ()
    timeout: float | None = None
    tolerance: Tolerance = Tolerance()
    repeat: int = 1
    releases: bool = False
    export: str | None = None


class Console(NamedTuple):
    show: Callable[[str], None]
    on_trial: Callable[[Trial, bool], None]
    """With whether it ran the first differing call alone."""
    ask: Callable[[Plan], None]
    """Raises unless the user agrees to what the plan installs."""


class _UnbuildableError(Exception):
    """A side can't be made to run here."""


def bisect(a: Fingerprint, b: Fingerprint | None, request: Request, console: Console) -> Result:
    """Without ``b``, that side is the environment that the command uses here."""
    if request.export:
        check_export(request.export)
    recording = Recording(calls="calls" in a.evidence)
    job = Job(request.command, timeout=request.timeout, outputs=request.outputs)
    job = job._replace(recording=recording, keep_all=any(request.tolerance))
    search = [
        __version__,
        a.id,
        b and b.id,
        os.getcwd(),
        request.command,
        request.outputs,
        job.keep_all,
    ]
    with open_trials(job, request.files) as trials:
        journal = Journal(cache_folder() or trials.scratch, search)
        result = _Experiment(request, console, _planned(a, b, trials, journal, console)).run()
        journal.discard()
        return result


def _planned(
    a: Fingerprint, b: Fingerprint | None, trials: Trials, journal: Journal, console: Console
) -> Mixes:
    """This installs nothing and asks no index."""
    launched = {}
    if b is None:
        console.show("running the job on this machine")
        launched[Mix()] = run = trials.run(Conditions())
        if run.status is None:
            raise EnvdiffError("the job ran out of time on this machine; raise --timeout")
        trials.overlay(run)
        b = from_document(document_of(run, Options().request()))
    plan = Plan((resolve(a, b), resolve(b, a)), rank(a, b), trials.environments)
    if not plan.report.compared:
        raise EnvdiffError("the two sides have no fact in common to compare")
    for dimension in DIMENSIONS:
        dimension.plan(plan)
    mixes = Mixes(plan, trials, journal)
    mixes.launched |= launched
    return mixes


class _Experiment:
    def __init__(self, request: Request, console: Console, mixes: Mixes) -> None:
        self._request, self._console, self._mixes = request, console, mixes
        self._plan = mixes.plan
        self._is_resolved = False

    def run(self) -> Result:
        request, plan, console = self._request, self._plan, self._console
        self._result = result = Result()
        self._call: calls.SavedCall | None = None
        self._judge = judge = Judge(
            self._mixes.run,
            Comparison(request.tolerance),
            request.repeat,
            lambda trial: console.on_trial(trial, False),
        )
        try:
            self._conclude()
        except _UnbuildableError as error:
            result.outcome, result.summary = "unbuildable", str(error)
            result.next = f"Run this on B itself: {self._command_line(request.files[:1])}"
            result.next = None if plan.base else result.next
        except FlakyError as error:
            if any(trial.reused for trial in judge.table):
                console.show("the runs kept from before no longer hold; starting afresh")
                self._mixes.journal.discard()
                return self.run()
            self._result = result = Result("flaky", f"The job does not repeat itself: {error}.")
            result.next = (
                "Seed the job, or allow for its noise with --rtol. "
                "If only one side wavers, --repeat 10 looks for what makes it waver."
            )
        result.table, result.reruns, result.notes = (
            judge.table,
            self._mixes.trials.reruns,
            plan.notes,
        )
        result.varied = suspects.varied(plan, plan.changes)
        result.untested = self._untested()
        return result

    def _conclude(self) -> None:
        plan, judge, result = self._plan, self._judge, self._result
        if not plan.base:
            self._resolve()
        if self._mixes.trials.job.recording.calls and not plan.base:
            self._mixes.variant = self._mixes.trials.job  # a run from the journal has no calls
        b = self._first_run("B", Mix())
        records = [recorded.recorded_run(side, b) for side in plan.fingerprints]
        if plan.base and records[0] and self._is_like(records[0], b) and not judge.may_waver:
            result.outcome, result.summary = "not_reproduced", "This machine gives A's results."
            self._note_doubts(records[0], b)
            return
        if "exit_status" in plan.fingerprints[0].evidence and not records[0]:
            plan.notes.append("A recorded other outputs than the trials have; check --output.")
        end = Mix(self._stand_in_for_a(None if judge.may_waver else records[0]))
        a = self._first_run("A", end)
        judge.stand_for_a(end)
        self._check_that_sides_work((a, b))
        result.drift = judge.check_ends()
        if result.drift is None:
            self._not_reproduced(a, b)
            return
        ties = self._mixes.ties(end.from_a)
        proof = prove(judge, self._odds(end.from_a, (a, b)), ties)
        if records[0] and records[1] and judge.steady is None:
            runs = (records[0], b if plan.base else records[1])
            result.recorded, result.unexplained = recorded.match(runs, (a, b), judge.comparison)
        self._state(proof, ties)
        if self._request.releases and result.cause:
            result.releases = list(first_releases(proof, ties, plan, judge))
        if self._request.export and result.fix:
            self._export(self._request.export, proof, result.fix.files)

    def _resolve(self) -> None:
        if not self._is_resolved and (self._plan.to_install or not self._plan.base):
            self._console.ask(self._plan)
            self._console.show("looking for the packages")
        for dimension in () if self._is_resolved else DIMENSIONS:
            dimension.resolve(self._plan)
        self._is_resolved = True

    def _free(self) -> Keys:
        """The changes to this machine that need nothing installed."""
        changes = self._plan.changes if self._plan.base else ()
        conditions = {key: self._mixes.conditions(Mix(frozenset([key]))) for key in changes}
        return frozenset(key for key in changes if conditions[key].contents == Contents())

    def _stages(self) -> Iterator[Keys]:
        """Ever more of A, the cheapest first: what is free, what the job imports, and all."""
        plan, free = self._plan, self._free()
        yield from [free] * bool(free)
        self._resolve()
        imported = {
            PACKAGE + name for f in plan.fingerprints for name in f.evidence.get("imported", ())
        }
        used = free | (plan.changes & imported)
        if (
            plan.base
            and used != free
            and not self._mixes.conditions(Mix(plan.changes)).contents.conda
        ):
            yield used
        yield plan.changes

    def _stand_in_for_a(self, record: Run | None) -> Keys:
        """As few of A's values as give B the results that A recorded, or else all of them."""
        if record is not None:
            self._judge.expect(record)
            if proved := self._search_on_calls(record):
                return proved
            for stage in self._stages():
                if self._is_like(record, self._judge.first_run(Mix(stage))):
                    return stage
        self._resolve()
        return self._plan.changes

    def _search_on_calls(self, record: Run) -> Keys | None:
        """Mend the first differing call, then any that differs next, until the job is like A."""
        mixes, judge, fixed = self._mixes, self._judge, frozenset[str]()
        for _ in range(_MOST_CALLS):
            call = calls.first_differing(mixes, fixed)
            if call is None:
                break
            # The run that saves the call's inputs also tries all that is free.
            mixes.variant, saving = call.saving_job(), fixed or self._free()
            is_enough = self._is_like(record, judge.run_again(Mix(saving), "search"))
            found = call.search([saving] if is_enough else self._stages(), self._console.on_trial)
            if found is None:
                break
            fixed, self._call = fixed | found, self._call or call
            self._result.call = self._call.summary
            if self._is_like(record, judge.first_run(Mix(fixed), "fix")):
                if not calls.is_left_to_chance(mixes.launched[Mix()]):
                    judge.repeats_needed = 0
                return fixed
        return None

    def _is_like(self, record: Run, run: Run) -> bool:
        comparison = self._judge.comparison.between(record, self._judge.first_run(Mix()))
        # A file does not say how its job failed, so the status alone could be any failure.
        if record.status and not record.tests:
            comparison = comparison._replace(passing_only=False)
        return (
            not run.exception.startswith(("Import", "ModuleNotFound"))
            and run.results is not None
            and (recorded.residue(record, run, comparison) is None)
        )

    def _first_run(self, side: str, mix: Mix) -> Run:
        run = self._judge.first_run(mix)
        if not run.installed:
            raise _UnbuildableError(f"{side} could not be installed: {run.note}")
        if run.status is None:
            raise _UnbuildableError(f"{side} {run.note}; raise --timeout.")
        return run

    def _check_that_sides_work(self, firsts: tuple[Run, Run]) -> None:
        """A side that fails on an import may do so only here. A module that it lacks is real."""
        for index, side in enumerate("A" if self._plan.base else "AB"):
            run, other = firsts[index], firsts[1 - index]
            if not run.exception.startswith(("ImportError", "ModuleNotFoundError")):
                continue
            lacks_it = (
                run.exception.startswith("ModuleNotFound") or "cannot import" in run.exception
            )
            others = self._mixes.modules(self._judge.ends["BA"[index]].from_a).values()
            named = set(re.findall(r"'(\w+)[\w.]*'", run.exception))
            # A module that neither side has installed may be one that had to be left out.
            is_faithful = not self._plan.left_out[index] or any(named & names for names in others)
            if not (lacks_it and is_faithful and other.status == 0):
                raise _UnbuildableError(f"The job can't run on {side} as rebuilt here: {run.note}")

    def _not_reproduced(self, a: Run, b: Run) -> None:
        result, plan = self._result, self._plan
        assert a.results is not None
        is_silent = not any(output.parts for output in a.results.outputs.values())
        if a.status and not a.tests and (a.exception or is_silent):
            raise _UnbuildableError(f"The job fails in the same way on both sides: {a.note}")
        for key, reason in a.results.missing.items():
            raise EnvdiffError(
                f"{key.removeprefix('output.')}: {reason} on either side; check --output"
            )
        self._note_doubts(a, b)
        for key in plan.changes & plan.stand_ins.keys():
            plan.obstacles[key] = f"it was only {plan.stand_ins[key]}"
        result.outcome = "not_reproduced"
        result.summary = "Rebuilt on this machine, A and B agree. " + (
            "So the cause is among what could not be varied here."
            if self._untested()
            else "So the cause is nothing that the two files record, or it acts only on the "
            "other machine, or only sometimes (try --repeat 10)."
        )
        result.next = self._on_the_other_machine()

    def _note_doubts(self, a: Run, b: Run) -> None:
        if a.results and b.results and compare_results(a.results, b.results).same is None:
            self._plan.notes.append(
                "What the job prints does not show that the results are the same. "
                "Name what it writes with --output."
            )

    def _untested(self) -> dict[str, str]:
        plan, result = self._plan, self._result
        if result.outcome == "not_reproduced":
            is_searched = "A" in self._judge.ends
            return (
                suspects.untested(plan, plan.changes - plan.stand_ins.keys()) if is_searched else {}
            )
        unneeded = "" if self._is_resolved else "A's results came back without it"
        return suspects.untested(plan, plan.changes, unneeded)

    def _odds(self, keys: Keys, firsts: tuple[Run, Run]) -> dict[str, float]:
        if not any(key.startswith(PACKAGE) for key in keys) or all(
            "imported" in f.evidence for f in self._plan.fingerprints
        ):
            return suspects.odds(self._plan, keys)
        modules = self._mixes.modules(frozenset()) | self._mixes.modules(keys)
        imported = {*firsts[0].modules, *firsts[1].modules}
        used = {name for name, own in modules.items() if own & imported}
        return suspects.odds(self._plan, keys, used, modules.keys() - used)

    def _state(self, proof: Proof, ties: Ties) -> None:
        plan, result = self._plan, self._result
        varied = suspects.varied(plan, plan.changes)
        groups = {ties.group(key) for key in proof.cause}
        is_unlisted = any(group <= plan.guessed for group in groups)
        if proof.unclear or is_unlisted or (PYTHON in proof.cause and len(ties.group(PYTHON)) > 1):
            result.candidates = [key for key in varied if key in proof.cause | proof.unclear]
            result.summary = "The cause is among these, but " + (
                "the files don't say which versions the sides have. Take a snapshot of each."
                if is_unlisted
                else "the mixes that would tell them apart can't be installed or run."
            )
            return
        result.cause = [key for key in varied if key in proof.cause - plan.guessed]
        result.interaction = proof.interaction
        for group in sorted(sorted(group) for group in groups if len(group) > 1):
            plan.notes.append(f"{', '.join(group)} pin each other, so they moved together.")
        if result.recorded == "other":
            result.outcome, result.next = "partial", self._on_the_other_machine()
            result.summary = "This changes the result, but it does not explain the recorded drift."
            return
        count, others = len(result.cause), len(plan.changes - proof.cause - plan.guessed)
        result.outcome, result.fix = "found", fix_for(plan, proof.fixed, proof.cause, varied)
        result.summary = (
            "This difference reproduces the drift"
            if count == 1
            else _HOW_CAUSES_ACT[proof.interaction].format(count)
        ) + (f"; {plural(others, 'other')} made no difference." if others else ".")
        if self._judge.steady is not None:
            plan.notes.append(f"Only {self._judge.steady} gives the same result in every run.")

    def _export(self, folder: str, proof: Proof, files: dict[str, str]) -> None:
        self._console.show("writing the export")
        causes = suspects.varied(self._plan, frozenset(self._result.cause))
        reproducer = self._call and write_reproducer(self._call, proof.fixed, causes)
        self._plan.notes.append(
            reproducer.note
            if reproducer
            else f"There is no {SCRIPT}: no differing call could be run without the job's code."
        )
        script = {SCRIPT: reproducer.script} if reproducer else {}
        self._result.exported = export(
            folder, files | script, reproducer.data if reproducer else None
        )

    def _on_the_other_machine(self) -> str:
        if self._plan.base:
            return "Record the job here with `envdiff run`, and bisect that file on A's machine."
        return f"Run this on the other machine: {self._command_line(self._request.files)}"

    def _command_line(self, files: tuple[str, ...]) -> str:
        request = self._request
        words = ["envdiff", "bisect", *files]
        for name, value in request.tolerance._asdict().items():
            words += [f"--{name}", f"{value:g}"] * bool(value)
        words += ["--repeat", str(request.repeat)] * (request.repeat > 1)
        words += [word for path in request.outputs for word in ("--output", path)]
        return shlex.join([*words, "--", *request.command])
