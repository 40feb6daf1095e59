from __future__ import annotations

from typing import NamedTuple

from envdiff.jobs.streams import Log


class Ending(NamedTuple):
    status: int
    log: Log | None
