"""How each library's values are written as source, in calls that its other releases take too."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, Callable

from .calls.values import kind_name

if TYPE_CHECKING:
    from .reproducer import Source


def kinds_of(value: object) -> list[str]:
    return list(map(kind_name, type(value).__mro__))


def writer_of(value: object) -> Callable[[Source, Any], str] | None:
    own, *inherited = kinds_of(value)
    kinds = [own, *(kind for kind in inherited if kind != "numpy.ndarray")]
    return next(filter(None, map(_WRITERS.get, kinds)), None)


def _labels(table: Any) -> dict[str, Any]:
    index = table.index
    is_default = type(index).__name__ == "RangeIndex" and (index.start, index.step) == (0, 1)
    return {} if is_default else {"index": index}


def _column(values: Any) -> Any:
    """An array of numpy's, unless the type is one of pandas' own."""
    return values.to_numpy() if "numpy.dtype" in kinds_of(values.dtype) else values.array


def _frame(source: Source, frame: Any) -> str:
    if len(set(frame.dtypes)) == 1 and "numpy.dtype" in kinds_of(frame.dtypes.iloc[0]):
        return source.call(type(frame), frame.to_numpy(), **_labels(frame), columns=list(frame))
    columns = {name: _column(frame[name]) for name in frame}
    return source.call(type(frame), columns, **_labels(frame))


def _index(source: Source, index: Any) -> str:
    if index.nlevels > 1:
        levels = list(map(index.get_level_values, range(index.nlevels)))
        return source.call(type(index).from_arrays, levels)
    named = {} if index.name is None else {"name": index.name}
    if type(index).__name__ == "DatetimeIndex" and index.freq is not None:
        # Releases spell frequencies differently.
        return source.call(type(index), _column(index), freq="infer", **named)
    return source.call(sys.modules["pandas"].Index, _column(index), **named)


def _pandas_array(source: Source, values: Any) -> str:
    pandas, dtype = sys.modules["pandas"], str(values.dtype)
    if dtype == "category":
        return source.call(values.from_codes, values.codes, values.categories, values.ordered)
    if getattr(values, "tz", None):
        naive = source.call(pandas.array, values.tz_convert(None).to_numpy())
        return f"{naive}.tz_localize('UTC').tz_convert({str(values.tz)!r})"
    if dtype.startswith("period"):
        starts = source.call(pandas.array, values.to_timestamp().to_numpy())
        return f"{starts}.to_period({dtype[7:-1]!r})"
    items = [None if is_missing else x for x, is_missing in zip(values.tolist(), values.isna())]
    return source.call(pandas.array, items, dtype=dtype)


def _sparse(source: Source, matrix: Any) -> str:
    """In the order in which it holds its entries, since that is the order of their sums."""
    if matrix.format == "coo":
        parts: object = (matrix.data, (matrix.row, matrix.col))
    elif matrix.format in ("csr", "csc", "bsr"):
        parts = (matrix.data, matrix.indices, matrix.indptr)
    else:
        return f"{source.of(matrix.tocoo())}.asformat({matrix.format!r})"
    return source.call(type(matrix), parts, shape=matrix.shape)


def _tensor(source: Source, tensor: Any) -> str:
    """Its axes keep their order in memory, which chooses the kernel."""
    order = sorted(range(tensor.ndim), key=lambda axis: -tensor.stride(axis))
    plain = tensor.detach().cpu()
    is_permuted, is_brain_float = not plain.is_contiguous(), str(plain.dtype) == "torch.bfloat16"
    plain = plain.permute(order).contiguous() if is_permuted else plain
    text = source.call(
        sys.modules["torch"].from_numpy, (plain.float() if is_brain_float else plain).numpy()
    )
    text += f".permute({list(map(order.index, range(tensor.ndim)))})" * is_permuted
    text += ".bfloat16()" * is_brain_float
    text += "" if tensor.device.type == "cpu" else f".to({tensor.device.type!r})"
    if type(tensor).__name__ == "Parameter":
        return f"torch.nn.Parameter({text}, {tensor.requires_grad})"
    return f"{text}.requires_grad_()" if tensor.requires_grad else text


def _image(source: Source, image: Any) -> str:
    module, numpy = sys.modules["PIL.Image"], sys.modules.get("numpy")
    if image.palette or image.info.get("transparency") is not None:
        raise TypeError("it is more than its pixels")
    if numpy and module.fromarray(pixels := numpy.asarray(image)).mode == image.mode:
        return source.call(module.fromarray, pixels)
    return source.call(module.frombytes, image.mode, image.size, image.tobytes())


def estimator(source: Source, model: Any) -> str:
    """By its settings, which other releases take too, and then what it has learnt."""
    import inspect

    given, known = model.get_params(deep=False), inspect.signature(type(model)).parameters
    settings = {
        k: v for k, v in given.items() if k not in known or repr(v) != repr(known[k].default)
    }
    learnt = {name: value for name, value in vars(model).items() if name not in given}
    text = source.call(type(model), **settings)
    is_fitted = any(name.endswith("_") for name in learnt)
    return f"restore({text}, {source.of(learnt)})" if is_fitted else text


_WRITERS: dict[str, Callable[[Source, Any], str]] = {
    "numpy.ndarray": lambda s, x: s.array(x),
    "numpy.generic": lambda s, x: s.call(type(x), str(x) if x.dtype.kind in "mM" else x.item()),
    "numpy.dtype": lambda s, x: f"{s.within('numpy', 'dtype')}({x.descr if x.names else x.str!r})",
    "numpy.MaskedArray": lambda s, x: s.call(type(x), x.data, mask=x.mask),
    "numpy.matrix": lambda s, x: s.call(type(x), x.A),
    "numpy.RandomState": lambda s, x: f"restore({s.call(type(x))}, {s.of(x.get_state(False))})",
    "numpy.Generator": lambda s, x: s.call(type(x), x.bit_generator),
    "numpy.BitGenerator": lambda s, x: f"restore({s.call(type(x))}, {s.of(x.state)})",
    "pandas.Series": lambda s, x: s.call(type(x), _column(x), **_labels(x), name=x.name),
    "pandas.DataFrame": _frame,
    "pandas.Index": _index,
    "pandas.ExtensionArray": _pandas_array,
    "pandas.Timestamp": lambda s, x: s.call(type(x), x.isoformat(), tz=x.tz and str(x.tz)),
    "pandas.Timedelta": lambda s, x: s.call(type(x), str(x)),
    "scipy._spbase": _sparse,
    "scipy.spmatrix": _sparse,
    "torch.Tensor": _tensor,
    "PIL.Image": _image,
}
"""By the top-level package and the name of a class, or of one that it inherits from."""
