"""What two runs differ in beside facts and outputs: their tests' outcomes, and time and memory."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator

from envdiff.common.text import size
from envdiff.measure.calls import as_divergence, differing_calls, group_of_test
from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import ChangedTest, Hazard, SideName

_FAILURES = ("failed", "error")
_MOST_LOCATED = 50
_WIDE_RATIO = 3


def _seconds(count: float) -> str:
    return f"{count:,.0f} s"


# The least difference that is worth a word, and the words.
_CONTEXT: dict[str, tuple[float, Callable[[float], str], str]] = {
    "seconds": (30, _seconds, "the job took {}"),
    "network_seconds": (3, _seconds, "the job waited {} for the network"),
    "io_wait_seconds": (10, _seconds, "the job or its neighbours waited {} for the disk"),
    "peak_memory": (1 << 30, size, "the job's largest process used {}"),
    "memory_growth": (256 << 20, size, "the job's memory kept growing, by {}"),
}


def changed_tests(a: Fingerprint, b: Fingerprint) -> tuple[list[ChangedTest], int]:
    """Also how many both ran. A test that only one side has counts if it fails there."""
    if "tests" not in a.evidence or "tests" not in b.evidence:
        return [], 0
    first, second = a.evidence["tests"], b.evidence["tests"]
    shared = first.keys() & second.keys()
    tests = (ChangedTest(id, first.get(id), second.get(id)) for id in sorted({*first, *second}))
    changed = [t for t in tests if t.a != t.b and (t.id in shared or (t.a or t.b) in _FAILURES)]
    changed.sort(key=lambda test: not {test.a, test.b} & {*_FAILURES})
    if "calls" in a.evidence and "calls" in b.evidence:
        for index, test in enumerate(changed[:_MOST_LOCATED]):
            calls = differing_calls(
                a.evidence["calls"], b.evidence["calls"], group_of_test(test.id)
            )
            changed[index] = test._replace(first_divergence=next(map(as_divergence, calls), None))
    return changed, len(shared)


def wide_differences(a: Fingerprint, b: Fingerprint) -> Iterator[Hazard]:
    """No two runs agree on time and memory, so they are context, and never a finding."""
    for name, (least, shown, words) in _CONTEXT.items():
        first, second = (side.evidence.get("resources", {}).get(name) for side in (a, b))
        if isinstance(first, (int, float)) and isinstance(second, (int, float)):
            low, high = sorted((first, second))
            if high - low >= least and high >= _WIDE_RATIO * low:
                side: SideName = "a" if first > second else "b"
                message = f"{words.format(shown(high))}, against {shown(low)} on the other side"
                yield Hazard(name.replace("_", "-"), side, message)


def on_equal_terms(run: Fingerprint, other: Fingerprint) -> Fingerprint:
    """A stored run with no ``as_started`` holds its job's variables and packages as they were at
    the start, so against one of those, that is what ``run`` is compared by."""
    if "exit_status" not in other.evidence or "as_started" in other.evidence:
        return run
    return dataclasses.replace(run, facts={**run.facts, **run.evidence.get("as_started", {})})
