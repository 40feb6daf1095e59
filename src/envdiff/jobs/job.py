from __future__ import annotations

from typing import Any, NamedTuple


class Ending(NamedTuple):
    status: int
    log: Any
