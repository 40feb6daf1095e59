"""Seeing imports and calls without changing what they do."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Callable

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_AGENT = os.path.dirname(__file__)
_ending: dict[str, object] = {}


def attempt(function: Callable[..., Any], *arguments: object) -> Any:
    """Nothing that goes wrong in the recorder may reach the job."""
    try:
        return function(*arguments)
    except Exception:
        return None


def is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file


def is_own_code(file: str) -> bool:
    """Whether a file is the job's, and not of a package, the standard library or envdiff."""
    return not is_installed(file) and not file.startswith((_STANDARD_LIBRARY, "<frozen", _AGENT))


def own_place(frame: FrameType | None) -> tuple[str, int] | None:
    """The file and line of the job's own code that led to a frame."""
    while frame is not None and not is_own_code(frame.f_code.co_filename):
        frame = frame.f_back
    return None if frame is None else (frame.f_code.co_filename, frame.f_lineno)


def namespace(module: object) -> dict[str, Any]:
    """A module's globals, without waking one that loads lazily."""
    found = attempt(object.__getattribute__, module, "__dict__")
    return found if isinstance(found, dict) else {}


class ImportWatcher:
    """First on ``sys.meta_path``. It finds nothing itself."""

    def __init__(self, on_import: Callable[[str, FrameType], None]) -> None:
        self._on_import = on_import
        self._callbacks: dict[str, list[Callable[[Any], None]]] = {}
        self._searching: set[str] = set()

    def after_import(self, name: str, callback: Callable[[Any], None]) -> None:
        if name in sys.modules:
            attempt(callback, sys.modules[name])
        else:
            self._callbacks.setdefault(name, []).append(callback)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        attempt(self._on_import, name, sys._getframe().f_back)
        if name not in self._callbacks or name in self._searching:
            return None
        self._searching.add(name)
        try:
            for finder in list(sys.meta_path):
                spec = (
                    finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                )
                if spec is not None:
                    attempt(self._follow, name, spec.loader)
                    return spec
            return None
        finally:
            self._searching.discard(name)

    def invalidate_caches(self) -> None:
        pass

    def _follow(self, name: str, loader: Any) -> None:
        """The loader stays the same object, since libraries go by its type."""
        execute = loader.exec_module

        def exec_module(module: Any) -> None:
            is_awaited = namespace(module).get("__name__") == name
            execute(module)
            if is_awaited:
                attempt(delattr, loader, "exec_module")
                for callback in self._callbacks.pop(name, ()):
                    attempt(callback, sys.modules.get(name, module))

        if not isinstance(loader, type):
            loader.exec_module = exec_module


def when_import_ends(name: str, callback: Callable[[], None]) -> None:
    """For an import that is under way. Python drops the module's lock as it ends, and watching
    that, unlike wrapping the loader, puts no frame of ours in tracebacks and warnings."""
    lock = sys.modules["_frozen_importlib"]._module_locks[name]
    _ending[name] = type(lock)(lock(), lambda reference: attempt(callback))


def after_call(module: Any, path: str, observe: Callable[..., None]) -> None:
    """Have ``observe(caller, arguments, keywords)`` follow each call of a module's function."""
    *owners, name = path.split(".")
    owner = getattr(module, owners[0]) if owners else module
    function = getattr(owner, name)

    def observed(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        attempt(observe, sys._getframe().f_back, arguments, keywords)
        return result

    vars(observed).update(namespace(function), __wrapped__=function)
    # Under these names it can be pickled, as a worker's initialiser is.
    observed.__module__, observed.__qualname__, observed.__name__ = module.__name__, path, name
    observed.__doc__ = function.__doc__
    setattr(owner, name, observed)
