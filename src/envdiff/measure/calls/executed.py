"""What ran inside a call on either side, and where in there its values first differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from envdiff.agent.recorder.calls.marks import COMPLEX, SAMPLES
from envdiff.model.evidence.calls import Place, Ran, Step

_UNSEEN: Ran = {"code": {}, "compiled": [], "libraries": None, "libm_pages": 0, "steps": []}


class Origin(NamedTuple):
    """The first value that both sides made alike, but for its last bits."""

    function: str
    """The library's function that made it. Empty if the callee is compiled."""
    package: str
    is_same_code: bool
    operations: set[str]
    """Those that the function had come to, on either side."""
    is_complex: bool
    agreeing: int
    """The size of the largest sample of its elements that still agrees."""
    is_large: bool


class Executed(NamedTuple):
    packages: dict[str, bool | None]
    """Each with whether its Python code that ran is the same on both sides; None if unknown."""
    compiled: set[str]
    """The packages whose extension modules ran."""
    libraries: dict[str, str]
    """Native libraries, such as ``openblas`` and ``libm``, each with the package it came in."""
    one_sided: set[str]
    """The packages and libraries that surely ran on one side only."""
    all_packages_seen: bool
    all_libraries_seen: bool
    libm_imbalance: float = 0.0
    """From 0 where both sides ran as much of libm, to 1 where only one side entered it."""
    origin: Origin | None = None


def executed_around(places: Sequence[Place]) -> Executed:
    """All that ran at any of them."""
    seen = [place["ran"] for place in places if place["ran"]]
    compiled = {name for ran in seen for name in ran["compiled"]}
    packages = {name for ran in seen for name in ran["code"]} | {p["package"] for p in places}
    return Executed(
        packages=dict.fromkeys(sorted((packages | compiled) - {""})),
        compiled=compiled,
        libraries={name: owner for ran in seen for name, owner in (ran["libraries"] or {}).items()},
        one_sided=set(),
        all_packages_seen=bool(seen),
        all_libraries_seen=any(ran["libraries"] is not None for ran in seen),
    )


def executed_in(a: Place, b: Place) -> Executed:
    """One place, as each side has it."""
    both, first, second = executed_around([b, a]), a["ran"] or _UNSEEN, b["ran"] or _UNSEEN
    is_whole = all(p["ran"] and None not in p["ran"]["code"].values() for p in (a, b))
    one_sided = first["code"].keys() ^ second["code"].keys() if is_whole else set()
    fewer, more = 0, 0
    if first["libraries"] is not None and second["libraries"] is not None:
        fewer, more = sorted((first["libm_pages"], second["libm_pages"]))
        natives = [{*ran["compiled"], *(ran["libraries"] or ())} for ran in (first, second)]
        one_sided |= (natives[0] ^ natives[1]) - (first["code"].keys() & second["code"].keys())
    return both._replace(
        packages={
            name: first["code"].get(name) == second["code"].get(name) if is_whole else None
            for name in both.packages
        },
        one_sided=one_sided,
        all_packages_seen=is_whole,
        libm_imbalance=(more - fewer) / max(more, 1),
        origin=_origin(first, second),
    )


def _origin(a: Ran, b: Ran) -> Origin | None:
    first, second = dict(_marked(a)), dict(_marked(b))
    alike = {mark.partition(":")[0]: mark for mark in reversed(second) if mark not in first}
    for mark, (function, package, digest, operations, _) in first.items():
        likeness, _, rest = mark.partition(":")
        if mark not in second and (other := alike.get(likeness)):
            step = second[other]
            samples = list(zip(SAMPLES, _samples(mark), _samples(other), strict=False))
            agreeing = 0
            for size, here, there in samples:
                if here != there:
                    break
                agreeing = size
            both = {*operations, *step[3]}
            is_complex, is_large = rest.startswith(COMPLEX), len(samples) > 2
            return Origin(
                function, package, digest == step[2], both, is_complex, agreeing, is_large
            )
    return None


def _marked(ran: Ran) -> Iterator[tuple[str, Step]]:
    return ((mark, step) for step in ran["steps"] for mark in step[-1].split())


def _samples(mark: str) -> list[str]:
    digests = mark.partition(":")[2][1:-6]
    return [digests[start : start + 2] for start in range(0, len(digests), 2)]
