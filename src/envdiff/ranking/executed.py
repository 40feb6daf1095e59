"""What ran inside a call, in the terms of the propagation graph."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from functools import cached_property

from envdiff.agent.shared.operations import operations_in
from envdiff.common.patterns import glob
from envdiff.knowledge.loader import load_yaml
from envdiff.measure.calls import CallDifference, executed_around
from envdiff.model.evidence.calls import Place
from envdiff.ranking.case import Case
from envdiff.ranking.graph import EVERY_JOB, PACKAGE
from envdiff.ranking.rules import words_of

_LAST_BIT = {"float32": 2**-23, "float16": 2**-10, "bfloat16": 2**-7}


class Execution:
    def __init__(self, case: Case, call: CallDifference, around: Sequence[Place] = ()) -> None:
        """``around`` are places that stand in for a call whose own execution is not known."""
        self.case = case
        self.call = call
        self.is_exact = not around and bool(call.same_inputs)
        self.ran = executed_around(around) if around else call.executed
        if (
            call.place["kind"] == "operator"
            and not call.place["ran"]
            and "@" not in call.place["name"]
        ):
            # Arithmetic on each element is not looked into, and calls no library.
            self.ran, self.is_exact = self.ran._replace(all_libraries_seen=True), False
        self.words = [word for place in around or [call.place] for word in words_of(place["name"])]

    def entered(self, node: str) -> bool | None:
        """None if the record can't tell."""
        ran = self.ran
        if node.startswith(PACKAGE):
            is_among = any(glob(node, PACKAGE + name) for name in ran.packages)
            return is_among or (False if ran.all_packages_seen else None)
        if self.libraries(node):
            return True
        if ran.all_libraries_seen and (entry := load_yaml("calls.yaml")["nodes"].get(node)):
            return any(name in ran.packages for name in entry.get("within", ()))
        # It was not watched itself, so it may have run if what it feeds did.
        fed = {self.entered(n) for n in self.case.graph.edges.get(node, ()) if n != EVERY_JOB}
        return False if fed == {False} else None

    def is_one_sided(self, *nodes: str) -> bool:
        """Whether only one side entered these libraries, with no other in their place."""
        found = {name for node in nodes for name in self.libraries(node)}
        is_swap = "blas.vendor" in self.case.differences and found & self.libraries("blas")
        return bool(found) and found <= self.ran.one_sided and not is_swap

    def libraries(self, node: str) -> set[str]:
        patterns = load_yaml("calls.yaml")["nodes"].get(node, {}).get("libraries", ())
        return {name for name in self.ran.libraries if any(glob(p, name) for p in patterns)}

    @cached_property
    def signs(self) -> dict[str, object]:
        """What the drift is like where it begins: each a yes or no, or from 0 to 1."""
        origin, error = self.ran.origin, self.call.error
        name = origin.function if origin and origin.function else self.call.place["name"]
        operations = {*operations_in(f"_ {name}("), *(origin.operations if origin else ())}
        last_bit = _LAST_BIT.get(self.call.types[0], sys.float_info.epsilon)
        # From an error in the last bit to one in the first.
        growth = 1 - math.log(min(max(1 if error is None else error, last_bit), 1), last_bit)
        return {
            "ran": True,
            "linear_algebra": "linear algebra" in operations,
            "elementary": "elementary" in operations,
            "only_elementary": operations == {"elementary"},
            "both_operations": len(operations) > 1,
            "growth": growth,
            "sudden": 0.0 if origin else growth,
            "libm_imbalance": self.ran.libm_imbalance,
            # From most elements differing, to under one in some hundreds.
            "rare": origin and math.log(max(origin.agreeing, 4) / 4, 64),
            "complex": origin and origin.is_complex,
            "new_code": origin and not origin.is_same_code,
        }
