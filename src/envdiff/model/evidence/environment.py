"""The evidence of a snapshot or a listing."""

from typing import Any, TypedDict


class Notice(TypedDict):
    id: str
    message: str


class Condition(TypedDict):
    """A lock file's version of a package, and the marker under which it is installed."""

    when: str
    value: str | None


class Probes(TypedDict, total=False):
    samples: dict[str, Any]
    """Packed values of each probe, to size a difference."""
    unrepeatable: list[str]
    blas_threads: int


class EnvironmentEvidence(TypedDict, total=False):
    warnings: list[Notice]
    dependencies: dict[str, list[str]]
    pins: dict[str, list[str]]
    """The dependencies that each package holds to one version."""
    modules: dict[str, list[str]]
    """The distributions that own each top-level module."""
    conditions: dict[str, list[Condition]]
    probes: Probes
