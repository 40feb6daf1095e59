"""Naming the job's models, and the modules in them, without leaving a mark on either."""

from __future__ import annotations

import sys
import threading
import weakref
from collections import Counter
from typing import Any, NamedTuple

from .sketch import Sketch

MAX_MODELS_OF_A_TYPE = 100
_MAX_FRAMES = 40


class Entry(NamedTuple):
    """A module that the job calls from outside any other: a model, or a part of one."""

    model: str
    name: str
    weights: dict[str, tuple[object, Sketch]]
    """The last stamp and sketch of each weight."""
    hooks: list[Any]


class Models:
    def __init__(self, module_class: type) -> None:
        self._module_class = module_class
        self._entries: dict[int, tuple[weakref.ref[Any], Entry]] = {}
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def entry(self, module: Any) -> Entry | None:
        """None for what is made anew in every step: DataParallel's replicas, or the 101st loss."""
        if vars(module).get("_is_replica"):
            return None
        entry = self._known(module)
        if entry is not None:
            return entry
        if self._counts[type_name(module)] >= MAX_MODELS_OF_A_TYPE:
            return None
        with self._lock:
            if self._known(module) is None:
                self._register(self._owner(module))
        return self._known(module)

    def _known(self, module: Any) -> Entry | None:
        reference, entry = self._entries.get(id(module), (None, None))
        return entry if reference is not None and reference() is module else None

    def _register(self, model: Any) -> None:
        known = self._known(model)
        if known is None:
            kind = type_name(model)
            self._counts[kind] += 1
            count = self._counts[kind]
            known = Entry(kind if count == 1 else f"{kind}#{count}", "", {}, [])
        for name, module in named_modules(model):
            if self._known(module) is None:
                entry = Entry(known.model, join(known.name, name), {}, [])
                self._entries[id(module)] = weakref.ref(module), entry

    def _owner(self, module: Any) -> Any:
        """The model whose method, such as ``generate`` or ``forward``, is calling this module."""
        frame: Any = sys._getframe()
        for _ in range(_MAX_FRAMES):
            frame = frame.f_back
            if frame is None:
                break
            if frame.f_code.co_varnames[:1] == ("self",):
                caller: Any = frame.f_locals.get("self")
                if isinstance(caller, self._module_class) and _holds(caller, module):
                    module = caller
        return module


def _holds(model: Any, module: Any) -> bool:
    return any(part is module for _, part in named_modules(model))


def named_modules(model: Any) -> list[tuple[str, Any]]:
    """Each module once, under the name that it would have without torch.compile's wrappers."""
    found: dict[int, tuple[str, Any]] = {}

    def visit(name: str, module: Any) -> None:
        if module is not None and id(module) not in found:
            found[id(module)] = name, module
            for key, child in vars(module).get("_modules", {}).items():
                visit(name if key == "_orig_mod" else join(name, key), child)

    visit("", model)
    return list(found.values())


def type_name(module: Any) -> str:
    children = vars(module).get("_modules", {})  # a TorchScript module's is no dict
    is_compiled = "_orig_mod" in children
    return type(children["_orig_mod"] if is_compiled else module).__name__


def join(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix and name else prefix or name
