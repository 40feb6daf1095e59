"""Where two tracked config files differ, path by path."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from envdiff.common.text import shorten
from envdiff.model.fingerprint import Fingerprint, Scalar
from envdiff.model.report import Difference

_MAX_PATHS = 500
_MAX_SHOWN = 200


def expand(a: Fingerprint, b: Fingerprint) -> dict[str, Difference]:
    """For each ``config.<name>`` that differs, its differences as ``config.<name>.<path>``."""
    trees_a, trees_b = a.evidence.get("configs", {}), b.evidence.get("configs", {})
    differences: dict[str, Difference] = {}
    for name in sorted(trees_a.keys() & trees_b.keys()):
        key = f"config.{name}"
        if key in a.facts and key in b.facts and a.facts[key] != b.facts[key]:
            paths = sorted(_differences(trees_a[name], trees_b[name]), key=lambda item: item[0])
            differences.update((f"{key}.{path}", found) for path, found in paths[:_MAX_PATHS])
    return differences


def _differences(a: Any, b: Any) -> Iterator[tuple[str, Difference]]:
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    tree = DeepDiff(
        a,
        b,
        view="tree",
        # Else a list is aligned like text, a changed mapping is one change, and "__x" is skipped.
        zip_ordered_iterables=True,
        threshold_to_diff_deeper=0,
        ignore_private_variables=False,
    )
    for levels in tree.values():
        for level in levels:
            path = ".".join(map(str, level.path(output_format="list"))) or "value"
            values = [None if side is notpresent else _shown(side) for side in (level.t1, level.t2)]
            if None not in values and _look_alike(level.t1, level.t2):
                values = [shorten(json.dumps(side), _MAX_SHOWN) for side in (level.t1, level.t2)]
            yield shorten(path, _MAX_SHOWN), Difference(*values)


def _shown(value: Any) -> Scalar:
    if isinstance(value, (bool, int, float)):
        return value
    return shorten(value if isinstance(value, str) else json.dumps(value), _MAX_SHOWN)


def _look_alike(a: Any, b: Any) -> bool:
    """Text against a number or a switch is shown in its quotes: "1e-5" against 1e-05."""
    return isinstance(a, str) != isinstance(b, str) and None not in (a, b)
