"""The kind of fault behind a first difference.

Each sign is a name and a phrase for the report. knowledge/fault-weights.yaml says how much each
speaks for each kind, and knowledge/faults.yaml which topics a name in a model is about.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple, cast, get_args

from envdiff.agent.recorder.trace.sketch import GRID, Sketch
from envdiff.knowledge.loader import load_yaml
from envdiff.measure.trace.alignment import Alignment, Point
from envdiff.measure.trace.events import Event, Operation, projections, shape, size
from envdiff.measure.trace.names import topics_of
from envdiff.model.report import Fault

Signs = Iterator[tuple[str, str]]
Weights = Mapping[str, Mapping[str, float]]
"""By kind and sign. The kind ``other`` is a fault outside the vocabulary."""

ALWAYS = "always"
_TENSOR, _TABLE = "a tensor", "a table"
_OFF = {"None", "False", "0"}
_SIZES = {
    "rounding": "the error is in the last bits",
    "precision": "the error is small, but more than rounding",
    "behaviour": "the error is large",
}


class Diagnosis(NamedTuple):
    fault: Fault
    confidence: float
    evidence: list[str]


def diagnose(signs: Mapping[str, str], weights: Weights | None = None) -> Diagnosis | None:
    """None rather than a guess."""
    weights = weights or _fitted_weights()
    scores = {kind: sum(own.get(s, 0) for s in (ALWAYS, *signs)) for kind, own in weights.items()}
    kind = max(scores, key=scores.__getitem__)
    confidence = 1 / sum(math.exp(score - scores[kind]) for score in scores.values())
    clear = signs.keys() - load_yaml("faults.yaml")["vague"]
    telling = sorted(clear & weights[kind].keys(), key=lambda s: (-weights[kind][s], s))
    if kind not in get_args(Fault) or confidence < _threshold("confident") or not telling:
        return None
    evidence = list(dict.fromkeys(signs[sign] for sign in telling))[:3]
    return Diagnosis(cast(Fault, kind), min(round(confidence, 2), 0.99), evidence)


def signs_of(alignment: Alignment, first: Point, with_operations: bool = True) -> dict[str, str]:
    if first.kind == "watch":  # nothing is known of what computed a checkpoint
        return {}
    a, b = first.a.sketch.dtype, first.b.sketch.dtype
    if a != b and "float" in a and "float" in b:
        return {"type": f"it is {a} in A and {b} in B"}
    if first.kind != "forward":
        return dict([*_outside(first), *_values(first)])
    sides = _step(alignment.a.events, first.a), _step(alignment.b.events, first.b)
    found = [*_place(alignment, first), *_values(first), *_spread(first), *_settings(first)]
    if first.size != "rounding":
        found += [*_unlike(alignment, first), *_order(first, *sides)]
    if with_operations:
        found += _operations(first, *(_executed(alignment, first, events) for events in sides))
    return dict(reversed(found))


@cache
def _fitted_weights() -> Weights:
    kinds = load_yaml("fault-weights.yaml")
    return {kind: {sign: float(w) for sign, w in own.items()} for kind, own in kinds.items()}


def _threshold(name: str) -> float:
    return float(load_yaml("faults.yaml")["thresholds"][name])


def _about(source: str, names: Iterable[str], phrase: str) -> Signs:
    return ((f"{source}:{topic}", phrase) for name in names for topic in topics_of(name))


def _outside(first: Point) -> Signs:
    """For a difference that the module's forward pass did not make."""
    slot, special = first.a.slot, load_yaml("faults.yaml")["special"].get(first.kind)
    if first.updated:
        yield "updated", "the weights and their gradients agreed until the update"
    elif first.kind == "gradient":
        yield f"gradient.{first.size}", f"only the backward pass differs, and {_SIZES[first.size]}"
    elif _looks_like_a_mask(first):
        yield "special:masking", f"what differs is {slot}, which looks like a mask"
    elif kinds := [kind for topic, kind in special.items() if topic in topics_of(slot)]:
        yield f"special:{kinds[0]}", f"what differs is {slot}"
    elif first.kind == "input":
        yield "input", "the model is given other values"
    elif not first.changed:  # else by an update whose gradients were not seen
        yield "weights", f"{slot} differs before the module runs"


def _looks_like_a_mask(point: Point) -> bool:
    def is_one(sketch: Sketch) -> bool:
        lengths, ones = shape(sketch), size(sketch) * (1 - sketch.zeros)
        is_square = len(lengths) > 1 and lengths[-1] == lengths[-2]
        is_binary = math.isclose(sketch.norm, math.sqrt(abs(ones)), rel_tol=_threshold("agrees"))
        is_excluding = sketch.infinities > 0 or sketch.norm > _threshold("mask")
        return sketch.dtype == "bool" or (is_square and ones > 0 and is_binary) or is_excluding

    a, b = point.a.sketch, point.b.sketch
    return all(is_one(s) or s.zeros == 1 for s in (a, b)) and (is_one(a) or is_one(b))


def _place(alignment: Alignment, first: Point) -> Signs:
    module, sketch, is_subtle = first.module, first.a.sketch, first.size == "rounding"
    yield f"size.{first.size}", _SIZES[first.size]
    names = [module.type, module.name.rpartition(".")[2]]
    names += [] if first.between_modules else [first.b.module.type]
    source = "subtle_module" if is_subtle else "module"
    yield from _about(source, names, f"it starts in {module.type}")
    if is_subtle:
        if "16" in sketch.dtype:
            yield "coarse", f"rounding in {sketch.dtype} can hide a change"
        return
    if first.between_modules:
        callee = first.a.module.name.rpartition(".")[2]
        names = [first.a.slot] if "float" in sketch.dtype else [first.a.slot, callee]
        yield from _about("passed", names, f"it is in what {callee} gets as {first.a.slot}")
    elif "cache" in topics_of(first.a.slot):
        yield "passed:cache", f"it is in its output {first.a.slot}"
    if _looks_like_a_mask(first):
        yield "mask", "the values look like a mask"
    elif "int" in sketch.dtype:
        yield "indices", "the values are indices"
    given = [e for e in alignment.a.events if e.module == module and e.kind == "input"]
    shapes = {e.step: e.sketch.shape for e in given if e.slot == given[0].slot}
    has_children = any(event.caller == module for event in alignment.a.events)
    if has_children and shapes.get(first.step) == sketch.shape:
        yield "stream", "it is in the stream that runs through the module"
    if first.step:
        yield "later", "earlier steps agree"
        if shapes.get(0) != shapes.get(first.step):
            yield "decoding", "the prompt agrees, and a later token does not"


def _values(first: Point) -> Signs:
    a, b = first.a.sketch, first.b.sketch
    if first.kind in ("input", "weights") or first.size == "rounding":
        return
    if a.shape != b.shape:
        yield "shape", "the shapes differ"
        return
    if abs(a.zeros - b.zeros) > _threshold("zeros"):
        yield "zeros", f"{a.zeros:.0%} of it is zero in A, and {b.zeros:.0%} in B"
    mine, theirs = projections(a), projections(b)
    lengths = math.hypot(*mine), math.hypot(*theirs)
    if min(lengths) > 0 and max(lengths) < math.inf:
        ratio = lengths[1] / lengths[0]
        rest = math.dist([x * ratio for x in mine], theirs)
        if rest < _threshold("agrees") * math.dist(mine, theirs):
            yield "proportional", f"B's values are {ratio:.4g} times A's"
    if abs(a.norm - b.norm) > _threshold("norm") * max(a.norm, b.norm):
        yield "norm", f"its norm is {a.norm:.3g} in A and {b.norm:.3g} in B"


def _spread(first: Point) -> Signs:
    """Over the rows of a batch, positions and channels."""
    if not (first.a.grid and first.b.grid and first.error) or first.size == "rounding":
        return
    errors = [abs(a - b) for a, b in zip(first.a.grid, first.b.grid, strict=True)]
    _, positions, quarters = GRID

    def agreeing(part_of: list[int]) -> set[int]:
        worst = max(errors) * _threshold("agrees")
        return set(part_of) - {part for part, e in zip(part_of, errors, strict=True) if e >= worst}

    cells = range(len(errors))
    same = agreeing([cell // quarters % positions for cell in cells])
    if 0 in same and shape(first.a.sketch)[-2] > 1:
        yield "first_agrees", "the first position agrees, and later ones don't"
    elif positions - 1 in same:
        yield "last_agrees", "the last position agrees, and earlier ones don't"
    if len(same) == positions - 1:
        yield "few_positions", "most positions agree"
    if agreeing([cell // (quarters * positions) for cell in cells]):
        yield "row_agrees", "only some rows of the batch differ"
    if agreeing([cell % quarters for cell in cells]):
        yield "channels_agree", "only some heads or channels differ"


def _settings(first: Point) -> Signs:
    a, b = first.a.call.settings, first.b.call.settings
    for name in sorted(a.keys() & b.keys()):
        if a[name] != b[name]:
            yield from _about("setting", [name], f"{name} is {a[name]} in A and {b[name]} in B")
        elif a.get("training") == "True" and "dropout" in topics_of(name) and a[name] not in _OFF:
            yield "may_drop", f"it is in training mode, and {name} is {a[name]}"


def _step(events: list[Event], last: Event) -> list[Event]:
    """The events of a step, up to one of them."""
    step = next(event.step for event in events if event.position == last.position)
    return [
        e for e in events if (e.model, e.step) == (last.model, step) and e.position <= last.position
    ]


def _unlike(alignment: Alignment, first: Point) -> Signs:
    """Arguments that only one side passes to the module, or each in its own form."""
    for event in (*alignment.only_a, *alignment.only_b):
        if (event.module.name, event.kind, event.step) == (first.module.name, "input", first.step):
            yield from _about("unlike", [event.slot], f"the sides don't pass it {event.slot} alike")


def _order(first: Point, a: list[Event], b: list[Event]) -> Signs:
    """The children that only one side has run by then."""
    ran = _children(first, a), _children(first, b)
    for side, mine, theirs in (("A", ran[0], ran[1]), ("B", ran[1], ran[0])):
        for name in sorted(mine.keys() - theirs.keys()):
            yield from _about("lone", [mine[name]], f"only {side} has run {name} by then")
            if first.between_modules:
                callee = first.a.module
                yield from _about("moved", [callee.type], f"{callee.name} runs at another point")


def _children(first: Point, events: list[Event]) -> dict[str, str]:
    """Their types by name, less those that hand back what they got, as dropout in evaluation."""
    given = {e.module: e.sketch for e in events if e.caller and e.caller[:2] == first.module[:2]}
    idle = {e.module for e in events if e.kind == "forward" and e.sketch == given.get(e.module)}
    return {module.name: module.type for module in given.keys() - idle}


def _executed(alignment: Alignment, first: Point, events: list[Event]) -> list[Operation]:
    """In the module's own code, and in the children that only this side has."""
    compared = {point.a.module.name for point in alignment.points if point.a.kind == "forward"}
    own = first.module.name
    ran = (
        op for event in events for op in event.operations if "dropout" not in op.name or _drops(op)
    )
    inside = (op for op in ran if not own or f"{op.module}.".startswith(f"{own}."))
    return [op for op in inside if op.module == own or op.module not in compared]


def _drops(operation: Operation) -> bool:
    given = dict(operation.arguments)
    if "dropout" not in operation.name:
        return given.get("dropout_p", "0") != "0"
    return given.get("training", "True") == "True" and given.get("p", given.get("1")) != "0"


def _operations(first: Point, a: list[Operation], b: list[Operation]) -> Signs:
    if not (a or b):
        return
    types = [{op.dtype for op in side if "float" in op.dtype} for side in (a, b)]
    if all(types) and types[0] != types[1]:
        yield "computed_type", f"only one side computes in {min(types[0] ^ types[1])}"
    if [op[:-1] for op in a] == [op[:-1] for op in b]:
        yield "same_operations", "the same operations ran, with the same settings"
    is_subtle = first.size == "rounding"
    fused = [any("attention" in op.name for op in side) for side in (a, b)]
    if fused[0] != fused[1] and not is_subtle:
        return  # whatever the fused attention does inside would look lost
    starts = []
    for side, mine, theirs in (("A", a, b), ("B", b, a)):
        known = {op.checksum for op in theirs}
        changed = [op for op in mine if op.checksum not in known]
        extra = Counter(map(_kind, mine)) - Counter(map(_kind, theirs))
        if changed and not is_subtle:
            starts.append((changed[0], _kind(changed[0]) in extra and topics_of(_kind(changed[0]))))
        for op in changed:
            if op.name in ("cos", "sin", "polar") and not is_subtle:
                yield "angles", f"{op.name} is taken of other angles"
            if _kind(op) in extra:
                more = "runs more of" if _kind(op) in map(_kind, theirs) else "alone runs"
                source = "subtle_operation" if is_subtle else "operation"
                yield from _about(source, _names(op), f"{side} {more} {_shown(op)}")
            if op is changed[0] and _drops(op):
                yield "random", f"{op.name} drops values at random in {side}"
    # Where one side has an operation more, the other's first to differ is only the next in line.
    for op in [op for op, is_extra in starts if is_extra] or [op for op, _ in starts]:
        yield from _about("start", _names(op), f"the first operation to differ is {_shown(op)}")
    yield from _arguments(a, b, is_subtle)


def _kind(operation: Operation) -> str:
    """An operation in place is the same one, but one on two tensors is not that on a number."""
    name = re.sub(r"^[ir](?=add|sub|mul|div|truediv)", "", operation.name)
    operands = [text for _, text in operation.arguments[:2]]
    if operands == [_TENSOR, _TENSOR]:
        return f"{name} tensors"
    is_on_table = any(text == _TABLE or text.startswith("self.") for text in operands)
    return f"{name} table" if is_on_table else f"{name} numbers"


def _names(operation: Operation) -> list[str]:
    weights = [text for _, text in operation.arguments if text.startswith("self.")]
    return [_kind(operation), *weights]


def _shown(operation: Operation) -> str:
    given = [
        text for key, text in operation.arguments if key.isdigit() and text not in (_TENSOR, _TABLE)
    ]
    return f"{operation.name}({', '.join(given[:2])})" if given else operation.name


def _arguments(a: list[Operation], b: list[Operation], is_subtle: bool) -> Signs:
    """Of the operations that both sides run, equally often."""
    source = "subtle_argument" if is_subtle else "argument"
    for kind in dict.fromkeys(map(_kind, a)):
        mine, theirs = ([op for op in side if _kind(op) == kind] for side in (a, b))
        for one, other in zip(mine, theirs, strict=False) if len(mine) == len(theirs) else ():
            given = dict(one.arguments), dict(other.arguments)
            for key in sorted({*given[0], *given[1]}) if one.checksum != other.checksum else ():
                x, y = (side.get(key, "None") for side in given)
                if x != y and {x, y} - _OFF:
                    label = "an operand" if key.isdigit() else key
                    phrase = f"{one.name} gets {x} for {label} in A, and {y} in B"
                    yield from _about(source, [key if topics_of(key) else kind], phrase)
                    if kind == "add numbers" and "e-" in x + y:
                        yield from _about(source, ["epsilon"], phrase)
