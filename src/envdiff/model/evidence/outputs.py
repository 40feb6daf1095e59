"""The evidence of what a job produced."""

from typing import TypedDict


class StoredPart(TypedDict):
    name: str
    kind: str
    form: str
    digest: str
    length: int
    stride: int
    numbers: str
    sums: str


class StoredOutput(TypedDict):
    digest: str
    parts: list[StoredPart]


class Scatter(TypedDict):
    """How one output varied over the runs on one machine."""

    digests: list[str]
    max_relative_error: float | None


class Repeats(TypedDict):
    runs: int
    unstable: dict[str, Scatter]


class OutputEvidence(TypedDict, total=False):
    outputs: dict[str, StoredOutput]
    repeats: Repeats
