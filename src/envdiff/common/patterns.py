"""Patterns of keys and names, in which ``*`` stands for anything and all else for itself."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Generic, TypeVar

T = TypeVar("T")


def glob(pattern: str, text: str) -> bool:
    """Not ``fnmatch``: keys hold brackets, and compiling hundreds of patterns slows start-up."""
    head, star, rest = pattern.partition("*")
    if not star or not text.startswith(head):
        return pattern == text
    *middle, tail = rest.split("*")
    position = len(head)
    for piece in middle:
        found = text.find(piece, position)
        if found < 0:
            return False
        position = found + len(piece)
    return text.endswith(tail) and len(text) - len(tail) >= position


class GlobMap(Generic[T]):
    """An exact name beats a family, and a longer family beats a shorter one."""

    def __init__(self, values: Mapping[str, T]) -> None:
        self.values = values
        self._by_head = defaultdict(list)
        for pattern in sorted(pattern for pattern in values if "*" in pattern):
            self._by_head[pattern.partition("*")[0]].append(pattern)
        self._head_lengths = sorted({len(head) for head in self._by_head})

    def pattern(self, name: str) -> str | None:
        if name in self.values:
            return name
        best = None
        for length in self._head_lengths:
            for pattern in self._by_head.get(name[:length], ()):
                if (best is None or len(pattern) > len(best)) and glob(pattern, name):
                    best = pattern
        return best

    def get(self, name: str) -> T | None:
        pattern = self.pattern(name)
        return None if pattern is None else self.values[pattern]
