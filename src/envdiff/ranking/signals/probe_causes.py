"""Which differences best explain the pattern of differing and equal probes.

A cause (BLAS threads, a release of scipy) has a strength for each probe that it can move. Causes
compete for each differing probe, so one that the evidence establishes explains away the rest.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from envdiff.common.text import plural
from envdiff.knowledge import atlas
from envdiff.knowledge.facts import package_name
from envdiff.knowledge.probes import GPU_SUFFIX, PREFIX, full_label, library_of, providers, section
from envdiff.ranking.case import Case
from envdiff.ranking.graph import EVERY_JOB, PACKAGE
from envdiff.ranking.measurement import Clue

# How strongly a cause accounts for a probe that differs.
_TELLS = 1.0
_OWN_LIBRARY = 0.2
_MOVES = 0.4
_AGAINST_THE_ATLAS = 0.03
_PER_PRIOR_OF_A_STRANGER = 0.25
_DORMANT = 0.06
"""What is left of a cause's strength when the probes that would show it are equal."""
_EXPLAINS = 0.02
_UNRECORDED = 0.03
"""The strength of whatever the snapshots missed, which is a rival for every probe."""

_ROUNDS = 3
_IN_DOUBT = 0.6
"""A cause with less support than this is lowered, and one with more is raised."""
_RAISE, _RAISE_IF_BROAD = 0.3, 0.55
_RAISE_IF_CALLED, _DOUBT_IN_ONE_NAME = 0.95, 0.2
_IF_NOT_CALLED = 0.4
"""The job may still reach the operation through a library."""
_LOWER = 0.65
_LOWER_IF_GPU_UNPROBED = 0.2


@dataclass
class Cause:
    keys: list[str]
    strengths: dict[str, float]
    """For the probes that differ."""
    witnesses: int = 0
    """How many of the compared probes would show it."""
    lowering: float = _LOWER
    support: float = 1.0
    explains: Sequence[str] = ()


def attribute(case: Case, differing: list[str], equal: list[str]) -> tuple[list[Clue], list[str]]:
    """A clue for each difference that the probes bear on, and the probes that none explains."""
    compared = [*differing, *equal]
    causes = [*_releases(case, differing, compared), *_listed(case, differing, compared)]
    named = {key for cause in causes for key in cause.keys}
    if differing:
        causes += [_by_graph(case, key, differing) for key in case.differences if key not in named]
    causes = [cause for cause in causes if cause.strengths or cause.witnesses]

    for _ in range(_ROUNDS):
        _compete(causes)
    lists = [side.fingerprint.evidence.get("probes_like_the_job", []) for side in case.sides]
    alike = {probe for listed in lists for probe in listed}
    clues = [clue for cause in causes for clue in _clues(cause, alike if any(lists) else None)]
    strongest = {clue.key: clue for clue in sorted(clues, key=lambda clue: clue.weight)}
    explained = {p for cause in causes for p, s in cause.strengths.items() if s >= _EXPLAINS}
    return list(strongest.values()), [probe for probe in differing if probe not in explained]


def _matching(patterns: Iterable[str], keys: Iterable[str], prefix: str = "") -> list[str]:
    options = "|".join(re.escape(prefix + pattern).replace(r"\*", ".*") for pattern in patterns)
    return list(filter(re.compile(options).fullmatch, keys)) if options else []


def _combine(shown: dict[str, float], witnesses: int, moved: Sequence[str]) -> dict[str, float]:
    """What follows from a cause is only as likely as its own probes make it."""
    activity = max([_DORMANT, *shown.values()]) if witnesses else _OWN_LIBRARY
    return {**dict.fromkeys(moved, _MOVES * activity), **shown}


def _releases(case: Case, differing: list[str], compared: list[str]) -> Iterator[Cause]:
    """A library's own release or build. The atlas knows which probes such a step changes."""
    keys_by_library: dict[str, list[str]] = {}
    for key in case.differences:
        if (library := providers().get(package_name(key) or "")) is not None:
            keys_by_library.setdefault(library, []).append(key)
    has_gpu = any(side.satisfies("gpu.count", ">=1") for side in case.sides)
    for library, keys in keys_by_library.items():
        own = (f"{library}.*", f"{library}{GPU_SUFFIX}.*")
        witnesses = _matching(own, compared, PREFIX)
        shown = dict.fromkeys(_matching(own, differing, PREFIX), _OWN_LIBRARY)
        span = _span(case, library, keys)
        if span is not None:
            shown.update(dict.fromkeys(shown.keys() & span.unchanged, _AGAINST_THE_ATLAS))
            shown.update(dict.fromkeys(shown.keys() & span.changes.keys(), _TELLS))
        callers = section("callers").get(library, ())
        moved = [probe for probe in differing if library_of(probe) in callers]
        cause = Cause(keys, _combine(shown, len(witnesses), moved), len(witnesses))
        runs_on_gpu = has_gpu and any(
            library == providers().get(node.removeprefix(PACKAGE))
            for node in case.graph.edges.get("cuda", ())
        )
        if runs_on_gpu and not any(map(_is_on_gpu, witnesses)):
            cause.lowering = _LOWER_IF_GPU_UNPROBED
        yield cause


def _span(case: Case, library: str, keys: list[str]) -> atlas.Span | None:
    """The atlas is of wheels, and says nothing of conda's builds."""
    steps = [key for key in keys if key.startswith(PACKAGE)]
    if len(steps) != 1 or any(key.endswith(".conda") for key in keys):
        return None
    return atlas.span(library, *case.values(steps[0]))


def _listed(case: Case, differing: list[str], compared: list[str]) -> Iterator[Cause]:
    for entry in section("causes"):
        keys = _matching(entry["keys"], case.differences)
        if not keys:
            continue
        tells = entry.get("tells", ())
        witnesses = len(_matching(tells, compared, PREFIX))
        shown = dict.fromkeys(_matching(tells, differing, PREFIX), _TELLS)
        strengths = _combine(shown, witnesses, _matching(entry.get("moves", ()), differing, PREFIX))
        # A variable of a library that isn't there reaches only itself, and moves nothing.
        live = [key for key in keys if len(case.downstream(key)) > 1 or package_name(key)]
        if entry.get("shown_by") in case.equal:
            strengths = {}
        if live:
            yield Cause(live, strengths, witnesses)


def _by_graph(case: Case, key: str, differing: list[str]) -> Cause:
    """Anything else explains the probes of the libraries that it reaches, as its prior allows."""
    reached, subject = case.downstream(key), case.subject(key)
    if EVERY_JOB in reached:
        return Cause([key], {})
    hops = {
        providers()[name]: max(count, 1)
        for node, count in reversed(reached.items())
        if (name := node.removeprefix(PACKAGE)) in providers()
    }
    needs_gpu = subject.needs == "gpu" or "cuda" in reached or "rocm" in reached
    strengths = {
        probe: _PER_PRIOR_OF_A_STRANGER * subject.prior / hops[library]
        for probe in differing
        if (library := library_of(probe).removesuffix(GPU_SUFFIX)) in hops
        and (_is_on_gpu(probe) or not needs_gpu)
    }
    return Cause([key], strengths)


def _is_on_gpu(probe: str) -> bool:
    return library_of(probe).endswith(GPU_SUFFIX)


def _compete(causes: list[Cause]) -> None:
    """Compares each cause, probe by probe, with the best supported one. Equals both get 1."""
    best: dict[str, float] = {}
    for cause in causes:
        for probe, strength in cause.strengths.items():
            best[probe] = max(best.get(probe, _UNRECORDED), cause.support * strength)
    for cause in causes:
        shares = {probe: min(own / best[probe], 1.0) for probe, own in cause.strengths.items()}
        cause.support = max(shares.values(), default=0.0)
        cause.explains = [probe for probe, share in shares.items() if share >= _IN_DOUBT]


def _clues(cause: Cause, alike: set[str] | None) -> list[Clue]:
    """``alike`` are the probes that do what the job's own code does, where that is known."""
    if called := [probe for probe in cause.explains if probe in (alike or ())]:
        weight = cause.support * (_RAISE_IF_CALLED - _DOUBT_IN_ONE_NAME / len(called))
        first = max(called, key=cause.strengths.__getitem__)
        note = f"it would explain the drift in {full_label(first)}, which the job seems to use"
    elif explained := cause.explains:
        # The more of its probes a cause moves, the more jobs it moves.
        breadth = 1 - math.exp(-len(explained) / max(2, cause.witnesses / 5))
        weight = cause.support * (_RAISE + _RAISE_IF_BROAD * breadth)
        weight *= 1 if alike is None else _IF_NOT_CALLED
        first = max(explained, key=cause.strengths.__getitem__)
        more = f" and {plural(len(explained) - 1, 'other probe')}" if explained[1:] else ""
        note = f"it would explain the drift in {full_label(first)}{more}"
    elif cause.witnesses:
        weight = -cause.lowering * (1 - cause.support / _IN_DOUBT) * (1 - 0.4**cause.witnesses)
        note = (
            "other differences explain the differing probes better"
            if cause.support > _IN_DOUBT / 3
            else f"it does not show in the {plural(cause.witnesses, 'probe')} sensitive to it"
        )
    else:
        return []
    return [Clue(key, round(weight, 4), note) for key in cause.keys]
