"""How to read each library's values. None of it computes anything that was left lazy."""

from __future__ import annotations

import sys

from . import digests
from .noise import is_timing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from .values import Reading

_DAY = ("year", "month", "day")
_MOST_COLUMNS = 24
_BYTES_PER_TENSOR = 1 << 18
_MOST_GRAPH_NODES = 2000


def _fields_of(name: str, *fields: str) -> Callable[[Reading, str, Any], None]:
    def reader(reading: Reading, path: str, value: Any) -> None:
        base = getattr(sys.modules["datetime"], name)
        numbers = [getattr(base, field).__get__(value) for field in fields]
        reading.add(path, digests.of_integers(numbers, name), [value])

    return reader


def _decimal(reading: Reading, path: str, value: Any) -> None:
    text = sys.modules["decimal"].Decimal.__str__(value)
    reading.add(path, digests.EXACT + digests.short_digest(text.encode(), 2), [value])


def _ndarray(reading: Reading, path: str, value: Any) -> None:
    numpy = sys.modules["numpy"]
    reading.array(path, numpy.ndarray.view(value, numpy.ndarray))


def _converted(reading: Reading, path: str, value: Any) -> None:
    reading.array(path, sys.modules["numpy"].asarray(value))


def _on_device(reading: Reading, path: str, value: Any) -> None:
    """JAX's and TensorFlow's arrays. A sample would need a computation, so there is none."""
    array = value.numpy if hasattr(type(value), "numpy") else value.__array__
    size = 1
    for length in value.shape:
        size *= length
    if reading.spend(4 * size, size):
        found = sys.modules["numpy"].asarray(array())
        is_bfloat = found.dtype.name == "bfloat16"
        reading.array(path, found.astype("float32") if is_bfloat else found, letter="b" * is_bfloat)
    else:
        reading.is_partial = True


def _generator(read: Callable[[Any], object]) -> Callable[[Reading, str, Any], None]:
    def reader(reading: Reading, path: str, value: Any) -> None:
        state = repr(read(value)).encode()
        reading.add(f"{path}._state", digests.EXACT + digests.short_digest(state))

    return reader


def _legacy_state(generator: Any) -> object:
    _, keys, *rest = sys.modules["numpy"].random.RandomState.get_state(generator)
    return digests.short_digest(keys.tobytes()), rest


def _as_one(reading: Reading, path: str, pieces: list[Any], read: Callable[..., None]) -> None:
    """Many columns or tensors as one leaf, which has no sketch."""
    inner = type(reading)(reading.allowance)
    for index, piece in enumerate(pieces):
        read(inner, f"[{index}]", piece)
    reading.allowance = inner.allowance
    reading.elements = max(reading.elements, inner.elements)
    reading.is_partial |= inner.is_partial
    if inner.leaves:
        letters = sorted(leaf[0] for leaf in inner.leaves.values())
        digest = digests.short_digest(" ".join(inner.leaves.values()).encode())
        reading.add(path, letters[0].lower() + digest, [], letters[0].isupper())


def _spread(count: int, most: int) -> range:
    return range(0, count, -(-count // most) or 1)


def _table(reading: Reading, path: str, columns: list[Any], sampled: bool) -> None:
    """Floats are read together, so that one sketch sizes a change in any column."""
    numpy = sys.modules["numpy"]
    floats = [column for column in columns if column.dtype.kind == "f"]
    if len(floats) > 1:
        rows = len(floats[0])
        if not reading.spend(32 * rows * len(floats), rows * len(floats)):
            step = digests.step_for(rows * len(floats))
            floats, sampled = [column[::step] for column in floats], True
        floats = [numpy.concatenate(floats)]
    for column in floats:
        reading.array(path, column, sampled)
    others = [column for column in columns if column.dtype.kind != "f"]
    _as_one(reading, f"{path}[labels]", others, type(reading).array)
    reading.is_partial |= sampled


def _pandas_column(values: Any) -> Any:
    numpy = sys.modules["numpy"]
    values = getattr(values, "_ndarray", values)
    if isinstance(values, numpy.ndarray):
        return values
    if not type(values).__module__.startswith("pandas."):
        raise TypeError("another package's array")
    return numpy.asarray(values[:: digests.step_for(len(values))])


def _pandas(reading: Reading, path: str, value: Any) -> None:
    manager = object.__getattribute__(value, "_mgr")
    if manager.ndim == 1:
        columns, count = [manager.internal_values()], 1
    else:
        count = manager.shape[0]
        indexes = _spread(count, _MOST_COLUMNS * (4 if reading.allowance > 1 << 24 else 1))
        columns = [manager.iget_values(index) for index in indexes if _is_result(manager, index)]
    _table(reading, path, list(map(_pandas_column, columns)), count > 4 * _MOST_COLUMNS)
    _pandas_index(reading, f"{path}[index]", manager.axes[-1])


def _is_result(manager: Any, column: int) -> bool:
    labels = vars(manager.axes[0]).get("_data")
    return labels is None or not is_timing(f"[{labels[column]}]")


def _pandas_index(reading: Reading, path: str, index: Any) -> None:
    found = vars(index)
    if "_codes" in found:
        _as_one(reading, path, list(found["_codes"]), type(reading).array)
    elif "_data" in found:
        reading.array(path, _pandas_column(found["_data"]))


def _polars(reading: Reading, path: str, value: Any) -> None:
    series = value.get_columns() if hasattr(type(value), "get_columns") else [value]
    chosen = [series[index] for index in _spread(len(series), _MOST_COLUMNS)]
    sampled = len(chosen) < len(series)
    if not reading.spend(64 * len(value) * len(chosen), len(value)):
        chosen, sampled = [c.gather_every(digests.step_for(len(value))) for c in chosen], True
    if "numpy" in sys.modules:
        _table(reading, path, [column.to_numpy() for column in chosen], sampled)
    else:
        for index, column in enumerate(chosen):
            reading.is_partial |= bool(reading.items(f"{path}[{index}]", column.to_list(), sampled))


def _image(reading: Reading, path: str, image: Any) -> None:
    found = vars(image)
    is_loaded = not found.get("tile") and (found.get("_im") or found.get("im")) is not None
    pixels = image.size[0] * image.size[1]
    if not is_loaded or not reading.spend(4 * pixels, pixels):
        reading.is_partial = True
        return
    data = sys.modules["PIL.Image"].Image.tobytes(image)
    reading.elements = max(reading.elements, pixels)
    if "numpy" in sys.modules:
        reading.array(path, sys.modules["numpy"].frombuffer(data, "B"))
    else:
        reading.add(path, digests.EXACT + digests.short_digest(data))


def _tensor(reading: Reading, path: str, tensor: Any) -> None:
    torch = sys.modules["torch"]
    with torch._C.DisableTorchFunction():
        if not _may_read(torch, tensor):
            reading.is_partial = True
            return
        values, count = tensor.detach(), tensor.numel()
        reading.elements = max(reading.elements, count)
        sampled = not reading.spend(4 * count * values.element_size(), count)
        if sampled:
            step = digests.step_for(count)
            values = values.take(torch.arange(0, count, step, device=values.device))
        is_bfloat = values.dtype == torch.bfloat16
        # A copy, since torch can no longer resize a tensor that numpy has seen.
        copy = values.to("cpu", torch.float32 if is_bfloat else values.dtype, copy=True)
        reading.array(path, copy.resolve_conj().numpy(), sampled, "b" * is_bfloat)


def _may_read(torch: Any, tensor: Any) -> bool:
    """Not while any kind of graph is being captured: the reading would become part of it."""
    return (
        type(tensor) in (torch.Tensor, torch.nn.Parameter)
        and tensor.device.type in ("cpu", "cuda", "mps")
        and tensor.layout == torch.strided
        and torch._C._get_tracing_state() is None
        and not torch._C._len_torch_dispatch_stack()
        and not torch._C._are_functorch_transforms_active()
        and not (tensor.is_cuda and torch.cuda.is_current_stream_capturing())
        and tensor.untyped_storage().nbytes() > 0
    )


def _tensors(reading: Reading, path: str, tensors: list[Any]) -> None:
    most = max(4, reading.allowance // _BYTES_PER_TENSOR)
    reading.is_partial |= len(tensors) > most
    _as_one(reading, path, [tensors[index] for index in _spread(len(tensors), most)], _tensor)


def _module(reading: Reading, path: str, module: Any) -> None:
    modules, tensors = [module], []
    for found in map(vars, modules):
        if len(modules) < _MOST_GRAPH_NODES:
            modules += [child for child in found["_modules"].values() if child is not None]
        tensors += [*found["_parameters"].values(), *found["_buffers"].values()]
    _tensors(reading, path, [tensor for tensor in tensors if tensor is not None])


def _optimizer(reading: Reading, path: str, optimizer: Any) -> None:
    weights = [weight for group in vars(optimizer)["param_groups"] for weight in group["params"]]
    _tensors(reading, path, weights)
    _tensors(reading, f"{path}._grad", [w.grad for w in weights if w.grad is not None])


def read_gradients(reading: Reading, loss: Any) -> None:
    """What ``loss.backward()`` changed."""
    nodes = [loss.grad_fn]
    seen: set[object] = set()
    for node in nodes:
        if node is not None and node not in seen and len(seen) < _MOST_GRAPH_NODES:
            seen.add(node)
            nodes += [following for following, _ in node.next_functions]
    weights = [node.variable for node in dict.fromkeys(nodes) if hasattr(node, "variable")]
    _tensors(reading, "[grad]", [weight.grad for weight in weights if weight.grad is not None])


READERS: dict[str, Callable[[Reading, str, Any], None]] = {
    "datetime.date": _fields_of("date", *_DAY),
    "datetime.datetime": _fields_of("datetime", *_DAY, "hour", "minute", "second", "microsecond"),
    "datetime.timedelta": _fields_of("timedelta", "days", "seconds", "microseconds"),
    "decimal.Decimal": _decimal,
    "numpy.ndarray": _ndarray,
    "numpy.generic": _converted,
    "numpy.Generator": _generator(lambda generator: generator.bit_generator.state),
    "numpy.RandomState": _generator(_legacy_state),
    "random.Random": _generator(lambda random: sys.modules["_random"].Random.getstate(random)),
    "pandas.NDFrame": _pandas,
    "pandas.Index": _pandas_index,
    "polars.DataFrame": _polars,
    "polars.Series": _polars,
    "PIL.Image": _image,
    "torch.Tensor": _tensor,
    "torch.Module": _module,
    "torch.Optimizer": _optimizer,
    "jaxlib.ArrayImpl": _on_device,
    "tensorflow.EagerTensor": _on_device,
}
"""By the top-level package and the name of a class, or of one that it inherits from."""
