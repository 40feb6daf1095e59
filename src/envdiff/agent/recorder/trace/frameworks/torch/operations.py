"""Recording the torch functions that modules call, with a function mode that only looks."""

from __future__ import annotations

import sys
import threading
from typing import Any, Callable

from ....hooks import attempt
from ...framework import Step
from ...settings import setting_text
from .tensors import checksum, torch, type_name

# These only lay values out anew, or give ones that mean nothing yet.
_UNTOLD = frozenset(
    """__get__ __set__ chunk clone contiguous detach empty empty_like expand expand_as flatten
    new_empty permute reshape reshape_as split squeeze t transpose unbind unflatten unsqueeze view
    view_as""".split()  # noqa: SIM905
)
_POSITIONAL = {"scaled_dot_product_attention": {3: "attn_mask", 4: "dropout_p", 5: "is_causal"}}
_hiding: list[object] = []
"""One item for each step, of any thread, whose mode is hidden from fused paths."""
_lock = threading.Lock()


def follow_operations(step: Step) -> list[Callable[[], object]]:
    """Gives what ends it. Dynamo would compile anew for a mode, so a job that uses it gets none."""
    backends = getattr(sys.modules.get("torch._dynamo.eval_frame"), "cached_backends", {})
    if any(backends.values()) or not hasattr(getattr(torch, "compiler", None), "is_compiling"):
        return []
    mode = _Operations(step).__enter__()
    cleanups: list[Callable[[], object]] = [lambda: mode.__exit__(None, None, None)]
    if any(isinstance(module, torch.nn.MultiheadAttention) for _, module in step.modules):
        cleanups.append(_keep_fused_paths())
    return cleanups


class _Operations(getattr(torch.overrides, "TorchFunctionMode", object)):  # type: ignore[misc]
    def __init__(self, step: Step) -> None:
        self.step = step

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if not torch.compiler.is_compiling():
            attempt(self.record, getattr(func, "__name__", ""), args, kwargs or {}, result)
        return result

    def record(self, name: str, args: Any, kwargs: Any, result: Any) -> None:
        step = self.step
        if name in _UNTOLD or not step.is_detailed:
            return
        if name == "__setitem__":
            result = args[0]
        elif isinstance(result, tuple) and result:
            result = result[0]
        if type(result) is not torch.Tensor or step.calls[-1].framework.obstacle():
            return
        names = _POSITIONAL.get(name, {})
        given = {**{names.get(i, str(i)): value for i, value in enumerate(args)}, **kwargs}
        texts = ((key, self.text(value, result)) for key, value in given.items())
        arguments = tuple((key, text) for key, text in texts if text is not None)
        operation = name.strip("_"), arguments, type_name(result)
        module = step.calls[-1].place.module
        step.log.executed(module, step.number, operation, checksum(result))

    def text(self, value: Any, result: Any) -> str | None:
        """A table is a tensor of another shape than the result, as when broadcast."""
        if id(value) in self.step.read:
            return "self." + self.step.read[id(value)][0]
        if not isinstance(value, torch.Tensor):
            return setting_text(value)
        return "a tensor" if result.is_nested or value.shape == result.shape else "a table"


def _keep_fused_paths() -> Callable[[], None]:
    """torch's attention layers leave their fused path, and give other bits, if they see a mode."""
    overrides, original = torch.overrides, torch._C._has_torch_function

    def has_torch_function(arguments: Any) -> Any:
        if not isinstance(overrides._get_current_function_mode(), _Operations):
            return original(arguments)
        with overrides._pop_mode_temporarily():
            return original(arguments)

    def restore() -> None:
        with _lock:
            _hiding.remove(restore)
            if not _hiding:
                overrides.has_torch_function = original

    with _lock:
        _hiding.append(restore)
        overrides.has_torch_function = has_torch_function
    return restore
