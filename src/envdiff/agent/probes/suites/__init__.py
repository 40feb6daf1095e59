"""One module a library. Each has ``PROBES``, a table of functions that return numbers.

A name such as ``fft.{float32 float64}`` stands for one probe a word, which is the argument. A probe
uses default arguments where it can, since a changed default is drift. Whoever changes what a probe
returns raises its entry in ``results.VERSIONS``.
"""

from __future__ import annotations

import importlib
import re
from functools import partial
from typing import Any, Callable, Dict, NamedTuple

Probes = Dict[str, Callable[..., Any]]
GPU_SUFFIX = "-gpu"
# Wrappers and plots that the boosting libraries import if they can: slow, and they write caches.
_EXTRAS = ("dask", "graphviz", "matplotlib", "pandas", "polars", "pyarrow", "sklearn")


class Unavailable(Exception):
    """A probe has nothing to measure here. The message says why."""


class Lazy:
    """A module that is imported on first use, so that a release without it loses few probes."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(importlib.import_module(self._name), attribute)


class Library(NamedTuple):
    name: str
    """The second part of its probes' keys."""
    module: str
    seconds: float = 180.0
    hidden: tuple[str, ...] = ()

    @property
    def gpu(self) -> bool:
        """Its suite then has ``use_gpu()``."""
        return self.name.endswith(GPU_SUFFIX)

    def suite(self) -> Any:
        file = self.name.replace(GPU_SUFFIX, "").replace("-", "_")
        return importlib.import_module(f".{file}", __package__)

    def probes(self) -> Probes:
        found: Probes = {}
        for name, probe in self.suite().PROBES.items():
            if "{" in name:
                start, words, end = re.split("[{}]", name)
                found.update((start + w.lower() + end, partial(probe, w)) for w in words.split())
            else:
                found[name] = probe
        return found


LIBRARIES = [
    Library("python", "math"),
    Library("numpy", "numpy"),
    Library("scipy", "scipy"),
    Library("pandas", "pandas"),
    Library("pillow", "PIL"),
    Library("opencv", "cv2"),
    Library("scikit-learn", "sklearn", 300.0),
    Library("xgboost", "xgboost", hidden=_EXTRAS),
    Library("lightgbm", "lightgbm", hidden=_EXTRAS),
    Library("onnxruntime", "onnxruntime"),
    *(Library(name, name, 300.0) for name in ("torch", "jax", "tensorflow")),
    *(Library(n + GPU_SUFFIX, n, 300.0) for n in ("onnxruntime", "torch", "jax", "tensorflow")),
]
