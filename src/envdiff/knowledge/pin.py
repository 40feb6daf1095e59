"""The switches of pin.yaml: variables that hold a library to one code path."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from envdiff.knowledge.loader import load_yaml

OWN = "own"


class Target(NamedTuple):
    name: str
    simd: str
    emulated: Sequence[str]


class Switch(NamedTuple):
    variable: str
    what: str
    key: str = ""
    loaded: Sequence[str] = ()
    levels: Mapping[str, str] = {}
    pinned: str | None = None
    sibling: Mapping[str, str] = {}
    tried: Sequence[str] = ()
    separator: str = ""
    outranked: Sequence[str] = ()
    source: str = ""

    @property
    def follows_cpu(self) -> bool:
        return not self.tried

    def value_at(self, simd: str) -> str | None:
        return self.levels.get(simd, self.pinned)


def targets() -> list[Target]:
    """From the lowest."""
    return [Target(name, **entry) for name, entry in load_yaml("pin.yaml")["targets"].items()]


def switches() -> list[Switch]:
    entries = load_yaml("pin.yaml")["switches"]
    return [Switch(**{"key": f"env.{entry['variable']}", **entry}) for entry in entries]


def held_to(simd: str) -> dict[str, str]:
    """The variables under which libraries act as on a CPU of this ``cpu.simd``."""
    return {switch.variable: switch.levels[simd] for switch in switches() if simd in switch.levels}


def is_among(words: Sequence[str], names: Iterable[str]) -> bool:
    """Whether one of the ``loaded`` words is in the name of a module or library."""
    return any(word in name.lower() for name in names for word in words)


def gpu_settings(loaded: Sequence[str]) -> list[str]:
    return [e["setting"] for e in load_yaml("pin.yaml")["gpu"] if is_among(e["loaded"], loaded)]
