"""Reads probes.yaml: whose probes are whose, and what to call them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from envdiff.common.text import plural
from envdiff.knowledge.loader import load_yaml

PREFIX = "probe."


def section(name: str) -> Any:
    return load_yaml("probes.yaml")[name]


@cache
def providers() -> dict[str, str]:
    """Each distribution that has probes, and the library that they are filed under."""
    return {name: library for library, names in section("libraries").items() for name in names}


def library_of(key: str) -> str:
    return key.split(".")[1]


def _operation(key: str) -> str:
    return key.removeprefix(PREFIX).partition(".")[2]


def is_landmark(key: str) -> bool:
    return _operation(key) in section("landmarks")


def landmarks_first(keys: Iterable[str]) -> list[str]:
    """Otherwise the order is kept."""
    places = {operation: place for place, operation in enumerate(section("landmarks"))}
    return sorted(keys, key=lambda key: places.get(_operation(key), len(places)))


def label(key: str) -> str:
    """``probe.numpy.fft.float32`` is "float32 fft"."""
    operation = _operation(key)
    words = operation.split(".")
    if "float" in words[-1] or "int" in words[-1][:4]:
        words.insert(0, words.pop())
    return str(section("landmarks").get(operation) or " ".join(words).replace("_", " ") or key)


def full_label(key: str) -> str:
    """As in "float32 fft (numpy)"."""
    return f"{label(key)} ({library_of(key)})"


def first_and_others(first: str, count: int) -> str:
    """Names one of so many probes."""
    return full_label(first) + f" and {plural(count - 1, 'other probe')}" * (count > 1)
