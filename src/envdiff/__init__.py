"""Find out why the same code and data give other numbers on another machine.

The names in ``__all__`` are the whole public API. Every module under this one is private.
"""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from envdiff.common.errors import EnvdiffError
    from envdiff.model.fingerprint import Fingerprint
    from envdiff.model.report import Finding, Report

__version__ = "0.1.0"
__all__ = [
    "EnvdiffError",
    "Finding",
    "Fingerprint",
    "Report",
    "compare",
    "load",
    "snapshot",
    "watch",
]

_TYPE_MODULES = {
    "EnvdiffError": "common.errors",
    "Finding": "model.report",
    "Fingerprint": "model.fingerprint",
    "Report": "model.report",
}


def snapshot() -> Fingerprint:
    """Fingerprint the calling process: its import path, variables, limits and hardware."""
    from envdiff.capture import snapshot_calling_process

    return snapshot_calling_process()


def load(path: str | os.PathLike[str]) -> Fingerprint:
    """Read a fingerprint, or any listing that ``envdiff compare`` takes."""
    from envdiff.readers import read_file

    return read_file(os.fspath(path))


def compare(a: Fingerprint, b: Fingerprint, *, rtol: float = 0, atol: float = 0) -> Report:
    """Rank the differences between two fingerprints, likeliest cause of drift first."""
    from envdiff.policy.schema import build_policy
    from envdiff.ranking import rank

    return rank(a, b, build_policy({"rtol": rtol, "atol": atol}))


def watch(name: str, array: object) -> None:
    """Mark a checkpoint for ``envdiff run --trace``. Outside of it, this does nothing."""
    import sys

    tracer = sys.modules.get("_envdiff_agent.recorder.trace.tracer")
    if tracer is not None:
        tracer.watch(name, array)


def __getattr__(name: str) -> Any:
    if name not in _TYPE_MODULES:
        raise AttributeError(f"module 'envdiff' has no attribute {name!r}")
    return getattr(importlib.import_module(f"envdiff.{_TYPE_MODULES[name]}"), name)


def _as_html(shown: Fingerprint | Report) -> str:
    """For a notebook. It is here since the model must not import what draws it."""
    from envdiff.render.html import in_notebook

    return in_notebook(shown)
