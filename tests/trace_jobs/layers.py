"""Keras and Flax models with one known difference. Prints each pair's traces and results."""

import json
import sys

import numpy

from benchmarks.mutations.tracing import traced

X = numpy.linspace(-1, 1, 2 * 5 * 16, dtype="float32").reshape(2, 5, 16)


def keras_model(fault):
    import keras

    class Block(keras.layers.Layer):
        def __init__(self):
            super().__init__(name="block")
            self.norm = keras.layers.LayerNormalization(
                epsilon=0.1 if fault == "normalisation" else 1e-5, name="norm"
            )
            activation = "relu" if fault == "activation" else "gelu"
            self.dense = keras.layers.Dense(16, activation, name="dense")

        def call(self, x):
            return x + self.dense(self.norm(x))

    keras.utils.set_random_seed(int(fault == "weights"))
    return keras.Sequential([Block(), keras.layers.Dense(3, name="head")])


def keras_call(fault):
    return keras_model(fault)(X)


def keras_predict(fault):
    return keras_model(fault).predict(X, verbose=0)


def keras_fit(fault):
    import keras

    model = keras_model("")
    model.compile(keras.optimizers.SGD(0.2 if fault else 0.1), "mse")
    model.fit(X, X[..., :3], epochs=2, verbose=0)
    return model.get_weights()[-1]


def linen(fault):
    import jax
    from flax import linen as nn

    class Block(nn.Module):
        @nn.compact
        def __call__(self, x):
            normed = nn.LayerNorm(0.1 if fault == "normalisation" else 1e-5, name="norm")(x)
            return x + nn.Dense(16, name="dense")(normed)

    class Net(nn.Module):
        def setup(self):
            self.block = Block()

        def __call__(self, x):
            return self.block(x)

    variables = Net().init(jax.random.key(int(fault == "weights")), X)
    return (jax.jit(Net().apply) if fault == "jit" else Net().apply)(variables, X)


def nnx(fault):
    from flax import nnx

    rngs = nnx.Rngs(int(fault == "weights"))

    class Block(nnx.Module):
        def __init__(self):
            epsilon = 0.1 if fault == "normalisation" else 1e-5
            self.norm = nnx.LayerNorm(16, epsilon=epsilon, rngs=rngs)
            self.dense = nnx.Linear(16, 16, rngs=rngs)

        def __call__(self, x):
            return x + self.dense(self.norm(x))

    return nnx.Sequential(Block())(X)


def main(package, *cases):
    for name in {"keras": ["keras"], "flax": ["flax.linen", "flax.nnx"]}[package]:
        __import__(name)
    found = {}
    for case in cases:
        job, fault = case.split(":")
        plain = globals()[job](fault)
        result, found[case] = traced(globals()[job], fault)
        assert result.tolist() == plain.tolist(), case
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
