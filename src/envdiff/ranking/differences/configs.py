"""Where two tracked config files differ, path by path."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from envdiff.agent.shared.redact import is_redacted, is_secret_name
from envdiff.agent.shared.settings import is_harmless, is_harmless_key
from envdiff.common.text import shorten
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Scalar
from envdiff.model.report import Difference

_MAX_PATHS = 500
_MAX_SHOWN = 200
_ABSENT = object()


def expand(a: Fingerprint, b: Fingerprint) -> dict[str, Difference]:
    """For each ``config.<name>`` that differs, its differences as ``config.<name>.<path>``."""
    trees_a, trees_b = a.evidence.get("configs", {}), b.evidence.get("configs", {})
    differences: dict[str, Difference] = {}
    for name in sorted(trees_a.keys() & trees_b.keys()):
        key = f"config.{name}"
        if key in a.facts and key in b.facts and a.facts[key] != b.facts[key]:
            for path, *values in islice(unlike(trees_a[name], trees_b[name]), _MAX_PATHS):
                place = shorten(".".join(path) or "value", _MAX_SHOWN)
                differences[f"{key}.{place}"] = Difference(*map(_shown, values, reversed(values)))
    return differences


def unlike(
    a: Any, b: Any, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """Each path at which two trees surely differ. Either may have had more of it withheld."""
    if type(a) is type(b) and isinstance(a, (dict, list)):
        first, second = (t if isinstance(t, dict) else dict(enumerate(t)) for t in (a, b))
        for key in sorted(first.keys() | second.keys()):
            if is_harmless_key(name := str(key)) and not is_redacted(name):
                yield from unlike(first.get(key, _ABSENT), second.get(key, _ABSENT), (*path, name))
    elif UNREADABLE in (a, b) and _ABSENT not in (a, b):
        if _would_show(path, b if a == UNREADABLE else a):
            yield path, a, b
    elif type(a) is not type(b) or a != b:
        yield path, a, b


def _would_show(path: tuple[str, ...], value: Any) -> bool:
    """Whether every release would have kept this value, had the other side held it too."""
    is_single = not isinstance(value, (dict, list)) and not is_redacted(str(value))
    return is_single and is_harmless(path, value) and not any(map(is_secret_name, path))


def _shown(value: Any, other: Any) -> Scalar:
    """Text against a number or a switch is shown in its quotes: "1e-5" against 1e-05."""
    if value is _ABSENT:
        return None
    has_both = not any(side in (None, _ABSENT, UNREADABLE) for side in (value, other))
    could_look_alike = has_both and isinstance(value, str) != isinstance(other, str)
    if could_look_alike or not isinstance(value, (str, int, float)):
        value = json.dumps(value)
    return shorten(value, _MAX_SHOWN) if isinstance(value, str) else value
