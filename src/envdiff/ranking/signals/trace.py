"""Where two traced runs first differ, and which differences can reach that point."""

from __future__ import annotations

from envdiff.common.patterns import glob
from envdiff.common.text import plural, visible
from envdiff.knowledge.facts import package_name
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.weights import setting
from envdiff.measure.scale import SIZES
from envdiff.measure.trace import summary as say
from envdiff.measure.trace.alignment import Alignment, Point, align, name_of
from envdiff.measure.trace.events import Trace, read_traces
from envdiff.measure.trace.faults import Diagnosis, diagnose, signs_of
from envdiff.measure.trace.names import component_of
from envdiff.measure.trace.processes import pair_ranks
from envdiff.model.fingerprint import UNREADABLE
from envdiff.model.report import Divergence, Hazard, NotCompared, SideName, Symptom
from envdiff.ranking.case import Case
from envdiff.ranking.graph import PACKAGE
from envdiff.ranking.signal import Clue, Measurement

KEY = "trace.digest"
MAX_DEPTH_POINTS = 2_000
_ELSEWHERE = {
    "input": "look at the job's own code and data",
    "weights": "look for a missing seed, or another checkpoint",
    "forward": "look at the model's code and settings, and try --repeat",
    "watch": "look at the job's own code and data, and try --repeat",
}


def measure(case: Case) -> Measurement:
    digests = case.a.facts.get(KEY), case.b.facts.get(KEY)
    if any(digest in (None, UNREADABLE) for digest in digests):
        return Measurement()
    a, b = read_traces(case.a.evidence), read_traces(case.b.evidence)
    if not (a and b):
        return _from_digests_alone(case)

    pairs, alone = pair_ranks(a, b)
    alignments = [align(*pair) for pair in pairs]
    measurement = Measurement(compared=1)
    sides: dict[SideName, list[Trace]] = {"a": a, "b": b}
    for side, traces in sides.items():
        if errors := sorted({error for trace in traces for error in trace.errors}):
            message = f"The tracer could not read some values ({say.listing(errors)})."
            measurement.warnings.append(Hazard("trace-incomplete", side, message))
    firsts = [(each.first, each) for each in alignments if each.first]
    late = [(t, each) for each in alignments for t in each.totals if t.differs_by]
    if firsts:
        first, shown = min(firsts, key=lambda found: (found[0].step, found[0].a.position))
        _locate(measurement, case, shown, first, has_lone_ranks=bool(alone))
    elif late:
        total, shown = min(late, key=lambda found: found[0].agreed)
        measurement.symptoms.append(Symptom(KEY, None, f"differs by call {total.differs_by:,}"))
        measurement.summary.append(say.late_drift(total, shown.rank))
    else:
        _no_difference(measurement, alignments, alone)
        if not alignments:
            return measurement
        shown = alignments[0]
    measurement.summary += [*say.health(shown), *say.structure(shown)]
    return measurement


def _from_digests_alone(case: Case) -> Measurement:
    results = {side.facts.get("trace.results") for side in (case.a, case.b)}
    if case.a.facts[KEY] == case.b.facts[KEY]:
        if len(results) == 1:
            return Measurement(compared=1, summary=["The traced values are identical."])
        if None in results:  # only one side ran on after its traced steps
            return Measurement()
    return Measurement(
        compared=1,
        symptoms=[Symptom(KEY, None, "differs")],
        summary=["The traces differ, but a file lacks readable sketches to say where."],
    )


def _no_difference(
    measurement: Measurement, alignments: list[Alignment], alone: list[int | None]
) -> None:
    """That is evidence only if the traces cover all the results of the job's models."""
    if points := [point for each in alignments for point in each.points]:
        steps = plural(len({point.step for point in points if point.kind != "weights"}), "step")
        calls = max((total.agreed for each in alignments for total in each.totals), default=0)
        ran_on = calls and any(each.a.cut for each in alignments)
        later = f", and so are the results of {plural(calls, 'call')}" if ran_on else ""
        tensors = plural(len(points), "tensor")
        measurement.summary += [f"The traced values are identical: {tensors} over {steps}{later}."]
    uneven = [text for each in alignments for text in say.uneven(each)]
    unseen = [text for each in alignments for text in say.unseen(each)]
    unseen += [f"the process{say.on_rank(rank)}, which only one side traced" for rank in alone]
    unseen += ["values that the tracer could not read"] * bool(measurement.warnings)
    reasons = uneven[:1]
    if unseen:
        reasons.append(f"the traces leave out {say.listing(list(dict.fromkeys(unseen)))}")
    if reasons:
        measurement.compared, measurement.undecided = 0, bool(uneven)
        measurement.not_compared.append(NotCompared(KEY, "both", "unknown", "; ".join(reasons)))
        measurement.summary += [f"But {reason}." for reason in reasons if points]


def _locate(
    measurement: Measurement, case: Case, alignment: Alignment, first: Point, has_lone_ranks: bool
) -> None:
    untraced = say.untraced_before(first, alignment)
    doubt = untraced and f"{untraced} had run past its traced steps by then, so it may start there."
    if first.updated and has_lone_ranks:
        first = first._replace(updated=False)
        doubt = "The update also took in the gradients of ranks that only one side has."
    depth, results = _by_depth(alignment.points, first), _results(alignment.points, first)
    errors = [point.error for point in (first, *results) if point.error]
    detail = f"first differs at {name_of(first.module)}, {say.how_it_differs(first)}"
    measurement.symptoms.append(Symptom(KEY, max(errors, default=None), detail))
    diagnosis = None if doubt else diagnose(signs_of(alignment, first))
    measurement.first_divergence = _divergence(first, alignment.rank, diagnosis)
    measurement.error_by_depth = [
        {
            "name": name_of(point.module),
            "kind": point.kind,
            "step": point.step,
            "error": point.error,
        }
        for point in depth
        if point.error is not None
    ]
    measurement.opening.append(say.origin(first, alignment.rank))
    if diagnosis:
        fault, confidence, evidence = diagnosis
        because = "; ".join(evidence)
        measurement.opening.append(f"The fault is one of {fault} ({confidence:.0%}): {because}.")
    measurement.summary += [*say.growth(first, depth), *say.outcome(first, results)]
    if doubt:
        measurement.opening.append(doubt)
        return
    # Judged where the drift starts, since rounding can grow into anything. But one changed weight
    # among millions is a small error, and yet no rounding.
    if not (first.stage == "weights" and first.size == "rounding"):
        measurement.drift_size = first.size
    _add_clues(measurement, case, alignment, first, diagnosis)


def _divergence(first: Point, rank: int | None, diagnosis: Diagnosis | None) -> Divergence:
    call = say.own_call(first)
    return {
        "name": name_of(first.module),
        "kind": first.kind,
        "step": first.step,
        "error": first.error,
        "file": call.file,
        "line": call.line,
        "rank": rank,
        "component": component_of(first.module),
        "model": None if first.kind == "watch" else first.module.model,
        "tensor": None if first.between_modules else first.a.slot or None,
        "fault": diagnosis.fault if diagnosis else None,
        "fault_confidence": diagnosis.confidence if diagnosis else None,
        "fault_evidence": diagnosis.evidence if diagnosis else [],
    }


def _by_depth(points: list[Point], first: Point) -> list[Point]:
    """The step in which values first differ, less what would only repeat the previous point."""
    if first.kind == "watch" and len({point.module for point in points}) == 1:
        return points[:MAX_DEPTH_POINTS]
    news = (p for p in points if p.step == first.step and (p.kind != "weights" or p.differs))
    chosen = [point for point in news if point.a is first.a or not point.between_modules]
    start = max(0, [point.a is first.a for point in chosen].index(True) - MAX_DEPTH_POINTS // 2)
    return chosen[start : start + MAX_DEPTH_POINTS]


def _results(points: list[Point], first: Point) -> list[Point]:
    """What the job got back from its models, and its checkpoints, from the first difference on."""
    called = {p.a.module for p in points if p.a.kind == "input" and p.a.caller is None}
    later = (point for point in points if point.a.position >= first.a.position)
    return [p for p in later if p.kind == "watch" or (p.a.kind == "forward" and p.module in called)]


def _add_clues(
    measurement: Measurement,
    case: Case,
    alignment: Alignment,
    first: Point,
    diagnosis: Diagnosis | None,
) -> None:
    tables, stage, where = load_yaml("weights.yaml"), first.stage, say.place_of(first)
    by_fault = tables["trace_faults"][diagnosis.fault] if diagnosis else {}
    modules = {e.module for e in alignment.a.events if e.model == first.module.model}
    authors = {module.package.replace("_", "-").lower() for module in modules}
    reaching = {}
    for key in case.differences:
        cause = _cause(case, key, authors) if _could_matter(case, key) else None
        if cause is None:
            continue
        prior = case.subject(key).prior
        share = min(1, prior / setting("numeric_prior"))
        reach = float(tables["trace_stages"][stage][cause][SIZES.index(first.size)])
        blame = float(by_fault.get(cause, 0)) * (diagnosis.confidence if diagnosis else 0)
        if diagnosis and blame:
            can = "can" if blame > 0 else "can't well"
            note = f"it {can} cause a fault of {diagnosis.fault}, which the trace shows"
            measurement.clues.append(Clue(key, "trace.fault", note, share * blame))
            if blame < 0:
                continue
            reach = max(reach, 0)
        if reach < 0:
            note = f"values first differ in {where}, which points elsewhere"
            measurement.clues.append(Clue(key, "trace.elsewhere", note, -reach, "measured"))
            continue
        reaching[key] = prior + share * (reach + blame)
        if reach:
            note = f"it can reach {where}, where values first differ"
            measurement.clues.append(Clue(key, "trace.reaches", note, share * reach, "measured"))
    names = [
        visible(key)
        for key in sorted(sorted(reaching), key=reaching.__getitem__, reverse=True)
        if not (key.startswith("build.") and f"{PACKAGE}{package_name(key)}" in reaching)
    ]
    measurement.summary.append(
        f"Differences that can reach that point: {say.listing(names)}."
        if names
        else f"No recorded difference is known to reach that point; {_ELSEWHERE[stage]}."
    )


def _could_matter(case: Case, key: str) -> bool:
    subject = case.subject(key)
    if case.is_input(key):
        return True
    if subject.prior < setting("unproven_prior") or subject.effect in ("none", "resources"):
        return False
    if subject.needs and case.graph.exists(subject.needs) is False:
        return False
    is_imported_by_name = key.startswith(("package.", "build.")) and not subject.reaches
    return case.imported is None or not is_imported_by_name or package_name(key) in case.imported


def _cause(case: Case, key: str, authors: set[str]) -> str | None:
    """``authors`` are the packages that define the model's modules, whatever else they do."""
    causes: dict[str, dict[str, list[str]]] = load_yaml("components.yaml")["causes"]
    for name, cause in causes.items():
        if any(glob(pattern, key) for pattern in cause.get("keys", ())):
            return name
    if case.is_input(key):
        return "code"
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
