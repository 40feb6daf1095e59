"""One file for each kind of knowledge or evidence that moves a score."""

from __future__ import annotations

from typing import NamedTuple

from envdiff.model.report import StepKind


class Signal(NamedTuple):
    module: str
    step: StepKind
    needs: tuple[str, ...] = ()
    """Sections of keys (with their dot) or of evidence. It runs only if a side has one."""
    is_of_the_job: bool = False
    """Whether its symptoms are the job's own results."""


# Clues count in this order, and the earliest summary leads.
SIGNALS = (
    Signal("priors", "prior"),
    Signal("rules", "rule"),
    Signal("reach", "reach"),
    Signal("atlas", "evidence", ("package.",)),
    Signal("trace", "evidence", ("trace.",), is_of_the_job=True),
    Signal("outputs", "evidence", ("output.", "exit_status"), is_of_the_job=True),
    Signal("job", "evidence", ("exit_status",), is_of_the_job=True),
    Signal("calls", "evidence", ("calls",)),
    Signal("inputs", "evidence", ("imported",)),
    Signal("probes", "evidence", ("probe.",)),
    Signal("size", "evidence"),
)
