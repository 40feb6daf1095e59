"""Saving one call as Python source and plain arrays, so that it can be made without the job.

A pickle would tie the inputs to the releases that wrote it, and nobody could read it before
running it. Whatever has no source raises ``TypeError``, and then nothing is saved.
"""

from __future__ import annotations

import json
import math
import os
import sys
from typing import Any, Sequence

from .calls.ownership import is_users

RECIPE, ARRAYS = "call.json", "arrays.npz"

_MOST_CHARACTERS = 1_000_000
_MOST_BYTES = 2 << 30
_FEW = 16
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//"}
_OPERATORS.update(mod="%", pow="**", matmul="@")
_METHODS = (type(json.JSONDecoder().decode), type(len), type(object().__eq__))
_HOMES = ("numpy", "scipy.special", "math", "builtins")


def save(folder: str, function: Any, arguments: Sequence[object], keywords: Any) -> None:
    source = _Source()
    words = [source.named(value, f"x{number}") for number, value in enumerate(arguments)]
    words += [f"{name}={source.named(value, f'{name}_')}" for name, value in keywords.items()]
    receiver = getattr(function, "__self__", None) if type(function) in _METHODS else None
    if getattr(function, "__module__", None) == "_operator":
        call = f" {_OPERATORS[function.__name__]} ".join(
            f"({w})" if w[0] == "-" else w for w in words
        )
    elif receiver is None or isinstance(receiver, type(sys)):
        call = f"{source.named(function, 'subject')}({', '.join(words)})"
    else:
        call = f"{source.named(receiver, 'subject')}.{function.__name__}({', '.join(words)})"
    if source.arrays:
        sys.modules["numpy"].savez(os.path.join(folder, ARRAYS), **source.arrays)
    recipe = {
        "imports": sorted(source.imports),
        "inputs": source.lines,
        "call": call,
        "generators": _generators(source.imports),
        "arrays": {name: _outline(array) for name, array in source.arrays.items()},
    }
    with open(os.path.join(folder, RECIPE), "w", encoding="utf-8") as file:
        json.dump(recipe, file)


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
        octets = sys.modules["torch"].get_rng_state().tolist()
        found["torch"] = [
            f"torch.set_rng_state(torch.ByteTensor({octets}))",
            "torch.manual_seed(0)",
        ]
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


class _Source:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.lines: list[str] = []
        self.arrays: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        self._open: set[int] = set()
        self._bytes = 0

    def named(self, value: object, name: str) -> str:
        """One object that is passed twice stays one: numpy multiplies such a pair otherwise."""
        if id(value) not in self._names:
            text = self.of(value)
            if "(" not in text and "data[" not in text and len(text) < 40:
                return text
            self.lines.append(f"{name} = {text}")
            self._names[id(value)] = name
        return self._names[id(value)]

    def of(self, value: Any) -> str:
        if id(value) in self._open:
            raise TypeError("it holds itself")
        self._open.add(id(value))
        text = self._plain(value) or self._by_name(value) or self._of_library(value)
        text = text or self._rebuilt(value)
        self._open.remove(id(value))
        if len(text) > _MOST_CHARACTERS:
            raise TypeError("too large")
        return text

    def _plain(self, value: Any) -> str | None:
        kind = type(value)
        if kind is float and not math.isfinite(value):
            return f'float("{value}")'
        if kind is str and ("://" in value or os.path.isabs(value) or os.path.isfile(value)):
            raise TypeError("it names the user's files or servers")
        if kind in (type(None), type(...), bool, int, float, complex, str, bytes, range, slice):
            return repr(value)
        if kind is dict:
            return "{" + ", ".join(f"{self.of(k)}: {self.of(v)}" for k, v in value.items()) + "}"
        if kind not in (list, tuple):
            return None
        is_numeric = len(value) > _FEW and set(map(type, value)) in ({float}, {int})
        if is_numeric and "numpy" in sys.modules:
            items = f"{self._array(sys.modules['numpy'].array(value))}.tolist()"
            return items if kind is list else f"tuple({items})"
        items = ", ".join(map(self.of, value))
        return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"

    def _by_name(self, value: Any) -> str | None:
        """A function, a class or a constant, in the shortest module of a library that offers it."""
        home = getattr(value, "__module__", None) or ""
        pieces = home.split(".") if isinstance(home, str) else []
        for name in (*(".".join(pieces[: n + 1]) for n in range(len(pieces))), *_HOMES):
            module = sys.modules.get(name)
            file = getattr(module, "__file__", None)
            if module is not None and (name == "__main__" or (file and is_users(file))):
                raise TypeError("it is the user's own code")
            offered = [k for k, v in list(getattr(module, "__dict__", {}).items()) if v is value]
            if offered:
                word = getattr(value, "__name__", "")
                return self._in(name, word if word in offered else offered[0])
        return None

    def _in(self, module: str, name: str) -> str:
        if module != "builtins":
            self.imports.add(module)
        return name if module == "builtins" else f"{module}.{name}"

    def _of_library(self, value: Any) -> str | None:
        for base in type(value).__mro__:
            kind = f"{base.__module__.partition('.')[0]}.{base.__name__}"
            if kind in _WRITERS and (base is type(value) or kind not in _EXACTLY):
                return str(_WRITERS[kind](self, value))
        return None

    def _array(self, array: Any) -> str:
        if array.dtype.hasobject:
            return f"{self._in('numpy', 'array')}({self.of(array.tolist())}, dtype=object)"
        self._bytes += array.nbytes
        if self._bytes > _MOST_BYTES:
            raise TypeError("too large")
        name = f"a{len(self.arrays)}"
        self.arrays[name] = array
        self.imports.add("numpy")
        return f'data["{name}"]'

    def _call(self, function: object, *arguments: object, **keywords: object) -> str:
        words = [*map(self.of, arguments), *(f"{k}={self.of(v)}" for k, v in keywords.items())]
        return f"{self.of(function)}({', '.join(words)})"

    def _series(self, series: Any) -> str:
        index = {} if _is_default(series.index) else {"index": series.index}
        return self._call(type(series), _column(series), **index, name=series.name)

    def _frame(self, frame: Any) -> str:
        index = {} if _is_default(frame.index) else {"index": frame.index}
        if len(set(frame.dtypes)) == 1 and not hasattr(frame.dtypes.iloc[0], "na_value"):
            return self._call(type(frame), frame.to_numpy(), **index, columns=list(frame))
        return self._call(type(frame), {name: _column(frame[name]) for name in frame}, **index)

    def _index(self, index: Any) -> str:
        return self._call(sys.modules["pandas"].Index, _column(index), name=index.name)

    def _sparse(self, matrix: Any) -> str:
        rows = matrix.tocsr()
        text = self._call(type(rows), (rows.data, rows.indices, rows.indptr), shape=rows.shape)
        return f"{text}.asformat({matrix.format!r})"

    def _tensor(self, tensor: Any) -> str:
        plain = tensor.detach().cpu()
        is_brain_float = str(plain.dtype) == "torch.bfloat16"
        array = self._array((plain.float() if is_brain_float else plain).numpy())
        text = f"{self._in('torch', 'from_numpy')}({array})" + ".bfloat16()" * is_brain_float
        text += "" if tensor.device.type == "cpu" else f".to({tensor.device.type!r})"
        return f"torch.nn.Parameter({text})" if type(tensor).__name__ == "Parameter" else text

    def _estimator(self, model: Any) -> str:
        """By its settings, which other releases take too, and then what it has learnt."""
        import inspect

        defaults = inspect.signature(type(model).__init__).parameters
        given = model.get_params(deep=False)
        settings = {
            k: v
            for k, v in given.items()
            if k not in defaults or repr(v) != repr(defaults[k].default)
        }
        learnt = {name: value for name, value in vars(model).items() if name not in given}
        text = self._call(type(model), **settings)
        is_fitted = any(name.endswith("_") for name in learnt)
        return f"restore({text}, {self.of(learnt)})" if is_fitted else text

    def _rebuilt(self, value: Any) -> str:
        """As ``copy`` would rebuild it."""
        reduced: Any = (*value.__reduce_ex__(2), None, None, None)
        make, arguments, state, items, entries = reduced[:5]
        if getattr(make, "__name__", "") == "__newobj__":
            text = f"{self.of(arguments[0])}.__new__({', '.join(map(self.of, arguments))})"
        else:
            text = self._call(make, *arguments)
        if items is not None or entries is not None:
            contents = list(items) if items is not None else dict(entries)
            text = f"restore({text}, None, {self.of(contents)})"
        return text if state is None else f"restore({text}, {self.of(state)})"


def _is_default(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and (index.start, index.step) == (0, 1)


def _column(values: Any) -> Any:
    """An array of numpy's, unless the type is one of pandas' own."""
    return (
        values.array
        if hasattr(values.dtype, "na_value") or values.dtype.name == "category"
        else values.to_numpy()
    )


_WRITERS: dict[str, Any] = {
    "numpy.ndarray": _Source._array,
    "numpy.generic": lambda source, x: source._call(
        type(x), str(x) if x.dtype.kind in "mM" else x.item()
    ),
    "numpy.dtype": lambda source, x: (
        f"{source._in('numpy', 'dtype')}({x.descr if x.names else x.str!r})"
    ),
    "numpy.MaskedArray": lambda source, x: source._call(type(x), x.data, mask=x.mask),
    "numpy.RandomState": lambda source, x: (
        f"restore({source._call(type(x))}, {source.of(x.get_state(False))})"
    ),
    "numpy.Generator": lambda source, x: source._call(type(x), x.bit_generator),
    "numpy.BitGenerator": lambda source, x: (
        f"restore({source._call(type(x))}, {source.of(x.state)})"
    ),
    "pandas.Series": _Source._series,
    "pandas.DataFrame": _Source._frame,
    "pandas.Index": _Source._index,
    "pandas.ExtensionArray": lambda source, x: source._call(
        sys.modules["pandas"].array,
        [None if n else v for v, n in zip(x.tolist(), x.isna())],
        dtype=str(x.dtype),
    ),
    "pandas.Timestamp": lambda source, x: source._call(type(x), x.isoformat()),
    "scipy._spbase": _Source._sparse,
    "scipy.spmatrix": _Source._sparse,
    "torch.Tensor": _Source._tensor,
    "sklearn.BaseEstimator": _Source._estimator,
    "PIL.Image": lambda source, x: source._call(
        sys.modules["PIL.Image"].fromarray, __import__("numpy").asarray(x)
    ),
}
_EXACTLY = ("numpy.ndarray",)
