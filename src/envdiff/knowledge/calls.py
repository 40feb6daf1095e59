"""Which probes do what a job's own code does, going by the names in it."""

from __future__ import annotations

from collections.abc import Collection

from envdiff.common.patterns import glob
from envdiff.knowledge.probes import GPU_SUFFIX, PREFIX, library_of, section

_SHORTEST_STEM = 6


def spelled(name: str) -> str:
    return name.lower().replace("_", "")


def called_probes(probes: Collection[str], names: Collection[str]) -> list[str]:
    """``names`` are already ``spelled``."""
    stems = {name[:end] for name in names for end in range(_SHORTEST_STEM, min(len(name), 40))}
    known = {*names, *stems}
    return [probe for probe in probes if _is_called(probe, known)]


def _is_called(probe: str, names: Collection[str]) -> bool:
    calls, name = section("calls"), probe.removeprefix(PREFIX)
    if library_of(probe).removesuffix(GPU_SUFFIX) in calls["throughout"]:
        return True
    words = {spelled(part) for part in name.split(".")[1:]} - {*calls["vague"]}
    words.update(
        w for pattern, listed in calls["words"].items() if glob(pattern, name) for w in listed
    )
    return any(word in names for word in words)
