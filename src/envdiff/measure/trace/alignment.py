"""Pairing the events of two traces, and saying whose code made each value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from envdiff.agent.recorder.trace.log import Module
from envdiff.measure.trace.events import Event, Trace, relative_error

_Key = tuple[str, str, str, str, int, int]


class Point(NamedTuple):
    """A value that both sides recorded, and the code that is answerable for it."""

    module: Module
    kind: str
    a: Event
    b: Event
    error: float | None
    updated: bool
    """Whether it is a weight that has had a gradient."""

    @property
    def differs(self) -> bool:
        return self.error != 0

    @property
    def step(self) -> int:
        return self.a.step

    @property
    def between_modules(self) -> bool:
        return self.kind == "forward" and self.a.kind == "input"

    @property
    def is_transformed_input(self) -> bool:
        return self.kind == "input" and (self.a.kind != "input" or self.a.caller is not None)


@dataclass(frozen=True)
class Alignment:
    points: list[Point]
    """In the order in which side a ran."""
    only_a: list[Event]
    only_b: list[Event]


def name_of(module: Module) -> str:
    return module.name or module.model


def align(a: Trace, b: Trace) -> Alignment:
    others = dict(_keyed(_in_order_of(a, b)))
    transforms = _transforms(a)
    points, only_a, only_b = [], [], []
    entered: set[tuple[str, int]] = set()
    trained: set[tuple[Module, str]] = set()
    for key, event in _keyed(a.events):
        other = others.pop(key, None)
        if other is None:
            only_a.append(event)
        elif _in_another_form(event, other):
            only_a.append(event)
            only_b.append(other)
        else:
            module, kind = _answerable(event, (event.module.model, event.step) in entered)
            if kind == "forward" and module.model in transforms:
                kind = "input"
            error = relative_error(event.sketch, other.sketch)
            updated = kind == "weights" and (event.module, event.slot) in trained
            points.append(Point(module, kind, event, other, error, updated))
        if event.kind == "forward":
            entered.add((event.module.model, event.step))
        elif event.kind == "gradient":
            trained.add((event.module, event.slot))
    return Alignment(points, only_a, sorted([*only_b, *others.values()], key=lambda e: e.position))


def _keyed(events: list[Event]) -> Iterator[tuple[_Key, Event]]:
    """A shared module is called more than once in a step, so calls are counted."""
    seen: Counter[tuple[str, str, str, str, int]] = Counter()
    for event in events:
        site = event.module.model, event.module.name, event.kind, event.slot, event.step
        yield (*site, seen[site]), event
        seen[site] += 1


def _transforms(trace: Trace) -> set[str]:
    """Modules without weights that run before any with weights, as torchvision's transforms do."""
    weighted = {event.module.model for event in trace.events if event.kind == "weights"}
    models = (event.module.model for event in trace.events if weighted)
    return set(takewhile(lambda model: model not in weighted, models))


def _answerable(event: Event, model_has_begun: bool) -> tuple[Module, str]:
    """A module's input was made by whatever called it."""
    if event.kind == "input" and event.caller is not None:
        return event.caller, "forward"
    if event.kind == "input" and event.module.name and model_has_begun:
        # The job called a method of the model, and that method calls the model's parts.
        model = event.module.model
        return Module(model, "", model.partition("#")[0]), "forward"
    return event.module, event.kind


def _in_another_form(a: Event, b: Event) -> bool:
    """A side argument, such as a mask, that two implementations each pass in their own way."""
    if (a.sketch.shape, "float" in a.sketch.dtype) == (b.sketch.shape, "float" in b.sketch.dtype):
        return False
    if a.kind == "gradient":
        return True
    return a.kind == "input" and a.caller is not None and a.slot != "0"


def _in_order_of(a: Trace, b: Trace) -> list[Event]:
    """Renumbers the steps of b that threads raced for, to match those of a by their inputs."""
    racing = a.concurrent | b.concurrent
    inputs_a, inputs_b = _step_inputs(a, racing), _step_inputs(b, racing)
    numbers = {}
    for model, steps_b in inputs_b.items():
        partial = model in a.cut or model in b.cut or a.full or b.full
        numbers[model] = _match_steps(inputs_a.get(model, {}), steps_b, partial)
    return [
        event._replace(step=numbers[event.module.model][event.step])
        if event.module.model in numbers
        else event
        for event in b.events
    ]


def _step_inputs(trace: Trace, models: frozenset[str]) -> dict[str, dict[int, str]]:
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for event in trace.events:
        if event.module.model in models:
            steps = found[event.module.model]
            given = event.kind in ("input", "watch") and event.caller is None
            steps[event.step] = steps.get(event.step, "") + (event.sketch.digest if given else "")
    return found


def _match_steps(a: dict[int, str], b: dict[int, str], partial: bool) -> dict[int, int]:
    free = defaultdict(list)
    for step in sorted(a, reverse=True):
        free[a[step]].append(step)
    matched = {step: free[b[step]].pop() for step in sorted(b) if free[b[step]]}
    # If not every call was traced, each side may have caught other ones.
    spare = [] if partial and matched else sorted(a.keys() - set(matched.values()), reverse=True)
    beyond = max(a, default=0) + 1
    for step in sorted(b.keys() - matched.keys()):
        matched[step] = spare.pop() if spare else beyond + step
    return matched
