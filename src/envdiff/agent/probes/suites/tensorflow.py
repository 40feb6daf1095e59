"""TensorFlow's eager operations, on its default device: the CPU, unless the GPU is being probed."""

from __future__ import annotations

from typing import Any

from ..inputs import noise
from . import Lazy, Probes, Unavailable

tf = Lazy("tensorflow")


def _noise(*shape: int, seed: int = 0, dtype: str = "float32") -> Any:
    return tf.cast(noise(*shape, seed=seed), dtype)


def _matmul(dtype: str) -> Any:
    return _noise(64, 1024, dtype=dtype) @ _noise(1024, 64, seed=1, dtype=dtype)


def _convolution(dtype: str) -> Any:
    image, kernel = _noise(2, 16, 16, 32, dtype=dtype), _noise(3, 3, 32, 32, seed=1, dtype=dtype)
    return tf.nn.conv2d(image, kernel, 1, "SAME").numpy()[..., ::4]


def _attention() -> Any:
    query, key, value = (_noise(2, 72, 32, seed=seed) for seed in range(3))
    return tf.nn.softmax(tf.matmul(query, key, transpose_b=True) / 6) @ value


def _normalise() -> Any:
    x = _noise(9, 333)
    return tf.nn.batch_normalization(x, *tf.nn.moments(x, [1], keepdims=True), None, None, 1e-5)


def _gradients() -> Any:
    weight = _noise(24, 9) / 8
    with tf.GradientTape() as tape:
        tape.watch(weight)
        loss = tf.reduce_mean(tf.nn.log_softmax(tf.tanh(_noise(256, 24) @ weight))[:, 0])
    return tape.gradient(loss, weight)


def _random(name: str) -> Any:
    tf.random.set_seed(7)
    return getattr(tf.random, name)([500])


PROBES: Probes = {
    "matmul.{float32 bfloat16 float16 float64}": _matmul,
    "convolution.{float32 bfloat16 float16}": _convolution,
    "attention": _attention,
    "layer_norm": _normalise,
    "activation.{softmax gelu sigmoid}": lambda f: getattr(tf.nn, f)(_noise(9, 333)),
    "elementwise.{exp tanh sin}": lambda f: getattr(tf, f)(_noise(3000)),
    "sum": lambda: [tf.reduce_sum(_noise(200_003, seed=seed)) for seed in range(4)],
    "resize.{bilinear bicubic}": lambda m: tf.image.resize(_noise(31, 37, 3), (19, 23), m),
    "gradients": _gradients,
    "random.{uniform normal truncated_normal}": _random,
}


def use_gpu() -> None:
    if not tf.config.list_physical_devices("GPU"):
        raise Unavailable("TensorFlow sees no GPU")
