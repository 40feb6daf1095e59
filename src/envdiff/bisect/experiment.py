"""One bisection, from two fingerprints to a result."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator
from typing import NamedTuple

from envdiff import __version__
from envdiff.bisect.bench import Bench
from envdiff.bisect.fix import fix_for
from envdiff.bisect.installer import Installer, InstallError
from envdiff.bisect.job import Job, is_import_failure
from envdiff.bisect.journal import Journal, cache_folder, digest, files_named
from envdiff.bisect.judge import FlakyError, Judge
from envdiff.bisect.needs import needs_of, requirements
from envdiff.bisect.packages import Packages
from envdiff.bisect.plan import PACKAGE, PYTHON, Plan, pins_of
from envdiff.bisect.processor import plan_processor
from envdiff.bisect.products import Products
from envdiff.bisect.pythons import plan_pythons
from envdiff.bisect.releases import first_release
from envdiff.bisect.result import Result, Trial
from envdiff.bisect.runs import Keys, Run, Tolerance
from envdiff.bisect.search import Proof, prove
from envdiff.bisect.splits import Ties
from envdiff.bisect.variables import plan_variables
from envdiff.bisect.workshop import Distribution, open_workshop
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural
from envdiff.model.fingerprint import Fingerprint


class Request(NamedTuple):
    files: tuple[str, str]
    job: Job
    tolerance: Tolerance
    repeat: int
    releases: bool


class _UnbuildableError(Exception):
    """A side can't be made to run here."""


class Experiment:
    """Making one installs nothing and asks no index, so that the user can be asked first."""

    def __init__(self, a: Fingerprint, b: Fingerprint, request: Request) -> None:
        self._request = request
        self._scripts = files_named(request.job.command)
        code = [path for path in self._scripts if path.endswith((".py", ".sh"))]
        needed = [os.getcwd(), os.path.expanduser("~"), *request.files, *code]
        self._products = Products(request.job.outputs, needed)
        self._installer = Installer()
        self._distributions: list[dict[str, Distribution]] = []
        self._result = Result()
        self.plan = Plan((a, b))
        if not self.plan.report.compared:
            raise EnvdiffError(f"{' and '.join(request.files)} have no fact in common to compare")
        self.pythons = plan_pythons(self.plan, self._installer)
        plan_variables(self.plan)
        plan_processor(self.plan)
        self.packages = Packages(self.plan)

    def run(self, show: Callable[[str], None], on_trial: Callable[[Trial], None]) -> Result:
        plan, request, result = self.plan, self._request, self._result
        cache = cache_folder()
        with open_workshop(self._installer, cache) as shop, self._products.set_aside(plan.notes):
            show("looking for the wheels of both sides")
            self.packages.settle(self._installer)
            result.varied, result.untested, result.notes = (
                plan.varied(),
                plan.untested(),
                plan.notes,
            )
            identity = digest(
                __version__, [side.id for side in plan.fingerprints], os.getcwd(), request.job[:2]
            )
            journal = Journal(cache or shop.folder, identity, self._scripts)
            bench = Bench(plan, request.job, shop, self._products, journal)
            judge = Judge(bench.run, plan.changes, request.tolerance, request.repeat, on_trial)
            result.table = judge.table
            try:
                self._conclude(bench, judge, show)
            except _UnbuildableError as error:
                result.outcome, result.summary = "unbuildable", str(error)
                result.next = f"Run this where both sides can be installed: {self._command_line()}"
            except FlakyError as error:
                result.outcome, result.cause, result.fix = "flaky", [], None
                result.summary = f"The job does not repeat itself: {error}."
                result.next = (
                    "Seed the job, or allow for its noise with --rtol. "
                    "If only one side wavers, --repeat 10 looks for what makes it waver."
                )
        return result

    def _conclude(self, bench: Bench, judge: Judge, show: Callable[[str], None]) -> None:
        firsts = []
        for side, end in judge.ends.items():
            show(f"building {side}")
            try:
                self._distributions.append(bench.build(end))
            except InstallError as error:
                raise _UnbuildableError(f"{side} could not be installed: {error}") from error
            firsts.append(judge.first_run(side))
            if firsts[-1].status is None:
                raise _UnbuildableError(f"{side} {firsts[-1].said}; raise --timeout.")
        self._check_that_sides_work(firsts)
        self._result.drift = judge.check_ends()
        if self._result.drift is None:
            self._not_reproduced(firsts[0])
            return
        weights = self._odds(firsts)
        ties = Ties(weights, self._needs())
        proof = prove(judge, weights, ties)
        self._state(proof, ties, judge)
        if self._request.releases and self._result.outcome == "found":
            self._narrow_to_releases(proof, ties, judge)

    def _check_that_sides_work(self, firsts: list[Run]) -> None:
        """A side that fails on an import may do so only here. A module that it lacks is real."""
        for index, (side, run) in enumerate(zip("AB", firsts, strict=True)):
            other = firsts[1 - index]
            lacks_it = run.error.startswith("ModuleNotFound") or "cannot import name" in run.said
            modules = {m for d in self._distributions[1 - index].values() for m in d.sources}
            named = re.findall(r"'(\w+)[\w.]*'", run.said)
            # A module that neither side has installed may be one that had to be left out.
            is_faithful = not self.packages.left_out[index] or any(
                {name, f"{name}.py"} & modules for name in named
            )
            if is_import_failure(run) and not (lacks_it and is_faithful and other.status == 0):
                raise _UnbuildableError(f"The job can't run on {side} as rebuilt here: {run.said}")

    def _not_reproduced(self, run: Run) -> None:
        result, job = self._result, self._request.job
        is_silent = not any(output and output.parts for output in run.outputs.values())
        if run.status and (run.error or is_silent):
            raise _UnbuildableError(f"The job fails in the same way on both sides: {run.said}")
        if unwritten := [name for name, output in run.outputs.items() if output is None]:
            raise EnvdiffError(f"the job wrote no {unwritten[0]} on either side; check --output")
        if is_silent and not job.outputs:
            result.notes.append("The job printed no result. Name what it writes with --output.")
        for key in result.varied.keys() & self.plan.stand_ins.keys():
            self.plan.obstacles[key] = f"it was only {self.plan.stand_ins[key]}"
        result.untested = self.plan.untested(with_stand_ins=True)
        result.outcome = "not_reproduced"
        result.summary = "Rebuilt on this machine, A and B agree. " + (
            "So the cause is among what could not be varied here."
            if result.untested
            else "So the cause is nothing that the two files record, or it acts only on the "
            "other machine, or only sometimes (try --repeat 10)."
        )
        result.next = f"Run this on the other machine: {self._command_line()}"

    def _odds(self, firsts: list[Run]) -> dict[str, float]:
        used = {
            name
            for distributions, run in zip(self._distributions, firsts, strict=True)
            for name in distributions.keys() - set(run.idle)
        }
        return self.plan.odds(used, {*firsts[0].idle, *firsts[1].idle} - used)

    def _needs(self) -> Iterator[tuple[str, str]]:
        for side, distributions in enumerate(self._distributions):
            pairs = needs_of(self.plan, side, self.pythons, distributions, self._installer)
            # If A's x needs A's y, then B's y can't be had without B's x.
            yield from (pair if side else pair[::-1] for pair in pairs)

    def _state(self, proof: Proof, ties: Ties, judge: Judge) -> None:
        plan, result = self.plan, self._result
        groups = {ties.group(key) for key in proof.cause}
        # A dependency that neither file lists is no difference between them.
        unlisted = [group for group in groups if not any(map(plan.differs, group))]
        if proof.unclear or unlisted or (PYTHON in proof.cause and len(ties.group(PYTHON)) > 1):
            result.outcome = "ambiguous"
            result.candidates = [key for key in result.varied if key in proof.cause | proof.unclear]
            result.summary = "The cause is among these, but " + (
                "the files don't say which versions the sides have. Take a snapshot of each."
                if unlisted
                else "the mixes that would tell them apart can't be installed or run."
            )
            return
        result.outcome = "found"
        result.cause = [key for key in result.varied if key in proof.cause and plan.differs(key)]
        result.fix = fix_for(plan, plan.changes - proof.fixed)
        count, others = len(result.cause), sum(map(plan.differs, plan.changes - proof.cause))
        result.summary = (
            "This difference reproduces the drift"
            if count == 1
            else f"These {count} differences together reproduce the drift"
        ) + (f"; {plural(others, 'other')} made no difference." if others else ".")
        for group in sorted(sorted(group) for group in groups if len(group) > 1):
            result.notes.append(f"{', '.join(group)} pin each other, so they moved together.")
        if judge.steady is not None:
            result.notes.append(f"Only {judge.steady} gives the same result in every run.")

    def _narrow_to_releases(self, proof: Proof, ties: Ties, judge: Judge) -> None:
        versioned = {PACKAGE + name for name in pins_of(self.plan.sides[0])}
        versioned &= {PACKAGE + name for name in pins_of(self.plan.sides[1])}
        guilty = [key for key in self._result.cause if key in versioned]
        for group in dict.fromkeys(map(ties.group, guilty)):
            key = min((k for k in guilty if k in group), key=lambda k: self._is_pinned(k, group))
            if release := first_release(key, group, proof, self.plan, judge, self._installer):
                self._result.releases.append(release)
            else:
                self._result.notes.append(f"The releases of {key} can't be tried on their own.")

    def _is_pinned(self, key: str, group: Keys) -> bool:
        return any(
            PACKAGE + name == key
            for owner, distribution in self._distributions[1].items()
            if PACKAGE + owner in group
            for name, _ in requirements(distribution, self.pythons[1])
        )

    def _command_line(self) -> str:
        request = self._request
        words = ["envdiff", "bisect", *request.files]
        for name, value in request.tolerance._asdict().items():
            words += [f"--{name}", f"{value:g}"] * bool(value)
        words += ["--repeat", str(request.repeat)] * (request.repeat > 1)
        words += [word for path in request.job.outputs for word in ("--output", path)]
        return shlex.join([*words, "--", *request.job.command])
