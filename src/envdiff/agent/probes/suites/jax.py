"""JAX, on its default device: the CPU, unless the GPU is being probed."""

from __future__ import annotations

from typing import Any

from ..inputs import noise, np
from . import Lazy, Probes, Unavailable

jax, jnp = Lazy("jax"), Lazy("jax.numpy")


def _noise(*shape: int, seed: int = 0, dtype: str = "float32") -> Any:
    return jnp.asarray(noise(*shape, seed=seed).astype(getattr(jnp, dtype)))


def _matmul(dtype: str, precision: str | None = None) -> Any:
    a, b = _noise(64, 1024, dtype=dtype), _noise(1024, 64, seed=1, dtype=dtype)
    return jnp.matmul(a, b, precision=precision)


def _convolution(dtype: str) -> Any:
    image, kernel = _noise(2, 32, 16, 16, dtype=dtype), _noise(32, 32, 3, 3, seed=1, dtype=dtype)
    return np.asarray(jax.lax.conv(image, kernel, (1, 1), "SAME"))[:, ::4]


def _attention(dtype: str) -> Any:
    inputs = [_noise(1, 72, 2, 32, seed=seed, dtype=dtype) for seed in range(3)]
    return jax.jit(jax.nn.dot_product_attention)(*inputs)


def _normalise(x: Any) -> Any:
    return (x - x.mean(1, keepdims=True)) * jax.lax.rsqrt(x.var(1, keepdims=True) + 1e-5)


def _loss(weight: Any, x: Any) -> Any:
    return jax.nn.log_softmax(jnp.tanh(x @ weight))[:, 0].mean()


PROBES: Probes = {
    "matmul.{float32 bfloat16 float16}": _matmul,
    "matmul.{tensorfloat32 highest}": lambda precision: _matmul("float32", precision),
    "convolution.{float32 bfloat16 float16}": _convolution,
    "attention.{float32 bfloat16}": _attention,
    "layer_norm": lambda: jax.jit(_normalise)(_noise(9, 333)),
    "activation.{softmax gelu sigmoid}": lambda f: jax.jit(getattr(jax.nn, f))(_noise(9, 333)),
    "elementwise.{exp tanh sin}": lambda f: getattr(jnp, f)(_noise(3000)),
    "sum": lambda: [_noise(200_003, seed=seed).sum() for seed in range(4)],
    "default_precision": lambda: jnp.asarray(noise(20)) / 3,
    "gradients": lambda: jax.jit(jax.grad(_loss))(_noise(24, 9) / 8, _noise(256, 24)),
    "random.{uniform normal}": lambda f: getattr(jax.random, f)(jax.random.PRNGKey(7), (500,)),
    "random.shuffle": lambda: jax.random.permutation(jax.random.PRNGKey(7), 200),
}


def use_gpu() -> None:
    if jax.default_backend() == "cpu":
        raise Unavailable("JAX sees no GPU")
