"""``reproduce.py``: the differing call, on the least data that still drifts."""

from __future__ import annotations

import json
import math
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from envdiff.agent.recorder import variants
from envdiff.agent.recorder.reproducer import ARRAYS
from envdiff.bisect.calls import SavedCall
from envdiff.bisect.fix import DATA, MARK, SCRIPT
from envdiff.bisect.result import Change
from envdiff.common.text import describe, shorten
from envdiff.jobs.dimensions.plan import Keys
from envdiff.knowledge.fixes import comment

_ROUNDS = 3
Answer = tuple[dict[str, dict[str, Any]], str]
"""By expression, each value's digest and first elements; and what was printed."""


class Reproducer(NamedTuple):
    script: str
    data: bytes | None
    note: str


class _Variant(NamedTuple):
    """Axes of one length are cut alike, since they usually have to match."""

    lengths: tuple[tuple[int, int], ...]
    is_generated: bool


def write_reproducer(
    call: SavedCall, fixed: Keys, causes: Mapping[str, Change]
) -> Reproducer | None:
    """None unless the finished script prints one thing on B, and another with the fix."""
    sides, arrays = (fixed, frozenset[str]()), call.recipe["arrays"]
    shrunk = _shrink(call, sides)
    if shrunk is None:
        return None
    variant, of_a, of_b = shrunk
    data = _data(arrays, variant)
    has_file = bool(arrays) and not variant.is_generated
    if has_file:
        _answers(
            call, sides[1], ["\n".join(["import numpy", *data, f'numpy.savez("{DATA}", **data)'])]
        )
        data = [f'data = numpy.load(pathlib.Path(__file__).with_name("{DATA}"))']
    shown = _print_difference(of_a[0], of_b[0])
    imports = [name for name in ("hashlib", "pathlib") if f"{name}." in "".join([*data, *shown])]
    imports += ["numpy"] * ("numpy." in shown[0] and "numpy" not in call.recipe["imports"])
    body = call.source(data, imports) + "\n".join(shown) + "\n"
    printed = [[text for _, text in _answers(call, side, [body])] for side in sides]
    if not all(printed) or printed[0] == printed[1]:
        return None
    whose = (
        "Its arrays are generated; the call's other arguments are the job's."
        if variant.is_generated
        else f"{DATA if has_file else 'It'} holds the job's own data: look before you share it."
    )
    header = [MARK, comment(whose)]
    for side, (text,) in enumerate(printed):
        values = ", ".join(f"{key} {describe(key, change[side])}" for key, change in causes.items())
        header.append(
            comment(f"With {values}: {shorten(text.strip().rpartition(chr(10))[2], 120)}")
        )
    content = (call.folder / DATA).read_bytes() if has_file else None
    return Reproducer(
        "\n".join([*header, body]), content, f"{SCRIPT} makes the call alone. {whose}"
    )


def _shrink(call: SavedCall, sides: tuple[Keys, Keys]) -> tuple[_Variant, Answer, Answer] | None:
    """Generated data is better than the user's, and then less is better than more."""
    arrays = call.recipe["arrays"]

    def cost(variant: _Variant) -> tuple[bool, int]:
        return not variant.is_generated, sum(math.prod(_shape(a, variant)) for a in arrays.values())

    whole = sorted({length for array in arrays.values() for length in array["shape"]})
    start, best = _Variant(tuple(zip(whole, whole, strict=True)), False), None
    # A sparse matrix is three arrays that must agree.
    can_vary = bool(arrays) and "scipy.sparse" not in call.recipe["imports"]
    can_generate = can_vary and all(
        a["dtype"].startswith(("float", "int", "uint", "bool")) for a in arrays.values()
    )
    for _ in range(_ROUNDS):
        cuts = _cuts(start.lengths) if can_vary else [start.lengths]
        kinds = (True,) if start.is_generated else (False, True)[: 1 + can_generate]
        tried = [_Variant(lengths, kind) for lengths in cuts for kind in kinds]
        sources = [call.source(_data(arrays, variant)) for variant in tried]
        answers = zip(tried, *(_answers(call, side, sources) for side in sides), strict=False)
        drifting = [(v, a, b) for v, a, b in answers if _differing(a[0], b[0])]
        best = min(drifting, key=lambda found: cost(found[0]), default=best)
        if best is None or best[0] == start:
            break
        start = best[0]
    return best


def _cuts(lengths: tuple[tuple[int, int], ...]) -> list[tuple[tuple[int, int], ...]]:
    """As it is, then each length and all of them halved again and again."""
    halvings = range(max((now for _, now in lengths), default=1).bit_length())
    choices = [*([old] for old, _ in lengths), [old for old, _ in lengths]]
    cuts = (
        tuple(
            (old, max(now >> times, min(now, 1)) if old in chosen else now) for old, now in lengths
        )
        for times in halvings
        for chosen in choices
    )
    return list(dict.fromkeys(cuts))


def _shape(array: Mapping[str, Any], variant: _Variant) -> tuple[int, ...]:
    return tuple(dict(variant.lengths)[length] for length in array["shape"])


def _data(arrays: Mapping[str, Any], variant: _Variant) -> list[str]:
    if not arrays:
        return []
    lines = [
        "rng = numpy.random.RandomState(0)"
        if variant.is_generated
        else f'saved = numpy.load("{ARRAYS}")',
        "data = {}",
    ]
    for name, array in arrays.items():
        shape, dtype = _shape(array, variant), array["dtype"]
        if not variant.is_generated:
            text = f'saved["{name}"][{", ".join([*(f":{n}" for n in shape), "..."])}].copy("K")'
        elif dtype.startswith("float"):
            text = f"rng.random_sample({shape})" + f'.astype("{dtype}")' * (dtype != "float64")
        else:
            text = f'rng.randint({array["below"]}, size={shape}).astype("{dtype}")'
        is_transposed = variant.is_generated and array["fortran"]
        lines.append(f'data["{name}"] = {text}' + '.copy("F")' * is_transposed)
    return lines


def _answers(call: SavedCall, from_a: Keys, sources: list[str]) -> list[Answer]:
    shutil.copyfile(variants.__file__, call.folder / "variants.py")
    (call.folder / "variants.json").write_text(json.dumps(sources))
    answers = Path(call.folder, "answers.jsonl")
    answers.write_text("")
    call.launch(from_a, "variants.py")
    return [json.loads(line) for line in answers.read_text("utf-8").split("\n")[:-1]]


def _differing(a: Mapping[str, Any], b: Mapping[str, Any]) -> str | None:
    return next((path for path in a if path in b and a[path]["digest"] != b[path]["digest"]), None)


def _print_difference(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    path = str(_differing(a, b))
    if a[path]["first"] is None or b[path]["first"] is None:
        return [f"print(repr({path}))"]
    pairs = enumerate(zip(a[path]["first"], b[path]["first"], strict=False))
    element = next((f", repr(value.item({index}))" for index, (x, y) in pairs if x != y), "")
    return [f"value = {path}", f"print(hashlib.sha256(value.tobytes()).hexdigest()[:12]{element})"]
