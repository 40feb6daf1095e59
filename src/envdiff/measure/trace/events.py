"""Reading a trace from a fingerprint's evidence, which may be a stranger's."""

from __future__ import annotations

import base64
import math
import struct
from dataclasses import dataclass
from typing import Any, NamedTuple

from envdiff.agent.recorder.trace.log import MAX_NAME, VERSION, Module
from envdiff.agent.recorder.trace.sketch import PROJECTIONS, Sketch
from envdiff.common.text import visible

KINDS = ("input", "weights", "forward", "gradient", "watch")
MAX_EVENTS = 200_000


class Event(NamedTuple):
    """One tensor, seen once. ``slot`` says which of the module's it is."""

    position: int
    step: int
    sketch: Sketch
    module: Module
    kind: str
    slot: str
    caller: Module | None


@dataclass(frozen=True)
class Trace:
    events: list[Event]
    cut: dict[str, int]
    """For each model that ran on after its traced steps: how many events came before that."""
    concurrent: frozenset[str]
    """Models that several threads called, so that the order of their steps means nothing."""
    full: bool
    errors: list[str]


def read_trace(evidence: dict[str, Any]) -> Trace | None:
    """None if the evidence is missing, malformed or from a later release."""
    try:
        return _read(evidence) if evidence.get("version") == VERSION else None
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, struct.error):
        return None


def _read(evidence: dict[str, Any]) -> Trace:
    modules = [Module(*map(_text, row)) for row in evidence["modules"]]
    sketches = [_sketch(*row) for row in evidence["sketches"]]
    sites = [
        (modules[module], KINDS[KINDS.index(kind)], _text(slot), _optional(modules, caller))
        for module, kind, slot, caller in evidence["sites"]
    ]
    events = [
        Event(position, _count(step), sketches[sketch], *sites[site])
        for position, (site, step, sketch) in enumerate(evidence["events"][:MAX_EVENTS])
    ]
    return Trace(
        events,
        {_text(model): _count(position) for model, position in evidence.get("cut", {}).items()},
        frozenset(map(_text, evidence.get("concurrent", ()))),
        bool(evidence.get("full")),
        [_text(error) for error in evidence.get("errors", [])[:3]],
    )


def _optional(modules: list[Module], index: int | None) -> Module | None:
    return None if index is None else modules[index]


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return visible(value[:MAX_NAME])


def _count(value: object) -> int:
    if type(value) is not int or not 0 <= value < 2**63:
        raise ValueError
    return value


def _sketch(
    digest: str,
    dtype: str,
    shape: str,
    norm: float,
    zeros: float,
    nans: int,
    infs: int,
    packed: str,
) -> Sketch:
    texts = _text(digest), _text(dtype), _text(shape)
    sketch = Sketch(*texts, float(norm), float(zeros), _count(nans), _count(infs), packed)
    if not all(map(math.isfinite, (sketch.norm, sketch.zeros, *_projections(sketch)))):
        raise ValueError
    size(sketch)
    return sketch


def _projections(sketch: Sketch) -> tuple[float, ...]:
    return struct.unpack(f"<{PROJECTIONS}d", base64.b64decode(sketch.projections))


def size(sketch: Sketch) -> int:
    return _count(math.prod(map(int, sketch.shape.split("x")))) if sketch.shape else 1


def relative_error(a: Sketch, b: Sketch) -> float | None:
    """An estimate of |a - b| / max(|a|, |b|). None where shapes or non-finite counts differ."""
    if a.digest == b.digest:
        return 0.0
    if (a.shape, a.nans, a.infinities) != (b.shape, b.nans, b.infinities):
        return None
    distance = math.dist(_projections(a), _projections(b)) / math.sqrt(PROJECTIONS)
    scale = max(a.norm, b.norm)
    # Rounding can hide a change from the projections. It is then about one last place's worth.
    least = (2.0**-53 if a.dtype == "float64" else 2.0**-24) / math.sqrt(max(size(a), 1))
    return float(f"{min(max(distance / scale if scale > 0 else 0.0, least), 2.0):.2g}")
