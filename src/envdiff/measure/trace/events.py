"""Reading the traces in a fingerprint's evidence, which may be a stranger's."""

from __future__ import annotations

import base64
import math
import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from envdiff.agent.recorder.trace.frameworks.torch import WRAPPERS
from envdiff.agent.recorder.trace.log import MAX_NAME, Module
from envdiff.agent.recorder.trace.sketch import GRID, PROJECTIONS, Sketch
from envdiff.common.text import visible
from envdiff.model.evidence.trace import EventKind, Pairs, ProcessTrace, TraceEvidence

Result = tuple[str, str, str]
"""A model, the part of it that the job called, and a slot of what that returned."""


class Call(NamedTuple):
    """The job's own line that led to a module, and the module's settings at the time."""

    file: str | None = None
    line: int | None = None
    settings: Mapping[str, str] = {}


class Operation(NamedTuple):
    module: str
    name: str
    arguments: tuple[tuple[str, str], ...]
    dtype: str
    checksum: int


class Event(NamedTuple):
    """One tensor, seen once. ``slot`` says which of the module's it is."""

    position: int
    step: int
    sketch: Sketch
    module: Module
    kind: EventKind
    slot: str
    caller: Module | None
    calls: Mapping[str, Call]
    """Of the module and its caller, by name."""
    operations: Sequence[Operation]
    """Those since the event before."""
    grid: tuple[float, ...] | None


@dataclass(frozen=True)
class Trace:
    """Of one process, or of all those of one rank. The fields are as in ``ProcessTrace``."""

    rank: int | None
    events: list[Event]
    cut: dict[str, int]
    concurrent: frozenset[str]
    full: bool
    errors: list[str]
    skipped: list[str]
    totals: dict[Result, dict[int, int]] | None
    """By the number of calls. None in a trace of the first release."""


def read_traces(evidence: TraceEvidence) -> list[Trace]:
    """One for each process. Empty if any is missing, damaged or from a later release."""
    try:
        return [_read(each) for each in (evidence["trace"], *evidence.get("other_traces", ()))]
    except (ValueError, LookupError, ArithmeticError, struct.error):
        return []


def _read(stored: ProcessTrace) -> Trace:
    modules = [Module(*map(_text, row)) for row in stored["modules"]]
    sketches = [_sketch(Sketch(*row)) for row in stored["sketches"]]
    grids = {index: _unpack(sums, "f", math.prod(GRID)) for index, sums in stored.get("grids", ())}
    call_at = _calls(stored)
    operations = [
        (_text(n), _pairs(given), _text(t)) for n, given, t in stored.get("operations", ())
    ]
    executed = defaultdict(list)
    for position, module, step, operation, checksum in stored.get("executed", ()):
        name = modules[module].name
        executed[position, step].append(Operation(name, *operations[operation], checksum))
    sites = [(module, kind, _text(slot), caller) for module, kind, slot, caller in stored["sites"]]
    events = []
    for position, (site, step, sketch) in enumerate(stored["events"]):
        module, kind, slot, caller = sites[site]
        calls = {modules[m].name: call_at(m, position) for m in (caller, module) if m is not None}
        maker = None if caller is None else modules[caller]
        seen = position, _count(step), sketches[sketch], modules[module], kind, slot, maker
        events.append(Event(*seen, calls, executed.get((position, step), ()), grids.get(sketch)))
    totals: dict[Result, dict[int, int]] = defaultdict(dict)
    for model, name, slot, count, total in stored.get("totals", ()):
        totals[_text(model), _text(name), _text(slot)][_count(count)] = total
    trace = Trace(
        rank=stored.get("rank"),
        events=events,
        cut={_text(model): position for model, position in stored["cut"].items()},
        concurrent=frozenset(map(_text, stored["concurrent"])),
        full=stored["full"],
        errors=[_text(error) for error in stored["errors"][:3]],
        skipped=[_text(what) for what in stored.get("skipped", [])[:4]],
        totals=dict(totals),
    )
    return trace if "totals" in stored else _migrated(trace)


def _calls(stored: ProcessTrace) -> Callable[[int, int], Call]:
    """A module's latest call by some position. Weights are read before the first."""
    settings = [dict(_pairs(pairs)) for pairs in stored.get("settings", ())]
    positions, calls = defaultdict(list), defaultdict(list)
    for position, module, file, line, setting in stored.get("calls", ()):
        name = _text(stored["files"][file])
        positions[module].append(position)
        calls[module].append(Call(name or None, _count(line) or None, settings[setting]))

    def call_at(module: int, position: int) -> Call:
        index = max(bisect_right(positions[module], position) - 1, 0)
        return calls[module][index] if calls[module] else Call()

    return call_at


def _migrated(trace: Trace) -> Trace:
    """The first release took the wrappers that distribute a model for modules of their own."""
    known = {(event.module.model, event.module.name): event.module for event in trace.events}

    def inner(module: Module) -> Module:
        child = WRAPPERS.get(module.type, "")
        found = known.get((module.model, f"{module.name}.{child}".lstrip("."))) if child else None
        if module.package == "torch":  # fully_shard puts its name before that of a class
            module = module._replace(type=module.type.removeprefix("FSDP"))
        return found or module

    def bare(module: Module) -> Module:
        root = known.get((module.model, ""), module._replace(name="", type=module.model))
        kind, mark, number = module.model.partition("#")
        parts = module.name.split(".")
        if parts[0] == WRAPPERS.get(kind):
            del parts[0]
        name = ".".join(part for part in parts if part == "module" or part not in WRAPPERS.values())
        model = inner(root._replace(type=kind)).type + mark + number
        return inner(module)._replace(model=model, name=name)

    names = {module: bare(module) for module in {event.module for event in trace.events}}
    wrapped = {inner(module) for module in known.values() if inner(module).name != module.name}
    events = [
        event._replace(
            module=names[event.module],
            caller=event.caller and names.get(event.caller),
            calls={names[event.module].name: Call()},
        )
        for event in trace.events
        if event.module not in wrapped or event.kind not in ("input", "forward")
    ]
    models = {old.model: new.model for old, new in names.items()}
    return replace(
        trace,
        events=events,
        cut={models.get(model, model): position for model, position in trace.cut.items()},
        concurrent=frozenset(models.get(model, model) for model in trace.concurrent),
        totals=None,
    )


def _text(value: str) -> str:
    return visible(value[:MAX_NAME])


def _pairs(pairs: Pairs) -> tuple[tuple[str, str], ...]:
    return tuple((_text(name), _text(value)) for name, value in pairs)


def _count(value: int) -> int:
    if not 0 <= value < 2**63:
        raise ValueError
    return value


def _unpack(text: str, code: str, count: int) -> tuple[float, ...]:
    numbers = struct.unpack(f"<{count}{code}", base64.b64decode(text))
    if not all(map(math.isfinite, numbers)):
        raise ValueError
    return numbers


def _sketch(sketch: Sketch) -> Sketch:
    projections(sketch)
    size(sketch)
    if not math.isfinite(sketch.norm + sketch.zeros):
        raise ValueError
    return sketch._replace(dtype=_text(sketch.dtype), shape=_text(sketch.shape))


def projections(sketch: Sketch) -> tuple[float, ...]:
    return _unpack(sketch.projections, "d", PROJECTIONS)


def shape(sketch: Sketch) -> list[int]:
    return [_count(int(length)) for length in sketch.shape.split("x")] if sketch.shape else []


def size(sketch: Sketch) -> int:
    return _count(math.prod(shape(sketch)))


def relative_error(a: Sketch, b: Sketch) -> float | None:
    """An estimate of |a - b| / max(|a|, |b|). None where shapes or non-finite counts differ."""
    if a.digest == b.digest:
        return 0.0
    if (a.shape, a.nans, a.infinities) != (b.shape, b.nans, b.infinities):
        return None
    distance = math.dist(projections(a), projections(b)) / math.sqrt(PROJECTIONS)
    scale = max(a.norm, b.norm)
    # Rounding can hide a change from the projections. It is then about one last place's worth.
    least = (2.0**-53 if a.dtype == "float64" else 2.0**-24) / math.sqrt(max(size(a), 1))
    return float(f"{min(max(distance / scale if scale > 0 else 0.0, least), 2.0):.2g}")
