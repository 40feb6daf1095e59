"""A tolerance that covers the spread of a job's results, with room for CPUs that were not tried."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterable, Sequence

from envdiff.measure.outputs import Tolerance
from envdiff.measure.scale import PRECISION_BELOW, ROUNDING_BELOW

MARGIN = 10
# From here on, every float32 is a whole number.
_WHOLE_BY_ROUNDING = 2**23

Numbers = tuple[Sequence[float], Sequence[float]]


class NoToleranceError(Exception):
    """Its text completes "there is no fair tolerance, since"."""


def fair_tolerance(outputs: Iterable[Numbers]) -> Tolerance:
    """For pairs of one output's numbers in two runs."""
    spreads = [_spread(a, b) for a, b in outputs]
    return Tolerance(*(_with_margin(max((s[n] for s in spreads), default=0.0)) for n in (0, 1)))


def _spread(a: Sequence[float], b: Sequence[float]) -> Tolerance:
    """The least t for which each number is within t times its own size plus the typical size.

    The typical size keeps a number that should be zero from counting as wholly wrong.
    """
    pairs = [(x, y) for x, y in zip(a, b, strict=True) if x != y and (x == x or y == y)]
    if not pairs:
        return Tolerance()
    if not all(math.isfinite(x - y) for x, y in pairs):
        raise NoToleranceError("a number becomes infinite or NaN")
    if any(x % 1 == y % 1 == 0 and abs(x) < _WHOLE_BY_ROUNDING for x, y in pairs):
        raise NoToleranceError("a whole number changes, as when a tie flips a label")
    sizes = [abs(x) for x in a if x and math.isfinite(x)]
    typical = statistics.median_high(sizes) if sizes else 0.0
    largest = max(abs(x - y) for x, y in pairs)
    share = max(abs(x - y) / (min(abs(x), abs(y)) + typical or math.ulp(0)) for x, y in pairs)
    # Where most numbers are residuals, nothing tells the size of what they are left over from.
    if share > ROUNDING_BELOW > largest * MARGIN:
        return Tolerance(0.0, largest)
    if share * MARGIN < PRECISION_BELOW:
        return Tolerance(share, share * typical)
    raise NoToleranceError(f"a number changes by {largest:.2g}, which is more than rounding")


def _with_margin(spread: float) -> float:
    return float(f"1e{math.ceil(math.log10(spread * MARGIN))}") if spread else 0.0
