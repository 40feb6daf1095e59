from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from envdiff.model.report import Category, Effect

EFFECTS = {
    "rounding": "drift in the last bits",
    "precision": "drift well above the last bits",
    "behaviour": "plainly other results",
    "nondeterminism": "results that vary from run to run",
    "resources": "other speed or memory use",
    "none": "no drift",
}


class Subject(NamedTuple):
    """What a change usually does to a kind of package, a variable or another fact."""

    prior: float
    effect: Effect
    why: str
    category: Category = "software"
    next: str = ""
    source: str = ""
    reaches: Sequence[str] = ()
    needs: str = ""
    details: Mapping[str, Any] = {}
    """The whole entry, with the fields that only its own kind has."""


def subject(entry: Mapping[str, Any], prior: float | None = None) -> Subject:
    common = {name: entry[name] for name in Subject._fields if name in entry}
    return Subject(**{**common, "prior": prior or float(entry["prior"])}, details=entry)
