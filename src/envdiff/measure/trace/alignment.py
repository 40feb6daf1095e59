"""Pairing the events of two traces, and saying whose code made each value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from envdiff.agent.recorder.trace.log import Module
from envdiff.measure.scale import Size, size_of
from envdiff.measure.trace.events import Event, Trace, relative_error
from envdiff.model.evidence.trace import EventKind

_Key = tuple[str, str, str, str, int, int]
_Steps = dict[int, list[Event]]


class Point(NamedTuple):
    """A value that both sides recorded, and the code that is answerable for it."""

    module: Module
    kind: EventKind
    a: Event
    b: Event
    error: float | None
    updated: bool
    """Whether it is a weight that has had a gradient."""
    changed: bool
    """Whether it is a weight that both sides have changed since the step before."""

    @property
    def differs(self) -> bool:
        return self.error != 0

    @property
    def step(self) -> int:
        return self.a.step

    @property
    def size(self) -> Size:
        a, b = self.a.sketch.dtype, self.b.sketch.dtype
        return "behaviour" if self.error is None or "int" in a + b else size_of(self.error, a, b)

    @property
    def stage(self) -> str:
        """A backward pass and an update are computed by what computes the forward pass."""
        return "forward" if self.kind == "gradient" or self.updated or self.changed else self.kind

    @property
    def between_modules(self) -> bool:
        return self.kind == "forward" and self.a.kind == "input"


class Total(NamedTuple):
    """One result of a model on both sides, over all its calls, traced or not."""

    model: str
    name: str
    calls: tuple[int, int]
    agreed: int
    """How many of the first calls are known to agree."""
    differs_by: int | None


def identical_models(totals: list[Total]) -> set[str]:
    """Those that gave the same results in every call."""
    in_doubt = {total.model for total in totals if total.agreed < max(total.calls)}
    return {total.model for total in totals} - in_doubt


@dataclass(frozen=True)
class Alignment:
    a: Trace
    b: Trace
    totals: list[Total]
    points: list[Point]
    """In the order in which side a ran."""
    only_a: list[Event]
    only_b: list[Event]

    @property
    def rank(self) -> int | None:
        return max((t.rank for t in (self.a, self.b) if t.rank is not None), default=None)

    @cached_property
    def first(self) -> Point | None:
        return next((point for point in self.points if point.differs), None)


def name_of(module: Module) -> str:
    return module.name or module.model


def align(a: Trace, b: Trace) -> Alignment:
    totals = list(_totals(a, b))
    mine, others = dict(_keyed(a.events)), dict(_keyed(_in_order_of(a, b, totals)))
    # An update is read sooner than a step reads its weights, so it pairs only with another.
    last_a, last_b = ({(*key[:-1], -1): e for key, e in _keyed(t.updates)} for t in (a, b))
    mine.update((key, event) for key, event in last_a.items() if key in last_b)
    others.update((key, event) for key, event in last_b.items() if key in last_a)
    # Modules without weights that run before any with weights, as torchvision's transforms do.
    models = (event.model for event in a.events if a.weighted)
    transforms = set(takewhile(lambda model: model not in a.weighted, models))
    # Gradients go by their order alone, which says nothing if one side has more, as when compiled.
    gradients = [{key for key in keys if key[2] == "gradient"} for keys in (mine, others)]
    ambiguous = {key[:-1] for key in gradients[0] ^ gradients[1]}
    points, only_a, only_b = [], [], []
    entered: set[tuple[str, int]] = set()
    trained: set[tuple[str, str, str]] = set()
    before: dict[tuple[str, str, str], set[str]] = {}
    for key, event in mine.items():
        other, tensor = others.pop(key, None), (event.model, event.module.name, event.slot)
        if other is None:
            only_a.append(event)
        elif _in_another_form(event, other) or key[:-1] in ambiguous:
            only_a.append(event)
            only_b.append(other)
        else:
            module, kind = _answerable(event, (event.model, event.step) in entered)
            if kind == "forward" and module.model in transforms:
                kind = "input"
            error = relative_error(event.sketch, other.sketch)
            updated = changed = False
            if kind == "weights":
                digests = {event.sketch.digest, other.sketch.digest}
                updated, changed = tensor in trained, not digests & before.get(tensor, digests)
                before[tensor] = digests
            points.append(Point(module, kind, event, other, error, updated, changed))
        if event.kind == "forward":
            entered.add((event.model, event.step))
        elif event.kind == "gradient":
            trained.add(tensor)
    only_b = sorted([*only_b, *others.values()], key=lambda event: event.position)
    return Alignment(a, b, totals, points, only_a, only_b)


def _keyed(events: list[Event]) -> Iterator[tuple[_Key, Event]]:
    """A shared module is called more than once in a step, so calls are counted."""
    seen: Counter[tuple[str, str, str, str, int]] = Counter()
    for event in events:
        site = event.model, event.module.name, event.kind, event.slot, event.step
        yield (*site, seen[site]), event
        seen[site] += 1


def _answerable(event: Event, model_has_begun: bool) -> tuple[Module, EventKind]:
    """A module's input was made by whatever called it."""
    if event.kind == "input" and event.caller is not None:
        return event.caller, "forward"
    if event.kind == "input" and event.module.name and model_has_begun:
        # The job called a method of the model, and that method calls the model's parts.
        return Module(event.model, "", event.model.partition("#")[0]), "forward"
    return event.module, event.kind


def _in_another_form(a: Event, b: Event) -> bool:
    """A side argument, such as a mask, that two implementations each pass in their own way."""
    if (a.sketch.shape, "float" in a.sketch.dtype) == (b.sketch.shape, "float" in b.sketch.dtype):
        return False
    if a.kind == "gradient":
        return True
    return a.kind == "input" and a.caller is not None and a.slot != "0"


def _totals(a: Trace, b: Trace) -> Iterator[Total]:
    for key, mine in (a.totals or {}).items():
        theirs = (b.totals or {}).get(key)
        if theirs:
            ends = max(mine), max(theirs)
            is_racing = key[0] in a.concurrent | b.concurrent
            counts = sorted({ends[0]} & {ends[1]} if is_racing else mine.keys() & theirs.keys())
            by = next((count for count in counts if mine[count] != theirs[count]), None)
            agreed = max((count for count in counts if by is None or count < by), default=0)
            yield Total(key[0], key[1], ends, agreed, by)


def _in_order_of(a: Trace, b: Trace, totals: list[Total]) -> list[Event]:
    """Renumbers the steps of b that threads or workers raced for, to match those of a."""
    racing, settled = a.concurrent | b.concurrent, identical_models(totals)
    steps_a, numbers = _steps(a, racing), {}
    for model, steps_b in _steps(b, racing).items():
        mine = steps_a[model]
        matched = _match(mine, steps_b, {}, lambda event: True)
        if model not in settled:
            matched = _match(mine, steps_b, matched, _is_given)
            # If not every call was traced, each side may have caught other ones.
            is_partial = model in a.cut or model in b.cut or a.full or b.full
            if not (matched and (is_partial or len(mine) != len(steps_b))):
                matched = _match(mine, steps_b, matched, lambda event: False)
        beyond = max(mine, default=0) + 1
        numbers.update({(model, step): matched.get(step, beyond + step) for step in steps_b})
    return [e._replace(step=numbers[e.model, e.step]) if e.model in racing else e for e in b.events]


def _is_given(event: Event) -> bool:
    return event.kind in ("input", "watch") and event.caller is None


def _steps(trace: Trace, models: frozenset[str]) -> dict[str, _Steps]:
    found: dict[str, _Steps] = defaultdict(lambda: defaultdict(list))
    for event in trace.events:
        if event.model in models:
            found[event.model][event.step].append(event)
    return found


def _match(
    a: _Steps, b: _Steps, matched: dict[int, int], counts: Callable[[Event], bool]
) -> dict[int, int]:
    """Adds, in order, the steps of b that equal a free one of a in the events that count."""

    def signature(events: list[Event]) -> tuple[str, ...]:
        return tuple(event.sketch.digest for event in events if counts(event))

    free = defaultdict(list)
    for step in sorted(a.keys() - set(matched.values()), reverse=True):
        free[signature(a[step])].append(step)
    candidates = ((step, free[signature(b[step])]) for step in sorted(b.keys() - matched.keys()))
    return {**matched, **{step: steps.pop() for step, steps in candidates if steps}}
