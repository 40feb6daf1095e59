"""Sketching torch tensors where they lie, without the job or autograd noticing.

A large tensor is folded on its own device: cut into rows, which are added up under random
weights, once as integer bit patterns for the digest and once as values for the projections.
Only elementwise additions are used, so neither threads nor SIMD width change the result. The
integer weights are odd, so a change to one bit of one element always changes the fold.
"""

from __future__ import annotations

import contextlib
import ctypes
import struct
import sys
import zlib
from typing import Any, Callable, Dict, Tuple, TypeVar, cast

from ...sketch import Sketch, digest_of, grid_of, make_sketch, random_bytes, shape_text, signs

torch: Any = sys.modules["torch"]
T = TypeVar("T")
Known = Dict[Tuple[str, str, str], Sketch]
"""The sketches made so far, by digest, type and shape."""

SMALL = 16_384
"""A tensor of up to this many elements is copied to the host whole."""

_ALWAYS_READ = 65_536
_MAX_ROWS = 63
_SAMPLE = 1024
_LARGEST = 1e30
_MULTIPLIERS = [n | 1 for n in struct.unpack("<63i", random_bytes("multipliers", 4 * _MAX_ROWS))]
_SIGNS = signs("rows", _MAX_ROWS)
_PLAIN = (torch.Tensor, torch.nn.Parameter)
_CODES = {torch.float32: "f", torch.float64: "d", torch.int64: "q"}
# Reading from a lazy device, such as XLA, would cut its graph and so change what it fuses.
_EAGER_DEVICES = ("cpu", "cuda", "mps", "xpu")
_guard: Any = getattr(torch._C, "_DisableTorchDispatch", object)
# In older releases it is no context manager, and acts for as long as it lives.
_no_dispatch = _guard if hasattr(_guard, "__enter__") else lambda: contextlib.nullcontext(_guard())


def _reader(function: Callable[..., T]) -> Callable[..., T | None]:
    """``function`` also gets the tensor's plain values. For one without any, the result is None."""

    def read(tensor: Any, *arguments: Any) -> T | None:
        # Out of sight of modes that count, cache or redirect the job's operations.
        with torch._C.DisableTorchFunction(), _no_dispatch():
            dense = _dense(tensor)
            return None if dense is None else function(tensor, dense, *arguments)

    return read


@_reader
def sketch_whole(tensor: Any, dense: Any) -> Sketch:
    """Unfolded, so that it equals the sketch of a numpy array."""
    data, shape = _host_bytes(wide := _widen(dense)), shape_text(dense.shape)
    return make_sketch(digest_of(data, shape), type_name(tensor), shape, data, _CODES[wide.dtype])


@_reader
def sketch(tensor: Any, dense: Any, known: Known) -> Sketch:
    values, data = _folded(dense)
    shape = shape_text(dense.shape)
    key = digest_of(data, shape), type_name(tensor), shape
    if key not in known:
        code, is_small = _CODES[values.dtype], dense.numel() <= SMALL
        known[key] = make_sketch(*key, data, code) if is_small else _large(key, dense, values)
    return known[key]


@_reader
def digest(tensor: Any, dense: Any) -> str:
    """That of its sketch, for less work."""
    return digest_of(_folded(dense)[1], shape_text(dense.shape))


@_reader
def grid(tensor: Any, dense: Any) -> str | None:
    return grid_of(dense)


def checksum(tensor: Any) -> int:
    """Of a sample of its values, or 0."""
    return zlib.crc32(contents(tensor, _SAMPLE) or _sampled(tensor, _SAMPLE) or b"")


@_reader
def _sampled(tensor: Any, dense: Any, count: int) -> bytes:
    return _host_bytes(_sample(dense, count))


def contents(tensor: Any, most: int) -> bytes | None:
    """Of the commonest kind of tensor, which can be read without any operation of torch's."""
    with torch._C.DisableTorchFunction():
        if not (_is_packed(tensor) and tensor.dtype is torch.float32 and tensor.is_cpu):
            return None
        is_readable = tensor.numel() <= most and not (tensor.is_neg() or _is_freed(tensor))
        return ctypes.string_at(tensor.data_ptr(), 4 * tensor.numel()) if is_readable else None


class Later:
    """Makes the sketch of the tensor which had these ``contents``."""

    _sketch: Sketch | None = None

    def __init__(self, data: bytes, shape: tuple[int, ...], known: Known) -> None:
        self._data, self._shape, self._known = data, shape, known

    def __call__(self) -> Sketch:
        self._sketch = self._sketch or self._make(self._data, self._known)
        return self._sketch

    def _make(self, data: bytes, known: Known) -> Sketch:
        if len(data) > 4 * SMALL:
            with torch._C.DisableTorchFunction(), _no_dispatch():
                copy = torch.frombuffer(bytearray(data), dtype=torch.float32).view(self._shape)
            return cast(Sketch, sketch(copy, known))
        shape = shape_text(self._shape)
        key = digest_of(data, shape), "float32", shape
        if key not in known:
            known[key] = make_sketch(*key, data, "f")
        return known[key]


def stamp(tensor: Any) -> object:
    """Something cheap that nearly any write changes, or a false value if it saves nothing.

    Writes through ``.data`` and some fused optimisers leave the version counter alone, so a
    sample of the values is part of it.
    """
    if data := contents(tensor, 4 * _SAMPLE):
        return tensor.shape, data
    is_large = _is_packed(tensor) and tensor.numel() > _ALWAYS_READ
    sample = is_large and hash(_sampled(tensor, _SAMPLE // 4) or b"")
    return sample and (version(tensor), tensor.data_ptr(), tensor.shape, tensor.dtype, sample)


def _is_packed(tensor: Any) -> bool:
    is_plain = type(tensor) in _PLAIN and tensor.layout is torch.strided
    return is_plain and not getattr(tensor, "is_nested", False) and tensor.is_contiguous()


def type_name(tensor: Any) -> str:
    return str(tensor.dtype)[len("torch.") :]


def _dense(tensor: Any) -> Any:
    if type(tensor) not in _PLAIN:
        if is_distributed(tensor):
            tensor = tensor._local_tensor
        is_plain = type(tensor).__torch_dispatch__ is torch.Tensor.__torch_dispatch__
        if not is_plain or torch.nn.parameter.is_lazy(tensor):
            return None
    if tensor.device.type not in _EAGER_DEVICES:
        return None
    tensor = tensor.detach()
    if getattr(tensor, "is_nested", False):
        tensor = torch.cat([part.reshape(-1) for part in tensor.unbind()])
    elif tensor.is_quantized:
        tensor = tensor.dequantize()
    elif tensor.is_mkldnn:
        tensor = tensor.to_dense()
    elif tensor.layout != torch.strided:
        sparse = (tensor if tensor.is_sparse else tensor.to_sparse()).coalesce()
        # Positions count towards the digest, and are scaled down to add nothing to the norm.
        positions = sparse.indices().reshape(-1).double() * 2.0**-100
        tensor = torch.cat([positions, sparse.values().reshape(-1)])
    if tensor.is_complex():
        tensor = torch.view_as_real(tensor.resolve_conj())
    elif tensor.numel() and _is_freed(tensor):
        return None
    return tensor.resolve_neg() if tensor.is_neg() else tensor


def _widen(tensor: Any) -> Any:
    if tensor.dtype in _CODES:
        return tensor
    return tensor.float() if tensor.is_floating_point() else tensor.long()


def _folded(dense: Any) -> tuple[Any, bytes]:
    """The values, folded once if they are many, and the bytes to digest."""
    if dense.numel() <= SMALL:
        return (values := _widen(dense)), _host_bytes(values)
    # The first level of both folds together, so that each row comes from memory once.
    first, *rows = _rows(dense.reshape(-1))
    values = _widen(first).clone()
    integers = torch.int32 if values.dtype == torch.float32 else torch.int64
    bits = values.view(integers).clone()
    for row, sign, multiplier in zip(map(_widen, rows), _SIGNS, _MULTIPLIERS):
        _add(values, row, sign)
        _add(bits, row.view(integers), multiplier)
    return values, _host_bytes(_fold(bits, _MULTIPLIERS))


def _large(key: tuple[str, str, str], dense: Any, values: Any) -> Sketch:
    def of(flat: Any) -> Sketch:
        return make_sketch(*key, _host_bytes(_fold(flat, _SIGNS)), _CODES[flat.dtype])

    found = of(values)
    if found.nans or found.infinities:
        wide = _widen(dense.reshape(-1))
        found = of(wide.nan_to_num(0.0, 0.0, 0.0).clamp_(-_LARGEST, _LARGEST))
        found = found._replace(nans=int(wide.isnan().sum()), infinities=int(wide.isinf().sum()))
    sample = _sample(dense, _SAMPLE)
    return found._replace(zeros=round(1 - int(sample.count_nonzero()) / len(sample), 3))


def _is_freed(tensor: Any) -> bool:
    """As a sharded model's weights are between uses. The address is then just the offset."""
    return bool(tensor.data_ptr() <= tensor.storage_offset() * tensor.element_size())


def is_distributed(tensor: Any) -> bool:
    return type(tensor).__name__ == "DTensor"


def version(tensor: Any) -> int | None:
    """How often a tensor was changed in place. One made in inference mode keeps no count."""
    return None if tensor.is_inference() else int(tensor._version)


def _rows(flat: Any) -> Any:
    # An odd number of rows, or flipping every sign bit would cancel out in the integer sums; an
    # odd width, so that the rows of a matrix do not line up with them.
    count = min(-(-flat.numel() // (SMALL - 1)) | 1, _MAX_ROWS)
    return flat.split(-(-flat.numel() // count) | 1)


def _fold(flat: Any, weights: list[int]) -> Any:
    while flat.numel() > SMALL:
        first, *rows = _rows(flat)
        flat = first.clone()
        for row, weight in zip(rows, reversed(weights)):
            _add(flat, row, weight)
    return flat


def _add(total: Any, row: Any, weight: int) -> None:
    count = row.numel()
    (total if count == total.numel() else total[:count]).add_(row, alpha=weight)


def _sample(dense: Any, count: int) -> Any:
    step = dense.numel() // count | 1
    return _widen(dense if step == 1 else dense.reshape(-1)[::step])


def _host_bytes(tensor: Any) -> bytes:
    # Not through numpy(), which leaves the tensor's storage impossible to resize.
    tensor = tensor.cpu().contiguous()
    return ctypes.string_at(tensor.data_ptr(), tensor.numel() * tensor.element_size())
