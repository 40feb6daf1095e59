"""Tracing the layers of Keras 3, on any backend."""

from __future__ import annotations

import functools
import sys
from typing import Any, Callable, Iterable

from ...hooks import attempt
from ..framework import Call, Framework
from ..models import join


class Keras(Framework):
    def __init__(self, keras: Any) -> None:
        self._keras = keras
        self.module_class = keras.layers.Layer
        self._backend = keras.backend.backend() if keras.__version__[0] != "2" else None
        if self._backend is None:
            return
        if self._backend == "torch":
            self.is_compiling = sys.modules["torch"].compiler.is_compiling
        keras.layers.Layer.__call__ = self._wrap(keras.layers.Layer.__call__)
        for method in ("predict", "predict_on_batch", "fit"):
            setattr(keras.Model, method, self._wrap_compiled(getattr(keras.Model, method)))

    def _wrap(self, original: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(original)
        def call(layer: Any, /, *args: Any, **kwargs: Any) -> Any:
            if self.is_compiling() or self._is_building(args, kwargs):
                return original(layer, *args, **kwargs)
            with Call(self, layer, args, kwargs) as recording:
                return recording.returns(original(layer, *args, **kwargs))

        call.autograph_info__ = None  # type: ignore[attr-defined]
        return call

    def _wrap_compiled(self, original: Callable[..., Any]) -> Callable[..., Any]:
        """Where a method compiles the model, it is one step. That of ``fit`` gives the weights."""

        @functools.wraps(original)
        def method(model: Any, /, *args: Any, **kwargs: Any) -> Any:
            if self._backend == "torch" or model.run_eagerly:
                return original(model, *args, **kwargs)
            with Call(self, model, args, kwargs) as recording:
                if original.__name__ != "fit":
                    return recording.returns(original(model, *args, **kwargs))
                if recording.is_recorded:
                    recording.step.unread.clear()  # or they would be read after training
                history = original(model, *args, **kwargs)
                recording.returns(attempt(self._all_weights, model))
                return history

        return method

    def _all_weights(self, model: Any) -> dict[str, Any]:
        layers = self.models.named_modules(model)
        return {join(n, s): w for n, layer in layers for s, w in self.weights(layer, True) or ()}

    def _is_building(self, args: Any, kwargs: Any) -> bool:
        """Keras works out shapes by calling layers on placeholders."""
        keras = self._keras
        return keras.src.backend.common.in_symbolic_scope() or any(
            isinstance(value, keras.KerasTensor) for value in keras.tree.flatten((args, kwargs))
        )

    def obstacle(self) -> str | None:
        if self._backend == "tensorflow" and not sys.modules["tensorflow"].executing_eagerly():
            return "under tf.function"
        return super().obstacle()

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return [(layer.name, layer) for layer in module._layers]

    def weights(self, module: Any, is_running: bool) -> Iterable[tuple[str, Any]] | None:
        variables = (*module._trainable_variables, *module._non_trainable_variables)
        return [(variable.name, variable.value) for variable in variables] if module.built else None

    def is_array(self, value: object) -> bool:
        return bool(self._backend) and (
            self._keras.ops.is_tensor(value) or isinstance(value, sys.modules["numpy"].ndarray)
        )

    def on_host(self, array: Any) -> Any:
        # A copy, since torch can't resize a tensor that numpy has seen.
        copy = array.detach().clone() if hasattr(array, "detach") else array
        return self._keras.ops.convert_to_numpy(copy)
