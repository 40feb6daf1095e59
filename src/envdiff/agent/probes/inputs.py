"""Inputs that are the same bits everywhere: no library's random stream, BLAS, libm or reduction."""

from __future__ import annotations

import functools
import math
from typing import Any

from .suites import Lazy

np = Lazy("numpy")

WIDTH, HEIGHT = 53, 41
_MASK = 2**64 - 1


def _splitmix64(index: Any, seed: int) -> Any:
    """For an int or an array of uint64. Mantissas are full: whole numbers hide every rounding."""
    bits = (index + 1 + (seed << 32)) * 0x9E3779B97F4A7C15 & _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return ((bits ^ bits >> 31) >> 11) / 2.0**53


@functools.lru_cache(maxsize=None)
def fractions(count: int, seed: int = 0) -> list[float]:
    """In [0, 1), for the libraries that need no numpy."""
    return [_splitmix64(index, seed) for index in range(count)]


@functools.lru_cache(maxsize=None)
def _fractions(count: int, seed: int) -> Any:
    return _splitmix64(np.arange(count, dtype="uint64"), seed)


def uniform(*shape: int, seed: int = 0, dtype: str = "float64") -> Any:
    """In [0, 1). Each call gives a new array, since some routines overwrite their input."""
    return _fractions(math.prod(shape), seed).reshape(shape).astype(dtype)


def noise(*shape: int, seed: int = 0, dtype: str = "float64") -> Any:
    """Bell-shaped around 0, with a variance of 1."""
    a, b, c = (uniform(*shape, seed=3 * seed + part) for part in (101, 102, 103))
    return ((a + b + c) * 2.0 - 3.0).astype(dtype)


def whole(limit: int, *shape: int, seed: int = 0) -> Any:
    return (uniform(*shape, seed=seed + 50) * limit).astype("int64")


def positive_definite(size: int, dtype: str = "float64") -> Any:
    square = uniform(size, size) - 0.5
    return (square + square.T + np.diag(uniform(size, seed=1) + size / 2)).astype(dtype)


def table(rows: int = 160, columns: int = 6) -> tuple[Any, Any, Any]:
    """Correlated features, a noisy nonlinear target, and three classes."""
    x = noise(rows, columns)
    x[:, 1:] += 0.4 * x[:, :-1]
    y = 1.5 * x[:, 0] - x[:, 1] + 0.5 * x[:, 2] * x[:, 3] + 0.6 * noise(rows, seed=1)
    return x, y, (y > -0.6).astype("int64") + (y > 0.8)


def with_gaps(values: Any) -> Any:
    return np.where(uniform(*values.shape, seed=9) < 0.07, np.nan, values)


@functools.lru_cache(maxsize=None)
def picture(width: int = WIDTH, height: int = HEIGHT) -> bytes:
    """RGB rows with gradients, edges and grain."""
    grain = iter(fractions(width * height * 3))
    return bytes(
        (x * (channel + 1) + y * (3 - channel)) * 96 // (3 * width + 3 * height)
        + (x // 11 + y // (7 + channel)) % 2 * 110
        + int(next(grain) * 48)
        for y in range(height)
        for x in range(width)
        for channel in range(3)
    )


# A 24 x 18 picture with 4:2:0 chroma. It is fixed, so that decoding is probed apart from encoding.
JPEG = (
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAoHBwgHBgoICAgLCgoLDhgQDg0NDh0VFhEYIx8lJCIfIiEmKzcvJik0KSEi"
    "MEExNDk7Pj4+JS5ESUM8SDc9Pjv/2wBDAQoLCw4NDhwQEBw7KCIoOzs7Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7"
    "Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7Ozv/wAARCAASABgDASIAAhEBAxEB/8QAFwABAQEBAAAAAAAAAAAAAAAAAAUGB//EACgQ"
    "AAEDAgQEBwAAAAAAAAAAAAECAxEABAUGEiETIkGyMUJhgZGh8P/EABcBAAMBAAAAAAAAAAAAAAAAAAEDBAD/xAAmEQAB"
    "AgMGBwAAAAAAAAAAAAABAAIDEiEEETI0gZEFBiIzcrHB/9oADAMBAAIRAxEAPwDm7ds6FRwlzMwAdh7VusmpS1hbod0o"
    "UX1GFEAjlT0NXW3rUaSFAET5Tv8AVZ3M9su4xFtxoAISyJgxvqVt69KDS5tXi4ITMimWFU7+lZzCEOZeuEIWlR5CAgyZ"
    "1J8AKVEy5bPW+O2y3EqS2NRJmZlB6T+mlNLnHt1CW6WF0xjcdqaqI2BwiqBMjf4raZcAGHmBEuK7RSlVccymoTIeLRUs"
    "dAGB3RA327k0pSty3lHeXwKa141//9k="
)
