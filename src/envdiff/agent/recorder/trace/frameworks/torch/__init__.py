"""Tracing torch modules.

``Module.__call__`` is wrapped, and no hook is left on any module: hooks would be copied and pickled
with the model, and would switch off fused paths such as nn.TransformerEncoderLayer's.
"""

from __future__ import annotations

import functools
import sys
import weakref
from collections import defaultdict
from typing import Any, Callable, Iterable

from ...framework import Call, Framework, Place, Step
from ...log import Log
from ...models import Entry
from ...sketch import Sketch, Sketching
from .gradients import Recorder, follow_input, follow_output, follow_weight
from .operations import follow_operations
from .tensors import TensorReader, is_distributed, version

# The classes that only compile or distribute a model, and the child that each keeps it in.
WRAPPERS = {
    "OptimizedModule": "_orig_mod",
    "DistributedDataParallel": "module",
    "DataParallel": "module",
    "FullyShardedDataParallel": "_fsdp_wrapped_module",
    "ActivationWrapper": "_checkpoint_wrapped_module",
}
_COPIED = 2**16
"""A tensor of up to this many elements is copied, and sketched later."""
_REMEMBERED = 16


class _Later:
    def __init__(self, tensors: TensorReader, data: bytes, shape: tuple[int, ...]) -> None:
        self._tensors, self._data, self._shape = tensors, data, shape
        self._sketch: Sketch | None = None

    def __call__(self) -> Sketch:
        self._sketch = self._sketch or self._tensors.sketch_contents(self._data, self._shape)
        return self._sketch


class Torch(Framework):
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self.module_class = torch.nn.Module
        self.is_compiling = _first(torch, "compiler.is_compiling", "_utils.is_compiling") or bool
        self._graph_task = _first(torch, "_C._current_graph_task_id") or (lambda: -1)
        self._transformed = _first(torch, "_C._are_functorch_transforms_active") or bool
        torch.nn.Module.__call__ = self._wrap(torch.nn.Module.__call__)

    def record_into(self, log: Log | None, steps: int) -> None:
        super().record_into(log, steps)
        self._tensors = TensorReader(self._torch)
        self._weights: dict[tuple[int, str], tuple[object, Sketch]] = {}
        self._hooks: dict[Entry, list[Any]] = defaultdict(list)
        self._graphs_in_models = _compiled_graphs()

    def _wrap(self, original: Callable[..., Any]) -> Callable[..., Any]:
        is_compiling, in_compiled_code = self.is_compiling, _compiled_code_test(self._torch)
        unobserved = self._torch._C.DisableTorchFunction

        @functools.wraps(original)
        def call(module: Any, /, *args: Any, **kwargs: Any) -> Any:
            if is_compiling() or in_compiled_code() or self._passes_through(module):
                return original(module, *args, **kwargs)
            with unobserved():
                recording = Call(self, module, args, kwargs)
            with recording:
                output = original(module, *args, **kwargs)
                with unobserved():
                    return recording.returns(output)

        _hide_from_compiler(self._torch, call)
        return call

    def _passes_through(self, module: Any) -> bool:
        if self.log is None or (self.thread.inside and self.thread.step is None):
            return True
        # Checkpointing calls modules again in the backward pass. What a DataLoader's worker
        # prepares shows as the model's input, and it may be ahead by any number of batches.
        loader = sys.modules.get("torch.utils.data._utils.worker")
        return bool(
            self._graph_task() != -1
            or getattr(loader, "_worker_info", None)
            or vars(module).get("_is_replica")
            or hasattr(type(module), "_setattr_hook")  # a layer of Keras, which traces it
        )

    def obstacle(self) -> str | None:
        torch = self._torch
        if torch._C._get_tracing_state() or self._transformed():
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
            is_shard = isinstance(weight, self._torch.nn.Parameter) and (
                (is_distributed(weight) and not is_running) or hasattr(weight, "_fsdp_flattened")
            )
            if is_shard or self._torch.nn.parameter.is_lazy(weight):
                return None
        return weights

    def is_array(self, value: object) -> bool:
        return isinstance(value, self._torch.Tensor)

    def slot(self, name: str, array: Any) -> str:
        """A rank's part of a tensor must not be compared with the whole."""
        is_part = is_distributed(array) and not all(p.is_replicate() for p in array.placements)
        return f"{name} (shard)" if is_part else name

    def sketch(self, array: Any) -> Sketch | None:
        return self._tensors.sketch(array, fold=False)

    def digest(self, array: Any) -> str | None:
        return self._tensors.digest(array)

    def grid(self, array: Any) -> str | None:
        return self._tensors.grid(array)

    def sketch_activation(self, step: Step, array: Any) -> Sketching | None:
        """Most tensors are one module's output and the next one's input, and are read once."""
        # In inference mode nothing counts changes, so the latest few are told by their contents.
        count = version(array) if type(array) is self._torch.Tensor else None
        data = self._tensors.contents(array, _COPIED) if count is None else None
        state = data if count is None else count
        seen = step.sketches.get(id(array))
        if seen is None or state is None or seen[0]() is not array or seen[1] != state:
            if len(step.sketches) > _REMEMBERED:
                del step.sketches[next(iter(step.sketches))]
            data = data or self._tensors.contents(array, _COPIED)
            made = _Later(self._tensors, data, array.shape) if data else self._tensors.sketch(array)
            seen = step.sketches[id(array)] = weakref.ref(array), state, made
        sketch: Sketching | None = seen[2]
        return sketch

    def sketch_weight(self, step: Step, place: Place, slot: str, weight: Any) -> Sketch | None:
        key = place.module, slot
        stamp = self._tensors.stamp(weight)
        last = self._weights.get(key)
        unchanged = last is not None and stamp is not None and last[0] == stamp
        sketch = last[1] if last and unchanged else self._tensors.sketch(weight)
        if sketch is not None:
            self._weights[key] = stamp, sketch
            if weight.requires_grad and weight.is_leaf and self._torch.is_grad_enabled():
                # An optimiser is about to change a weight that gets a gradient, perhaps unseen.
                record = self._recorder(step.log, lambda: self._weights.pop(key, None))
                self._hooks[step.entry].append(follow_weight(record, weight, place, slot))
        return sketch

    def entry(self, module: Any) -> Entry | None:
        entry = super().entry(module)
        for hook in self._hooks.pop(entry, ()) if entry else ():
            hook.remove()
        return entry

    def entered(self, call: Call) -> None:
        step, module = call.step, call.called
        assert step is not None
        # FSDP gathers a module's weights in a hook of its own. Dynamo must not meet ours.
        has_hooks = bool(vars(module).get("_forward_pre_hooks"))
        call.record_weights(is_running=not has_hooks and module is call.module)
        if step.unread and has_hooks and not vars(module).get("_compiled_call_impl"):

            def gathered(*arguments: object) -> None:
                if self.thread.step is step:
                    with self._torch._C.DisableTorchFunction():
                        call.attempt(call.record_weights, True)

            call.cleanups.append(module.register_forward_pre_hook(gathered).remove)
        if call.is_outermost:
            before = _compiled_graphs()
            call.cleanups.append(lambda: self._count_graphs(before))
            if step.is_detailed:
                call.cleanups += follow_operations(self._torch, self._tensors, step)

    def recorded(self, call: Call, kind: str, array: Any) -> None:
        if call.step is not None and array.requires_grad:
            follow = follow_input if kind == "input" else follow_output
            follow(self._recorder(call.step.log), array, call.place, call.caller)

    def finish(self) -> None:
        if self.log is not None and _compiled_graphs() > self._graphs_in_models:
            self.log.skipped("code that torch.compile compiled outside the traced steps")

    def _count_graphs(self, before: int) -> None:
        self._graphs_in_models += _compiled_graphs() - before

    def _recorder(self, log: Log, notify: Callable[[], object] = bool) -> Recorder:
        def record(place: Place, slot: str, gradient: Any) -> None:
            if self.is_compiling() or log is not self.log or log.full or gradient is None:
                return
            try:
                notify()
                sketch = None if self.obstacle() else self._tensors.sketch(gradient)
                if sketch is not None:
                    log.record(place.module, "gradient", slot, place.step, sketch)
            except Exception as error:
                log.failed(error)

        return record


@functools.lru_cache(maxsize=1024)
def _wrapped_child(kind: type) -> str | None:
    names = (base.__name__ for base in kind.__mro__ if base.__module__.startswith("torch."))
    return next((WRAPPERS[name] for name in names if name in WRAPPERS), None)


def _compiled_graphs() -> int:
    counters = getattr(sys.modules.get("torch._dynamo.utils"), "counters", {})
    return int(counters.get("stats", {}).get("unique_graphs", 0))


def _first(root: Any, *paths: str) -> Any:
    """The first of these attributes that this release of torch has."""
    for path in paths:
        found = functools.reduce(lambda at, name: getattr(at, name, None), path.split("."), root)
        if found is not None:
            return found
    return None


def _compiled_code_test(torch: Any) -> Callable[[], object]:
    """Tells whether torch.compile is in charge, also between its graphs, where Python runs."""
    current: Callable[[], object] | None
    current = _first(torch, "_C._dynamo.eval_frame.get_eval_frame_callback")
    swap = _first(torch, "_C._dynamo.eval_frame.set_eval_frame")
    if current or not swap:
        return current or bool

    def test() -> object:
        callback = swap(None)
        swap(callback)
        return callback

    _hide_from_compiler(torch, test)
    return test


def _hide_from_compiler(torch: Any, function: Any) -> None:
    """Or all modules would share this function's few compiled versions, and run out of them."""
    frames = _first(torch, "_C._dynamo.eval_frame")
    if hasattr(frames, "set_code_exec_strategy"):
        strategy = frames._FrameExecStrategy(frames._FrameAction.SKIP, frames._FrameAction.DEFAULT)
        frames.set_code_exec_strategy(function.__code__, strategy)
    elif hasattr(frames, "skip_code"):
        frames.skip_code(function.__code__)
