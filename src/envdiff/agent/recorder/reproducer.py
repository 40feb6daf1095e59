"""Saving one call as Python source and plain arrays, so that it can be made without the job.

A pickle would tie the inputs to the releases that wrote it, and nobody could read it before
running it. So an object is written as the calls that made it, and failing that as its state.
Whatever has no source raises ``TypeError``.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import sys
import weakref
from typing import Any, Sequence

from ..shared.redact import is_secret_name
from .calls.ownership import is_users
from .writers import estimator, kinds_of, writer_of

RECIPES, ARRAYS = "call.json", "arrays.npz"

_MOST_CHARACTERS = 1_000_000
_MOST_BYTES = 2 << 30
_MOST_STEPS = 20
_SLOW_STEP_NANOSECONDS = 5e9
_FEW = 16
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//"}
_OPERATORS.update(mod="%", pow="**", matmul="@")
_METHODS = (type(json.JSONDecoder().decode), type(len), type(object().__eq__))
_HOMES = ("numpy", "scipy.special", "torch.nn.functional", "math", "builtins")


class _History:
    """The call that made an object, then the methods that changed it, by name."""

    def __init__(self, thing: object) -> None:
        key = id(thing)
        self._watch = weakref.ref(thing, lambda _: _histories.pop(key, None))
        self.steps: list[tuple[Any, Sequence[object], Any]] = []
        self.attributes = 0


_histories: dict[int, _History] = {}


def remember(function: Any, arguments: Any, keywords: Any, result: Any, nanoseconds: int) -> None:
    """For each call of a library that comes before the one to save."""
    thing, history = _receiver(function), None
    if hasattr(result, "__dict__") and not (writer_of(result) or result is thing):
        if id(result) not in _histories:
            thing, history = result, _histories.setdefault(id(result), _History(result))
    elif known := _histories.get(id(thing)):
        is_changed = result is None or result is thing or len(vars(thing)) != known.attributes
        function, history = function.__name__, known if is_changed else None
    if history:
        history.steps.append((function, arguments, keywords))
        history.attributes = len(vars(thing))
        if nanoseconds > _SLOW_STEP_NANOSECONDS or len(history.steps) > _MOST_STEPS:
            del _histories[id(thing)]


def save(folder: str, function: Any, arguments: Sequence[object], keywords: Any) -> None:
    """Write one recipe or two, the better first. Only running them tells which is faithful."""
    recipes: list[dict[str, Any]] = []
    arrays: dict[int, tuple[str, Any]] = {}
    for histories in (_histories, {}):
        source = Source(histories, arrays)
        with contextlib.suppress(TypeError, AttributeError, RecursionError):
            recipes.append(source.recipe(function, arguments, keywords))
            if not source.is_replayed:
                break
    if not recipes:
        raise TypeError("the call has no source")
    if arrays:
        sys.modules["numpy"].savez(os.path.join(folder, ARRAYS), **dict(arrays.values()))
    with open(os.path.join(folder, RECIPES), "w", encoding="utf-8") as file:
        json.dump(recipes, file)


class Source:
    def __init__(self, histories: dict[int, _History], saved: dict[int, tuple[str, Any]]) -> None:
        self.is_replayed = False
        self._histories, self._saved = histories, saved
        self._imports: set[str] = set()
        self._lines: list[str] = []
        self._arrays: dict[str, Any] = {}
        self._names: dict[int, tuple[str, object]] = {}
        self._open: dict[int, object] = {}

    def recipe(self, function: Any, arguments: Sequence[object], keywords: Any) -> dict[str, Any]:
        receiver = _receiver(function)
        is_operator = getattr(function, "__module__", None) == "_operator"
        if not is_operator:
            self._named(function if receiver is None else receiver, "subject")
        for number, value in enumerate(arguments):
            self._named(value, f"x{number}")
        if is_operator:
            words = (f"({w})" if w[0] == "-" else w for w in map(self.of, arguments))
            call = f" {_OPERATORS[function.__name__]} ".join(words)
        else:
            call = self.call(function, *arguments, **keywords)
        return {
            "imports": sorted(self._imports),
            "inputs": self._lines,
            "call": call,
            "generators": _generators(self._imports),
            "arrays": {name: _outline(array) for name, array in self._arrays.items()},
        }

    def _named(self, value: object, name: str) -> None:
        """What is passed twice stays one, also if transposed: numpy multiplies those otherwise."""
        twin = next((n for n, other in self._names.values() if _is_transposed(value, other)), "")
        text = f"{twin}.T" if twin else self.of(value, name)
        if twin or "(" in text or "data[" in text or len(text) >= 40:
            self.assign(value, name, text)

    def assign(self, value: object, name: str, text: str) -> str:
        name = name or f"{type(value).__name__.lower().strip('_')}{len(self._names)}_"
        self._lines.append(f"{name} = {text}")
        self._names[id(value)] = (name, value)
        return name

    def of(self, value: Any, name: str = "") -> str:
        """``name`` is for a value that takes statements to make."""
        if id(value) in self._names:
            return self._names[id(value)][0]
        if id(value) in self._open:
            raise TypeError("it holds itself")
        self._open[id(value)] = value
        writer = writer_of(value) or Source._rebuilt
        text = self._plain(value) or self._by_name(value) or self._replayed(value, name)
        text = text or writer(self, value)
        del self._open[id(value)]
        if len(text) > _MOST_CHARACTERS:
            raise TypeError("too large")
        return text

    def call(self, function: Any, /, *arguments: object, **keywords: object) -> str:
        receiver = _receiver(function)
        callee = (
            self.of(function) if receiver is None else f"{self.of(receiver)}.{function.__name__}"
        )
        words = [*map(self.of, arguments), *(f"{k}={self._at(k, v)}" for k, v in keywords.items())]
        return f"{callee}({', '.join(words)})"

    def _at(self, key: object, value: object) -> str:
        if isinstance(key, str) and isinstance(value, (str, bytes)) and is_secret_name(key):
            raise TypeError("it may be a secret")
        return self.of(value)

    def _plain(self, value: Any) -> str | None:
        kind = type(value)
        if kind in (float, complex) and not math.isfinite(abs(value)):
            return f'{kind.__name__}("{value}")'
        # What loaded a folder would look for it elsewhere, and might download a namesake.
        exists = os.path.exists if self.is_replayed else os.path.isfile
        if kind is str and ("://" in value or os.path.isabs(value) or exists(value)):
            raise TypeError("it names the user's files or servers")
        if kind in (type(None), type(...), bool, int, float, complex, str, bytes, range, slice):
            return repr(value)
        if kind is dict:
            items = ", ".join(f"{self.of(k)}: {self._at(k, v)}" for k, v in value.items())
            return f"{{{items}}}"
        if kind not in (list, tuple):
            return None
        is_numeric = len(value) > _FEW and set(map(type, value)) in ({float}, {int})
        if is_numeric and "numpy" in sys.modules:
            items = f"{self.array(sys.modules['numpy'].array(value))}.tolist()"
            return items if kind is list else f"tuple({items})"
        items = ", ".join(map(self.of, value))
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"

    def _by_name(self, value: Any) -> str | None:
        """A function, a class or a constant, in the shortest public module that offers it."""
        home, word = (getattr(value, key, "") for key in ("__module__", "__name__"))
        pieces = home.split(".") if isinstance(home, str) else []
        names = [*(".".join(pieces[: n + 1]) for n in range(len(pieces))), *_HOMES]
        for name in sorted(filter(sys.modules.get, names), key=lambda name: "._" in name):
            module = sys.modules[name]
            file = getattr(module, "__file__", None)
            if name == "__main__" or (file and is_users(file)):
                raise TypeError("it is the user's own code")
            # A module may offer more than it holds, and load that when asked.
            offered = [word] if isinstance(word, str) and word in dir(module) else []
            offered = [k for k in offered if getattr(module, k, None) is value]
            offered += [k for k, v in list(vars(module).items()) if v is value]
            if offered:
                return self.within(name, offered[0])
        return None

    def within(self, module: str, name: str) -> str:
        if module != "builtins":
            self._imports.add(module)
        return name if module == "builtins" else f"{module}.{name}"

    def array(self, array: Any) -> str:
        if array.dtype.hasobject:
            return f"{self.within('numpy', 'array')}({self.of(array.tolist())}, dtype=object)"
        if array.nbytes + sum(each.nbytes for _, each in self._saved.values()) > _MOST_BYTES:
            raise TypeError("too large")
        name, _ = self._saved.setdefault(id(array), (f"a{len(self._saved)}", array))
        self._arrays[name] = array
        self._imports.add("numpy")
        return f'data["{name}"]'

    def _replayed(self, value: Any, name: str) -> str | None:
        if id(value) not in self._histories:
            return None
        self.is_replayed = True
        (maker, arguments, keywords), *changes = self._histories[id(value)].steps
        name = self.assign(value, name, self.call(maker, *arguments, **keywords))
        # A layer's weights were drawn or trained, and the outermost holds them all.
        if [each for each in self._open.values() if "torch.Module" in kinds_of(each)] == [value]:
            weights = dict(value.state_dict())
            changes += [("load_state_dict", [weights], {}), ("train", [value.training], {})]
        for method, arguments, keywords in changes:
            self._lines.append(self.call(getattr(value, method), *arguments, **keywords))
        return name

    def _rebuilt(self, value: Any) -> str:
        """As ``copy`` would rebuild it."""
        if "sklearn.BaseEstimator" in kinds_of(value):
            return estimator(self, value)
        reduced: Any = (*value.__reduce_ex__(2), None, None, None)
        make, arguments, state, items, entries = reduced[:5]
        if getattr(make, "__name__", "") == "__newobj__":
            text = f"{self.of(arguments[0])}.__new__({', '.join(map(self.of, arguments))})"
        else:
            text = self.call(make, *arguments)
        if items is not None or entries is not None:
            contents = list(items) if items is not None else dict(entries)
            text = f"restore({text}, None, {self.of(contents)})"
        return text if state is None else f"restore({text}, {self.of(state)})"


def _receiver(function: Any) -> Any:
    receiver = function.__self__ if type(function) in _METHODS else None
    is_function = isinstance(receiver, type(sys)) or type(receiver).__name__ == "PyCapsule"
    return None if is_function else receiver


def _is_transposed(a: Any, b: Any) -> bool:
    are_matrices = kinds_of(a)[0] == kinds_of(b)[0] == "numpy.ndarray" and a.ndim == 2
    return bool(are_matrices and a is not b and a.T.__array_interface__ == b.__array_interface__)


def _generators(imports: set[str]) -> dict[str, list[str]]:
    """For a call that draws from global generators: source that restores each, or seeds it."""
    found = {}
    if random := sys.modules.get("random"):
        found["random"] = [f"random.setstate({random.getstate()})", "random.seed(0)"]
    if random := sys.modules.get("numpy.random"):
        kind, key, *rest = random.get_state()
        state = (kind, key.tolist(), *rest)
        found["numpy"] = [f"numpy.random.set_state({state})", "numpy.random.seed(0)"]
    if any(name.partition(".")[0] == "torch" for name in imports):
        octets = f"torch.ByteTensor({sys.modules['torch'].get_rng_state().tolist()})"
        found["torch"] = [f"torch.set_rng_state({octets})", "torch.manual_seed(0)"]
    return found


def _outline(array: Any) -> dict[str, Any]:
    """Enough to generate its like."""
    is_counted = array.dtype.kind in "biu" and array.size
    return {
        "shape": array.shape,
        "dtype": array.dtype.name,
        "fortran": array.flags.f_contiguous and not array.flags.c_contiguous,
        "below": min(max(int(array.max()), 1) + 1, 256) if is_counted else 2,
    }
