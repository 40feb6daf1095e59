"""What two aligned traces show, in sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from envdiff.agent.recorder.trace.log import WATCH, Module
from envdiff.agent.recorder.trace.models import join
from envdiff.agent.recorder.trace.sketch import Sketch
from envdiff.common.text import plural
from envdiff.measure.trace.alignment import Alignment, Point, Total, identical_models, name_of
from envdiff.measure.trace.events import Call, Event, size
from envdiff.measure.trace.names import component_of

_NOTABLE_GROWTH = 3
_DEAD = 0.99
_ALIVE = 0.9
_PLACES = {
    "input": "the input of {}",
    "weights": "the weights of {}",
    "forward": "the forward pass of {}",
    "gradient": "the backward pass of {}",
    "watch": "the checkpoint {}",
}


def _place(module: Module, kind: str, step: int) -> str:
    name, component = name_of(module), component_of(module)
    if module.name and component not in ("checkpoint", "module"):
        name += f" ({component})"
    return f"{_PLACES[kind].format(name)} at step {step}"


def place_of(point: Point) -> str:
    if point.kind == "input" and (point.a.kind != "input" or point.a.caller is not None):
        return f"the input as {name_of(point.module)} prepares it at step {point.step}"
    return _place(point.module, point.kind, point.step)


def how_it_differs(point: Point) -> str:
    a, b = point.a.sketch, point.b.sketch
    if a.shape != b.shape:
        return f"in shape ({a.shape or 'scalar'} against {b.shape or 'scalar'})"
    if point.error is None:
        return "in NaNs or infinities"
    types = f" ({a.dtype} against {b.dtype})" if a.dtype != b.dtype else ""
    return f"by about {point.error:.2g}{types}"


def own_call(point: Point) -> Call:
    """That of B where it has one, as that is the side being looked into."""
    return point.b.call if point.b.call.file else point.a.call


def on_rank(rank: int | None) -> str:
    return "" if rank is None else f" on rank {rank}"


def origin(first: Point, rank: int | None) -> str:
    slot = first.a.slot
    tensor = f', in "{slot}"' if slot and not slot.isdigit() and not first.between_modules else ""
    call = own_call(first)
    reached = f", reached from {call.file}:{call.line}" if call.file else ""
    text = f"Values first differ{on_rank(rank)} in {place_of(first)}{tensor}{reached}"
    text += f", {how_it_differs(first)}"
    if first.between_modules:
        text += f", in its own code before it calls {name_of(first.a.module)}"
    if first.kind == "input":
        text += ", so the cause is in preprocessing or the data"
    elif first.updated:
        text += "; their gradients were identical, so it starts in the update"
    elif first.kind in ("forward", "gradient"):
        text += "; everything traced before it is identical"
    return text + "."


def growth(first: Point, depth: list[Point]) -> Iterator[str]:
    """Measured against the largest error so far, so that a residual branch rejoining is none."""
    rises, largest = [], 0.0
    for point in depth:
        if point.a.position >= first.a.position and point.error and point.kind != "weights":
            if largest and point.error / largest >= _NOTABLE_GROWTH:
                rises.append((point.error / largest, largest, point))
            largest = max(largest, point.error)
    if rises:
        _, before, point = max(rises, key=lambda rise: rise[0])
        yield f"The error grows most in {place_of(point)}, from {before:.2g} to {point.error:.2g}."


def outcome(first: Point, results: list[Point]) -> Iterator[str]:
    changed = [point for point in results if point.differs]
    if results and not changed:
        yield "It does not reach any traced model's output."
    if not changed or changed[-1] is first:
        return
    # A checkpoint where values first part has been named; the last one shows where it leads.
    start = changed[0]
    if start is first and first.kind == "watch":
        start = next(point for point in changed if point.module == changed[-1].module)
    what = "checkpoint" if start.kind == "watch" else "output of"
    text = (
        f"The {what} {name_of(start.module)} differs {how_it_differs(start)} at step {start.step}"
    )
    same = [p for p in changed if (p.module, p.a.slot) == (start.module, start.a.slot)]
    if same[-1].step != start.step:
        text += f", and {how_it_differs(same[-1])} at step {same[-1].step}"
    yield text + "."


def health(alignment: Alignment) -> Iterator[str]:
    points = alignment.points
    a, b = (
        next((_seen_at(e) for e in t.events if e.sketch.nans), None)
        for t in (alignment.a, alignment.b)
    )
    for place, where in [(a, "on both sides")] if a == b else [(a, "in A"), (b, "in B")]:
        if place:
            yield f"NaNs first appear in {place}, {where}."
    # Masks hold infinities on purpose, so only those on one side alone are news.
    if lone := _one_sided(points, lambda own, other: own.infinities > 0 and not other.infinities):
        yield f"Infinities first appear in {lone}."
    empty = (p for p in points if p.a.kind == "forward" and p.a.sketch.zeros == 1)
    dead = (
        p for p in empty if _is_dead(p.a.sketch) and _is_dead(p.b.sketch) and size(p.a.sketch) > 1
    )
    if lone := _one_sided(points, lambda own, other: _is_dead(own) and other.zeros <= _ALIVE):
        yield f"Dead activations (99% zeros or more) first appear in {lone}."
    elif point := next(dead, None):
        yield f"Dead activations (all zeros) first appear in {place_of(point)}, on both sides."


def _seen_at(event: Event) -> str:
    return _place(
        event.caller or event.module, "forward" if event.caller else event.kind, event.step
    )


def _is_dead(sketch: Sketch) -> bool:
    return sketch.zeros >= _DEAD and "float" in sketch.dtype


def _one_sided(points: list[Point], is_worse: Callable[[Sketch, Sketch], bool]) -> str | None:
    for point in points:
        for side, own, other in (("A", point.a, point.b), ("B", point.b, point.a)):
            if point.kind not in ("input", "weights") and is_worse(own.sketch, other.sketch):
                return f"{place_of(point)}, in {side} only"
    return None


def structure(alignment: Alignment) -> Iterator[str]:
    a, b = alignment.a, alignment.b
    if not alignment.points:
        in_a, in_b = (listing([*map(_label, sorted(side.steps))]) or "nothing" for side in (a, b))
        yield f"The traces have nothing in common to compare: A traced {in_a}, and B traced {in_b}."
        return
    shared = {(point.a.model, point.step) for point in alignment.points}
    models = {model for model, _ in shared}
    parts = []
    for side, other, events in (("A", b, alignment.only_a), ("B", a, alignment.only_b)):
        # Further steps are no other structure, and nor is what the other side had no room for.
        own = [e for e in events if (e.model, e.step) in shared or e.model not in models]
        if own and not other.full:
            where = _PLACES[own[0].kind].format(name_of(own[0].module))
            parts.append(f"{plural(len(own), 'tensor')} only in {side}, first in {where}")
    if parts:
        yield f"The traces differ in structure ({'; '.join(parts)}); the rest was compared."


def late_drift(total: Total, rank: int | None) -> str:
    name = _label(total.model, total.name)
    agreed = f"agree for {plural(total.agreed, 'call')}, and " if total.agreed else ""
    return (
        f"The results of {name}{on_rank(rank)} {agreed}differ by call {total.differs_by:,}, which "
        f"was not traced in detail. To see where, run both with --trace-steps {total.differs_by}."
    )


def uneven(alignment: Alignment) -> Iterator[str]:
    """Models that one side called more often, so that it has results which the other lacks."""
    a, b = alignment.a, alignment.b
    counts = [(total.model, *total.calls) for total in alignment.totals]
    if None in (a.totals, b.totals) and not (a.cut or b.cut or a.full or b.full):
        ordered = (a.steps.keys() & b.steps.keys()) - a.concurrent - b.concurrent
        counts = [(model, a.steps[model], b.steps[model]) for model in sorted(ordered)]
    for model, in_a, in_b in counts:
        if in_a != in_b:
            yield f"A called {_label(model)} {plural(in_a, 'time')}, and B {in_b:,}"


def unseen(alignment: Alignment) -> Iterator[str]:
    """What the job computed, and the traces don't cover."""
    a, b = alignment.a, alignment.b
    yield from (*a.skipped, *b.skipped)
    if None in (a.totals, b.totals) and (a.cut or b.cut or a.full or b.full):
        yield "what came after the traced steps, which an older envdiff did not record"
    models_a, models_b = ({*t.steps, *(key[0] for key in t.totals or ())} for t in (a, b))
    for side, own in (("A", models_a - models_b), ("B", models_b - models_a)):
        yield from (f"{_label(model)}, which only {side} traced" for model in sorted(own))
    updated = [{(e.model, e.module.name, e.slot) for e in trace.updates} for trace in (a, b)]
    if all(updated) and updated[0] != updated[1]:
        yield "weights that only one side's last update set"
    compared = {(total.model, total.name) for total in alignment.totals}
    if a.totals is None or b.totals is None:
        results = (point for point in alignment.points if point.a.kind in ("forward", "watch"))
        compared = {(point.module.model, "") for point in results}
    # Equal layers say nothing of results that the two sides return under other names.
    missed = {key[:2] for key in a.totals or ()} & {key[:2] for key in b.totals or ()}
    missed |= {(model, "") for model in models_a & models_b - {model for model, _ in compared}}
    for part in sorted(missed - compared):
        yield f"what {_label(*part)} returned"


def _label(model: str, part: str = "") -> str:
    return join(model.removeprefix(WATCH), part)


def listing(names: list[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join([", ".join(names[:-1]), names[-1]] if len(names) > 2 else names)


def untraced_before(first: Point, alignment: Alignment) -> str | None:
    """A model with weights that had run on unrecorded by the time of the first difference."""
    unsure = alignment.a.weighted - identical_models(alignment.totals)
    ended = (m for m, at in alignment.a.cut.items() if m in unsure and at <= first.a.position)
    return next(ended, None)
