"""One fingerprint as rules and the graph see it: with the facts that it only implies."""

from __future__ import annotations

from functools import cached_property

from envdiff.common.patterns import glob
from envdiff.knowledge.conditions import Test, any_of, holds
from envdiff.knowledge.loader import load_yaml
from envdiff.model.fingerprint import Fingerprint, Gap, Value, lookup


class Side:
    def __init__(self, fingerprint: Fingerprint) -> None:
        self.fingerprint = fingerprint
        self._matches: dict[str, list[str]] = {}
        self._implied: dict[str, tuple[str, Value]] = {}
        for entry in load_yaml("implied.yaml"):
            source = fingerprint.facts.get(entry["from"])
            if source is not None and isinstance(self.value(entry["key"]), Gap):
                tests = entry.get("values", {source: "present"})
                for value in [value for value, test in tests.items() if holds(test, source)][:1]:
                    self._implied[entry["key"]] = (entry["from"], value)

    def value(self, key: str) -> Value | Gap:
        return self._implied[key][1] if key in self._implied else lookup(self.fingerprint, key)

    def origin(self, key: str) -> str:
        """The stated fact behind a key."""
        return self._implied[key][0] if key in self._implied else key

    def keys(self, pattern: str) -> list[str]:
        if "*" not in pattern:
            return [pattern]
        if pattern not in self._matches:
            head = pattern.partition("*")[0]
            likely = [key for key in self._stated if key.startswith(head)]
            self._matches[pattern] = [key for key in likely if glob(pattern, key)]
        return self._matches[pattern]

    def satisfies(self, pattern: str, test: Test) -> bool | None:
        """Whether any key that the pattern matches passes the test."""
        keys = self.keys(pattern)
        present = [key for key in keys if self.value(key) is not None]
        return any_of(holds(test, self.value(key)) for key in present or keys or [pattern])

    @cached_property
    def _stated(self) -> list[str]:
        return sorted({*self.fingerprint.facts, *self.fingerprint.candidates})
