"""From a request to a result: run the job, pin it for the best level that works, and sum up."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence

from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher import Job, Run
from envdiff.jobs.trials import open_trials
from envdiff.knowledge.pin import Target, gpu_settings, targets
from envdiff.measure.outputs import compare_results, paired_numbers
from envdiff.pin.attempt import Attempt, Request, Runner, differ, first_difference, is_emulable
from envdiff.pin.result import Result
from envdiff.pin.rounds import CPU_COUNT, Machine, numpy_features, reached, this_machine, unpinned
from envdiff.pin.search import Round, UnpinnedError
from envdiff.pin.tolerance import NoToleranceError, fair_tolerance

# A job that tosses a coin between two results passes for steady once in 2**N times.
_REPEATS_AFTER_A_FLIP = 6
_MAY_BE_QEMU = "That is more than rounding, and may be the fault of qemu: 7.2 miscomputes gathers."


def pin(request: Request, show: Callable[[str], None], machine: Machine | None = None) -> Result:
    machine = machine or this_machine()
    with open_trials(Job(request.command, outputs=request.outputs, keep_all=True)) as trials:
        runner = Runner(request, machine, trials, show)
        result = _Experiment(request, machine, runner).result()
    result.runs = runner.count
    return result


class _Experiment:
    def __init__(self, request: Request, machine: Machine, runner: Runner) -> None:
        self._request, self._machine, self._runner = request, machine, runner
        self._first = self._unpinned()
        _check(self._first)
        self._loaded = _loaded(self._first)
        self._emulated_spread: list[Run] = []
        pythons = (p.start["executable"] for p in self._first.processes if "numpy" in p.modules)
        python = next(pythons, None)
        self._switches = reached(machine, self._loaded, numpy_features(python) if python else ())
        self._can_emulate = bool(
            machine.qemu and request.emulation_seconds and is_emulable(self._first)
        )

    def _unpinned(self, anew: bool = False) -> Run:
        changes = unpinned(reached(self._machine, None, ())).changes
        setting = [(change.switch, change.value) for change in changes]
        return self._runner.run(setting, "nothing pinned", anew=anew)

    def _levels(self) -> Sequence[Target | None]:
        """From the one that was asked for, downward."""
        levels = [level for level in self._machine.levels if level.name <= self._request.to]
        return levels[::-1] or [None]

    def result(self) -> Result:
        *higher, lowest = self._levels()
        notes = []
        for level in (*higher, lowest):
            emulated = level.emulated if level and self._can_emulate else ()
            attempt = Attempt(self._runner, self._switches, level, emulated)
            try:
                result = self._failure(attempt) or self._success(attempt)
                break
            except UnpinnedError as error:
                result = self._disagreement(attempt, str(error.cpu))
            if level is lowest or result.outcome == "flaky":
                break
            notes += [result.summary, *result.notes]
        result.notes = [*notes, *result.notes, *self._notes(attempt, result)]
        if any(process.gpu for process in self._first.processes):
            result.unverified = gpu_settings(self._loaded or ())
        return result

    def _failure(self, attempt: Attempt) -> Result | None:
        """Whether the job can't be searched: it fails when pinned, or doesn't repeat itself."""
        if attempt.reference().status:
            names = ", ".join(_breaking(attempt)) or "the variables together"
            return Result("not_pinned", f"The job fails with {names} pinned.")
        return _flaky(attempt, repeats=int(differ(self._first, attempt.reference())))

    def _disagreement(self, attempt: Attempt, cpu: str) -> Result:
        level = attempt.target.name if attempt.target else ""
        reference, emulated = attempt.reference(), attempt.run(Round([], cpu))
        first = first_difference(reference, emulated)
        how = "fails" if emulated.status else "gives other bits"
        where = f", from {first['file']}:{first['line']} on" if first else ""
        summary = f"With all variables set for {level}, the job {how} on an emulated {cpu}{where}."
        result = Result("not_pinned", summary, None, attempt.sensitive(), first_divergence=first)
        self._add_tolerance(result, attempt, emulated)
        if result.tolerance is None and emulated.status == 0:
            result.notes.append(_MAY_BE_QEMU)
        elif result.tolerance is not None:
            self._emulated_spread.append(emulated)
        return _flaky(attempt, repeats=2) or result

    def _success(self, attempt: Attempt) -> Result:
        attempt.settle()
        sensitive, variables = attempt.sensitive(), attempt.variables()
        results = attempt.reference().results
        if not sensitive and not compare_results(results, results).has_evidence:
            raise EnvdiffError(
                "the job gave no numbers to compare; print its results, or name them with --output"
            )
        result = Result("pinned", "", attempt.target and attempt.target.name, sensitive)
        self._add_tolerance(result, attempt)
        if result.tolerance is None and (flaky := _flaky(attempt, _REPEATS_AFTER_A_FLIP)):
            return flaky
        if CPU_COUNT in attempt.search.needed:
            result.outcome, result.to = "not_pinned", None
            result.summary = (
                "The result depends on the number of CPUs, which no variable pins. Give the job a "
                "fixed number of workers, or the same CPUs everywhere with taskset, and try again."
            )
            return result
        result.variables, result.verified = variables, list(attempt.verified())
        result.slowdown = self._slowdown(attempt) if variables else 1.0
        where = f"CPUs from {result.to} upward" if result.to else "machines with this CPU"
        result.summary = (
            f"With these variables, the job gives the same bits on {where}."
            if variables
            else f"The job needs no variables to give the same bits on {where}."
        )
        return result

    def _slowdown(self, attempt: Attempt) -> float:
        """The first run may have paid for cold caches, so there is another."""
        pinned = attempt.run(attempt.search.left_of(attempt.rounds[0])).used["seconds"]
        free = min(run.used["seconds"] for run in (self._first, self._unpinned(anew=True)))
        return round(pinned / free, 2)

    def _add_tolerance(self, result: Result, attempt: Attempt, *more: Run) -> None:
        """It is for a job with no variables, so each round is also run with none of them."""
        runs = [attempt.run(round_) for round_ in attempt.rounds if round_.cpu is None]
        runs += [attempt.run(found.shown_by) for found in attempt.search.found]
        reference, numbers = attempt.reference(), []
        try:
            for run in (
                run for run in (*runs, *self._emulated_spread, *more) if run.status is not None
            ):
                if (paired := paired_numbers(reference.results, run.results)) is None:
                    raise NoToleranceError("words, shapes or the exit status change")
                numbers += [(a, b) for _, a, b in paired]
            result.tolerance = fair_tolerance(numbers)
        except NoToleranceError as error:
            result.no_tolerance = str(error)

    def _notes(self, attempt: Attempt, result: Result) -> Iterator[str]:
        machine, request = self._machine, self._request
        if result.outcome == "flaky":
            return
        if not machine.levels:
            yield "This CPU is no x86-64-v2, so SIMD, BLAS kernels and libm were not tried."
        elif machine.levels != targets():
            own = machine.levels[-1].name
            yield f"This CPU is {own}, so no higher level could be tried."
        if precautions := [switch.variable for switch in attempt.search.precautions]:
            yield f"For the sake of higher levels, these are set untried: {', '.join(precautions)}."
        if machine.cpus == 1:
            yield "The job had one CPU, on which a BLAS starts no threads, so those were not tried."
        if result.outcome == "pinned" and attempt.target and len(result.verified) == 1:
            yield "No other CPU was tried: " + (
                f"qemu can't emulate {attempt.target.name}."
                if not attempt.target.emulated
                else "install qemu-x86_64 (Debian's qemu-user) for that."
                if not machine.qemu
                else "only a Python that reads PYTHONPATH can be emulated."
                if not is_emulable(self._first)
                else f"--emulation-limit is {request.emulation_seconds:g} s, which is too short."
            )
        unsure = compare_results(self._first.results, attempt.reference().results)
        if unsure.same is None and unsure.has_evidence:
            yield f"Left out, as it may be a timing: {unsure.detail}."


def _check(run: Run) -> None:
    if run.status:
        how = run.exception or f"exit status {run.status}"
        raise EnvdiffError(f"the job fails ({how}); run it by itself to see why")
    for key, reason in run.results.missing.items():
        raise EnvdiffError(f"{key} can't be compared: {reason}")


def _loaded(run: Run) -> list[str] | None:
    """The names of the job's modules and libraries, or None if they are not all known."""
    mains = [process for process in run.processes if process.parent is None]
    if not mains or any(process.libraries is None for process in mains):
        return None
    return sorted(
        {os.path.basename(n) for p in run.processes for n in (*p.modules, *(p.libraries or ()))}
    )


def _breaking(attempt: Attempt) -> Iterator[str]:
    """The variables that make the job fail, each by itself."""
    changes = attempt.rounds[0].changes
    for change in changes:
        if attempt.run(Round([other for other in changes if other != change])).status:
            yield change.switch.variable


def _flaky(attempt: Attempt, repeats: int) -> Result | None:
    reference = attempt.reference()
    for again in (attempt.reference(anew=True) for _ in range(repeats)):
        if differ(reference, again):
            detail = compare_results(reference.results, again.results).detail
            summary = (
                f"The job does not repeat itself on this machine, even with one thread and one "
                f"hash seed: {detail}. Seed its generators, and keep clocks out of its results."
            )
            return Result("flaky", summary, first_divergence=first_difference(reference, again))
    return None
