"""The tests whose outcome changed, and wide differences in time and memory."""

from __future__ import annotations

from envdiff.measure.runs import changed_tests, wide_differences
from envdiff.ranking.case import Case
from envdiff.ranking.signal import Measurement


def measure(case: Case) -> Measurement:
    tests, compared = changed_tests(case.a, case.b)
    return Measurement(tests=tests, compared=compared, warnings=[*wide_differences(case.a, case.b)])
