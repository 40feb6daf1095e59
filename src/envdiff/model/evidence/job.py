"""The evidence of what a job loaded, was given and used."""

from typing import Any, TypedDict


class InputSize(TypedDict):
    files: int
    bytes: int


class JobEvidence(TypedDict, total=False):
    imported: list[str]
    imported_directly: list[str]
    loaded: list[str]
    """The file names of native libraries."""
    unseeded: list[str]
    inputs: dict[str, InputSize]
    configs: dict[str, Any]
    """Each config file's tree of values."""
    resources: dict[str, float | str | None]
    exit_status: int
    as_started: dict[str, str | int | float | bool | None]
    """The facts that the job changed by setting variables or its import path, as they were."""
    read_at: dict[str, tuple[str, int] | None]
    """For each file, variable and failed connection: the job's own file and line that led to it."""
    tests: dict[str, str]
    """pytest's outcome of each test."""
