"""For signals that still state their own weights. Use ``envdiff.ranking.signal``."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from envdiff.ranking import signal
from envdiff.ranking.signal import Measurement

__all__ = ["Clue", "Measurement"]

if TYPE_CHECKING:
    Clue = Any
else:

    def Clue(key, weight, note, evidence="measured"):
        return signal.Clue(key, "stated", note, weight, evidence)
