"""What ``envdiff run --trace`` calls inside the job. Nothing here ever raises into it."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

from .arrays import leaves, sketch_array
from .log import WATCH, Log
from .sketch import Sketch

if TYPE_CHECKING:
    from .modules import ModuleTracer

DEFAULT_STEPS = 10
DEFAULT_WATCHES = 100

_steps: int | None = None
_log: Log | None = None
_modules: ModuleTracer | None = None


def start(steps: int | None = None) -> None:
    """Begin a trace of the first ``steps`` calls of each model and of each checkpoint."""
    global _log, _steps
    _stop()
    _steps = steps
    _log = Log(steps or DEFAULT_STEPS, steps or DEFAULT_WATCHES)
    if _modules is not None:
        _modules.record_into(_log)


def attach_torch(torch: Any) -> None:
    global _modules
    if _log is None or _modules is not None:
        return
    try:
        from .modules import ModuleTracer

        _modules = ModuleTracer(torch, _log)
    except Exception as error:
        _log.failed(error)


def watch(name: str, array: object) -> None:
    # torch.compile traces through this function, and must find nothing to do in it.
    if _modules is not None and _modules.is_compiling():
        return
    log = _log
    if log is None or log.closed:
        return
    try:
        _watch(log, str(name), array)
    except Exception as error:
        log.failed(error)


# tf.function would otherwise rewrite the function, and warn where it can't.
watch.autograph_info__ = None  # type: ignore[attr-defined]


def _watch(log: Log, name: str, value: object) -> None:
    if _modules is not None and not _modules.may_read():
        return
    label = WATCH + name
    if log.exhausted(label, log.watches):
        return
    found = [(slot, _sketch(leaf)) for slot, leaf in leaves(value, numbers=True)]
    sketches = [(slot, sketch) for slot, sketch in found if sketch is not None]
    if sketches:
        step = log.next_step(label)
        place = log.module(label, name, "")
        for slot, sketch in sketches:
            log.record(place, "watch", slot, step, sketch)


def _sketch(leaf: object) -> Sketch | None:
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(leaf, torch.Tensor):
        attach_torch(torch)
        return _modules.tensors.sketch(leaf, fold=False) if _modules else None
    return sketch_array(leaf)


def finish() -> dict[str, Any] | None:
    """End the trace. Gives its facts and evidence, or None if there was nothing to trace."""
    log = _stop()
    if log is None or not (log.events or log.errors):
        return None
    if not log.events:
        reason = f"the tracer could read no value ({', '.join(log.errors)})"
        return {"facts": {}, "evidence": {}, "failed": {"trace.*": reason}}
    return {"facts": {"trace.digest": log.digest()}, "evidence": {"trace": log.document()}}


def _stop() -> Log | None:
    global _log
    log, _log = _log, None
    if log is not None:
        log.closed = True
    return log


def _forked() -> None:
    """The child may be the real job, unless its parent has already run a model."""
    parents = _stop()
    if parents is not None and not parents.has_run_a_model():
        start(_steps)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forked)
