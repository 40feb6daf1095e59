"""What ``envdiff run --trace`` calls inside the job. Nothing here ever raises into it."""

from __future__ import annotations

import functools
import importlib
import os
from typing import TYPE_CHECKING, Any, Callable

from .arrays import leaves, ragged_lengths, sketch_array
from .frameworks import FRAMEWORKS
from .log import WATCH, Log
from .sketch import Sketch, digest_of_all

if TYPE_CHECKING:
    from .framework import Framework

DEFAULT_STEPS = 10
DEFAULT_WATCHES = 100

_steps: int | None = None
_log: Log | None = None
_frameworks: dict[str, Framework] = {}


def start(steps: int | None, write: Callable[[str], None]) -> None:
    """Trace the first ``steps`` calls of each model and checkpoint. ``write`` gets the pieces."""
    global _steps, _log
    _steps, _log = steps, Log(write)
    for framework in _frameworks.values():
        framework.record_into(_log, steps or DEFAULT_STEPS)


def follow_imports(after_import: Callable[[str, Callable[[Any], None]], None]) -> None:
    for name in FRAMEWORKS:
        after_import(name, functools.partial(_imported, name))


def _imported(name: str, package: Any) -> None:
    if _log is not None and name not in _frameworks:
        _log.attempt(_attach, _log, name, package)


def _attach(log: Log, name: str, package: Any) -> None:
    file, kind = FRAMEWORKS[name]
    framework = getattr(importlib.import_module(f"{__package__}.frameworks.{file}"), kind)(package)
    framework.record_into(log, _steps or DEFAULT_STEPS)
    _frameworks[name] = framework


def watch(name: str, array: object) -> None:
    # torch.compile traces through this function, and must find nothing to do in it.
    for framework in list(_frameworks.values()):
        if framework.is_compiling():
            return
    if (log := _log) is not None:
        log.attempt(_watch, log, name, array)
        log.attempt(log.flush)


# tf.function would otherwise rewrite the function, and warn where it can't.
watch.autograph_info__ = None  # type: ignore[attr-defined]


def _watch(log: Log, name: str, value: object) -> None:
    name = str(name)
    found = leaves(value, _is_array, is_result=True)
    sketches = [(slot, sketch) for slot, leaf in found if (sketch := _sketch(leaf))]
    if len(sketches) < max(len(found), 1):
        log.skipped(f"values of the checkpoint {name}")
    if not sketches:
        return
    label = WATCH + name
    step = log.next_step(label, "", _steps or DEFAULT_WATCHES)
    if step is not None:
        place = log.module(label, name, "")
        log.called(place, {})
        for slot, sketch in sketches:
            log.record(place, "watch", slot, step, sketch)
    log.add_result(label, "", "", digest_of_all((slot, each.digest) for slot, each in sketches))
    if lengths := ragged_lengths(found):
        _watch(log, f"{name} (row lengths)", lengths)


def _is_array(value: object) -> bool:
    return any(framework.is_array(value) for framework in _frameworks.values())


def _sketch(leaf: object) -> Sketch | None:
    for framework in _frameworks.values():
        if framework.is_array(leaf):
            return None if framework.obstacle() else framework.sketch(leaf)
    return sketch_array(leaf)


def finish() -> None:
    global _log
    if (log := _log) is not None:
        _log = None
        for framework in _frameworks.values():
            framework.finish()
        log.flush(is_last=True)


def _forked() -> None:
    if _log is not None:
        start(_steps, _log.write)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forked)
