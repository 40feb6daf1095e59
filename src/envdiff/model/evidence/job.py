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
    probes_like_the_job: list[str]
