"""Tracing torch modules.

``Module.__call__`` is wrapped, and no hook is left on any module: hooks would be copied and pickled
with the model, and would switch off fused paths such as nn.TransformerEncoderLayer's.
"""

from __future__ import annotations

import functools
import sys
import weakref
from collections import defaultdict
from typing import Any, Callable, Iterable, cast

from ...framework import Call, Framework, Place, Step
from ...log import Log
from ...models import WRAPPERS, Entry
from ...sketch import Sketch, Sketching
from . import tensors
from .gradients import Recorder, WeightHook, follow_input, follow_output
from .operations import follow_operations
from .tensors import is_distributed, torch

_REMEMBERED = 16
_COPIED = 2**16
"""A tensor of up to this many elements is copied, and sketched later."""


def _find(path: str) -> Any:
    """None if this release of torch lacks it."""
    return functools.reduce(lambda at, name: getattr(at, name, None), path.split("."), torch)


_graph_task = _find("_C._current_graph_task_id") or (lambda: -1)
_is_transformed = _find("_C._are_functorch_transforms_active") or bool
_frames = _find("_C._dynamo.eval_frame")
_unobserved = torch._C.DisableTorchFunction


class Torch(Framework):
    sketch = staticmethod(tensors.sketch_whole)
    digest = staticmethod(tensors.digest)
    grid = staticmethod(tensors.grid)

    def __init__(self, package: Any) -> None:
        self.module_class = torch.nn.Module
        self.is_compiling = _find("compiler.is_compiling") or _find("_utils.is_compiling") or bool
        torch.nn.Module.__call__ = self._wrap(torch.nn.Module.__call__)
        optimisers = sys.modules.get("torch.optim.optimizer")
        if register := getattr(optimisers, "register_optimizer_step_post_hook", None):
            register(self._after_update)

    def record_into(self, log: Log, steps: int) -> None:
        super().record_into(log, steps)
        self._known: tensors.Known = {}
        self._weights: dict[tuple[int, str], tuple[object, Sketch | None]] = {}
        self._hooks: dict[Entry, list[WeightHook]] = defaultdict(list)
        self._graphs_in_models = _compiled_graphs()

    def _wrap(self, original: Callable[..., Any]) -> Callable[..., Any]:
        is_compiling = self.is_compiling

        @functools.wraps(original)
        def call(module: Any, /, *args: Any, **kwargs: Any) -> Any:
            if is_compiling() or _in_compiled_code() or self._passes_through(module):
                return original(module, *args, **kwargs)
            with _unobserved():
                recording = Call(self, module, args, kwargs)
            with recording:
                output = original(module, *args, **kwargs)
                with _unobserved():
                    return recording.returns(output)

        return _hidden_from_compiler(call)

    def _passes_through(self, module: Any) -> bool:
        if self.thread.inside and self.thread.step is None:
            return True
        # Checkpointing calls modules again in the backward pass. What a DataLoader's worker
        # prepares shows as the model's input, and it may be ahead by any number of batches.
        loader = sys.modules.get("torch.utils.data._utils.worker")
        return bool(
            _graph_task() != -1
            or getattr(loader, "_worker_info", None)
            or vars(module).get("_is_replica")
            or hasattr(type(module), "_setattr_hook")  # a layer of Keras, which traces it
        )

    def obstacle(self) -> str | None:
        if torch._C._get_tracing_state() or _is_transformed():
            return "under torch.jit.trace or torch.func"
        if torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
            return "in a CUDA graph"
        return None

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        children = vars(module).get("_modules", {})  # a TorchScript module's is no dict
        return [(name, child) for name, child in children.items() if child is not None]

    def unwrap(self, module: Any) -> Any:
        child = _wrapped_child(module.__class__)
        return module if child is None else self.unwrap(module._modules[child])

    def type_of(self, module: Any) -> type:
        kind = type(module)
        # fully_shard gives the module a new class, with its own as the second base.
        return kind.__bases__[-1] if kind.__bases__[0].__name__ == "FSDPModule" else kind

    def weights(self, module: Any, is_running: bool) -> Iterable[tuple[str, Any]] | None:
        """Sharded and lazy weights are whole only while their module runs."""
        weights = [*module._parameters.items(), *module._buffers.items()]
        weights = [item for item in weights if item[1] is not None and item[0] != "_flat_param"]
        for _, weight in weights:
            is_shard = isinstance(weight, torch.nn.Parameter) and (
                (is_distributed(weight) and not is_running) or hasattr(weight, "_fsdp_flattened")
            )
            if is_shard or torch.nn.parameter.is_lazy(weight):
                return None
        return weights

    def is_array(self, value: object) -> bool:
        return isinstance(value, torch.Tensor)

    def slot(self, name: str, array: Any) -> str:
        """A rank's part of a tensor must not be compared with the whole."""
        is_part = is_distributed(array) and not all(p.is_replicate() for p in array.placements)
        return f"{name} (shard)" if is_part else name

    def sketch_activation(self, step: Step, array: Any) -> Sketching | None:
        """Most tensors are one module's output and the next one's input, and are read once."""
        # In inference mode nothing counts changes, so the latest few are told by their contents.
        version = tensors.version(array) if type(array) is torch.Tensor else None
        data = tensors.contents(array, _COPIED) if version is None else None
        state = data if version is None else version
        seen = step.sketches.get(id(array))
        if seen is None or state is None or seen[0]() is not array or seen[1] != state:
            if len(step.sketches) > _REMEMBERED:
                del step.sketches[next(iter(step.sketches))]
            data, known = data or tensors.contents(array, _COPIED), self._known
            made = tensors.Later(data, array.shape, known) if data else tensors.sketch(array, known)
            seen = step.sketches[id(array)] = weakref.ref(array), state, made
        return cast("Sketching | None", seen[2])

    def sketch_weight(self, step: Step, place: Place, slot: str, weight: Any) -> Sketch | None:
        key, stamp = (place.module, slot), tensors.stamp(weight)
        last, sketch = self._weights.get(key, (None, None))
        if not stamp or stamp != last:
            sketch = tensors.sketch(weight, self._known)
            self._weights[key] = stamp, sketch
        if sketch and weight.requires_grad and weight.is_leaf and torch.is_grad_enabled():
            # An optimiser is about to change a weight that gets a gradient, perhaps unseen.
            record = self._recorder(step.log, lambda: self._weights.pop(key, None))
            self._hooks[step.entry].append(WeightHook(record, weight, place, slot))
        return sketch

    def entry(self, module: Any) -> Entry | None:
        if entry := super().entry(module):
            for hook in self._hooks.pop(entry, ()):
                hook.remove()
        return entry

    def entered(self, call: Call) -> None:
        step, module = call.step, call.called
        # FSDP gathers a module's weights in a hook of its own. Dynamo must not meet ours.
        has_hooks = bool(vars(module).get("_forward_pre_hooks"))
        call.record_weights(is_running=not has_hooks and module is call.module)
        if step.unread and has_hooks and not vars(module).get("_compiled_call_impl"):

            def gathered(*arguments: object) -> None:
                if self.thread.step is step:
                    with _unobserved():
                        step.log.attempt(call.record_weights, True)

            call.cleanups.append(module.register_forward_pre_hook(gathered).remove)
        if call.is_outermost:
            call.cleanups.append(functools.partial(self._count_graphs, _compiled_graphs()))
            if step.is_detailed:
                call.cleanups += follow_operations(step)

    def recorded(self, call: Call, kind: str, array: Any) -> None:
        if array.requires_grad:
            follow = follow_input if kind == "input" else follow_output
            follow(self._recorder(call.log), array, call.place, call.caller)

    def finish(self) -> None:
        super().finish()
        for hook in [hook for hooks in list(self._hooks.values()) for hook in hooks]:
            if hook.update:
                self.log.updated(hook.place.module, hook.slot, hook.place.step + 1, hook.update)
        if _compiled_graphs() > self._graphs_in_models:
            self.log.skipped("code that torch.compile compiled outside the traced steps")

    def _count_graphs(self, before: int) -> None:
        self._graphs_in_models += _compiled_graphs() - before

    def _recorder(self, log: Log, notify: Callable[[], object] = bool) -> Recorder:
        def add(place: Place, slot: str, gradient: Any) -> None:
            notify()
            if not self.obstacle() and (sketch := tensors.sketch(gradient, self._known)):
                log.record(place.module, "gradient", slot, place.step, sketch)

        def record(place: Place, slot: str, gradient: Any) -> None:
            if not (self.is_compiling() or log is not self.log or log.full or gradient is None):
                log.attempt(add, place, slot, gradient)

        return record

    def _after_update(self, optimiser: Any, *arguments: object) -> None:
        """Any update may be the last, with no step after it to read the weights."""
        if not (self.is_compiling() or _in_compiled_code() or self.thread.inside):
            with _unobserved():
                self.log.attempt(self._read_updated, optimiser)

    def _read_updated(self, optimiser: Any) -> None:
        for weight in (weight for group in optimiser.param_groups for weight in group["params"]):
            for hook in list((weight._backward_hooks or {}).values()):
                if isinstance(hook, WeightHook) and not (hook.update or self.obstacle()):
                    hook.update = tensors.sketch(weight, self._known)


@functools.lru_cache(maxsize=1024)
def _wrapped_child(kind: type) -> str | None:
    names = (base.__name__ for base in kind.__mro__ if base.__module__.startswith("torch."))
    return next((WRAPPERS[name] for name in names if name in WRAPPERS), None)


def _compiled_graphs() -> int:
    counters = getattr(sys.modules.get("torch._dynamo.utils"), "counters", {})
    return int(counters.get("stats", {}).get("unique_graphs", 0))


def _hidden_from_compiler(function: Callable[..., Any]) -> Callable[..., Any]:
    """Or all modules would share this function's few compiled versions, and run out of them."""
    if hasattr(_frames, "set_code_exec_strategy"):
        strategy = _frames._FrameExecStrategy(
            _frames._FrameAction.SKIP, _frames._FrameAction.DEFAULT
        )
        _frames.set_code_exec_strategy(function.__code__, strategy)
    elif hasattr(_frames, "skip_code"):
        _frames.skip_code(function.__code__)
    return function


@_hidden_from_compiler
def _in_compiled_code() -> object:
    """Whether torch.compile is in charge, also between its graphs, where Python runs."""
    if hasattr(_frames, "get_eval_frame_callback"):
        return _frames.get_eval_frame_callback()
    if not hasattr(_frames, "set_eval_frame"):
        return None
    _frames.set_eval_frame(callback := _frames.set_eval_frame(None))
    return callback
