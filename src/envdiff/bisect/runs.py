"""A mix of the two sides, and what the command did in it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from envdiff.measure.outputs import Output, compare

Keys = frozenset[str]


class Mix(NamedTuple):
    """Side A, with B's values for the keys in ``moved``."""

    moved: Keys
    pins: tuple[tuple[str, str], ...] = ()
    """Versions that neither side has, by key."""


class Run(NamedTuple):
    status: int | None
    """None if the mix could not be installed, or the command ran out of time."""
    outputs: Mapping[str, Output | None]
    """None for a file that was not written."""
    error: str = ""
    """The exception that ended it, which tells a broken mix from a side's own failure."""
    said: str = ""
    seconds: float = 0.0
    idle: tuple[str, ...] = ()
    """The installed packages that it did not import."""
    installed: bool = True
    reused: bool = False

    @property
    def ending(self) -> tuple[int | None, str]:
        return self.status, self.error


class Tolerance(NamedTuple):
    rtol: float = 0.0
    atol: float = 0.0

    def difference(self, first: Run, second: Run) -> str | None:
        """In words, or None if the runs agree."""
        if first.ending != second.ending:
            one, other = (
                f"{r.status} ({r.error})" if r.error else r.status for r in (first, second)
            )
            return f"the exit code is {one} against {other}"
        for name, output in first.outputs.items():
            counterpart = second.outputs[name]
            if output is None or counterpart is None:
                if output is not counterpart:
                    return f"{name} is written by only one of them"
            elif drift := compare(output, counterpart, self.rtol, self.atol):
                return f"{name} {drift.detail}"
        return None
