"""Folding consequences, and other faces of one change, into the thing that a person can change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from envdiff.common.patterns import glob
from envdiff.common.versions import is_step
from envdiff.knowledge.facts import plain_key
from envdiff.knowledge.loader import load_yaml
from envdiff.ranking.case import Case

_WORKER = "worker."


def group(case: Case, odds: Mapping[str, float]) -> dict[str, list[str]]:
    """Each leading key with its related keys. Every difference appears once."""
    leaders: dict[str, str] = {}

    def root(key: str) -> str:
        while key in leaders:
            if leaders[key] in leaders:
                leaders[key] = leaders[leaders[key]]
            key = leaders[key]
        return key

    # The table goes first: torchvision pins torch, and yet torch is the change.
    for key, candidates in (*_by_table(case), *_by_swaps(case), *_by_pins(case)):
        possible = [other for other in candidates if root(other) != key]
        if key not in leaders and possible:
            leaders[key] = max(possible, key=odds.__getitem__)

    groups: dict[str, list[str]] = {key: [] for key in odds if key not in leaders}
    for key in sorted(leaders):
        groups[root(key)].append(key)
    return groups


def _by_table(case: Case) -> Iterator[tuple[str, list[str]]]:
    for key in case.differences:
        if (plain := plain_key(key)) != key and plain in case.differences:
            yield key, [plain]
    # A worker's differences follow one another as the main process's do.
    scoped = [(_WORKER * k.startswith(_WORKER), k.removeprefix(_WORKER)) for k in case.differences]
    for entry in load_yaml("groups.yaml"):
        heads = tuple(pattern.partition("*")[0] for pattern in entry["keys"])
        for scope, key in scoped:
            if key.startswith(heads) and any(glob(pattern, key) for pattern in entry["keys"]):
                named = (scope + k.replace("{name}", key.split(".")[1]) for k in entry["follows"])
                differing = (other for other in named if other in case.differences)
                leaders = [k for k in differing if is_step(*case.values(k), entry.get("step"))]
                yield scope + key, leaders


def _by_swaps(case: Case) -> Iterator[tuple[str, list[str]]]:
    for pair in case.swapped:
        plain, variant = sorted(pair, key=len)
        yield variant, [plain]


def _by_pins(case: Case) -> Iterator[tuple[str, list[str]]]:
    """A pin folds only a lesser package: an application that pins numpy must not hide it."""
    pinners = defaultdict(set)
    for side in case.sides:
        for name, pinned in side.fingerprint.evidence.get("pins", {}).items():
            for other in pinned:
                pinners[f"package.{other}"].add(f"package.{name}")
    for key in sorted(pinners.keys() & case.differences.keys()):
        differing = sorted(pinners[key] & case.differences.keys())
        yield key, [k for k in differing if case.subject(k).prior >= case.subject(key).prior]
