"""Where things go in the HTML report's pictures. The templates draw them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from envdiff.common.text import shorten
from envdiff.model.report import Finding, Report, Symptom

_WIDTH = 960
_BOX_HEIGHT = 28
_ROW = 40
_PLOT = {"left": 80, "top": 14, "bottom": 190}


class Box(NamedTuple):
    label: str
    title: str
    x: float
    y: float
    level: str


def path_picture(findings: Sequence[Finding]) -> dict[str, Any] | None:
    """Suspects on the left, operations on the right, and what lies between in the middle."""
    routes = [
        (finding.level, (path[0], " > ".join(path[1:-1]), path[-1]))
        for finding in findings
        for path in finding.paths
    ]
    if not routes:
        return None
    width, gap = 270, (_WIDTH - 3 * 270 - 2) / 2
    columns: list[dict[str, Box]] = [{}, {}, {}]
    links: dict[str, str] = {}
    for level, stops in routes:
        for index, (column, name) in enumerate(zip(columns, stops, strict=True)):
            if name and name not in column:
                # Level with the box before it where there is room, so that few lines cross.
                beside = columns[0][stops[0]].y if index else 1
                y = max([beside, *(box.y + _ROW for box in column.values())])
                if not index and columns[2]:
                    y = max(y, max(box.y for box in columns[2].values()) + _ROW)
                x = 1 + index * (width + gap)
                column[name] = Box(shorten(name, 34), name, x, y, "" if index else level)
        boxes = [column[name] for column, name in zip(columns, stops, strict=True) if name]
        for start, end in pairwise(boxes):
            x1, y1, y2 = start.x + width, start.y + _BOX_HEIGHT / 2, end.y + _BOX_HEIGHT / 2
            bend = end.x - gap / 2
            links.setdefault(
                f"M{x1},{y1} H{end.x - gap} C{bend},{y1} {bend},{y2} {end.x},{y2}", level
            )
    boxes = [box for column in columns for box in column.values()]
    height = max(box.y for box in boxes) + _ROW
    return {"boxes": boxes, "links": links, "size": (_WIDTH, height), "box": (width, _BOX_HEIGHT)}


def bars(symptom: Symptom) -> list[tuple[int, int, int]]:
    """Each power of ten, its count, and its bar's length in percent."""
    most = max(1, *(count for _, count in symptom.error_counts))
    return [(power, count, 100 * count // most) for power, count in sorted(symptom.error_counts)]


def growth_plot(symptom: Symptom) -> dict[str, Any] | None:
    steps = symptom.error_by_step
    first = next((step for step, error in steps if error), None)
    points = [(f"{step:,}", error, step == first) for step, error in steps]
    return _error_plot(points, _WIDTH // 2) if len(points) > 2 else None


def depth_plot(report: Report) -> dict[str, Any] | None:
    first = report.first_divergence
    marked = first and (first["name"], first["kind"])
    points = [
        (f"{p['name']} ({p['kind']})", p["error"] or 0, (p["name"], p["kind"]) == marked)
        for p in report.error_by_depth
    ]
    return _error_plot(points, _WIDTH)


def _error_plot(points: Sequence[tuple[str, float, bool]], width: int) -> dict[str, Any] | None:
    """Relative error on a log scale, with identical results on the floor."""
    errors, right = [error for _, error, _ in points], width - 20
    exponents = [math.log10(error) for error in errors if 0 < error < math.inf]
    if not exponents:
        return None
    low, high = math.floor(min(exponents)) - 1, math.ceil(max(exponents) + 0.01)

    def height(exponent: float) -> float:
        share = (exponent - low) / (high - low)
        return round(_PLOT["bottom"] - share * (_PLOT["bottom"] - _PLOT["top"]), 1)

    spacing = (right - _PLOT["left"]) / max(len(points) - 1, 1)
    dots = [
        {
            "label": label,
            "error": error,
            "is_first": is_first,
            "x": round(_PLOT["left"] + index * spacing, 1),
            "y": height(min(math.log10(error), high) if error > 0 else low),
        }
        for index, (label, error, is_first) in enumerate(points)
    ]
    stride = math.ceil((high - low) / 7)
    exponents_shown = range(high, low + stride - 1, -stride)
    ticks = [("identical", height(low)), *((f"1e{e}", height(e)) for e in exponents_shown)]
    return {"dots": dots, "ticks": ticks, "right": right, **_PLOT}
