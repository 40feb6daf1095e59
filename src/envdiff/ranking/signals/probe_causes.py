"""Which differences best explain the pattern of differing and equal probes.

A cause (BLAS threads, a release of scipy) has a strength for each probe that it can move. Causes
compete for each differing probe, so one that the evidence establishes explains away the rest.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from envdiff.agent.probes.suites import GPU_SUFFIX
from envdiff.common.patterns import GlobMap
from envdiff.common.text import plural
from envdiff.knowledge import atlas
from envdiff.knowledge.facts import package_name
from envdiff.knowledge.probes import PREFIX, first_and_others, library_of, providers, section
from envdiff.knowledge.weights import setting
from envdiff.model.report import EvidenceKind
from envdiff.ranking.case import Case
from envdiff.ranking.graph import EVERY_JOB, PACKAGE
from envdiff.ranking.signal import Clue

_ROUNDS = 3


@dataclass
class Cause:
    keys: list[str]
    strengths: dict[str, float]
    """For the probes that differ."""
    sensitive: int = 0
    """How many of the compared probes would show it."""
    silence: str = "probes.silent"
    support: float = 1.0
    explains: Sequence[str] = ()


def attribute(case: Case, differing: list[str], equal: list[str]) -> tuple[list[Clue], list[str]]:
    """A clue for each difference that the probes bear on, and the probes that none explains."""
    compared = [*differing, *equal]
    causes = [*_releases(case, differing, compared), *_listed(case, differing, compared)]
    named = {key for cause in causes for key in cause.keys}
    if differing:
        causes += [_by_graph(case, key, differing) for key in case.differences if key not in named]
    causes = [cause for cause in causes if cause.strengths or cause.sensitive]

    for _ in range(_ROUNDS):
        _compete(causes)
    # A probe stands in for the job only where there is no job.
    evidence: EvidenceKind = "measured" if case.imported is None else "heuristic"
    strongest = {
        key: [Clue(key, *found, evidence=evidence) for found in _clues(cause)]
        for cause in sorted(causes, key=lambda cause: (len(cause.explains), cause.support))
        if cause.explains or cause.sensitive
        for key in cause.keys
    }
    clues = [clue for found in strongest.values() for clue in found]
    least = setting("probes.explains")
    explained = {probe for c in causes for probe, own in c.strengths.items() if own >= least}
    return clues, [probe for probe in differing if probe not in explained]


def _matching(patterns: Iterable[str], keys: Iterable[str], prefix: str = "") -> list[str]:
    wanted = GlobMap(dict.fromkeys((prefix + pattern for pattern in patterns), True))
    return list(filter(wanted.get, keys))


def _combine(shown: dict[str, float], sensitive: int, moved: Sequence[str]) -> dict[str, float]:
    """What follows from a cause is only as likely as its own probes make it."""
    dormant = setting("probes.dormant" if sensitive else "probes.own_library")
    activity = max([dormant, *shown.values()])
    return {**dict.fromkeys(moved, setting("probes.moves") * activity), **shown}


def _releases(case: Case, differing: list[str], compared: list[str]) -> Iterator[Cause]:
    """A library's own release or build. The atlas knows which probes such a step changes."""
    keys_by_library: dict[str, list[str]] = {}
    for key in case.differences:
        if (library := providers().get(package_name(key) or "")) is not None:
            keys_by_library.setdefault(library, []).append(key)
    has_gpu = any(side.satisfies("gpu.count", ">=1") for side in case.sides)
    on_cuda = {providers().get(n.removeprefix(PACKAGE)) for n in case.graph.edges.get("cuda", ())}
    for library, keys in keys_by_library.items():
        own = (f"{library}.*", f"{library}{GPU_SUFFIX}.*")
        sensitive = _matching(own, compared, PREFIX)
        span = _span(case, library, keys)
        known = dict.fromkeys(span.unchanged if span else (), setting("probes.against_the_atlas"))
        known.update(dict.fromkeys(span.changes if span else (), 1.0))
        usual = setting("probes.own_library")
        shown = {probe: known.get(probe, usual) for probe in _matching(own, differing, PREFIX)}
        callers = section("callers").get(library, ())
        moved = [probe for probe in differing if library_of(probe) in callers]
        cause = Cause(keys, _combine(shown, len(sensitive), moved), len(sensitive))
        if has_gpu and library in on_cuda and not any(map(_is_on_gpu, sensitive)):
            cause.silence = "probes.silent_on_cpu"
        yield cause


def _span(case: Case, library: str, keys: list[str]) -> atlas.Span | None:
    """The atlas is of wheels, and says nothing of conda's builds."""
    steps = [key for key in keys if key.startswith(PACKAGE)]
    if len(steps) != 1 or any(key.endswith(".conda") for key in keys):
        return None
    return atlas.span(library, *case.values(steps[0]))


def _listed(case: Case, differing: list[str], compared: list[str]) -> Iterator[Cause]:
    for entry in section("causes"):
        # A variable of a library that isn't there reaches only itself, and moves nothing.
        keys = _matching(entry["keys"], case.differences)
        if live := [key for key in keys if len(case.downstream(key)) > 1 or package_name(key)]:
            tells, moves = entry.get("tells", ()), entry.get("moves", ())
            sensitive = len(_matching(tells, compared, PREFIX))
            shown = dict.fromkeys(_matching(tells, differing, PREFIX), 1.0)
            strengths = _combine(shown, sensitive, _matching(moves, differing, PREFIX))
            yield Cause(live, {} if entry.get("shown_by") in case.equal else strengths, sensitive)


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
        probe: setting("probes.through_the_graph") * subject.prior / hops[library]
        for probe in differing
        if (library := library_of(probe).removesuffix(GPU_SUFFIX)) in hops
        and (_is_on_gpu(probe) or not needs_gpu)
    }
    return Cause([key], strengths)


def _is_on_gpu(probe: str) -> bool:
    return library_of(probe).endswith(GPU_SUFFIX)


def _compete(causes: list[Cause]) -> None:
    """Compares each cause, probe by probe, with the best supported one. Equals both get 1."""
    best: dict[str, float] = defaultdict(lambda: setting("probes.unrecorded"))
    for cause in causes:
        for probe, strength in cause.strengths.items():
            best[probe] = max(best[probe], cause.support * strength)
    for cause in causes:
        shares = {probe: min(own / best[probe], 1.0) for probe, own in cause.strengths.items()}
        cause.support = max(shares.values(), default=0.0)
        cause.explains = [probe for probe in shares if shares[probe] >= setting("probes.in_doubt")]


def _clues(cause: Cause) -> list[tuple[str, str, float]]:
    """Each clue's name, note and amount."""
    if explained := cause.explains:
        # The more of its probes a cause moves, the more jobs it moves.
        breadth = 1 - math.exp(-len(explained) / max(2, cause.sensitive * setting("probes.broad")))
        first = max(explained, key=cause.strengths.__getitem__)
        note = f"it would explain the drift in {first_and_others(first, len(explained))}"
        return [
            ("probes.breadth", "", cause.support * breadth),
            ("probes.explained", note, cause.support),
        ]
    doubt = 1 - cause.support / setting("probes.in_doubt")
    note = (
        "other differences explain the differing probes better"
        if cause.support > setting("probes.own_library")
        else f"it does not show in the {plural(cause.sensitive, 'probe')} sensitive to it"
    )
    return [(cause.silence, note, doubt * (1 - setting("probes.miss") ** cause.sensitive))]
