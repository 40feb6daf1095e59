"""ONNX Runtime. The models are encoded here, since the onnx package is seldom installed with it."""

from __future__ import annotations

from typing import Any, Sequence

from ..inputs import noise, np
from . import Lazy, Probes, Unavailable

ort = Lazy("onnxruntime")

_ELEMENT_TYPES = {"float32": 1, "float16": 10, "float64": 11}
_INT, _STRING, _INTS = 2, 3, 7
_IR_VERSION, _OPSET = 7, 13
_GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "MIGraphXExecutionProvider")
_provider = "CPUExecutionProvider"


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields: tuple[int, Any]) -> bytes:
    """Protocol buffers' wire format, for (field number, value). The numbers are onnx.proto's."""
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            data = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(data)) + data
    return encoded


def _attribute(name: str, value: Any) -> bytes:
    if isinstance(value, list):
        return _message((1, name), (20, _INTS), *((8, item) for item in value))
    kind, field = (_INT, 3) if isinstance(value, int) else (_STRING, 4)
    return _message((1, name), (20, kind), (field, value))


def _node(operator: str, inputs: str, output: str = "y", **attributes: Any) -> bytes:
    """``inputs`` are names with commas between."""
    return _message(
        *((1, name) for name in inputs.split(",")),
        (2, output),
        (4, operator),
        *((5, _attribute(*item)) for item in attributes.items()),
    )


def _weight(name: str, array: Any) -> bytes:
    dimensions = ((1, size) for size in array.shape)
    return _message(
        *dimensions, (2, _ELEMENT_TYPES[array.dtype.name]), (8, name), (9, array.tobytes())
    )


def _model(nodes: Sequence[bytes], x: Any, weights: dict[str, Any]) -> bytes:
    element = (1, _ELEMENT_TYPES[x.dtype.name])
    shape = _message(*((1, _message((1, size))) for size in x.shape))
    graph = _message(
        *((1, node) for node in nodes),
        (2, "probe"),
        *((5, _weight(*item)) for item in weights.items()),
        (11, _message((1, "x"), (2, _message((1, _message(element, (2, shape))))))),
        (12, _message((1, "y"), (2, _message((1, _message(element)))))),
    )
    return _message((1, _IR_VERSION), (7, graph), (8, _message((2, _OPSET))))


def _floats(*shape: int, seed: int = 0) -> Any:
    return noise(*shape, seed=seed, dtype="float32")


def _run(x: Any, *nodes: bytes, **weights: Any) -> Any:
    session = ort.InferenceSession(_model(nodes, x, weights), providers=[_provider])
    if _provider not in session.get_providers():
        raise Unavailable(f"{_provider} could not be started")
    return session.run(None, {"x": x})[0]


def _matmul(dtype: str) -> Any:
    weight = noise(1024, 64, seed=1, dtype=dtype)
    return _run(noise(64, 1024, dtype=dtype), _node("MatMul", "x,w"), w=weight)


def _convolution(*after: bytes, groups: int = 1, **weights: Any) -> Any:
    node = _node("Conv", "x,w", "c" if after else "y", pads=[1] * 4, group=groups)
    kernel = _floats(32, 32 // groups, 3, 3, seed=1)
    return _run(_floats(2, 32, 16, 16), node, *after, w=kernel, **weights)[:, ::4]


def _layer_norm() -> Any:
    """Spelt out as exporters do, for the optimiser to fuse."""
    return _run(
        _floats(9, 333),
        *(_node("ReduceMean", "x", "m", axes=[1]), _node("Sub", "x,m", "d")),
        *(_node("Pow", "d,two", "p"), _node("ReduceMean", "p", "v", axes=[1])),
        *(_node("Add", "v,tiny", "e"), _node("Sqrt", "e", "s"), _node("Div", "d,s", "n")),
        *(_node("Mul", "n,gain", "g"), _node("Add", "g,gain")),
        two=np.array(2, "float32"),
        tiny=np.array(1e-5, "float32"),
        gain=_floats(333, seed=1),
    )


def _resize(mode: str) -> Any:
    scales = np.array([1, 1, 0.61, 0.63], "float32")
    return _run(_floats(1, 3, 31, 37), _node("Resize", "x,,s", mode=mode), s=scales)


PROBES: Probes = {
    "matmul.{float32 float16 float64}": _matmul,
    "dense": lambda: _run(
        _floats(33, 70),
        *(_node("Gemm", "x,w,b", "h"), _node("Relu", "h")),
        w=_floats(70, 47, seed=1),
        b=_floats(47, seed=2),
    ),
    "matvec": lambda: _run(_floats(1, 333), _node("MatMul", "x,w"), w=_floats(333, 47, seed=1)),
    "convolution.float32": _convolution,
    "convolution.depthwise": lambda: _convolution(groups=32),
    "convolution.fused": lambda: _convolution(
        _node("BatchNormalization", "c,s,s,s,s", "n"), _node("Relu", "n"), s=_floats(32) + 4
    ),
    "attention": lambda: _run(
        _floats(2, 72, 32) / 6,
        *(_node("MatMul", "x,k", "s"), _node("Softmax", "s", "p"), _node("MatMul", "p,v")),
        k=_floats(2, 32, 72, seed=1),
        v=_floats(2, 72, 32, seed=2),
    ),
    "layer_norm": _layer_norm,
    "activation.{Softmax LogSoftmax Sigmoid Tanh Erf Exp Softplus}": lambda operator: _run(
        _floats(9, 333), _node(operator, "x")
    ),
    "reduce.{Mean L2}": lambda kind: _run(_floats(30, 3001), _node(f"Reduce{kind}", "x", axes=[1])),
    "pool": lambda: _run(_floats(2, 16, 15, 15), _node("GlobalAveragePool", "x")),
    "resize.{linear cubic}": _resize,
}


def use_gpu() -> None:
    global _provider
    _provider = next((name for name in _GPU_PROVIDERS if name in ort.get_available_providers()), "")
    if not _provider:
        raise Unavailable("this build of ONNX Runtime has no GPU provider")
