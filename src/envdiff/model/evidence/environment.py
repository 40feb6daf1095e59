"""The evidence of a snapshot or a listing."""

from typing import Any, TypedDict


class Notice(TypedDict):
    id: str
    message: str


class Condition(TypedDict):
    """A package's version, or a range such as ``<2``, and the marker under which it holds."""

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
    absent_builds: dict[str, list[str]]
    """By the last part of a build fact, such as ``commit``: the packages known to have none."""
    providers: dict[str, list[str]]
    """For a package that a report names by its module, the others that provide that module."""
    lacking: list[str]
    """Dependencies that a listing should have had, if it was whole."""
    revision: int
    """Of the collectors. corrections.yaml has what those before it misread."""
    conda: dict[str, CondaPackage]
    """By conda's own name for each."""
    probes: Probes
