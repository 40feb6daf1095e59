"""Whether a difference can reach one call, going by what ran inside it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

from envdiff.common.patterns import GlobMap, glob
from envdiff.knowledge.facts import package_name, plain_key
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.weights import setting
from envdiff.measure.calls import CallDifference
from envdiff.ranking.case import Case
from envdiff.ranking.graph import EVERY_JOB, PACKAGE
from envdiff.ranking.rules import is_called
from envdiff.ranking.signal import Clue

_PYTHON = "python"


@cache
def _mechanisms() -> GlobMap[str]:
    entries = load_yaml("calls.yaml")["mechanisms"]
    return GlobMap({key: name for name, entry in entries.items() for key in entry["keys"]})


class CallReach:
    def __init__(self, case: Case, call: CallDifference) -> None:
        self.case = case
        self.call = call
        self.ran = call.executed
        self.where = f"at {call.place['file']}:{call.place['line']}"
        self.words = call.place["name"].split(".")

    def clues(self, key: str) -> list[Clue]:
        """None where the record says nothing of it."""
        if self.case.is_input(key):
            return []
        mechanism = _mechanisms().get(plain_key(key))
        if mechanism is not None:
            clues = list(self._by_mechanism(key, mechanism))
        elif (name := package_name(key)) and not self.case.subject(key).reaches:
            clues = list(self._by_code(key, name))
        else:
            clues = list(self._by_graph(key))
        rules = self.case.rules.get(key, ())
        if rule := next((r for r in rules if r.calls and is_called(r.calls, self.words)), None):
            clues.append(Clue(key, "calls.documented", f"{rule.id} is about the call {self.where}"))
        return clues

    def _seen(self, key: str, name: str, note: str, amount: float = 1.0) -> Clue:
        return Clue(key, f"calls.{name}", note and f"{note} {self.where}", amount, "measured")

    def _unreached(self, key: str, reason: str, is_sure: bool = True) -> Clue:
        if is_sure:
            return self._seen(key, "unreached", reason)._replace(clears=True)
        return Clue(key, "calls.unlikely", f"as far as was seen, {reason} {self.where}")

    def _by_code(self, key: str, name: str) -> Iterator[Clue]:
        """A package's own code, or a native library's."""
        ran = self.ran
        if name not in ran.packages:
            yield from self._by_library(key, name)
        elif name in ran.one_sided and None in self.case.values(key):
            yield self._seen(key, "one_sided", "it ran on one side only")
        elif ran.packages[name] and not (name in ran.compiled or name in ran.libraries.values()):
            yield self._unreached(
                key, "the same code of it ran on both sides", ran.all_libraries_seen
            )
        else:
            if name == self.call.place["package"]:
                yield self._seen(key, "callee", "")
            if ran.packages[name] is False:
                yield self._seen(key, "other_code", "other code of it ran on each side")
            else:
                yield self._seen(key, "compiled", "its code ran")

    def _by_library(self, key: str, name: str) -> Iterator[Clue]:
        ran = self.ran
        if not any(f"library.{name}" in side.facts for side in (self.case.a, self.case.b)):
            is_sure = ran.all_packages_seen and ran.all_libraries_seen
            yield self._unreached(key, "none of its code ran", is_sure)
        elif any(
            library.removeprefix("lib") in name for library in ran.libraries if library != "libm"
        ):
            yield self._seen(key, "compiled", "its code ran")
        else:
            # conda's name for a library may be unlike that of its file.
            yield self._unreached(key, "no library of that name ran", is_sure=False)

    def _by_graph(self, key: str) -> Iterator[Clue]:
        """A setting or a device, through the libraries that it acts on."""
        subject = self.case.subject(key)
        nodes = [
            node
            for node in self.case.entry_points(key)
            if self.case.graph.exists(node) is not False
        ]
        if EVERY_JOB in nodes or not nodes:
            return
        answers = {node: self._entered(node) for node in nodes}
        entered = [node for node, answer in answers.items() if answer]
        if not entered:
            if None not in answers.values():
                yield self._unreached(key, "nothing that it acts on ran")
            return
        label = self._label(entered[0])
        if subject.category == "parallelism" and "gpu" not in self.case.downstream(key):
            yield from self._by_threads(key, label)
        elif (
            self._entered("blas")
            and "blas" in self.case.graph.walk(entered)
            and not package_name(key)
        ):
            yield self._seen(key, "blas", f"{label} ran")
        else:
            yield self._seen(key, "entered", f"{label} ran")

    def _by_threads(self, key: str, label: str) -> Iterator[Clue]:
        size = self.call.elements
        if self.call.same_inputs and size < setting("calls.least_split"):
            yield self._unreached(key, "there was too little work to split among threads")
        else:
            yield self._seen(
                key, "work", "", math.log10(max(size, 1) / setting("calls.usual_split"))
            )
            yield self._seen(key, "threads", f"{label} worked on {size:,} numbers")

    def _by_mechanism(self, key: str, name: str) -> Iterator[Clue]:
        entry = load_yaml("calls.yaml")["mechanisms"][name]
        entered = self._entered(entry["node"]) if "node" in entry else True
        is_named = is_called(entry.get("calls", ()), self.words)
        if entered is False and not is_named:
            yield self._unreached(key, f"{self._label(entry['node'])} did not run")
        elif self.call.size == "rounding" and entry.get("rounds") == "false" and not is_named:
            yield self._unreached(key, "it can't change only the last bits, as happened")
        else:
            if is_named:
                yield self._seen(key, "named", "it is known to act on the call")
            if self.ran.compiled <= {_PYTHON} and self.ran.all_libraries_seen and "plain" in entry:
                yield self._seen(key, "plain_python", "no package's compiled code ran")
            yield Clue(key, f"calls.{name}", f"{entry['note']} {self.where}")

    def _entered(self, node: str) -> bool | None:
        ran = self.ran
        if node.startswith(PACKAGE):
            name = node.removeprefix(PACKAGE)
            if any(glob(name, package) for package in ran.packages):
                return True
            return False if ran.all_packages_seen else None
        entry = load_yaml("calls.yaml")["nodes"].get(node)
        if entry and any(glob(p, name) for p in entry["libraries"] for name in ran.libraries):
            return True
        if entry and ran.all_libraries_seen:
            return any(name in ran.packages for name in entry.get("within", ()))
        # It was not watched itself, so it may have run if what it feeds did.
        fed = {self._entered(n) for n in self.case.graph.edges.get(node, ()) if n != EVERY_JOB}
        return False if fed == {False} else None

    def _label(self, node: str) -> str:
        return str(self.case.graph.nodes.get(node, {}).get("label", node.removeprefix(PACKAGE)))
