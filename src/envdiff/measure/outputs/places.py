"""Where a number lies in its part, and what its change does to the numbers around it."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from envdiff.common.text import plural
from envdiff.measure.outputs.model import TEXT_KINDS, Part


def _shape(part: Part) -> list[int]:
    sizes = [] if part.kind in TEXT_KINDS else re.findall(r"\d{1,19}", part.form[:1000])
    return [int(size) for size in sizes] + [2] * part.kind.startswith("complex")


def step_of(part: Part, index: int) -> int:
    """The line or row of a number, or its index along an array's first axis."""
    line = part.lines[index // part.stride] if part.lines else 0
    return line or index // max(1, math.prod(_shape(part)[1:]))


def place_of(part: Part, index: int) -> str:
    if part.kind in TEXT_KINDS:
        if part.lines and part.lines[0]:
            line = step_of(part, index)
            place = f"{'line' if part.kind == 'printed' else 'row'} {line}"
            if part.stride > 1 or part.lines.count(line) == 1:
                return place
            return f"{place}, number {index - part.lines.index(line) + 1}"
        return f"[{index}]" if part.length > 1 else ""
    indexes = []
    for size in reversed(_shape(part)):
        index, inner = divmod(index, max(1, size))
        indexes.append(inner)
    return str(indexes[::-1]) if indexes else ""


def flips_of(part: Part, xs: Sequence[float], ys: Sequence[float], changed: int) -> str:
    """What a user of the numbers would notice: another class, or another order."""
    shape = _shape(part) or [len(xs)]
    if part.kind == "printed" or len(shape) > 2 or len(xs) < 3 or part.kind.startswith("complex"):
        return ""
    if len(shape) == 1 and all(x.is_integer() for x in xs) and len(set(xs)) <= 0.5 * len(xs):
        return f"; {plural(changed, 'label')} flipped"
    width = max(1, shape[-1])
    rows = [range(start, min(start + width, len(xs))) for start in range(0, len(xs), width)]
    if len(shape) == 2:
        flips = sum(max(row, key=xs.__getitem__) != max(row, key=ys.__getitem__) for row in rows)
        return f"; the largest is another in {flips:,} of {plural(len(rows), 'row')}" * bool(flips)
    if len(xs) > 1_000_000:
        return ""
    orders = (sorted(range(len(xs)), key=numbers.__getitem__) for numbers in (xs, ys))
    flips = sum(map(int.__ne__, *orders))
    return f"; {flips:,} of {plural(len(xs), 'rank')} changed" * bool(flips)
