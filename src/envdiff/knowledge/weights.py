"""Reads weights.yaml, the numbers that turn clues into scores."""

from __future__ import annotations

import math
from functools import cache

from envdiff.knowledge.loader import load_yaml


@cache
def weights() -> dict[str, float]:
    """Fitted, or as judged where nothing was fitted."""
    return {name: float(both[-1]) for name, both in load_yaml("weights.yaml")["weights"].items()}


def setting(name: str) -> float:
    return float(load_yaml("weights.yaml")["settings"][name])


def log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))


def probability(odds: float) -> float:
    """From log-odds."""
    return 1 / (1 + math.exp(min(-odds, 700)))
