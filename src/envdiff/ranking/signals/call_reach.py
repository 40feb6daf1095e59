"""Whether a difference can reach one call, going by what ran inside it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

from envdiff.common.patterns import GlobMap
from envdiff.knowledge.facts import package_name, plain_key
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.weights import setting, weights
from envdiff.ranking.executed import Execution
from envdiff.ranking.graph import EVERY_JOB, PACKAGE
from envdiff.ranking.rules import is_called
from envdiff.ranking.signal import Clue


@cache
def _mechanisms() -> GlobMap[str]:
    entries = load_yaml("calls.yaml")["mechanisms"]
    return GlobMap({key: name for name, entry in entries.items() for key in entry["keys"]})


class CallReach:
    """One difference, set against one call."""

    def __init__(self, inside: Execution, key: str) -> None:
        self.inside = inside
        self.key = key
        self.case, self.call, self.ran = inside.case, inside.call, inside.ran
        self.where = f"at {self.call.place['file']}:{self.call.place['line']}"

    def clues(self) -> list[Clue]:
        """Empty where the record says nothing of it."""
        if self.case.is_input(self.key):
            return []
        if mechanism := _mechanisms().get(plain_key(self.key)):
            return list(self._by_mechanism(mechanism))
        if (name := package_name(self.key)) and not self.case.subject(self.key).reaches:
            return list(self._by_code(name))
        return list(self._by_graph())

    def _seen(self, name: str, note: str = "", amount: float = 1.0) -> Clue:
        return Clue(self.key, f"calls.{name}", note and f"{note} {self.where}", amount, "measured")

    def _signs(self, way: str, **own: object) -> Iterator[Clue]:
        """Those that weights.yaml has a weight for, given the way in which this difference acts."""
        for sign, amount in {**self.inside.signs, **own}.items():
            if amount and f"calls.{way}.{sign}" in weights():
                yield self._seen(f"{way}.{sign}", "", amount if isinstance(amount, float) else 1.0)

    def _unreached(self, reason: str, is_sure: bool = True) -> Clue:
        if is_sure and self.inside.is_exact:
            return self._seen("unreached", reason)._replace(clears=True)
        return Clue(self.key, "calls.unlikely", f"as far as was seen, {reason} {self.where}")

    def _by_code(self, name: str) -> Iterator[Clue]:
        ran, is_callee = self.ran, name == self.call.place["package"]
        is_compiled, origin = name in ran.compiled, ran.origin
        is_origin = origin and name == (origin.package or self.call.place["package"])
        if name not in ran.packages:
            yield self._by_library(name)
        elif name in ran.one_sided and None in self.case.values(self.key):
            yield self._seen("one_sided", "it ran on one side only")
        elif ran.packages[name] and not is_compiled:
            # What a package keeps outside its functions, such as a table of constants, is not seen.
            is_sure = ran.all_libraries_seen and not is_callee
            yield self._unreached("the same code of it ran on both sides", is_sure)
        else:
            yield from self._signs("callee") if is_callee else ()
            yield from self._signs("origin") if is_origin else ()
            is_spared = self.key.startswith("code.") and ran.packages[name] is True
            blas = self.inside.libraries("blas") & ran.one_sided
            brings = len(blas) > 1 and name in map(ran.libraries.get, blas)
            yield from self._signs("code", edited_elsewhere=is_spared, own_blas=brings)
            if is_origin and origin and origin.function and not origin.is_same_code:
                yield self._seen("code", f"values part in {origin.function}, whose code differs,")
            elif ran.packages[name] is False:
                yield self._seen("code", "other code of it ran on each side")
            else:
                yield self._seen("code", "its code ran")

    def _by_library(self, name: str) -> Clue:
        ran = self.ran
        if not any(f"library.{name}" in side.facts for side in (self.case.a, self.case.b)):
            is_sure = ran.all_packages_seen and ran.all_libraries_seen
            return self._unreached("none of its code ran", is_sure)
        # conda's name for a library may be unlike that of its file.
        if any(library in name for library in ran.libraries):
            return self._seen("entered", "its code ran")
        return self._unreached("no library of that name ran", is_sure=False)

    def _by_graph(self) -> Iterator[Clue]:
        """A setting or a device, through the libraries that it acts on."""
        case, inside = self.case, self.inside
        nodes = [n for n in case.entry_points(self.key) if case.graph.exists(n) is not False]
        answers = {node: inside.entered(node) for node in nodes if node != EVERY_JOB}
        entered = [node for node, answer in answers.items() if answer]
        if not entered:
            if {*answers.values()} == {False} and EVERY_JOB not in nodes:
                yield self._unreached("nothing that it acts on ran")
            return
        label, size = self._label(entered[0]), self.call.elements
        yield from self._signs("mechanism", one_sided=inside.is_one_sided(*entered))
        is_of_blas = inside.entered("blas") and "blas" in case.graph.walk(entered)
        if is_of_blas:
            yield from self._signs("blas")
        if case.subject(self.key).category != "parallelism":
            kind = (
                "entered"
                if not is_of_blas
                else "blas_version"
                if package_name(self.key)
                else "blas"
            )
            yield self._seen(kind, f"{label} ran")
        elif self.call.same_inputs and size < setting("calls.least_split"):
            yield self._unreached("there was too little work to split among threads")
        else:
            work = max(size, setting("calls.least_split")) / setting("calls.usual_split")
            yield self._seen("work", "", math.log10(work))
            yield self._seen("threads", f"{label} ran, with {size:,} numbers in or out")

    def _by_mechanism(self, name: str) -> Iterator[Clue]:
        entry, inside = load_yaml("calls.yaml")["mechanisms"][name], self.inside
        node, replaced = entry.get("node"), entry.get("replaces")
        builtins = entry.get("builtins", ()) if self.call.place["package"] in ("", "python") else ()
        is_named = is_called([*entry.get("calls", ()), *builtins], inside.words)
        if node and inside.entered(node) is False:
            yield self._unreached(f"{self._label(node)} did not run", not is_named)
            return
        if entry.get("rounds") == "never" and self.call.size == "rounding" and not is_named:
            yield self._unreached(
                "it would change more than the last bits, which are all that differ"
            )
            return
        is_left_to_it = replaced and inside.entered(replaced) and not inside.is_one_sided(replaced)
        is_plain = self.ran.compiled <= {EVERY_JOB} and self.ran.all_libraries_seen
        yield from self._signs(name)
        yield from self._signs(
            "mechanism",
            named=is_named and not is_left_to_it,
            hinted=not is_named and is_called(entry.get("hints", ()), inside.words),
            one_sided=node and inside.is_one_sided(node),
            plain_python="plain" in entry and is_plain,
        )
        note = f"{entry['note']} {self.where}"
        yield Clue(
            self.key,
            f"calls.{name}",
            note,
            evidence="measured" if node or is_named else "heuristic",
        )

    def _label(self, node: str) -> str:
        return str(self.case.graph.nodes.get(node, {}).get("label", node.removeprefix(PACKAGE)))
