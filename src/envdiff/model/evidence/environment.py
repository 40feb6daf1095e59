"""The evidence of a snapshot or a listing."""

from typing import Any, TypedDict


class Notice(TypedDict):
    id: str
    message: str


class Condition(TypedDict):
    """A lock file's version of a package, and the marker under which it is installed."""

    when: str
    value: str | None


class CondaPackage(TypedDict):
    """Enough to install it again. What the source does not tell is empty."""

    version: str
    build: str
    channel: str
    """A name, such as ``conda-forge`` or ``pkgs/main``, and never a URL."""
    subdir: str
    key: str
    """The fact that it stands behind; empty if pip has replaced it."""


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
    conda: dict[str, CondaPackage]
    """By conda's own name for each."""
    probes: Probes
