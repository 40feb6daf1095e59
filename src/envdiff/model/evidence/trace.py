"""The evidence of ``run --trace``."""

from typing import Any, TypedDict


class TraceEvidence(TypedDict, total=False):
    trace: dict[str, Any]
