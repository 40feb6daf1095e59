"""A mix of the two sides, what the command did in it, and whether two such runs agree."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from envdiff.common.text import plural, shorten
from envdiff.jobs import launcher
from envdiff.jobs.dimensions.plan import Keys
from envdiff.jobs.facts.observed import safe_tests
from envdiff.jobs.launcher.signals import describe_status
from envdiff.measure.outputs import Results, Tolerance, Verdict, compare_results

_MISSING_NAME = re.compile(r"^ImportError: (cannot import name '\w+' from '[\w.]+')", re.MULTILINE)


class Mix(NamedTuple):
    """Side B, with A's values for some keys."""

    from_a: Keys = frozenset()
    pins: tuple[tuple[str, str], ...] = ()
    """Versions that neither side has, by key."""


class Run(NamedTuple):
    """It is shown and cached, so it holds none of the job's words."""

    results: Results | None
    """None if the mix could not be installed, or the command ran out of time."""
    exception: str = ""
    """The type that ended it, which tells a broken mix from a side's own failure."""
    tests: Mapping[str, str] = {}
    note: str = ""
    seconds: float = 0.0
    modules: tuple[str, ...] = ()
    installed: bool = True
    reused: bool = False

    @property
    def status(self) -> int | None:
        return self.results and self.results.status

    @property
    def ending(self) -> tuple[int | None, str]:
        return self.status, self.exception

    @property
    def failed_to_import(self) -> bool:
        return self.exception.startswith(("ImportError", "ModuleNotFoundError"))

    @property
    def failed_tests(self) -> set[str]:
        return {test for test, outcome in self.tests.items() if outcome == "failed"}


def summarize(run: launcher.Run) -> Run:
    seconds = run.used["seconds"]
    if run.status is None:
        return Run(None, note=f"ran out of time after {seconds:.0f} s", seconds=seconds)
    exception = run.exception or ""
    if exception.startswith("ImportError") and (missing := _MISSING_NAME.search(run.errors)):
        exception = f"ImportError: {missing[1]}"
    tests = safe_tests(run.processes)
    modules = sorted({module for process in run.processes for module in process.modules})
    note = exception or describe_status(run.status) if run.status else ""
    return Run(run.results, exception, tests, note, seconds, tuple(modules))


class Comparison(NamedTuple):
    tolerance: Tolerance = Tolerance()
    passing_only: bool = False
    """Where the sides differ in what passes, the wording of a failure is no result."""
    doubts_count: bool = False
    """Numbers that might be timings are results, if each side repeats them exactly."""

    def between(self, a: Run, b: Run) -> Comparison:
        """The question that two sides pose."""
        return self._replace(
            passing_only=bool(a.status) != bool(b.status) or a.failed_tests != b.failed_tests
        )

    def difference(self, first: Run, second: Run) -> str | None:
        """In words, or None if the runs agree."""
        if tests := sorted(first.failed_tests ^ second.failed_tests):
            named = shorten(", ".join(tests), 200)
            return f"{plural(len(tests), 'test')} failed on one side only: {named}"
        if first.ending != second.ending:
            one, other = (
                f"{r.status} ({r.exception})" if r.exception else r.status for r in (first, second)
            )
            return f"the exit code is {one} against {other}"
        if self.passing_only or first.results is None or second.results is None:
            return None
        verdict = self.verdict(first, second)
        is_unmatched = first.results.missing.keys() != second.results.missing.keys()
        is_doubtful = self.doubts_count and self.has_doubts(first, second)
        return verdict.detail if verdict.same is False or is_unmatched or is_doubtful else None

    def verdict(self, first: Run, second: Run) -> Verdict:
        """Of the outputs alone."""
        if first.results is None or second.results is None:
            return Verdict(None)
        return compare_results(first.results, second.results, self.tolerance)

    def has_doubts(self, first: Run, second: Run) -> bool:
        outputs = self.verdict(first, second).outputs.values()
        return any(drift.answer == "uncertain" for output in outputs for drift in output.drifts)
