"""Tracing the modules of Flax's two interfaces, Linen and NNX."""

from __future__ import annotations

import functools
import sys
from typing import Any, Iterable

from ..framework import Call, Framework, Place
from ..models import Entry

_MAX_DEPTH = 3


class _Flax(Framework):
    def is_array(self, value: object) -> bool:
        return isinstance(value, (sys.modules["jax"].Array, sys.modules["numpy"].ndarray))


class Linen(_Flax):
    """Its modules are made anew for each call, and know their own path and variables."""

    def __init__(self, linen: Any) -> None:
        self.module_class = linen.Module
        original = linen.Module._call_wrapped_method

        @functools.wraps(original)
        def call(module: Any, method: Any, args: Any, kwargs: Any) -> Any:
            name = getattr(method, "__name__", "")
            is_layer = name == "__call__" or not (name == "setup" or self.thread.inside)
            if not is_layer or module.scope is None or module.scope.get_flag("initializing", False):
                return original(module, method, args, kwargs)
            with Call(self, module, args, kwargs) as recording:
                return recording.returns(original(module, method, args, kwargs))

        linen.Module._call_wrapped_method = call

    def entry(self, module: Any) -> Entry | None:
        return Entry(type(module).__name__, ".".join(module.scope.path))

    def name_of(self, module: Any, caller: Place | None) -> str:
        return ".".join(module.scope.path)

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return ()

    def weights(self, module: Any, is_running: bool) -> Iterable[tuple[str, Any]] | None:
        # Not through module.variables, which would add empty collections to the job's own.
        root, path = module.scope.root, module.scope.path
        found = []
        for variables in root._variables.values():
            for key in path:
                variables = variables.get(key, {})
            for name, variable in variables.items():
                variable = getattr(variable, "value", variable)  # boxed with its partitioning
                if self.is_array(variable):
                    found.append((name, variable))
        return found


class Nnx(_Flax):
    """Each class has its own ``__call__``, so each is wrapped, those defined later too."""

    def __init__(self, nnx: Any) -> None:
        self._variable = nnx.Variable
        base: Any = nnx.Module
        self.module_class = base
        for kind in _subclasses(base):
            self._wrap(kind)
        own = vars(base).get("__init_subclass__")

        def defined(kind: Any, /, **options: Any) -> None:
            inherited = super(base, kind).__init_subclass__
            (own.__get__(None, kind) if own else inherited)(**options)
            self._wrap(kind)

        base.__init_subclass__ = classmethod(defined)

    def _wrap(self, kind: Any) -> None:
        original = vars(kind).get("__call__")
        if not isinstance(original, type(_subclasses)):
            return

        @functools.wraps(original)
        def call(module: Any, /, *args: Any, **kwargs: Any) -> Any:
            with Call(self, module, args, kwargs) as recording:
                return recording.returns(original(module, *args, **kwargs))

        kind.__call__ = call

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        return [item for item in _attributes(module) if isinstance(item[1], self.module_class)]

    def weights(self, module: Any, is_running: bool) -> Iterable[tuple[str, Any]] | None:
        return [(name, _raw(v)) for name, v in _attributes(module) if isinstance(v, self._variable)]


def _raw(variable: Any) -> Any:
    # The type's attribute, since a variable passes unknown ones on to its array.
    return (
        variable.get_raw_value() if hasattr(type(variable), "get_raw_value") else variable.raw_value
    )


def _attributes(module: Any) -> list[tuple[str, Any]]:
    """With what lies in plain containers, where older releases keep layers."""
    found = list(vars(module).items())
    for name, value in found:
        if type(value) in (list, tuple, dict) and name.count(".") < _MAX_DEPTH:
            items = value.items() if type(value) is dict else enumerate(value)
            found += [(f"{name}.{key}", item) for key, item in items]
    return found


def _subclasses(kind: Any) -> set[type]:
    return {each for child in kind.__subclasses__() for each in (child, *_subclasses(child))}
