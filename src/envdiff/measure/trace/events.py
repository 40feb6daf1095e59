"""Reading the traces in a fingerprint's evidence, which may be a stranger's."""

from __future__ import annotations

import base64
import math
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from envdiff.agent.recorder.trace.log import MAX_NAME, Module
from envdiff.agent.recorder.trace.models import WRAPPERS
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
    """For an input, the module whose code made it."""
    call: Call
    """That of the caller, if there is one."""
    operations: Sequence[Operation] = ()
    """Those since the event before."""
    grid: tuple[float, ...] | None = None

    @property
    def model(self) -> str:
        return self.module.model


@dataclass(frozen=True)
class Trace:
    """Of one process, or of all those of one rank. The fields are as in ``ProcessTrace``."""

    rank: int | None
    events: list[Event]
    updates: list[Event]
    cut: dict[str, int]
    concurrent: frozenset[str]
    full: bool
    errors: list[str]
    skipped: list[str]
    totals: dict[Result, dict[int, int]] | None
    """By the number of calls. None in a trace of the first release."""

    @cached_property
    def weighted(self) -> set[str]:
        """The models that have weights."""
        return {event.model for event in self.events if event.kind == "weights"}

    @cached_property
    def steps(self) -> Counter[str]:
        """How many were traced of each model."""
        return Counter(model for model, _ in {(event.model, event.step) for event in self.events})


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
    settings = [dict(_pairs(pairs)) for pairs in stored.get("settings", ())]
    operations = [
        (_text(n), _pairs(given), _text(t)) for n, given, t in stored.get("operations", ())
    ]
    sites = [(module, kind, _text(slot), caller) for module, kind, slot, caller in stored["sites"]]
    executed = defaultdict(list)
    for position, module, step, operation, checksum in stored.get("executed", ()):
        name = modules[module].name
        executed[position, step].append(Operation(name, *operations[operation], checksum))
    calls: dict[int, dict[int, Call]] = defaultdict(dict)
    latest: dict[int, Call] = {}
    for position, module, file, line, setting in stored.get("calls", ()):
        call = Call(_text(stored["files"][file]) or None, _count(line) or None, settings[setting])
        calls[position][module] = call
        latest.setdefault(module, call)  # its weights are read before its first call
    events = []
    for position, (site, step, sketch) in enumerate(stored["events"]):
        module, kind, slot, caller = sites[site]
        latest.update(calls.get(position, ()))
        maker = None if caller is None else modules[caller]
        call = latest.get(module if caller is None else caller, Call())
        seen = position, _count(step), sketches[sketch], modules[module], kind, slot, maker, call
        events.append(Event(*seen, executed.get((position, step), ()), grids.get(sketch)))
    updates = []
    for module, slot, step, sketch in stored.get("updates", ()):
        last = sys.maxsize, _count(step), sketches[sketch], modules[module]
        updates.append(Event(*last, "weights", _text(slot), None, latest.get(module, Call())))
    totals: dict[Result, dict[int, int]] = defaultdict(dict)
    for model, name, slot, count, total in stored.get("totals", ()):
        totals[_text(model), _text(name), _text(slot)][_count(count)] = total
    trace = Trace(
        rank=stored.get("rank"),
        events=events,
        updates=[event for event in updates if event.model not in stored["concurrent"]],
        cut={_text(model): position for model, position in stored["cut"].items()},
        concurrent=frozenset(map(_text, stored["concurrent"])),
        full=stored["full"],
        errors=[_text(error) for error in stored["errors"][:3]],
        skipped=[_text(what) for what in stored.get("skipped", [])[:4]],
        totals=dict(totals),
    )
    return trace if "totals" in stored else _migrated(trace)


def _migrated(trace: Trace) -> Trace:
    """The first release took the wrappers that distribute a model for modules of their own."""
    known = {event.module[:2]: event.module for event in trace.events}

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
        event._replace(module=names[event.module], caller=event.caller and names.get(event.caller))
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
