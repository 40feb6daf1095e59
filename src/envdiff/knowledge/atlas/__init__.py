"""The release atlas: which probes changed at which release. benchmarks/atlas.py writes the data.

A file holds one library. Each probe has a letter for each release, the same for the same result
and ``?`` for none, and the size of the error at each release where the letter changes.
"""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any, NamedTuple

from envdiff.common import versions

FOLDER = os.path.dirname(__file__)
NO_RESULT = "?"


class Change(NamedTuple):
    release: str
    """The release of the largest change, if there were several."""
    error: float | None


class Span(NamedTuple):
    """What was measured between two releases."""

    changes: dict[str, Change]
    """By the probe's key."""
    unchanged: set[str]
    is_exact: bool
    """False if another patch of the same minor series stands in for either release."""
    cpu: str


@cache
def load(library: str) -> dict[str, Any] | None:
    try:
        with open(os.path.join(FOLDER, f"{library}.json"), "rb") as file:
            return dict(json.load(file))
    except FileNotFoundError:
        return None


def span(library: str, a: object, b: object) -> Span | None:
    """None unless the atlas holds the two releases, or others that stand for them."""
    atlas = load(library)
    if atlas is None:
        return None
    releases = list(atlas["releases"])
    older, newer = sorted(_stand_ins(releases, version) for version in (a, b))
    if not older or older == newer:
        return None
    crossed = releases[older[0] + 1 : newer[-1] + 1]
    changes, unchanged, is_in_doubt = {}, set(), False
    for name, probe in atlas["probes"].items():
        key = f"probe.{library}.{name}"
        before, after = ({probe["results"][place] for place in side} for side in (older, newer))
        if NO_RESULT in before | after:
            continue
        if len(before | after) == 1:
            unchanged.add(key)
        elif before.isdisjoint(after):
            steps = [
                Change(*step) for step in probe.get("errors", {}).items() if step[0] in crossed
            ]
            unmeasured = Change(crossed[-1], None)
            changes[key] = max(steps, key=lambda step: step.error or 0, default=unmeasured)
        else:
            is_in_doubt = True
    if is_in_doubt and not changes:
        return None
    is_exact = all(any(versions.same_public_version(r, v) for r in releases) for v in (a, b))
    return Span(changes, unchanged, is_exact, atlas["cpu"])


def _stand_ins(releases: list[str], version: object) -> list[int]:
    """The place of a release, or else of the measured patches on either side of it."""
    numbers = versions.release(version)
    if numbers is None:
        return []
    wanted = versions.padded(numbers, 3)
    series = {
        index: found[: len(wanted)]
        for index, found in enumerate(versions.release(release) or () for release in releases)
        if found[:2] == wanted[:2]
    }
    earlier = [index for index, found in series.items() if found <= wanted]
    later = [index for index, found in series.items() if found >= wanted]
    return sorted({*earlier[-1:], *later[:1]})
