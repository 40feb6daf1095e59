"""A saved call as Python source: on the job's own arrays, on less of them, or on generated ones."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from envdiff.agent.recorder.reproducer import ARRAYS, RECIPES

Lengths = tuple[tuple[int, int], ...]
"""Each length of an axis, and what it is cut to. Axes of one length usually have to match."""

_ARRAY = re.compile(r'data\["(a\d+)"\]')
_RESTORE = """\
def restore(thing, state, items=None):
    if items is not None:
        (thing.update if isinstance(items, dict) else thing.extend)(items)
    elif hasattr(thing, "__setstate__"):
        thing.__setstate__(state)
    else:
        vars(thing).update(state)
    return thing"""


class Variant(NamedTuple):
    lengths: Lengths
    is_generated: bool = False
    generators: Literal["untouched", "restored", "seeded"] = "untouched"
    """What is done to the global generators, for a call that draws from them."""


def saved_recipes(folder: Path) -> list[Recipe]:
    """The better first. None if the job could not save the call."""
    try:
        return list(map(Recipe, json.loads((folder / RECIPES).read_text("utf-8"))))
    except (OSError, ValueError):
        return []


class Recipe:
    def __init__(self, saved: dict[str, Any]) -> None:
        self.arrays: dict[str, dict[str, Any]] = saved["arrays"]
        self._imports: list[str] = saved["imports"]
        self._generators: dict[str, list[str]] = saved["generators"]
        self._lines = "\n".join([*saved["inputs"], f"result = {saved['call']}"])
        lengths = sorted({length for array in self.arrays.values() for length in array["shape"]})
        self.whole = Variant(tuple(zip(lengths, lengths, strict=True)))
        # A sparse matrix is three arrays that must agree.
        self._can_vary = bool(self.arrays) and "scipy.sparse" not in self._imports

    def source(self, variant: Variant, ending: Iterable[str] = (), file: str = "") -> str:
        """It leaves the call's value in ``result``. ``file`` holds the variant's arrays as cut."""
        if variant.is_generated:
            start = "rng = numpy.random.RandomState(0)"
        else:
            path = f'pathlib.Path(__file__).with_name("{file}")' if file else f'"{ARRAYS}"'
            start = f"data = numpy.load({path})"
        lines = (
            self._lines if file else _ARRAY.sub(lambda m: self._array(m[1], variant), self._lines)
        )
        generators = self._generators if variant.generators != "untouched" else {}
        inputs, _, call = lines.rpartition("\n")
        states = (ways[variant.generators == "seeded"] for ways in generators.values())
        body = "\n".join(filter(None, [start * bool(self.arrays), inputs, *states, call, *ending]))
        used = [*generators, *(n for n in ("hashlib", "pathlib", "numpy") if f"{n}." in body)]
        imports = "\n".join(f"import {name}" for name in sorted({*used, *self._imports}))
        return "\n\n".join(filter(None, (imports, _RESTORE * ("restore(" in body), body))) + "\n"

    def saving(self, variant: Variant, file: str) -> str:
        """Source that writes the variant's arrays to a file."""
        arrays = ", ".join(f"{name}={self._array(name, variant)}" for name in self.arrays)
        return f'import numpy\ndata = numpy.load("{ARRAYS}")\nnumpy.savez("{file}", {arrays})\n'

    def smaller(self, variant: Variant) -> list[Variant]:
        """From the least up: each length, and all of them, halved many times; generated too."""
        if variant.generators == "restored":
            variant = variant._replace(generators="seeded")
        if not self._can_vary:
            return [variant]
        every = [length for length, _ in variant.lengths]
        halvings = range(max((now for _, now in variant.lengths), default=1).bit_length())
        choices = [*([length] for length in every), every]
        cuts = (self._cut(variant, chosen, times) for times in halvings for chosen in choices)
        is_numeric = all(re.match("float|u?int|bool", a["dtype"]) for a in self.arrays.values())
        kinds = sorted({variant.is_generated, is_numeric})
        found = dict.fromkeys(
            Variant(cut, kind, variant.generators) for cut in cuts for kind in kinds
        )
        return sorted(found, key=self.elements)

    def fewer_rows(self, halvings: int) -> Variant:
        longest = [length for length, _ in self.whole.lengths[-1:] if self._can_vary]
        return Variant(self._cut(self.whole, longest, halvings))

    def elements(self, variant: Variant) -> int:
        return sum(math.prod(self._shape(name, variant)) for name in self.arrays)

    @staticmethod
    def _cut(variant: Variant, chosen: list[int], halvings: int) -> Lengths:
        return tuple(
            (length, max(now >> halvings, min(now, 1)) if length in chosen else now)
            for length, now in variant.lengths
        )

    def _shape(self, name: str, variant: Variant) -> tuple[int, ...]:
        return tuple(dict(variant.lengths)[length] for length in self.arrays[name]["shape"])

    def _array(self, name: str, variant: Variant) -> str:
        array, shape = self.arrays[name], self._shape(name, variant)
        if not variant.is_generated:
            return f'data["{name}"][{"".join(f":{length}, " for length in shape)}...].copy("K")'
        if array["dtype"].startswith("float"):
            text = f"rng.random_sample({shape})"
        else:
            text = f"rng.randint({array['below']}, size={shape})"
        text += "" if array["dtype"] == "float64" else f'.astype("{array["dtype"]}")'
        return text + '.copy("F")' * bool(array["fortran"])
