"""From the call journals of a job's processes to one record of bounded size."""

from __future__ import annotations

import bisect
import os
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any, Callable, Mapping, Sequence

from envdiff.agent.recorder.journal import read_entries
from envdiff.agent.shared.names import normalize
from envdiff.jobs.launcher.inside import what_ran

if TYPE_CHECKING:
    from envdiff.model.evidence.calls import Calls, Place

_MOST_BYTES = 1_200_000
_BYTES_PER_CALL = 60
_BYTES_PER_PLACE = 400


def read_calls(folder: str) -> Calls | None:
    """None if no process followed its calls. Packages go by their top-level modules."""
    if not os.path.isdir(folder):
        return None
    places: dict[str, tuple[Any, ...]] = {}
    ran: dict[str, list[Any]] = {}
    events, processes = [], defaultdict(set)
    names: dict[str, set[str]] = {"gap": set(), "varying": set()}
    for name in sorted(os.listdir(folder)):
        for kind, entry in read_entries(os.path.join(folder, name)):
            if kind == "place":
                places.setdefault(entry[0], entry)
            elif kind == "ran":
                ran.setdefault(entry[0], entry[1:])
            elif kind in names:
                names[kind].add(entry)
            elif entry[2] in places:
                events.append(entry)
                processes[entry[2:4]].add(name)
    kept = _within_limit(sorted(events))
    if len(kept) < len(events):
        names["gap"].add("the job made many calls, and later rounds were left out")
    indexes = {key: index for index, key in enumerate(dict.fromkeys(event[2] for event in kept))}
    endings = [event[0] for event in kept]
    calls = [
        (
            indexes[key],
            group,
            number,
            bisect.bisect_left(endings, began),
            in_thread or len(processes[key, group]) > 1,
            *values,
        )
        for _, began, key, group, number, in_thread, *values in kept
    ]
    record: Any = {
        "version": 1,
        "places": [_place(*places[key], ran=ran.get(key)) for key in indexes],
        "calls": list(map(list, calls)),
        "gaps": sorted(names["gap"]),
        "varying": sorted(names["varying"]),
    }
    return record  # type: ignore[no-any-return]


def _within_limit(events: list[Any]) -> list[Any]:
    """Every place keeps its first call before any keeps its second."""
    seen: Counter[str] = Counter()
    turns = []
    for position, event in enumerate(events):
        turns.append((seen[event[2]], position))
        seen[event[2]] += 1
    kept, size = [], 0
    for turn, position in sorted(turns):
        size += _BYTES_PER_CALL + sum(map(len, events[position][-2:]))
        size += 0 if turn else _BYTES_PER_PLACE
        if size <= _MOST_BYTES:
            kept.append(position)
    return [events[position] for position in sorted(kept)]


def _place(*fields: Any, ran: Sequence[Any] | None) -> dict[str, Any]:
    names = ("key", "file", "line", "function", "name", "kind", "package")
    return {**dict(zip(names, fields)), "ran": ran and what_ran(*ran)}


def for_fingerprint(
    calls: Calls,
    owners: Mapping[str, Sequence[str]],
    is_private: Callable[[str], bool],
    redact: Callable[[str], str],
) -> Calls:
    """With distributions in place of modules, and no name that ``--exclude`` or redaction hides."""

    def package(module: str) -> str:
        return "" if is_private(normalize(module)) else next(iter(owners.get(module, ())), module)

    def renamed(place: Place) -> Place:
        ran, module = place["ran"], place["package"]
        is_hidden = is_private(normalize(module))
        file = place["file"]
        return {
            **place,
            "file": "<excluded>" if is_private(normalize(file.split("/")[0])) else redact(file),
            "name": "<excluded>" if is_hidden else place["name"],
            "package": package(module),
            "ran": ran
            and {
                "code": {package(name): d for name, d in ran["code"].items() if package(name)},
                "compiled": sorted(set(map(package, ran["compiled"])) - {""}),
                "libraries": ran["libraries"]
                and {
                    name: package(owner)
                    for name, owner in ran["libraries"].items()
                    if not is_private(normalize(owner))
                },
                "libm_pages": ran["libm_pages"],
                "steps": [
                    (name, package(owner), digest, operations, marks)
                    for name, owner, digest, operations, marks in ran["steps"]
                    if not is_private(normalize(owner))
                ],
            },
        }

    gaps = list(map(redact, calls["gaps"]))
    varying = [name for name in calls["varying"] if not is_private(name.partition(".")[0])]
    places = list(map(renamed, calls["places"]))
    return {**calls, "places": places, "gaps": gaps, "varying": varying}
