from __future__ import annotations

from collections.abc import Mapping
from typing import Generic, TypeVar

T = TypeVar("T")


def matches(pattern: str, key: str) -> bool:
    """A pattern is an exact key, or a prefix ending in ``*``."""
    return key.startswith(pattern[:-1]) if pattern.endswith("*") else key == pattern


class PatternMap(Generic[T]):
    """Finds the most specific pattern for a key, without trying each pattern in turn."""

    def __init__(self, values: Mapping[str, T]) -> None:
        self.values = values
        self._prefix_lengths = sorted({len(p) - 1 for p in values if p.endswith("*")}, reverse=True)

    def pattern(self, key: str) -> str | None:
        if key in self.values:
            return key
        for length in self._prefix_lengths:
            if (pattern := key[:length] + "*") in self.values:
                return pattern
        return None

    def get(self, key: str) -> T | None:
        pattern = self.pattern(key)
        return None if pattern is None else self.values[pattern]


def glob(pattern: str, text: str) -> bool:
    """The knowledge base's wider patterns, in which ``*`` may stand anywhere."""
    head, star, rest = pattern.partition("*")
    if not star or not text.startswith(head):
        return pattern == text
    *middle, tail = rest.split("*")
    position = len(head)
    for part in middle:
        found = text.find(part, position)
        if found < 0:
            return False
        position = found + len(part)
    return text.endswith(tail) and len(text) - len(tail) >= position


class GlobMap(Generic[T]):
    """An exact name beats a family, and a longer family beats a shorter one."""

    def __init__(self, values: Mapping[str, T]) -> None:
        self.values = values
        families = sorted((p for p in values if "*" in p), key=lambda p: (-len(p), p))
        self._families = [(pattern.partition("*")[0], pattern) for pattern in families]

    def get(self, name: str) -> T | None:
        if name in self.values:
            return self.values[name]
        likely = [pattern for head, pattern in self._families if name.startswith(head)]
        return next((self.values[pattern] for pattern in likely if glob(pattern, name)), None)
