"""Where two traced runs first part, and which differences can reach that point."""

from __future__ import annotations

from typing import Any

from envdiff.common.text import plural
from envdiff.measure.trace import summary as say
from envdiff.measure.trace.alignment import Point, align, name_of
from envdiff.measure.trace.components import component_of
from envdiff.measure.trace.events import Trace, read_trace
from envdiff.model.fingerprint import UNREADABLE
from envdiff.model.report import Hazard, NotCompared, Symptom
from envdiff.ranking.case import Case
from envdiff.ranking.measurement import Measurement
from envdiff.ranking.signals.trace_clues import clues_for, drift_size

KEY = "trace.digest"
MAX_DEPTH_POINTS = 2_000


def measure(case: Case) -> Measurement:
    digests = case.a.facts.get(KEY), case.b.facts.get(KEY)
    if any(digest in (None, UNREADABLE) for digest in digests):
        return Measurement()
    a, b = (read_trace(side.evidence.get("trace", {})) for side in (case.a, case.b))
    if a is None or b is None:
        return _from_digests_alone(digests[0] == digests[1])

    alignment = align(a, b)
    points = alignment.points
    measurement = Measurement(compared=1 if points else 0, warnings=_warnings(a, b))
    first = next((point for point in points if point.differs), None)
    if first is not None:
        _locate(measurement, case, a, points, first)
    elif points:
        measurement.summary.append(_all_identical(a, b, points))
    else:
        reason = "the two traces share no module or checkpoint"
        measurement.not_compared.append(NotCompared(KEY, "both", "unknown", reason))
    measurement.summary += [*say.health(a, b, points), *say.structure(a, b, alignment)]
    return measurement


def _from_digests_alone(equal: bool) -> Measurement:
    if equal:
        return Measurement(compared=1, summary=["The traced values are identical."])
    return Measurement(
        compared=1,
        symptoms=[Symptom(KEY, None, "differs")],
        summary=["The traces differ, but a file lacks readable sketches to say where."],
    )


def _all_identical(a: Trace, b: Trace, points: list[Point]) -> str:
    steps = plural(len({point.step for point in points}), "step")
    more = "; the job ran on after the trace ended" if a.cut or b.cut or a.full or b.full else ""
    return f"The traced values are identical: {plural(len(points), 'tensor')} over {steps}{more}."


def _locate(
    measurement: Measurement, case: Case, a: Trace, points: list[Point], first: Point
) -> None:
    depth = _by_depth(points, first)
    results = _results(points, first)
    errors = [point.error for point in (first, *results) if point.error]
    detail = f"first differs at {name_of(first.module)}, {say.how_it_differs(first)}"
    measurement.symptoms.append(Symptom(KEY, max(errors, default=None), detail))
    measurement.first_divergence = {
        **_describe(first),
        "component": component_of(first.module),
        "model": None if first.kind == "watch" else first.module.model,
        "tensor": None if first.between_modules else first.a.slot or None,
    }
    measurement.error_by_depth = [_describe(point) for point in depth if point.error is not None]
    summary = measurement.summary
    summary += [say.origin(first), *say.growth(first, depth), *say.outcome(first, results)]
    untraced = say.untraced_before(first, a)
    if untraced is not None:
        summary.append(f"{untraced} had run past its traced steps by then, so it may start there.")
        return
    measurement.drift_size = drift_size(first)
    measurement.clues, sentence = clues_for(case, first, a)
    summary.append(sentence)


def _describe(point: Point) -> dict[str, Any]:
    name = name_of(point.module)
    return {"name": name, "kind": point.kind, "step": point.step, "error": point.error}


def _by_depth(points: list[Point], first: Point) -> list[Point]:
    """The step in which values first part, less what would only repeat the previous point."""
    checkpoints = {point.module for point in points}
    if len(checkpoints) == 1 and first.kind == "watch":
        return points[:MAX_DEPTH_POINTS]
    chosen = [
        point
        for point in points
        if point is first
        or (
            point.step == first.step
            and not point.between_modules
            and (point.kind != "weights" or point.differs)
        )
    ]
    start = max(0, chosen.index(first) - MAX_DEPTH_POINTS // 2)
    return chosen[start : start + MAX_DEPTH_POINTS]


def _results(points: list[Point], first: Point) -> list[Point]:
    """What the job got back from its models, and its checkpoints, from the first difference on."""
    called = {p.a.module for p in points if p.a.kind == "input" and p.a.caller is None}
    return [
        point
        for point in points
        if point.a.position >= first.a.position
        and (point.kind == "watch" or (point.a.kind == "forward" and point.module in called))
    ]


def _warnings(a: Trace, b: Trace) -> list[Hazard]:
    return [
        Hazard(
            "trace-incomplete",
            side,
            f"The tracer could not read some values ({', '.join(trace.errors)}), and left them "
            "out. The first difference may lie in one of them.",
        )
        for side, trace in (("a", a), ("b", b))
        if trace.errors
    ]
