"""Finding the arrays in a value, and sketching those that are not torch's."""

from __future__ import annotations

import array
import sys
from collections.abc import Mapping
from typing import Any, Callable, Iterable

from .sketch import Sketch, digest_of, make_sketch, shape_text

MAX_ARGUMENTS = 32
MAX_RESULTS = 10_000
_MAX_DEPTH = 8
_NUMBERS = (bool, int, float)


def leaves(
    value: object, is_array: Callable[[object], bool], is_result: bool = False
) -> list[tuple[str, Any]]:
    """What lies in nested tuples, lists, mappings and dataclasses, by a path such as ``0.logits``.

    A result's numbers and text count too, and a list of numbers, or of lists of them, is one leaf.
    What lies past the limits comes as one more leaf, ``...``.
    """
    if is_array(value):
        return [("", value)]
    found: list[tuple[str, Any]] = []
    most = MAX_RESULTS if is_result else MAX_ARGUMENTS
    visits = iter(range(8 * most))

    def visit(path: str, item: Any, depth: int) -> bool:
        if len(found) == most or depth > _MAX_DEPTH or next(visits, None) is None:
            return False
        if item is None:
            return True
        is_leaf = is_array(item) or (is_result and _is_numeric_list(item))
        children = None if is_leaf else _children(item)
        if children is None and (is_result or not isinstance(item, (*_NUMBERS, str, bytes))):
            found.append((path, item))
        for index, (key, child) in enumerate(children or ()):
            if child is None:
                continue
            name = str(key) if isinstance(key, (str, int)) else f"#{index}"
            if not visit(f"{path}.{name}" if path else name, child, depth + 1):
                return False
        return True

    return found if visit("", value, 0) else [*found, ("", ...)]


def _children(item: Any) -> Iterable[tuple[object, object]] | None:
    if isinstance(item, (tuple, list)):
        return enumerate(item)
    # Another mapping may compute its values, or count who asks for them.
    if isinstance(item, dict):
        return dict.items(item)
    if isinstance(item, Mapping) and isinstance(getattr(item, "__dict__", {}).get("data"), dict):
        return dict.items(vars(item)["data"])
    fields = getattr(type(item), "__dataclass_fields__", None)
    return None if fields is None else [(name, getattr(item, name, None)) for name in fields]


def _is_numeric_list(item: Any) -> bool:
    for _ in range(_MAX_DEPTH):
        if not (_is_list(item) and item):
            return False
        if all(isinstance(x, _NUMBERS) or getattr(x, "shape", None) == () for x in item):
            return True
        if not all(map(_is_list, item)):
            return False
        item = item[0]
    return False


def ragged_lengths(found: list[tuple[str, Any]]) -> list[int]:
    """Of the rows of uneven lists among these leaves, since a shape gives only the first row's."""
    lengths = []
    for _, rows in found:
        while _is_list(rows) and rows and all(map(_is_list, rows)):
            level, rows = list(map(len, rows)), [item for row in rows for item in row]
            lengths += level if min(level) != max(level) else []
    return lengths


def _is_list(item: object) -> bool:
    return isinstance(item, (list, tuple))


def sketch_array(value: Any) -> Sketch | None:
    """None for what has no numbers to read, such as a placeholder under jax.jit or tf.function."""
    try:
        if type(value) in _NUMBERS or isinstance(value, (list, tuple, array.array)):
            data, code, dtype, shape = _from_python(value)
        else:
            data, code, dtype, shape = _from_array(value)
    except Exception:
        return None
    text = shape_text(shape)
    return make_sketch(digest_of(data, text), dtype, text, data, code)


def _from_python(value: Any) -> tuple[Any, str, str, list[int]]:
    shape, flat = [], [value]
    while flat and isinstance(flat[0], (list, tuple, array.array)):
        shape.append(len(flat[0]))
        flat = [item for row in flat for item in row]
    # item() rather than float(), which warns about a tensor that requires a gradient.
    flat = [x.item() if hasattr(x, "item") else x for x in flat]
    if all(isinstance(x, int) and -(2**63) <= x < 2**63 for x in flat):
        return array.array("q", flat), "q", "int64", shape
    return array.array("d", flat), "d", "float64", shape


def _from_array(value: Any) -> tuple[Any, str, str, list[int]]:
    """Narrow types are widened without loss, as torch's are, so equal values have one digest."""
    numpy = sys.modules["numpy"]
    if not hasattr(value, "__array__") and hasattr(value, "tocoo"):
        sparse = value.tocoo(copy=True)
        sparse.sum_duplicates()
        value = numpy.concatenate([sparse.row, sparse.col, sparse.data])
    values = numpy.asarray(value)
    dtype, shape = values.dtype, list(values.shape)
    if dtype.kind == "c":
        values = numpy.stack([values.real, values.imag], axis=-1)
        shape.append(2)
    if dtype.kind in "biumM" or dtype.name.startswith(("int", "uint")):
        code = "q"
    elif dtype.kind == "c" or "float" in dtype.name:
        code = "d" if values.dtype.itemsize > 4 else "f"
    else:
        raise TypeError(dtype.name)
    with numpy.errstate(all="ignore"):
        return numpy.ascontiguousarray(values, code).reshape(-1), code, dtype.name, shape
