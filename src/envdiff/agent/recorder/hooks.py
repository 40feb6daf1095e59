"""Seeing imports and calls without changing what they do."""

from __future__ import annotations

import os
import sys
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Callable

AGENT = os.path.dirname(os.path.dirname(__file__)) + os.sep
_audited: dict[str, Callable[..., None]] = {}
_ending: dict[str, object] = {}


def attempt(function: Callable[..., Any], *arguments: object) -> Any:
    """Nothing that goes wrong in the recorder may reach the job."""
    try:
        return function(*arguments)
    except Exception:
        return None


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


class Call:
    """An intercepted call that has ended. Its ``outcome`` is the result, or the exception."""

    def __init__(
        self, caller: FrameType | None, arguments: Any, keywords: Any, outcome: Any, started: float
    ) -> None:
        self.caller = caller
        self.arguments = arguments
        self.keywords = keywords
        self.outcome = outcome
        self.has_raised = isinstance(outcome, BaseException)
        self.seconds = monotonic() - started


def intercept(
    module: Any,
    path: str,
    observe: Callable[[Call], None] | None = None,
    prepare: Callable[[tuple[Any, ...], dict[str, Any]], Any] | None = None,
) -> None:
    """Have ``observe`` follow each call of a module's function. ``prepare`` comes before it, and
    may return other arguments and keywords."""
    *owners, name = path.split(".")
    owner = getattr(module, owners[0]) if owners else module
    function = getattr(owner, name)

    def call(*arguments: Any, **keywords: Any) -> Any:
        if prepare is not None:
            arguments, keywords = attempt(prepare, arguments, keywords) or (arguments, keywords)
        started = monotonic()
        try:
            result = function(*arguments, **keywords)
        except BaseException as error:
            if observe is not None:
                attempt(observe, Call(sys._getframe().f_back, arguments, keywords, error, started))
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        if observe is not None:
            attempt(observe, Call(sys._getframe().f_back, arguments, keywords, result, started))
        return result

    wrapper: Any = call
    if hasattr(function, "__self__") or not (owners or type(function) is type(call)):
        wrapper = type(name, (_Unbound,), {"__call__": staticmethod(call)})()
    vars(wrapper).update(namespace(function), __wrapped__=function)
    # Under these names it can be pickled, as a worker's initialiser is.
    wrapper.__module__, wrapper.__qualname__, wrapper.__name__ = module.__name__, path, name
    wrapper.__doc__ = function.__doc__
    setattr(owner, name, wrapper)


def on_audit(event: str, handle: Callable[..., None]) -> None:
    """``handle`` gets the caller and the event's arguments, unless the recorder is the caller."""
    if not _audited:
        sys.addaudithook(_audit)
    _audited[event] = handle


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _audited:
        caller = sys._getframe().f_back
        if caller is None or not caller.f_code.co_filename.startswith(AGENT):
            attempt(_audited[event], caller, *arguments)


def after_variable_changes(observe: Callable[[str, str | None, FrameType | None], None]) -> None:
    """``observe`` gets the name, the new value and the caller."""

    def changed(call: Call) -> None:
        name, *value = map(os.fsdecode, call.arguments)
        if not call.has_raised:
            observe(name, value[0] if value else None, call.caller)

    for function in ("putenv", "unsetenv"):
        intercept(os, function, changed)
        if hasattr(os.environ, function):  # Python 3.8
            setattr(os.environ, function, getattr(os, function))


class _Unbound:
    """Stands for a compiled function or a bound method, neither of which a class makes a method."""

    __wrapped__: Any

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return type(self.__wrapped__)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)

    def __eq__(self, other: object) -> bool:
        return self is other or bool(self.__wrapped__ == other)

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __reduce__(self) -> str:
        return str(self.__qualname__)
