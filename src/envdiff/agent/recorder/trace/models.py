"""Naming the job's models, and the modules in them, without leaving a mark on either."""

from __future__ import annotations

import sys
import threading
import weakref
from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .framework import Framework

MAX_MODELS_OF_A_TYPE = 100
_MAX_FRAMES = 40
# The classes of torch that only compile or distribute a model, and the child that each keeps it in.
WRAPPERS = {
    "OptimizedModule": "_orig_mod",
    "DistributedDataParallel": "module",
    "DataParallel": "module",
    "FullyShardedDataParallel": "_fsdp_wrapped_module",
    "ActivationWrapper": "_checkpoint_wrapped_module",
}


class Entry(NamedTuple):
    """A module that the job calls from outside any other: a model, or a part of one."""

    model: str
    name: str


class Models:
    def __init__(self, framework: Framework) -> None:
        self._framework = framework
        self._entries: dict[int, tuple[weakref.ref[Any], Entry]] = {}
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def entry(self, module: Any) -> Entry | None:
        """None for what is made anew in every step, such as the 101st loss."""
        if self._known(module) is None and self._counts[self._type(module)] < MAX_MODELS_OF_A_TYPE:
            with self._lock:
                if self._known(module) is None:
                    self._register(self._owner(module))
        return self._known(module)

    def named_modules(self, model: Any, prefix: str = "") -> list[tuple[str, Any]]:
        """Each module once, under the name that it would have without any wrapper."""
        found: dict[int, tuple[str, Any]] = {}

        def visit(name: str, module: Any) -> None:
            module = self._framework.unwrap(module)
            if id(module) not in found:
                found[id(module)] = name, module
                for key, child in self._framework.children(module):
                    visit(join(name, key), child)

        visit(prefix, model)
        return list(found.values())

    def _type(self, module: Any) -> str:
        return self._framework.type_of(module).__name__

    def _known(self, module: Any) -> Entry | None:
        reference, entry = self._entries.get(id(module), (None, None))
        return entry if reference is not None and reference() is module else None

    def _register(self, model: Any) -> None:
        known = self._known(model)
        if known is None:
            kind = self._type(model)
            self._counts[kind] += 1
            count = self._counts[kind]
            known = Entry(kind if count == 1 else f"{kind}#{count}", "")
        for name, module in self.named_modules(model, known.name):
            if self._known(module) is None:
                self._entries[id(module)] = weakref.ref(module), Entry(known.model, name)

    def _owner(self, module: Any) -> Any:
        """The model whose method, such as ``generate`` or ``forward``, is calling this module."""
        frame: Any = sys._getframe()
        for _ in range(_MAX_FRAMES):
            frame = frame.f_back
            if frame is None:
                break
            if frame.f_code.co_varnames[:1] == ("self",):
                caller: Any = frame.f_locals.get("self")
                if isinstance(caller, self._framework.module_class) and any(
                    part is module for _, part in self.named_modules(caller)
                ):
                    module = self._framework.unwrap(caller)
        return module


def join(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix and name else prefix or name
