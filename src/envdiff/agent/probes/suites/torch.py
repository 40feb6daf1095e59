"""PyTorch. The same probes run on the CPU and on the GPU."""

from __future__ import annotations

import functools
from typing import Any, Callable

from ..inputs import fractions
from . import Lazy, Probes, Unavailable

torch, functional = Lazy("torch"), Lazy("torch.nn.functional")

_POOL = 70_001
_device = "cpu"


@functools.lru_cache(maxsize=None)
def _pool() -> Any:
    """Made without numpy, which torch doesn't need."""
    return torch.tensor(fractions(_POOL), dtype=torch.float64) * 4 - 2


def _noise(*shape: int, seed: int = 0, dtype: str = "float32") -> Any:
    places = (torch.arange(torch.Size(shape).numel()) * (seed + 1) + 977 * seed) % _POOL
    return _pool()[places].reshape(shape).to(getattr(torch, dtype)).to(_device)


def _matmul(dtype: str) -> list[Any]:
    sizes = (33, 33), (129, 129), (64, 1024)
    return [(_noise(n, k, dtype=dtype) @ _noise(k, n, seed=1, dtype=dtype))[::4] for n, k in sizes]


def _matmul_tf32() -> list[Any]:
    backend = torch.backends.cuda.matmul
    before, backend.allow_tf32 = backend.allow_tf32, True
    try:
        return _matmul("float32")
    finally:
        backend.allow_tf32 = before


def _convolution(dtype: str) -> Any:
    image, kernel = _noise(2, 32, 16, 16, dtype=dtype), _noise(32, 32, 3, 3, seed=1, dtype=dtype)
    return functional.conv2d(image, kernel, padding=1)[:, ::4]


def _attention(dtype: str) -> Any:
    inputs = _noise(3, 1, 2, 72, 32, dtype=dtype)
    return functional.scaled_dot_product_attention(*inputs, is_causal=True)


def _layer_norm(dtype: str) -> Any:
    return functional.layer_norm(_noise(9, 333, dtype=dtype), [333])


def _resize(mode: str) -> Any:
    return functional.interpolate(_noise(1, 3, 31, 37), (19, 23), mode=mode)


def _seeded(draw: Callable[[], Any]) -> Any:
    torch.manual_seed(7)
    return draw()


def _gradients() -> list[Any]:
    first, second = ((_noise(*shape, seed=2) / 8).requires_grad_() for shape in ((48, 24), (5, 48)))
    hidden = functional.relu(functional.linear(_noise(256, 24), first))
    labels = torch.arange(256, device=_device) % 5
    functional.cross_entropy(functional.linear(hidden, second), labels).backward()
    return [first.grad, second.grad]


def _recurrent() -> Any:
    layer = torch.nn.LSTM(16, 24).to(_device)
    for seed, weight in enumerate(layer.parameters()):
        weight.data.copy_(_noise(*weight.shape, seed=seed) / 8)
    return layer(_noise(12, 4, 16))[0]


def _adam() -> Any:
    """The functional form, since the optimiser classes import the compiler and its cache."""
    weight, mean, square, step = _noise(300), _noise(300) * 0, _noise(300) * 0, torch.tensor(0.0)
    numbers = {"beta1": 0.9, "beta2": 0.999, "lr": 0.1, "weight_decay": 0.01, "eps": 1e-8}
    for seed in range(1, 5):
        lists = [[weight], [_noise(300, seed=seed)], [mean], [square], [], [step]]
        Lazy("torch.optim.adam").adam(*lists, amsgrad=False, maximize=False, **numbers)
    return weight


PROBES: Probes = {
    "matmul.{float32 bfloat16 float16 float64}": _matmul,
    "matmul.batched": lambda: _noise(6, 17, 40) @ _noise(6, 40, 17, seed=1),
    "convolution.{float32 bfloat16 float16}": _convolution,
    "attention.{float32 bfloat16 float16}": _attention,
    "layer_norm.{float32 bfloat16 float16}": _layer_norm,
    "batch_norm": lambda: functional.batch_norm(_noise(8, 4, 9, 9), None, None, training=True),
    "group_norm": lambda: functional.group_norm(_noise(2, 8, 9, 9), 2),
    "{softmax log_softmax}": lambda f: getattr(torch, f)(_noise(9, 333), 1),
    "activation.{gelu silu softplus}": lambda f: getattr(functional, f)(_noise(3000)),
    "elementwise.{exp tanh sigmoid sin erf}": lambda f: getattr(torch, f)(_noise(3000)),
    "elementwise.{log rsqrt}": lambda f: getattr(torch, f)(_noise(3000) + 2.5),
    # A second thread joins a sum from 32,769 elements.
    "sum.large": lambda: [_noise(200_003, seed=seed).sum() for seed in range(6)],
    "sum.small": lambda: [_noise(30, 333).sum(1), _noise(333, 30).mean(0), _noise(900).cumsum(0)],
    "variance": lambda: [_noise(30, 333).var(1), _noise(30, 333).norm(dim=1)],
    "sort": lambda: [(_noise(700) * 5).round().argsort(), (_noise(700) * 5).round().topk(40)[1]],
    "resize.{bilinear bicubic}": _resize,
    "fft": lambda: torch.view_as_real(torch.fft.rfft(_noise(1000))),
    "linalg.solve": lambda: torch.linalg.solve(_noise(30, 30), _noise(30, seed=1)),
    "linalg.svd": lambda: torch.linalg.svd(_noise(30, 20))[1],
    "recurrent": _recurrent,
    "gradients": _gradients,
    "adam": _adam,
    # On a GPU, a large draw depends on the number of multiprocessors.
    "random.uniform": lambda: _seeded(lambda: torch.rand(2**21, device=_device)[::4099]),
    "random.normal": lambda: _seeded(lambda: torch.randn(1000, device=_device)),
    "random.shuffle": lambda: _seeded(lambda: torch.randperm(200, device=_device)),
    "random.dropout": lambda: _seeded(lambda: functional.dropout(_noise(500), 0.3)),
    "random.multinomial": lambda: _seeded(lambda: _noise(40, 50).abs().multinomial(1)),
    "random.initial": lambda: _seeded(lambda: torch.nn.Linear(20, 9).weight),
}


def use_gpu() -> None:
    global _device
    if torch.cuda.is_available():
        _device = "cuda"
    elif hasattr(torch.backends, "mps") and torch.backends.mps.is_available():
        _device = "mps"
    else:
        raise Unavailable("torch sees no GPU")
    PROBES["matmul.tf32"] = _matmul_tf32
