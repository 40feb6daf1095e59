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
import zlib
from typing import Any, cast

from ...sketch import (
    Sketch,
    Summary,
    digest_of,
    grid_of,
    make_sketch,
    random_bytes,
    shape_text,
    signs,
    summarise,
)

SMALL = 16_384
"""A tensor of up to this many elements is copied to the host whole."""

_ALWAYS_READ = 65_536
_MAX_ROWS = 63
_SAMPLE = 1024
_LARGEST = 1e30
_MULTIPLIERS = [n | 1 for n in struct.unpack("<63i", random_bytes("multipliers", 4 * _MAX_ROWS))]
_SIGNS = signs("rows", _MAX_ROWS)

# Reading from a lazy device, such as XLA, would cut its graph and so change what it fuses.
_EAGER_DEVICES = ("cpu", "cuda", "mps", "xpu")


class TensorReader:
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._plain = (torch.Tensor, torch.nn.Parameter)
        self._codes = {torch.float32: "f", torch.float64: "d", torch.int64: "q"}
        self._known: dict[tuple[str, str], Sketch] = {}
        # These hide our operations from modes that count, cache or redirect the job's.
        self._no_function_modes = torch._C.DisableTorchFunction
        self._no_dispatch_modes = _as_context(getattr(torch._C, "_DisableTorchDispatch", object))

    def sketch(self, tensor: Any, fold: bool = True) -> Sketch | None:
        """None for a tensor without values. Unfolded, it equals the sketch of a numpy array."""
        with self._no_function_modes(), self._no_dispatch_modes():
            dense = self._dense(tensor)
            if dense is None:
                return None
            dtype, shape = str(tensor.dtype)[len("torch.") :], shape_text(dense.shape)
            digest, values = self._digest(dense, fold)
            sketch = self._known.get((digest, dtype))
            if sketch is None:
                sketch = make_sketch(digest, dtype, shape, self._summary(dense, values))
                if fold:
                    self._known[digest, dtype] = sketch
            return sketch

    def sketch_contents(self, data: bytes, shape: tuple[int, ...]) -> Sketch:
        """That of the tensor which had these ``contents``."""
        if len(data) > 4 * SMALL:
            with self._no_function_modes(), self._no_dispatch_modes():
                copy = self._torch.frombuffer(bytearray(data), dtype=self._torch.float32)
                return cast(Sketch, self.sketch(copy.view(shape)))
        text = shape_text(shape)
        key = digest_of(data, text), "float32"
        if key not in self._known:
            self._known[key] = make_sketch(*key, text, summarise(data, "f"))
        return self._known[key]

    def contents(self, tensor: Any, most: int) -> bytes | None:
        """Of the commonest kind of tensor, which can be read without any operation of torch's."""
        with self._no_function_modes():
            is_plain = type(tensor) in self._plain and tensor.dtype is self._torch.float32
            if not (is_plain and tensor.is_cpu and tensor.layout is self._torch.strided):
                return None
            if tensor.is_nested or tensor.is_neg() or not tensor.is_contiguous():
                return None
            is_readable = tensor.numel() <= most and not _is_freed(tensor)
            return ctypes.string_at(tensor.data_ptr(), 4 * tensor.numel()) if is_readable else None

    def digest(self, tensor: Any) -> str | None:
        """That of its sketch, for less work."""
        with self._no_function_modes(), self._no_dispatch_modes():
            dense = self._dense(tensor)
            return None if dense is None else self._digest(dense, True)[0]

    def grid(self, tensor: Any) -> str | None:
        with self._no_function_modes(), self._no_dispatch_modes():
            dense = self._dense(tensor)
            return None if dense is None else grid_of(dense)

    def checksum(self, tensor: Any) -> int:
        """Of a sample of its values, or 0."""
        data = self.contents(tensor, _SAMPLE)
        if data is not None:
            return zlib.crc32(data)
        with self._no_function_modes(), self._no_dispatch_modes():
            dense = self._dense(tensor)
            if dense is None:
                return 0
            return zlib.crc32(_host_bytes(self._widen(_sample(dense.reshape(-1), _SAMPLE))))

    def stamp(self, tensor: Any) -> object:
        """Something cheap that nearly any write changes, or None if it saves nothing.

        Writes through ``.data`` and some fused optimisers leave the version counter alone, so a
        sample of the values is part of it.
        """
        data = self.contents(tensor, _SAMPLE * 4)
        if data is not None:
            return tensor.shape, data
        with self._no_function_modes(), self._no_dispatch_modes():
            if type(tensor) not in self._plain or tensor.layout != self._torch.strided:
                return None
            large = tensor.numel() > _ALWAYS_READ and tensor.is_contiguous()
            dense = self._dense(tensor) if large else None
            if dense is None:
                return None
            sample = hash(_host_bytes(self._widen(_sample(dense.view(-1), _SAMPLE // 4))))
            return version(tensor), tensor.data_ptr(), tensor.shape, tensor.dtype, sample

    def _dense(self, tensor: Any) -> Any:
        torch = self._torch
        if type(tensor) not in self._plain:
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
        return tensor.resolve_neg()

    def _widen(self, tensor: Any) -> Any:
        if tensor.dtype in self._codes:
            return tensor
        return tensor.float() if tensor.is_floating_point() else tensor.long()

    def _digest(self, dense: Any, fold: bool) -> tuple[str, Any]:
        """With the values to summarise, which are folded once if the tensor is large."""
        if fold and dense.numel() > SMALL:
            values, bits = self._fold_both(dense.reshape(-1))
            bits = _fold(bits, _MULTIPLIERS)
        else:
            values = bits = self._widen(dense)
        return digest_of(_host_bytes(bits), shape_text(dense.shape)), values

    def _summary(self, dense: Any, values: Any) -> Summary:
        if values.numel() == dense.numel():
            return self._summarise(values)
        flat = dense.reshape(-1)
        summary = self._summarise(_fold(values, _SIGNS))
        if summary.nans or summary.infinities:
            summary = self._summarise_finite_part(flat)
        sample = self._widen(_sample(flat, _SAMPLE))
        return summary._replace(zeros=1 - int(sample.count_nonzero()) / len(sample))

    def _fold_both(self, flat: Any) -> tuple[Any, Any]:
        """One level of both folds, so that each row comes from memory once."""
        torch = self._torch
        first, *rows = _rows(flat)
        values = self._widen(first).clone()
        integers = torch.int32 if values.dtype == torch.float32 else torch.int64
        bits = values.view(integers).clone()
        for row, sign, multiplier in zip(rows, _SIGNS, _MULTIPLIERS):
            row = self._widen(row)
            _add(values, row, sign)
            _add(bits, row.view(integers), multiplier)
        return values, bits

    def _summarise(self, folded: Any) -> Summary:
        return summarise(_host_bytes(folded), self._codes[folded.dtype])

    def _summarise_finite_part(self, flat: Any) -> Summary:
        wide = self._widen(flat)
        finite = wide.nan_to_num(0.0, 0.0, 0.0).clamp_(-_LARGEST, _LARGEST)
        summary = self._summarise(_fold(finite, _SIGNS))
        return summary._replace(nans=int(wide.isnan().sum()), infinities=int(wide.isinf().sum()))


def _as_context(guard: Any) -> Any:
    """In older releases a guard is no context manager, and acts for as long as it lives."""
    return guard if hasattr(guard, "__enter__") else lambda: contextlib.nullcontext(guard())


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


def _sample(flat: Any, count: int) -> Any:
    return flat[:: flat.numel() // count | 1]


def _host_bytes(tensor: Any) -> bytes:
    # Not through numpy(), which leaves the tensor's storage impossible to resize.
    tensor = tensor.cpu().contiguous()
    return ctypes.string_at(tensor.data_ptr(), tensor.numel() * tensor.element_size())
