"""Recording the calls of torch modules.

``Module.__call__`` is wrapped, and no hook is put on any module: hooks would be copied and pickled
with the model, and would switch off fused paths such as nn.TransformerEncoderLayer's.
"""

from __future__ import annotations

import functools
import threading
import weakref
from typing import Any, Callable

from .arrays import leaves
from .gradients import Place, Recorder, follow_input, follow_output, follow_weight
from .log import Log
from .models import Entry, Models, join, named_modules, type_name
from .sketch import Sketch
from .tensors import TensorReader, version


class _Step:
    """One outermost call, in one thread."""

    def __init__(self, log: Log, entry: Entry, number: int) -> None:
        self.log = log
        self.entry = entry
        self.number = number
        self.modules: list[tuple[str, Any]] = []
        self.names: dict[int, str] = {}
        self.stack: list[Place] = []
        self.seen: dict[int, tuple[weakref.ref[Any], int, Sketch | None]] = {}

    def place(self, name: str, module: Any) -> Place:
        package = type(module).__module__.partition(".")[0]
        row = self.log.module(self.entry.model, name, type_name(module), package)
        return Place(row, name, self.number)


class _Thread(threading.local):
    inside = False
    step: _Step | None = None


class ModuleTracer:
    def __init__(self, torch: Any, log: Log) -> None:
        self._torch = torch
        self._thread = _Thread()
        self.record_into(log)
        self.is_compiling = _first(torch, "compiler.is_compiling", "_utils.is_compiling") or bool
        self._graph_task = _first(torch, "_C._current_graph_task_id") or (lambda: -1)
        self._transformed = _first(torch, "_C._are_functorch_transforms_active") or bool
        self._in_compiled_code = _compiled_code_test(torch)
        torch.nn.Module.__call__ = self._wrap(torch.nn.Module.__call__)

    def record_into(self, log: Log) -> None:
        self._log = log
        self._models = Models(self._torch.nn.Module)
        self.tensors = TensorReader(self._torch)

    def may_read(self) -> bool:
        """False where reading a tensor would become part of a graph, or has no one value."""
        torch = self._torch
        if torch._C._get_tracing_state() or self._transformed():
            return False
        return not (torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing())

    def _wrap(self, original: Callable[..., Any]) -> Callable[..., Any]:
        is_compiling, in_compiled_code = self.is_compiling, self._in_compiled_code
        thread = self._thread

        @functools.wraps(original)
        def call(module: Any, /, *args: Any, **kwargs: Any) -> Any:
            if is_compiling() or in_compiled_code() or self._log.closed:
                return original(module, *args, **kwargs)
            outermost = not thread.inside
            step = None
            try:
                thread.inside = True
                step = self._enter(module, outermost, args, kwargs)
                output = original(module, *args, **kwargs)
                if step is not None:
                    self._leave(step, output)
                return output
            finally:
                if step is not None:
                    step.stack.pop()
                if outermost:
                    thread.inside, thread.step = False, None

        _hide_from_compiler(self._torch, call)
        return call

    def _enter(self, module: Any, outermost: bool, args: Any, kwargs: Any) -> _Step | None:
        """The step, with this call on its stack, if the call is to be recorded."""
        step = self._thread.step
        try:
            # Checkpointing calls modules again during the backward pass.
            if not (outermost or step) or self._graph_task() != -1 or not self.may_read():
                return None
            if outermost:
                step = self._thread.step = self._begin(module)
            if step is None:
                return None
            caller = step.stack[-1] if step.stack else None
            name = step.names.get(id(module))
            if name is None:  # made on the fly, or kept in a plain list
                name = join(caller.name if caller else "", f"<{type_name(module)}>")
            place = step.place(name, module)
        except Exception as error:
            self._log.failed(error)
            return None
        step.stack.append(place)
        self._attempt(self._record_inputs, step, place, caller, args, kwargs)
        if outermost:
            self._attempt(self._record_weights, step)
        return step

    def _leave(self, step: _Step, output: Any) -> None:
        self._attempt(self._record_outputs, step, output)

    def _attempt(self, action: Callable[..., None], *arguments: Any) -> None:
        try:
            action(*arguments)
        except Exception as error:
            self._log.failed(error)

    def _begin(self, module: Any) -> _Step | None:
        log, entry = self._log, self._models.entry(module)
        if entry is None:
            return None
        while entry.hooks:
            entry.hooks.pop().remove()
        if log.exhausted(entry.model, log.steps, entry.name):
            return None
        step = _Step(log, entry, log.next_step(entry.model, entry.name))
        step.modules = [(join(entry.name, name), part) for name, part in named_modules(module)]
        step.names = {id(part): name for name, part in step.modules}
        return step

    def _record_inputs(
        self, step: _Step, place: Place, caller: Place | None, args: Any, kwargs: Any
    ) -> None:
        for slot, tensor in self._tensors_in({**dict(enumerate(args)), **kwargs}):
            sketch = self._activation(step, tensor)
            if sketch is not None:
                maker = caller.module if caller else None
                step.log.record(place.module, "input", slot, step.number, sketch, maker)
                follow_input(self._recorder(step), tensor, place, caller)

    def _record_outputs(self, step: _Step, output: Any) -> None:
        place = step.stack[-1]
        caller = step.stack[-2] if len(step.stack) > 1 else None
        for slot, tensor in self._tensors_in(output):
            sketch = self._activation(step, tensor)
            if sketch is not None:
                step.log.record(place.module, "forward", slot, step.number, sketch)
                follow_output(self._recorder(step), tensor, place, caller)

    def _tensors_in(self, value: Any) -> list[tuple[str, Any]]:
        tensor = self._torch.Tensor
        if isinstance(value, tensor):
            return [("0", value)]  # as in a tuple, which another release may return it in
        return [(slot, leaf) for slot, leaf in leaves(value) if isinstance(leaf, tensor)]

    def _activation(self, step: _Step, tensor: Any) -> Sketch | None:
        """Most tensors are one module's output and the next one's input, and are read once."""
        count = version(tensor) if type(tensor) is self._torch.Tensor else None
        if count is None:
            return self._sketch(tensor)
        seen = step.seen.get(id(tensor))
        if seen is None or seen[0]() is not tensor or seen[1] != count:
            seen = step.seen[id(tensor)] = weakref.ref(tensor), count, self._sketch(tensor)
        return seen[2]

    def _sketch(self, tensor: Any) -> Sketch | None:
        try:
            return self.tensors.sketch(tensor)
        except Exception as error:
            self._log.failed(error)
            return None

    def _record_weights(self, step: _Step) -> None:
        done = set()
        for name, module in step.modules:
            for slot, weight in [*module._parameters.items(), *module._buffers.items()]:
                if weight is not None and id(weight) not in done and not step.log.closed:
                    done.add(id(weight))
                    self._attempt(self._record_weight, step, step.place(name, module), slot, weight)

    def _record_weight(self, step: _Step, place: Place, slot: str, weight: Any) -> None:
        key, stamp = join(place.name, slot), self.tensors.stamp(weight)
        last = step.entry.weights.get(key)
        unchanged = last is not None and stamp is not None and last[0] == stamp
        sketch = last[1] if last and unchanged else self.tensors.sketch(weight)
        if sketch is None:
            return
        step.entry.weights[key] = stamp, sketch
        step.log.record(place.module, "weights", slot, step.number, sketch)
        if weight.requires_grad and weight.is_leaf and self._torch.is_grad_enabled():
            weights = step.entry.weights
            # An optimiser is about to change a weight that gets a gradient, perhaps unseen.
            record = self._recorder(step, lambda: weights.pop(key, None))
            step.entry.hooks.append(follow_weight(record, weight, place, slot))

    def _recorder(self, step: _Step, notify: Callable[[], object] = bool) -> Recorder:
        log = step.log

        def record(place: Place, slot: str, gradient: Any) -> None:
            if self.is_compiling() or log.closed or gradient is None:
                return
            try:
                notify()
                sketch = self.tensors.sketch(gradient) if self.may_read() else None
                if sketch is not None:
                    log.record(place.module, "gradient", slot, place.step, sketch)
            except Exception as error:
                log.failed(error)

        return record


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
