"""Which of a module's attributes and an operation's arguments a trace may hold, and as what."""

from __future__ import annotations

import functools
import re
from typing import Mapping

# An attribute may hold anything of the user's, so only these are kept.
_SETTING = re.compile(
    r"(?:^|_)(?:p|eps|epsilon|scal(?:e|ing)|temperature|factor|multiplier|drop|dropout|rate|alpha"
    r"|momentum|slope|approximate|act|activation|causal|window|offset|theta|base|padding|mode"
    r"|training|deterministic|reduction|dtype|residual|cache|heads)(?:_|$)"
)
_WORD = re.compile(r"[a-z_.]{1,24}\d{0,2}")


def settings_of(attributes: Mapping[str, object]) -> tuple[tuple[str, str], ...]:
    texts = ((name, setting_text(attributes[name])) for name in _setting_names(*attributes))
    return tuple((name, text) for name, text in texts if text is not None)


@functools.lru_cache(maxsize=1024)
def _setting_names(*names: object) -> list[str]:
    return [name for name in names if isinstance(name, str) and _SETTING.search(name)]


def setting_text(value: object) -> str | None:
    """None for all but a switch, a float, a small integer, a short word or a function's name."""
    if value is None or isinstance(value, bool):
        return str(value)
    if isinstance(value, float) or (isinstance(value, int) and abs(value) <= 1024):
        return f"{value:.9g}"
    if type(value).__name__ in ("function", "builtin_function_or_method", "PjitFunction"):
        value = getattr(value, "__name__", None)
    return value if type(value) is str and _WORD.fullmatch(value) else None
