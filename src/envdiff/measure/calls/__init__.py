"""Two records of calls side by side: which call first gave other bits, and what ran inside it."""

from envdiff.measure.calls.differences import CallDifference, differing_calls, group_of_test
from envdiff.measure.calls.executed import Executed, executed_around
from envdiff.measure.calls.summary import as_divergence, opening

__all__ = [
    "CallDifference",
    "Executed",
    "as_divergence",
    "differing_calls",
    "executed_around",
    "group_of_test",
    "opening",
]
