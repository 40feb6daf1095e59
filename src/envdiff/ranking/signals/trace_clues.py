"""Which differences can reach the point where values first part."""

from __future__ import annotations

from envdiff.common.patterns import matches
from envdiff.common.text import visible
from envdiff.knowledge.facts import package_name
from envdiff.knowledge.loader import load_yaml
from envdiff.measure.trace.alignment import Point
from envdiff.measure.trace.events import Trace
from envdiff.measure.trace.summary import listing, place_of
from envdiff.ranking.case import Case
from envdiff.ranking.graph import PACKAGE
from envdiff.ranking.measurement import Clue
from envdiff.ranking.signals.reach import Reach

_SIZES = ("rounding", "precision", "behaviour")
_ROUNDING = 1e-5
_PRECISION = 2e-2
_LAST_PLACE = {"float16": 2.0**-10, "bfloat16": 2.0**-7}
_NOTABLE_PRIOR = 0.08
_FULL_PRIOR = 0.4
_ELSEWHERE = {
    "input": "look at the job's own code, and record its data with --input",
    "weights": "look for a missing seed, and record the checkpoint with --input",
    "forward": "look at the model's code and settings, and try --repeat",
    "watch": "look at the job's own code and data, and try --repeat",
}


def drift_size(first: Point) -> str | None:
    """Judged where the drift starts: later on, rounding can grow into anything."""
    size = _size(first)
    # One changed weight among millions is a small error, and yet no rounding.
    return None if _stage(first) == "weights" and size == "rounding" else size


def _size(point: Point) -> str:
    a, b = point.a.sketch, point.b.sketch
    if point.error is None or point.error > _PRECISION or "int64" in (a.dtype, b.dtype):
        return "behaviour"
    in_last_bits = a.dtype == b.dtype and point.error <= _LAST_PLACE.get(a.dtype, _ROUNDING)
    return "rounding" if in_last_bits else "precision"


def _stage(point: Point) -> str:
    return "forward" if point.kind == "gradient" or point.updated else point.kind


def clues_for(case: Case, first: Point, trace: Trace) -> tuple[list[Clue], str]:
    """The clues, and a sentence that names the differences which can reach that point."""
    stage, column, where = _stage(first), _SIZES.index(_size(first)), place_of(first)
    weights = load_yaml("components.yaml")["stages"][stage]
    imported = Reach(case).imported
    modules = {event.module for event in trace.events if event.module.model == first.module.model}
    authors = {module.package.replace("_", "-").lower() for module in modules}
    clues, reaching = [], {}
    for key in case.differences:
        cause = _cause(case, key, authors) if _could_matter(case, key, imported) else None
        if cause is None:
            continue
        weight, prior = float(weights[cause][column]), case.subject(key).prior
        if weight < 0:
            clues.append(Clue(key, weight, f"values first part in {where}, which points elsewhere"))
            continue
        weight *= min(1, prior / _FULL_PRIOR)
        reaching[key] = prior + weight
        if weight:
            clues.append(Clue(key, weight, f"it can reach {where}, where values first part"))
    if not reaching:
        return clues, f"No recorded difference is known to reach that point; {_ELSEWHERE[stage]}."
    names = [
        visible(key)
        for key in sorted(reaching, key=lambda key: (-reaching[key], key))
        if not (key.startswith("build.") and f"{PACKAGE}{package_name(key)}" in reaching)
    ]
    return clues, f"Differences that can reach that point: {listing(names)}."


def _could_matter(case: Case, key: str, imported: set[str] | None) -> bool:
    subject, package = case.subject(key), package_name(key)
    if subject.prior < _NOTABLE_PRIOR or subject.effect in ("none", "resources"):
        return False
    if subject.needs and case.graph.exists(subject.needs) is False:
        return False
    is_imported_by_name = key.startswith(("package.", "build.")) and not subject.reaches
    return imported is None or not is_imported_by_name or package in imported


def _cause(case: Case, key: str, authors: set[str]) -> str | None:
    """``authors`` are the packages that define the model's modules, whatever else they do."""
    causes: dict[str, dict[str, list[str]]] = load_yaml("components.yaml")["causes"]
    for name, cause in causes.items():
        if any(matches(pattern, key) for pattern in cause.get("keys", ())):
            return name
    package = package_name(key)
    if package in authors:
        return "model-code"
    packages = _first_packages(case, key) if package is None else {package}
    roles = {role.details["role"] for role in map(case.catalogue.role, packages) if role}
    for name, cause in causes.items():
        if packages & {*cause.get("reaches", ())} or roles & {*cause.get("roles", ())}:
            return name
    return None


def _first_packages(case: Case, key: str) -> set[str]:
    """What a setting acts on itself. OpenBLAS's threads reach numpy, and torch only through it."""
    found: set[str] = set()
    native: set[str | None] = {None}
    for node, before in case.graph.walk(case.entry_points(key)).items():
        if before in native and node.startswith(PACKAGE):
            found.add(node.removeprefix(PACKAGE))
        elif before in native:
            native.add(node)
    return found
