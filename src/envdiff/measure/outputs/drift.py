"""How two parts differ: by how much, where, and whether within a tolerance."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from envdiff.common.text import plural
from envdiff.measure.outputs.model import MAX_TEXT_NUMBERS, TEXT_KINDS, Part, coarsened
from envdiff.measure.outputs.places import flips_of, place_of, step_of
from envdiff.measure.scale import ROUNDING_BELOW, Size, error_text, size_of

Answer = Literal["differs", "blind", "uncertain", "tolerated"]
"""``blind``: what should have been compared can't be. ``uncertain``: it may be noise."""

_WORST, _STEPS = 5, 64
_EXACT_INTEGERS = 2**53
_SLICE = 4096
_RESIDUAL = 1e-5


class Tolerance(NamedTuple):
    """Two numbers agree if ``|a - b| <= atol + rtol * max(|a|, |b|)``."""

    rtol: float = 0.0
    atol: float = 0.0


EXACT = Tolerance()


class Value(NamedTuple):
    place: str
    a: float
    b: float
    error: float | None


class Drift(NamedTuple):
    detail: str
    """Reads on from the output's name: "differs by 3e-7 in 2 of 10 numbers"."""
    max_relative_error: float | None = None
    size: Size | None = None
    """None if the output can't tell, as when it is a digest."""
    answer: Answer = "differs"
    worst: Sequence[Value] = ()
    error_counts: Sequence[tuple[int, int]] = ()
    """How many errors there are of each power of ten."""
    error_by_step: Sequence[tuple[int, float]] = ()
    """The largest error from each of some lines, rows or indexes to the next."""


class _Change(NamedTuple):
    is_beyond: bool
    error: float
    """Infinite where one side has no finite number."""
    position: int
    a: float
    b: float


def compare_parts(a: Part, b: Part, tolerance: Tolerance) -> Drift | None:
    """Words, shapes and opaque files must be equal whatever the tolerance."""
    if (a.kind, a.form, a.digest) == (b.kind, b.form, b.digest):
        return None
    if "bytes" in (a.kind, b.kind):
        return Drift("has other bytes")
    if a.form != b.form and a.kind not in TEXT_KINDS:
        return Drift(f"has shape {a.form} against {b.form}", None, "behaviour")
    drift = compare_numbers(a, b, tolerance)
    if a.length != b.length:
        return _other_count(a, b, drift)
    if drift and a.kind != b.kind:
        drift = drift._replace(detail=f"{drift.detail}, as {a.kind} against {b.kind}")
    if drift and drift.answer == "differs":
        return drift
    is_sampled = max(a.stride, b.stride) > 1
    if a.form != b.form and a.length < MAX_TEXT_NUMBERS:
        return _other_words(a, b, numbers_agree=not (drift or is_sampled))
    if is_sampled or a.form != b.form:
        return _between_samples(a, b, tolerance, drift)
    if any(tolerance) and _is_too_fine(a, b, tolerance):
        return Drift("differs, and has numbers with too many digits to judge", answer="blind")
    if not any(tolerance):
        same = f"has the same values as {a.kind} and as {b.kind}"
        fine = "differs only in the sign of a zero, or in digits beyond a double"
        return Drift(same if a.kind != b.kind else fine, 0.0)
    return drift or Drift("differs in no value", 0.0, answer="tolerated")


def _other_count(a: Part, b: Part, drift: Drift | None) -> Drift:
    """What follows a missing number is out of step, so only the first change is shown."""
    detail = f"has {plural(a.length, 'number')} against {b.length:,}"
    is_column = a.kind == b.kind == "fields" and a.stride == b.stride == 1 and a.lines and b.lines
    for row_a, row_b, x, y in zip(a.lines, b.lines, a.numbers, b.numbers) if is_column else ():
        if row_a != row_b:  # as where pandas writes NaN as an empty cell
            return Drift(f"{detail}: {'AB'[row_a < row_b]} lacks one in row {min(row_a, row_b)}")
        if repr(x) != repr(y):
            break
    return Drift(detail, worst=drift.worst if drift else ())


def _other_words(a: Part, b: Part, numbers_agree: bool) -> Drift:
    if len(a.labels) == len(b.labels) and (flips := sum(map(int.__ne__, a.labels, b.labels))):
        return Drift(f"has other labels in {flips:,} of {plural(len(a.labels), 'row')}")
    if a.length and numbers_agree:
        return Drift("has the same numbers but other words", 0.0)
    return Drift("has other words")


def _is_too_fine(a: Part, b: Part, tolerance: Tolerance) -> bool:
    """Whether doubles, which stand for 64-bit integers, are coarser than the tolerance."""
    largest = max(abs(x) for part in (a, b) for x in (0, *part.numbers) if math.isfinite(x))
    is_integer = "int64" in a.kind + b.kind or a.kind in TEXT_KINDS
    return is_integer and largest >= _EXACT_INTEGERS and tolerance.rtol < 1e-12


def compare_numbers(a: Part, b: Part, tolerance: Tolerance) -> Drift | None:
    """Of the numbers that both kept. The answer holds for those alone."""
    stride = a.stride * b.stride // math.gcd(a.stride, b.stride)
    xs, ys = (p.numbers if p.stride == stride else p.numbers[:: stride // p.stride] for p in (a, b))
    count = min(len(xs), len(ys))
    floor = 0.0 if a.kind in TEXT_KINDS else _magnitude(xs, ys)
    is_complex = stride == 1 and a.kind.startswith("complex")
    worst: list[_Change] = []
    exponents: Counter[int] = Counter()
    steps = [0.0] * min(count, _STEPS)
    telling: list[_Change] = []
    changed = beyond = not_finite = 0
    largest = 0.0
    for change in _changes(xs, ys, floor, tolerance, is_complex):
        is_beyond, error, position, x, y = change
        changed, beyond = changed + 1, beyond + is_beyond
        if is_beyond and a.length != b.length:
            worst = [change]
            break
        (heapq.heappushpop if len(worst) == _WORST else heapq.heappush)(worst, change)
        if math.isinf(error):
            not_finite += 1
            continue
        largest = max(largest, error)
        exponents[math.floor(math.log10(max(error, 1e-300)))] += 1
        step = position * len(steps) // count
        steps[step] = max(steps[step], error)
        if a.kind in TEXT_KINDS and (error < ROUNDING_BELOW or _is_resolved(x, y)):
            telling.append(change)
    if not changed:
        return None
    among = f"of {plural(count, 'number' if stride == 1 else 'sampled number')}"
    detail = f"differs by {'up to ' * (changed > 1)}{error_text(largest)} in {changed:,} {among}"
    size = _size_of_text(telling) if a.kind in TEXT_KINDS else size_of(largest, a.kind, b.kind)
    if not_finite:
        detail, size = f"is NaN or infinite on one side in {not_finite:,} {among}", "behaviour"
    elif beyond and any(tolerance):
        detail += f", {beyond:,} beyond the tolerance"
    starts = (-(-step * count // len(steps)) * stride for step in range(len(steps)))
    placed = a if a.lines else b  # version 1 kept no lines
    by_step = {step_of(placed, index): error for error, index in sorted(zip(steps, starts))}
    return Drift(
        detail + (flips_of(a, xs, ys, changed) if stride == 1 and a.length == b.length else ""),
        largest if changed > not_finite else None,
        size,
        "differs" if beyond else "tolerated",
        [
            Value(place_of(placed, position * stride), x, y, None if math.isinf(error) else error)
            for _, error, position, x, y in sorted(worst, reverse=True)
        ],
        sorted(exponents.items()),
        sorted(by_step.items()),
    )


def _size_of_text(changes: Sequence[_Change]) -> Size | None:
    """A log mixes quantities, and a residual near zero is all error: go by the middle one."""
    if not changes:
        return None
    size = size_of(sorted(change.error for change in changes)[(len(changes) - 1) // 2])
    plain = (change for change in changes if max(abs(change.a), abs(change.b)) > _RESIDUAL)
    is_mixed = size == "rounding" and any(size_of(each.error) == "behaviour" for each in plain)
    return None if is_mixed else size


def _changes(
    xs: Sequence[float], ys: Sequence[float], floor: float, tolerance: Tolerance, is_complex: bool
) -> Iterator[_Change]:
    rtol, atol = tolerance
    for start in range(0, min(len(xs), len(ys)), _SLICE):
        some, others = xs[start : start + _SLICE], ys[start : start + _SLICE]
        for position, (x, y) in enumerate(zip(some, others) if some != others else (), start):
            if x == y or (math.isnan(x) and math.isnan(y)):
                continue
            if not (math.isfinite(x) and math.isfinite(y)):
                yield _Change(True, math.inf, position, x, y)
                continue
            gap, scale = abs(x - y), max(abs(x), abs(y))
            if is_complex and position ^ 1 < min(len(xs), len(ys)):
                x2, y2 = xs[position ^ 1], ys[position ^ 1]
                gap, scale = math.hypot(gap, x2 - y2), max(math.hypot(x, x2), math.hypot(y, y2))
            is_beyond = math.isinf(gap) or not gap <= atol + rtol * scale
            scale = max(scale, floor) if math.isfinite(scale) else max(abs(x), abs(y))
            error = abs(x - y) / scale if scale < 1e300 else abs(x / scale - y / scale)
            yield _Change(is_beyond, error, position, x, y)


def _magnitude(*samples: Sequence[float]) -> float:
    """An element that cancels to nearly zero is judged against the size of its array."""
    count = sum(map(len, samples))
    return sum(abs(x) / count for numbers in samples for x in numbers if math.isfinite(x))


def _is_resolved(x: float, y: float) -> bool:
    """False for 0.1234 against 0.1235: the smallest change can tip the last printed digit."""
    from decimal import Decimal

    first, second = Decimal(repr(x)).normalize(), Decimal(repr(y)).normalize()
    last_place = min(0, int(first.as_tuple().exponent), int(second.as_tuple().exponent))
    return abs(first - second) > Decimal(1).scaleb(last_place)


def _between_samples(a: Part, b: Part, tolerance: Tolerance, sampled: Drift | None) -> Drift:
    """A sample can't show that all numbers agree, but a block's totals can show that some don't."""
    block = max(a.block, b.block)
    usable = a.blocks and b.blocks and block % a.block == block % b.block == 0
    blocks = zip(coarsened(a, block).blocks, coarsened(b, block).blocks) if usable else ()
    move, where, is_beyond = 0.0, 0, not any(tolerance)
    for index, ((sum_a, norm_a), (sum_b, norm_b)) in enumerate(blocks):
        if math.isfinite(norm_a) != math.isfinite(norm_b):
            return Drift(
                f"is NaN or infinite on one side{_near(a, index * block)}", None, "behaviour"
            )
        # No more than this, as a norm, lies between two blocks that agree number by number.
        rtol = tolerance.rtol + 1e-15
        room = 2 * (tolerance.atol * math.sqrt(block) + rtol * math.hypot(norm_a, norm_b))
        is_beyond |= abs(norm_a - norm_b) > room or abs(sum_a - sum_b) > room * math.sqrt(block)
        if move < abs(sum_a - sum_b) < math.inf:
            move, where = abs(sum_a - sum_b), index * block
    if not is_beyond:
        detail = f"differs, and whether all {a.length:,} numbers are within the tolerance "
        detail += "can't be told from the sample that was kept"
        return (sampled or Drift(""))._replace(detail=detail, answer="blind")
    among = "beyond the tolerance, in some" if sampled else "in a few"
    if not move:
        more = "or more " * (a.length == MAX_TEXT_NUMBERS)
        return Drift(f"differs {among} of {a.length:,} {more}numbers")
    error = move / max(move, _magnitude(a.numbers, b.numbers))
    detail = (
        f"differs by about {error_text(error)} {among} of {a.length:,} numbers{_near(a, where)}"
    )
    return Drift(detail, error, size_of(error, a.kind, b.kind))


def _near(part: Part, index: int) -> str:
    return f", a little after {place_of(part, index)}"
