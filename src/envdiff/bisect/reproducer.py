"""``reproduce.py``: the differing call, on the least data that still drifts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from envdiff.bisect.calls import SavedCall, Values
from envdiff.bisect.fix import DATA, MARK, SCRIPT
from envdiff.bisect.recipe import Variant
from envdiff.bisect.result import Change
from envdiff.common.text import describe, shorten
from envdiff.jobs.dimensions.plan import Keys
from envdiff.knowledge.fixes import comment

_ROUNDS = 3
_FEW_ELEMENTS = 256


class Reproducer(NamedTuple):
    files: Mapping[str, str | bytes]
    note: str


def write_reproducer(
    call: SavedCall, fixed: Keys, causes: Mapping[str, Change]
) -> Reproducer | None:
    """None unless the finished script prints one thing on B, and another with the fix."""
    sides, recipe = (fixed, frozenset[str]()), call.recipe
    shrunk = _shrink(call, sides)
    if shrunk is None:
        return None
    variant, of_a, of_b = shrunk
    file = DATA if recipe.arrays and not variant.is_generated else ""
    script = recipe.source(variant, _print_difference(of_a, of_b), file)
    on_b = call.answers(sides[1], [(recipe.saving(variant, file) if file else "") + script])
    printed = [text.strip() for _, text in call.answers(fixed, [script]) + on_b]
    if len(set(filter(None, printed))) < 2:
        return None
    whose = (
        "Its arrays are made up; other arguments are as the job passed them."
        if variant.is_generated
        else f"{file or 'It'} holds the job's own data, so look before you share it."
    )
    key, change = next(iter(causes.items()))
    others = f", and {len(causes) - 1} more," * (len(causes) > 1)
    header = [f"{MARK} {whose}"]
    for value, text in zip(change[:2], printed, strict=True):
        last = shorten(text.rpartition("\n")[2], 200)
        header.append(comment(f"With {key} {describe(key, value)}{others} it prints {last}"))
    data = {file: (call.folder / file).read_bytes()} if file else {}
    note = f"{SCRIPT} makes the call alone. {whose}"
    return Reproducer({SCRIPT: "\n".join([*header, script]), **data}, note)


def _shrink(call: SavedCall, sides: tuple[Keys, Keys]) -> tuple[Variant, Values, Values] | None:
    recipe, start, best = call.recipe, call.variant, None

    def cost(found: tuple[Variant, Values, Values]) -> tuple[bool, bool, int]:
        """Best is generated data, then another number and not just another type, then less."""
        variant, a, b = found
        path = str(_differing(a, b))
        return (
            not variant.is_generated,
            a[path]["first"] == b[path]["first"],
            recipe.elements(variant),
        )

    for _ in range(_ROUNDS):
        of_a, of_b = (dict(call.tried(side, start)) for side in sides)
        both = [(v, a, of_b.get(v, {})) for v, a in of_a.items() if v.generators != "restored"]
        best = min(
            ((variant, a, b) for variant, a, b in both if _differing(a, b)),
            key=cost,
            default=best,
        )
        if best is None or best[0].lengths == start.lengths:
            break
        start = best[0]
        # Only where there are several lengths can cutting one make room to cut another.
        if len(start.lengths) < 2 or recipe.elements(start) <= _FEW_ELEMENTS:
            break
    return best


def _differing(a: Values, b: Values) -> str | None:
    return next((path for path in a if path in b and a[path]["digest"] != b[path]["digest"]), None)


def _print_difference(a: Values, b: Values) -> list[str]:
    path = str(_differing(a, b))
    if a[path]["first"] is None or b[path]["first"] is None:
        return [f"print(repr({path}))"]
    name = path if path.isidentifier() else "value"
    pairs = enumerate(zip(a[path]["first"], b[path]["first"], strict=False))
    elements = (f"repr({name}.item({index}))" for index, (x, y) in pairs if x != y)
    telling = next(elements, f"{name}.dtype, {name}.shape")
    shown = f"print(hashlib.sha256({name}.tobytes()).hexdigest()[:12], {telling})"
    return [shown] if name == path else [f"value = {path}", shown]
