"""What a call calls, by the name that its library's docs give it."""

from __future__ import annotations

import sys

from ..hooks import namespace
from ..sources import is_installed, is_own_code
from .scopes import Observer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FUNCTION = type(lambda: 0)
_METHODS = (type(Observer.__init__.__get__(0)), type(len), type(object().__eq__))
# They show, configure or describe, and so differ between machines that compute alike.
_IGNORED = tuple(
    """logging. warnings. argparse. tqdm. rich. matplotlib. seaborn. plotly. IPython. pytest.
    _pytest. platform. sys. importlib. inspect. pathlib. os.path.j os.cpu_count os.sched_ io. str.
    bytes. list.append list.extend dict. set.add threadpoolctl. multiprocessing.cpu_count
    multiprocessing.context.BaseContext.cpu_count torch.get_num_threads _io. torch.cuda.is_
    torch.cuda.get_ torch.cuda.device""".split()  # noqa: SIM905
)
_UNINITIALISED = ("empty", "empty_like", "new_empty", "ndarray", "empty_strided")


def receiver_of(function: Any) -> object:
    """The object that a call works on, as ``model`` in ``model.fit`` and ``model(x)``."""
    if type(function) in _METHODS:
        return function.__self__
    return None if _is_routine(function) else function


def is_own(function: Any) -> bool:
    function = function.__func__ if type(function) is _METHODS[0] else function
    if type(function) is not _FUNCTION:
        return False
    return any(isinstance(value, Observer) for value in function.__code__.co_consts)


def is_ignored(name: str) -> bool:
    return name.startswith(_IGNORED) or name.rpartition(".")[2] in _UNINITIALISED


def name_of(function: Any, spelled: str, imports: dict[str, str]) -> str:
    root, dot, rest = spelled.partition(".")
    if imports.get(root):
        return imports[root] + dot + rest
    receiver = receiver_of(function)
    if receiver is None or isinstance(receiver, type(sys)):
        return _public_name(function) if _is_routine(function) else spelled
    owner = _public_name(receiver if issubclass(type(receiver), type) else type(receiver))
    if receiver is function:
        return owner
    method = getattr(function, "__func__", function)
    return f"{owner}.{method.__name__ if _is_routine(method) else spelled.rpartition('.')[2]}"


def package_named(name: str) -> str:
    """The top-level module of a callee's name, ``python`` for its own, and none for the job's."""
    root = name.partition(".")[0]
    if root not in sys.modules:
        return "python" if root in vars(sys.modules["builtins"]) else ""
    file = namespace(sys.modules[root]).get("__file__") or "<frozen>"
    return root if is_installed(file) else "" if is_own_code(file) else "python"


def package_of(value: object) -> str:
    return package_named(str(type(value).__module__))


def _is_routine(function: object) -> bool:
    kind = type(function)
    return issubclass(kind, (type, _FUNCTION, *_METHODS)) or kind.__name__ == "ufunc"


def _public_name(definition: Any) -> str:
    """With the shortest module that offers it."""
    module, name = getattr(definition, "__module__", None) or "", definition.__name__
    if module in ("", "builtins", "__main__", "__mp_main__"):
        return str(name)
    parts = module.split(".")
    parents = (".".join(parts[:count]) for count in range(1, len(parts)))
    offering = (m for m in parents if namespace(sys.modules.get(m)).get(name) is definition)
    return f"{next(offering, module)}.{name}"
