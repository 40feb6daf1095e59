"""numpy's own loops, its random streams, and the BLAS and LAPACK under it."""

from __future__ import annotations

from typing import Any

from ..inputs import noise, np, positive_definite, uniform, whole, with_gaps
from . import Probes


def _ufuncs(names: str, dtype: str) -> list[Any]:
    x = uniform(3000, dtype=dtype) * 3 + 0.25
    return [getattr(np, name)(x) for name in names.split()]


def _reductions(dtype: str) -> list[Any]:
    """The strategy changes with size and layout, and at 8,192 elements."""
    x = noise(300, 101, dtype=dtype) + 0.5
    views = (x, x.T, x[::2], x[:, ::3], x[1:, 1:], x[:9])
    return [[view.sum(), view.sum(axis=0)[:20], view.sum(axis=1)[:20]] for view in views]


def _moments(dtype: str) -> list[Any]:
    x = noise(2500, 4, dtype=dtype) + 0.5
    functions = (np.mean, np.std, np.var, np.nanmean, np.nanstd)
    return [[f(x), f(x, axis=0), f(x.T.copy(), axis=1), f(x[:, 1:])] for f in functions]


def _products(dtype: str, *sizes: int) -> list[Any]:
    pairs = [(noise(n, n, dtype=dtype), noise(n, n, seed=1, dtype=dtype)) for n in sizes]
    return [(a @ b)[:: 1 + len(a) // 50] for a, b in pairs]


def _dots(dtype: str, size: int) -> list[Any]:
    a, b = noise(size, dtype=dtype), noise(size, seed=1, dtype=dtype)
    return [a[start:] @ b[start:] for start in range(0, 96, 8)]


def _layouts() -> list[Any]:
    a, b = noise(40, 30), noise(30, 40, seed=1)
    batch = noise(4, 9, 9)
    return [a.T @ a, a[::2, ::2] @ b[::2, ::2], a @ b[:, 0], batch @ batch]


def _promotion() -> list[Any]:
    x = noise(20, dtype="float32")
    return [x * np.float64(1.1), x[0] * 1.1, x.sum() / 3, x / np.sqrt(2.0), x[1] + 3]


def _generator(*calls: tuple[Any, ...]) -> list[Any]:
    return [getattr(np.random.default_rng(7), name)(*arguments) for name, *arguments in calls]


def _legacy_random() -> list[Any]:
    stream = np.random.RandomState(7)
    return [stream.rand(50), stream.randn(200), stream.randint(99, size=50), stream.permutation(50)]


def _ties(dtype: str) -> Any:
    return whole(20, 700).astype(dtype)


PROBES: Probes = {
    "exp.{float32 float64}": lambda dtype: _ufuncs("exp expm1", dtype),
    "log.{float32 float64}": lambda dtype: _ufuncs("log log1p log10", dtype),
    "trigonometry.{float32 float64}": lambda dtype: _ufuncs("sin cos tan arctan", dtype),
    "tanh.{float32 float64}": lambda dtype: _ufuncs("tanh", dtype),
    "power.{float32 float64}": lambda t: [(uniform(3000, dtype=t) + 0.5) ** p for p in (1.7, 3)],
    "complex": lambda: [f(noise(500) + 1j * noise(500, seed=1)) for f in (abs, np.square, np.exp)],
    "float16": lambda: [np.exp(noise(500, dtype="float16")), noise(500, dtype="float16").sum()],
    "subnormals": lambda: (np.full(16, 1e-30, "float32") * np.float32(1e-10)) > 0,
    "promotion": _promotion,
    "sum.{float32 float64}": _reductions,
    "moments.{float32 float64}": _moments,
    "sum.casting": lambda: noise(3, 10_007, dtype="float32").sum(axis=1, dtype="float16"),
    "cumsum": lambda: [noise(900, dtype="float32").cumsum(), (uniform(900) + 0.55).cumprod()],
    "quantile.{float32 float64}": lambda t: np.percentile(noise(501, dtype=t), uniform(40) * 100),
    "quantile.nan": lambda: np.nanquantile(with_gaps(noise(90, 4)), [0.1, 0.5, 0.77], axis=0),
    "histogram": lambda: [np.histogram(noise(900), bins) for bins in (10, "auto")],
    "argsort.{float32 float64 int64}": lambda dtype: np.argsort(_ties(dtype)),
    "argpartition": lambda: [np.argpartition(v, 40) for v in (_ties("float64"), noise(700))],
    "unique": lambda: np.unique(_ties("int64"), return_index=True, return_counts=True),
    "interp": lambda: np.interp(uniform(300), np.linspace(0, 1, 37), noise(37)),
    "gradient": lambda: [np.gradient(noise(200), 0.3), np.round(noise(200), 3)],
    "einsum.{float32 float64}": lambda t: np.einsum("ij,kj->ik", *noise(2, 20, 70, dtype=t)),
    "fft.{float32 float64}": lambda t: [np.fft.rfft(noise(n, dtype=t)) for n in (512, 1000, 211)],
    "fft.2d": lambda: np.fft.ifft2(np.fft.fft2(noise(24, 30))),
    # BLAS keeps small problems on one thread, and odd sizes show how it splits large ones.
    "matmul.{float32 float64}": lambda dtype: _products(dtype, 101, 129, 257),
    "small_matmul.{float32 float64}": lambda dtype: _products(dtype, 7, 33, 47),
    "small_matmul.layouts": _layouts,
    "matmul.tall": lambda: [noise(3001, 37).T @ noise(3001, 37)[:, :n] for n in (1, 37)],
    "dot.float64": lambda: _dots("float64", 100_003),
    "small_dot.{float32 float64}": lambda dtype: _dots(dtype, 1003),
    "convolve": lambda: np.convolve(noise(400), noise(41, seed=1)),
    "covariance": lambda: [np.cov(noise(6, 300)), np.corrcoef(noise(6, 300))],
    "polyfit": lambda: np.polyfit(uniform(80), noise(80), 4),
    "linalg.solve.{float32 float64}": lambda t: np.linalg.solve(*noise(2, 30, 30, dtype=t)),
    "linalg.large": lambda: np.linalg.solve(positive_definite(211), noise(211)),
    "linalg.{inv svd qr pinv det norm}": lambda f: getattr(np.linalg, f)(noise(40, 40)),
    "linalg.{eigh cholesky}": lambda f: getattr(np.linalg, f)(positive_definite(40)),
    "linalg.eigvals": lambda: np.linalg.eigvals(noise(30, 30)),
    "linalg.lstsq": lambda: np.linalg.lstsq(noise(200, 12), noise(200, seed=1), rcond=None)[0],
    "random.legacy": _legacy_random,
    "random.uniform": lambda: _generator(("random", 99), ("integers", 0, 999, 99)),
    "random.normal": lambda: _generator(("standard_normal", 3000), ("lognormal", 0, 1, 200)),
    "random.shuffle": lambda: _generator(("permutation", 99), ("choice", 999, 50, False)),
    "random.continuous": lambda: _generator(
        ("gamma", 2.5, 1, 99), ("beta", 0.5, 2, 99), ("exponential", 1, 99), ("standard_t", 4, 99)
    ),
    "random.discrete": lambda: _generator(
        ("poisson", 30, 99), ("binomial", 200, 0.3, 99), ("multinomial", 50, [0.2, 0.3, 0.5], 9)
    ),
    "random.multivariate": lambda: _generator(
        ("multivariate_normal", noise(5), positive_definite(5), 20), ("dirichlet", uniform(5), 20)
    ),
}
