"""The evidence of what a job produced."""

from typing import Literal, TypedDict

Role = Literal["result", "message", "fleeting", "uncertain", "warning", "noise"]
"""What it means when a part of an output differs.

result     drift
message    lines with one wording: drift if their numbers differ, unknown if one side lacks them
fleeting   such as a progress bar's states: as a message, but only if the words are the same
uncertain  unknown: it may be a timing
warning    unknown if its numbers differ, and nothing if one side lacks it
noise      nothing
"""


class _PartSinceVersion1(TypedDict):
    name: str
    kind: str
    form: str
    digest: str
    length: int
    stride: int
    numbers: str


class StoredPart(_PartSinceVersion1, total=False):
    lines: str
    block: int
    blocks: str
    role: Role
    file: str
    heading: str
    labels: str
    revised: bool


class _OutputSinceVersion1(TypedDict):
    digest: str
    parts: list[StoredPart]


class StoredOutput(_OutputSinceVersion1, total=False):
    version: int
    is_cut: bool
    file_digests: dict[str, str]
    stale: list[str]
    path: str


class _ScatterSinceVersion1(TypedDict):
    digests: list[str]
    max_relative_error: float | None


class Scatter(_ScatterSinceVersion1, total=False):
    """How one output varied over the runs on one machine."""

    parts: list[str]


class Repeats(TypedDict):
    runs: int
    unstable: dict[str, Scatter]


class OutputEvidence(TypedDict, total=False):
    outputs: dict[str, StoredOutput]
    repeats: Repeats
