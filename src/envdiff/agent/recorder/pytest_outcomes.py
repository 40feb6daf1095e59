"""Each test's outcome, through a plugin that the recorder hands to pytest."""

from __future__ import annotations

import os

from .hooks import Call, ImportWatcher, intercept
from .journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CURRENT_TEST = "PYTEST_CURRENT_TEST"


class Outcomes:
    def __init__(self, journal: Journal, imports: ImportWatcher, outer_test: str | None) -> None:
        """``outer_test`` is the test that envdiff itself runs in, if any."""
        self._journal = journal
        self._outer_test = outer_test
        self._failed: set[str] = set()
        imports.after_import(
            "_pytest.config",
            lambda config: intercept(config, "PytestPluginManager.__init__", self._register),
        )

    def _register(self, call: Call) -> None:
        """A pytest that a test starts is part of that test."""
        if os.environ.get(CURRENT_TEST) in (None, self._outer_test):
            call.arguments[0].register(self, "envdiff")

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._journal.write(tests={report.nodeid: "error" if report.failed else "skipped"})

    def pytest_runtest_logreport(self, report: Any) -> None:
        # Under xdist, each worker writes its own, and only a crash is left to the controller.
        is_relayed = hasattr(report, "node") and report.when in ("setup", "call", "teardown")
        # A subtest, or the call before a teardown, may have failed already.
        if is_relayed or report.nodeid in self._failed or (report.passed and report.when != "call"):
            return
        outcome = str(report.outcome)
        if hasattr(report, "wasxfail"):
            outcome = "xpassed" if report.passed else "xfailed"
        elif report.failed:
            self._failed.add(report.nodeid)
            outcome = "error" if report.when in ("setup", "teardown") else outcome
        self._journal.write(tests={report.nodeid: outcome})
