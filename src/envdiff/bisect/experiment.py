"""One bisection, from the fingerprints to a result."""

from __future__ import annotations

import os
import re
import shlex
from typing import NamedTuple

from envdiff import __version__
from envdiff.bisect import recorded, suspects
from envdiff.bisect.fix import SCRIPT, check_export, export, fix_for
from envdiff.bisect.judge import FlakyError, Judge
from envdiff.bisect.mixes import Journal, Mixes
from envdiff.bisect.releases import first_releases
from envdiff.bisect.reproducer import Reproducer, write_reproducer
from envdiff.bisect.result import Result
from envdiff.bisect.runs import Comparison, Mix, Run
from envdiff.bisect.search import Proof, prove
from envdiff.bisect.splits import Ties
from envdiff.bisect.stages import Console, Stages
from envdiff.capture import Options
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural
from envdiff.jobs.dimensions import DIMENSIONS
from envdiff.jobs.dimensions.packages import PACKAGE
from envdiff.jobs.dimensions.plan import Conditions, Keys, Plan
from envdiff.jobs.dimensions.pythons import PYTHON
from envdiff.jobs.launcher import Job, Recording
from envdiff.jobs.run import document_of
from envdiff.jobs.trials import Trials, open_trials
from envdiff.measure.outputs import Tolerance
from envdiff.model.fingerprint import Fingerprint, from_document
from envdiff.ranking import rank
from envdiff.ranking.differences.markers import resolve

_HOW_CAUSES_ACT = {
    None: "These {} differences move as one, and undoing them gives A's results",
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


class _UnbuildableError(Exception):
    """A side can't be made to run here."""


def bisect(a: Fingerprint, b: Fingerprint | None, request: Request, console: Console) -> Result:
    """Without ``b``, that side is the environment that the command uses here."""
    if request.export:
        check_export(request.export)
    recording = Recording(calls="calls" in a.evidence)
    job = Job(request.command, timeout=request.timeout, outputs=request.outputs)
    job = job._replace(recording=recording, keep_all=any(request.tolerance))
    sides = [side and side.id for side in (a, b)]
    search = [__version__, sides, os.getcwd(), job.command, job.outputs, job.keep_all]
    with open_trials(job, request.files) as trials:
        journal = Journal(trials.cache, search)
        result = _Experiment(request, console, _planned(a, b, trials, journal, console)).run()
        journal.discard()
        if inferred := len(trials.originals.inferred):
            result.notes.append(
                f"{plural(inferred, 'output file')} changed with each trial, but not through "
                f"Python. What was undone is kept for 30 days in {trials.originals.displaced}."
            )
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
        self._stages = Stages(mixes, console)

    def run(self) -> Result:
        request, plan, console = self._request, self._plan, self._console
        self._result = result = Result()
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
            if not plan.base:
                result.next = f"Run this on B itself: {self._command_line(request.files[:1])}"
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
        result.table, result.reruns = judge.table, self._mixes.trials.reruns
        result.notes = plan.notes
        result.call = next((call.summary for call in self._stages.calls if call.found), None)
        result.varied = suspects.varied(plan, plan.changes)
        result.untested = self._untested()
        return result

    def _conclude(self) -> None:
        plan, judge, result = self._plan, self._judge, self._result
        if not plan.base:
            self._stages.resolve()
        if self._mixes.trials.job.recording.calls and not plan.base:
            self._mixes.variant = self._mixes.trials.job  # a run from the journal has no calls
        b = self._first_run("B", Mix())
        records = [recorded.recorded_run(side, b) for side in plan.fingerprints]
        if "exit_status" in plan.fingerprints[0].evidence and not records[0]:
            plan.notes.append("A recorded other outputs than the trials have; check --output.")
        # With --repeat, a record is only one draw.
        record = None if judge.may_waver else records[0]
        if record and recorded.is_like(record, b, judge.comparison.between(record, b)):
            if plan.base and judge.comparison.verdict(record, b).same:
                result.outcome, result.summary = "not_reproduced", "This machine gives A's results."
                return
            record = None
        end = Mix(self._stages.stand_in_for_a(judge, record))
        a = self._first_run("A", end)
        judge.stand_for_a(end)
        self._check_that_sides_work((a, b))
        result.drift = judge.check_ends()
        if result.drift is None:
            self._not_reproduced(a, b)
            return
        ties = self._mixes.ties(end.from_a, frozenset())
        proof = prove(judge, self._odds(end.from_a, (a, b)), ties)
        if records[0] and records[1] and judge.steady is None:
            runs = (records[0], b if plan.base else records[1])
            result.recorded, result.unexplained = recorded.match(runs, (a, b), judge.comparison)
        self._state(proof, ties)
        if self._request.releases and result.cause:
            result.releases = list(first_releases(proof, ties, self._mixes, judge))
        if self._request.export and result.fix:
            self._export(self._request.export, proof, result.fix.files)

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
            if not run.failed_to_import:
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
        is_silent = all(output.is_empty for output in a.results.outputs.values())
        if a.status and not a.tests and (a.exception or is_silent):
            raise _UnbuildableError(f"The job fails in the same way on both sides: {a.note}")
        if a.results.missing:
            key, reason = min(a.results.missing.items())
            raise EnvdiffError(f"neither side gave {key}: {reason}; check --output")
        if not (verdict := self._judge.comparison.verdict(a, b)).same and not a.tests:
            plan.notes.append(
                f"That is no proof, since {verdict.detail}. Name its results with --output."
            )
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

    def _untested(self) -> dict[str, str]:
        plan, result = self._plan, self._result
        if result.outcome == "not_reproduced":
            tested = plan.changes - plan.stand_ins.keys()
            return suspects.untested(plan, tested) if "A" in self._judge.ends else {}
        unneeded = "" if self._stages.is_resolved else "A's results came back without it"
        return suspects.untested(plan, plan.changes, unneeded)

    def _odds(self, keys: Keys, firsts: tuple[Run, Run]) -> dict[str, float]:
        knows_imports = all("imported" in side.evidence for side in self._plan.fingerprints)
        if knows_imports or not any(key.startswith(PACKAGE) for key in keys):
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
        count, others = len(result.cause), len(plan.changes - proof.fixed - plan.guessed)
        result.outcome, result.fix = "found", fix_for(plan, proof.fixed, proof.cause, varied)
        result.summary = (
            "Undoing this difference gives A's results"
            if count == 1
            else _HOW_CAUSES_ACT[proof.interaction].format(count)
        ) + (f", with {plural(others, 'other difference')} left as on B." if others else ".")
        if plan.base and any(command.startswith("pip ") for command in result.fix.commands):
            python = shlex.quote(os.path.relpath(plan.base.python))
            plan.notes.append(
                f"B's own pip is `{python} -m pip`."
                if "pip" in plan.base.distributions()
                else f"B's own pip is not installed; use `uv pip` with `-p {python}`."
            )
        if self._judge.steady is not None:
            plan.notes.append(f"Only {self._judge.steady} gives the same result in every run.")

    def _export(self, folder: str, proof: Proof, files: dict[str, str]) -> None:
        self._console.show("writing the export")
        causes = suspects.varied(self._plan, frozenset(self._result.cause))
        # A call that did not give the recorded bits alone may still drift with the cause.
        calls = sorted(self._stages.calls, key=lambda call: not call.found & proof.cause)
        written = (write_reproducer(call, proof.fixed, causes) for call in calls)
        why_none = f"There is no {SCRIPT}: no differing call could be run without the job's code."
        reproducer = next(filter(None, written), Reproducer({}, why_none))
        self._plan.notes.append(reproducer.note)
        self._result.exported = export(folder, {**files, **reproducer.files})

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
