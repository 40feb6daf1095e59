"""Drawing reports. Each format is a module with ``report(report, view)``, imported when used."""

from __future__ import annotations

import importlib
from typing import NamedTuple

from envdiff.model.report import Report
from envdiff.policy import Policy


class View(NamedTuple):
    labels: tuple[str, str] = ("A", "B")
    policy: Policy = Policy()
    everything: bool = False
    width: int = 80
    color: bool = False
    source: str | None = None
    """The job's line at which values first differ, where it is at hand."""
    path_of_b: str = ""


def render(form: str, report: Report, view: View) -> str:
    if form == "json":
        return report.to_json()
    text: str = importlib.import_module(f"{__name__}.{form}").report(report, view)
    return text
