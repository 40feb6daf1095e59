"""What an error's size means, for outputs, calls and traces alike."""

from __future__ import annotations

from typing import Literal

Size = Literal["rounding", "precision", "behaviour"]
SIZES: tuple[Size, ...] = ("rounding", "precision", "behaviour")

# Rounding accumulates to about a hundred units in the last place of a float32. TF32 and the
# 16-bit floats are wrong in the third digit.
ROUNDING_BELOW = 2e-5
PRECISION_BELOW = 2e-2
_ROUNDING_BELOW_BY_TYPE = {"float16": 4e-3, "bfloat16": 3e-2}


def size_of(error: float, type_a: str = "", type_b: str = "") -> Size:
    """For a relative error between numbers of these two types."""
    if type_a == type_b and error < _ROUNDING_BELOW_BY_TYPE.get(type_a, ROUNDING_BELOW):
        return "rounding"
    return "precision" if error < PRECISION_BELOW else "behaviour"


def error_text(error: float) -> str:
    """Such as 0.13 or 4e-7."""
    return f"{error:.2g}" if error >= 0.01 else f"{error:.0e}".replace("e-0", "e-")
