"""What two aligned traces show, in sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from envdiff.agent.recorder.trace.log import WATCH, Module
from envdiff.common.text import plural
from envdiff.measure.trace.alignment import Alignment, Point, Total, identical_models, name_of
from envdiff.measure.trace.components import component_of
from envdiff.measure.trace.events import Call, Event, Trace, size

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
    if point.is_transformed_input:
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
    a, b = point.calls
    return b if b.file else a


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
    best: tuple[float, float, Point] | None = None
    largest = 0.0
    for point in depth:
        if point.a.position < first.a.position or not point.error or point.kind == "weights":
            continue
        if largest and (best is None or point.error / largest > best[0]):
            best = point.error / largest, largest, point
        largest = max(largest, point.error)
    if best is not None and best[0] >= _NOTABLE_GROWTH:
        _, before, point = best
        yield f"The error grows most in {place_of(point)}, from {before:.2g} to {point.error:.2g}."


def outcome(first: Point, results: list[Point]) -> Iterator[str]:
    if not results:
        return
    changed = [point for point in results if point.differs]
    if not changed:
        yield "It does not reach any traced model's output."
        return
    if changed[-1] is first:
        return
    # A checkpoint where values first part has been named; the last one shows where it leads.
    start = changed[0]
    if start is first and first.kind == "watch":
        start = next(point for point in changed if point.module == changed[-1].module)
    text = f"{_result(start)} differs {how_it_differs(start)} at step {start.step}"
    same = [p for p in changed if (p.module, p.a.slot) == (start.module, start.a.slot)]
    if same[-1].step != start.step:
        text += f", and {how_it_differs(same[-1])} at step {same[-1].step}"
    yield text + "."


def _result(point: Point) -> str:
    return f"The {'checkpoint' if point.kind == 'watch' else 'output of'} {name_of(point.module)}"


def health(alignment: Alignment) -> Iterator[str]:
    a, b, points = alignment.a, alignment.b, alignment.points
    nan_a, nan_b = (next((e for e in t.events if e.sketch.nans), None) for t in (a, b))
    places = [event and _seen_at(event) for event in (nan_a, nan_b)]
    if nan_a and places[0] == places[1]:
        yield f"NaNs first appear in {places[0]}, on both sides."
    else:
        for side, place in zip("AB", places, strict=True):
            if place:
                yield f"NaNs first appear in {place}, in {side}."
    # Masks hold infinities on purpose, so only those on one side alone are news.
    yield from _one_sided(points, "Infinities", lambda e: e.sketch.infinities > 0, _is_finite)
    dead = list(_one_sided(points, "Dead activations (99% zeros or more)", _is_dead, _is_alive))
    yield from dead
    both = (p for p in points if p.a.kind == "forward" and _is_dead(p.a) and _is_dead(p.b))
    point = next((p for p in both if p.a.sketch.zeros == 1 and size(p.a.sketch) > 1), None)
    if point is not None and not dead:
        yield f"Dead activations (all zeros) first appear in {place_of(point)}, on both sides."


def _seen_at(event: Event) -> str:
    if event.caller is not None:
        return _place(event.caller, "forward", event.step)
    return _place(event.module, event.kind, event.step)


def _is_finite(event: Event) -> bool:
    return not event.sketch.infinities


def _is_dead(event: Event) -> bool:
    return event.sketch.zeros >= _DEAD and "float" in event.sketch.dtype


def _is_alive(event: Event) -> bool:
    return event.sketch.zeros <= _ALIVE


def _one_sided(
    points: list[Point], what: str, ill: Callable[[Event], bool], well: Callable[[Event], bool]
) -> Iterator[str]:
    for point in points:
        for side, mine, other in (("A", point.a, point.b), ("B", point.b, point.a)):
            if point.kind not in ("input", "weights") and ill(mine) and well(other):
                yield f"{what} first appear in {place_of(point)}, in {side} only."
                return


def structure(alignment: Alignment) -> Iterator[str]:
    a, b = alignment.a, alignment.b
    if not alignment.points:
        yield (
            f"The traces have nothing in common to compare: A traced {_models(a)}, "
            f"and B traced {_models(b)}."
        )
        return
    shared = {(point.a.module.model, point.step) for point in alignment.points}
    models = {model for model, _ in shared}
    parts = []
    for side, trace, events in (("A", a, alignment.only_a), ("B", b, alignment.only_b)):
        # Further steps are no other structure, and nor is what the other side had no room for.
        own = [
            e for e in events if (e.module.model, e.step) in shared or e.module.model not in models
        ]
        if own and not (b if trace is a else a).full:
            first = own[0]
            where = _PLACES[first.kind].format(name_of(first.module))
            parts.append(f"{plural(len(own), 'tensor')} only in {side}, first in {where}")
    if parts:
        yield f"The traces differ in structure ({'; '.join(parts)}); the rest was compared."


def late_drift(total: Total, rank: int | None) -> str:
    name = _label(total.model) + (f".{total.name}" if total.name else "")
    agreed = f"agree for {plural(total.agreed, 'call')}, and " if total.agreed else ""
    return (
        f"The results of {name}{on_rank(rank)} {agreed}differ by call {total.differs_by:,}, which "
        f"was not traced in detail. To see where, run both with --trace-steps {total.differs_by}."
    )


def uneven(alignment: Alignment) -> Iterator[str]:
    """Models that one side called more often, so that it has results which the other lacks."""
    counts = {total.model: total.calls for total in alignment.totals}
    a, b = alignment.a, alignment.b
    if None in (a.totals, b.totals) and not (a.cut or b.cut or a.full or b.full):
        steps_a, steps_b = _step_counts(a), _step_counts(b)
        ordered = (steps_a.keys() & steps_b.keys()) - a.concurrent - b.concurrent
        counts = {model: (steps_a[model], steps_b[model]) for model in sorted(ordered)}
    for model, (in_a, in_b) in counts.items():
        if in_a != in_b:
            yield f"A called {_label(model)} {plural(in_a, 'time')}, and B {in_b:,}"


def unseen(alignment: Alignment) -> Iterator[str]:
    """What the job computed, and the traces don't cover."""
    a, b = alignment.a, alignment.b
    yield from (*a.skipped, *b.skipped)
    if None in (a.totals, b.totals) and (a.cut or b.cut or a.full or b.full):
        yield "what came after the traced steps, which an older envdiff did not record"
    models_a, models_b = (
        {*_step_counts(trace), *(key[0] for key in trace.totals or ())} for trace in (a, b)
    )
    for side, own in (("A", models_a - models_b), ("B", models_b - models_a)):
        yield from (f"{_label(model)}, which only {side} traced" for model in sorted(own))
    results = [point for point in alignment.points if point.a.kind in ("forward", "watch")]
    compared = {total.model for total in alignment.totals} | {p.module.model for p in results}
    yield from (
        f"what {_label(model)} returned" for model in sorted(models_a & models_b - compared)
    )


def _label(model: str) -> str:
    return model.removeprefix(WATCH)


def _step_counts(trace: Trace) -> Counter[str]:
    return Counter(model for model, _ in {(e.module.model, e.step) for e in trace.events})


def _models(trace: Trace) -> str:
    return listing([_label(model) for model in sorted(_step_counts(trace))]) or "nothing"


def listing(names: list[str], most: int = 4) -> str:
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join([", ".join(names[:-1]), names[-1]] if len(names) > 2 else names)


def untraced_before(first: Point, alignment: Alignment) -> str | None:
    """A model with weights that had run on unrecorded by the time of the first difference."""
    a = alignment.a
    weighted = {event.module.model for event in a.events if event.kind == "weights"}
    cleared = identical_models(alignment.totals)
    ended = (m for m, at in a.cut.items() if m in weighted - cleared and at <= first.a.position)
    return next(ended, None)
