"""The interpreter, the C maths library and the clock's idea of local time."""

from __future__ import annotations

import cmath
import datetime
import math
import os
import random
import statistics
import sys
import time
from typing import Any

from ..inputs import fractions
from . import Lazy, Probes, Unavailable

zoneinfo = Lazy("zoneinfo")

# Variants of libm disagree on fewer than one input in a thousand.
_MANY = 8000
INSTANTS = range(946_684_800, 1_830_000_000, 7_654_321)
ZONES = [
    "Africa/Cairo",
    "America/Asuncion",
    "America/Mexico_City",
    "America/New_York",
    "America/Nuuk",
    "America/Sao_Paulo",
    "America/Vancouver",
    "Asia/Almaty",
    "Asia/Tehran",
    "Europe/Berlin",
]


def _libm(name: str, count: int = _MANY) -> list[float]:
    function = getattr(math, name)
    return [function(0.25 + 3 * x) for x in fractions(_MANY)[:count]]


def _spread() -> list[float]:
    return [(x - 0.5) * 10 ** (index % 7) for index, x in enumerate(fractions(500))]


def _subnormals() -> list[bool]:
    """Code built with -ffast-math can turn these to zero for the whole process."""
    tiny = sys.float_info.min
    return [tiny / 4 * 4 == tiny, float.fromhex("0x1p-1060") * 2.0**100 > 0]


def _hashes() -> list[int]:
    if not os.environ.get("PYTHONHASHSEED", "").isdigit():
        raise Unavailable("string hashes are random unless PYTHONHASHSEED is set")
    return [hash(f"feature {number}") % 2**53 for number in range(8)]


def _random() -> list[Any]:
    stream = random.Random(7)
    order = list(range(50))
    stream.shuffle(order)
    draws = [[stream.random(), stream.randrange(1000), stream.gauss(0, 1)] for _ in range(20)]
    return [order, draws, stream.sample(order, 9), stream.choices(order, fractions(50), k=9)]


def _zones() -> list[float]:
    zones = [zoneinfo.ZoneInfo(name) for name in ZONES]
    moments = [datetime.datetime.fromtimestamp(at, zone) for zone in zones for at in INSTANTS]
    return [moment.hour * 60 + moment.minute for moment in moments]


PROBES: Probes = {
    "libm.{exp log sin cos}": _libm,
    "libm.{tan atan tanh expm1 log1p log10 erf}": lambda name: _libm(name, 2000),
    "libm.pow": lambda: [(0.5 + x) ** (1 + 2 * x) for x in fractions(_MANY)],
    "libm.complex": lambda: [cmath.exp(complex(x, 1 - x)) for x in fractions(300)],
    "subnormals": _subnormals,
    "sum": lambda: [sum(_spread()[start:]) for start in range(8)],
    "hypot": lambda: [math.hypot(x, 1 - x, 0.3) for x in fractions(500)],
    "statistics": lambda: [
        function(fractions(500)[start : start + 12])
        for function in (statistics.mean, statistics.stdev, statistics.pvariance)
        for start in range(12)
    ],
    "rounding": lambda: [[round(x, 2), float(f"{x:.7g}")] for x in _spread()],
    "random": _random,
    "hash": _hashes,
    "local_time": lambda: [time.localtime(at)[2:5] for at in INSTANTS],
    "time_zones": _zones,
}
