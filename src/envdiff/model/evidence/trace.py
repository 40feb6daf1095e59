"""The evidence of ``run --trace``: for each process, rows that point into tables by index."""

from typing import Literal, TypedDict

EventKind = Literal["input", "weights", "forward", "gradient", "watch"]
Pairs = list[tuple[str, str]]


class _Values(TypedDict):
    version: Literal[1]
    modules: list[tuple[str, str, str, str]]
    """Model, name, type and package."""
    sites: list[tuple[int, EventKind, str, int | None]]
    """Module, kind, slot, and for an input the module that made it."""
    sketches: list[tuple[str, str, str, float, float, int, int, str]]
    events: list[tuple[int, int, int]]
    """Site, step and sketch. An event's index is its position."""
    cut: dict[str, int]
    """For each model that ran on after its traced steps: the position by then."""
    concurrent: list[str]
    """Models that several threads called, so that the order of their steps means nothing."""
    full: bool
    errors: list[str]


class ProcessTrace(_Values, total=False):
    """The first release wrote none of these."""

    rank: int | None
    totals: list[tuple[str, str, str, int, int]]
    """Model, the part of it that the job called, slot, calls, and the sum of their digests."""
    skipped: list[str]
    files: list[str]
    settings: list[Pairs]
    calls: list[tuple[int, int, int, int, int]]
    """Position, module, the job's own file and line, and settings, whenever those change."""
    operations: list[tuple[str, Pairs, str]]
    """Name, arguments, and the result's type."""
    executed: list[tuple[int, int, int, int, int]]
    """Position, module, step, operation, and a checksum of its result."""
    grids: list[tuple[int, str]]
    """Sketch, and sums over parts of its tensor."""
    updates: list[tuple[int, str, int, int]]
    """Module, slot, step and sketch of each weight that an optimiser set after the last step."""


class TraceEvidence(TypedDict, total=False):
    trace: ProcessTrace
    other_traces: list[ProcessTrace]
