"""SciPy: special functions, solvers, statistics, signals, and its own copy of BLAS."""

from __future__ import annotations

from typing import Any

from ..inputs import noise, np, positive_definite, uniform, whole
from . import Lazy, Probes

special, stats, optimize = Lazy("scipy.special"), Lazy("scipy.stats"), Lazy("scipy.optimize")
linalg, sparse, iterative = Lazy("scipy.linalg"), Lazy("scipy.sparse"), Lazy("scipy.sparse.linalg")
integrate, interpolate = Lazy("scipy.integrate"), Lazy("scipy.interpolate")
signal, fft, ndimage = Lazy("scipy.signal"), Lazy("scipy.fft"), Lazy("scipy.ndimage")
distance, hierarchy = Lazy("scipy.spatial.distance"), Lazy("scipy.cluster.hierarchy")
spatial = Lazy("scipy.spatial")

_SHAPES: dict[str, list[float]] = {
    "t": [7],
    "chi2": [5],
    "gamma": [2.5],
    "beta": [2.5, 4],
    "f": [4, 19],
    "lognorm": [0.6],
}


def _special(*names: str) -> list[Any]:
    return [getattr(special, name)(uniform(400) * 4 + 0.1) for name in names]


def _distribution(name: str) -> list[Any]:
    family, shapes, x = getattr(stats, name), _SHAPES.get(name, []), uniform(60)
    return [family.pdf(x, *shapes), family.cdf(x, *shapes), family.ppf(x, *shapes)]


def _test(name: str) -> list[Any]:
    pairs = [(noise(size), 0.5 * noise(size) + noise(size, seed=1) + 0.3) for size in (61, 200)]
    return [tuple(getattr(stats, name)(a, b))[:2] for a, b in pairs]


def _valley(x: Any) -> Any:
    a, b, c = x.tolist()
    return 9 * (b - a * a) * (b - a * a) + (1.1 - a) * (1.1 - a) + (c - a * b) * (c - a * b) + 0.3


def _minimize(method: str) -> Any:
    limit = {"options": {"maxiter": 12}} if method in ("COBYLA", "trust-constr") else {}
    return optimize.minimize(_valley, [-0.7, 0.9, 0.4], method=method, **limit).x


def _decay(t: Any, a: float, b: float, c: float) -> Any:
    return a / (1 + b * t * t) + c


def _observed() -> tuple[Any, Any]:
    return uniform(60) * 4, _decay(uniform(60) * 4, 2.5, 1.3, 0.5) + 0.05 * noise(60)


def _least_squares() -> Any:
    t, y = _observed()
    return optimize.least_squares(lambda p: _decay(t, *p) - y, [1.0, 1.0, 1.0]).x


def _oscillator(t: float, y: Any) -> list[Any]:
    return [y[1], 1.5 * (1 - y[0] * y[0]) * y[1] - y[0]]


def _grid_matrix() -> Any:
    bands = [4 + uniform(150), *[-uniform(149, seed=1)] * 2, *[-uniform(138, seed=2)] * 2]
    return sparse.diags(bands, [0, 1, -1, 12, -12]).tocsc()


def _curve(name: str) -> Any:
    return getattr(interpolate, name)(np.arange(30) + uniform(30) / 2, noise(30))(
        1 + 27 * uniform(99)
    )


def _filter(name: str, output: str) -> Any:
    design = signal.butter(4, 0.17, output=output)
    return getattr(signal, name)(*(design if output == "ba" else [design]), noise(600))


PROBES: Probes = {
    "special.gamma": lambda: _special("gamma", "gammaln", "digamma"),
    "special.erf": lambda: [_special("erf", "erfc", "log_ndtr"), special.erfinv(uniform(400))],
    "special.bessel": lambda: [_special("j0", "i0", "k1"), special.jv(2.5, uniform(200) * 9)],
    "special.incomplete": lambda: [
        special.gammainc(2.5, uniform(200) * 6),
        special.betainc(2.5, 4, uniform(200)),
    ],
    "special.logistic": lambda: [special.expit(noise(400)), special.logit(uniform(400))],
    "special.logsumexp": lambda: special.logsumexp(noise(60, 30), axis=1),
    "special.softmax": lambda: special.softmax(noise(20, 30), axis=1),
    "distribution.{norm t chi2 gamma beta f lognorm}": _distribution,
    "distribution.discrete": lambda: [
        [stats.binom.pmf(k, 40, 0.3), stats.binom.cdf(k, 40, 0.3), stats.poisson.cdf(k, 9.5)]
        for k in [np.arange(30)]
    ],
    "distribution.fit": lambda: [
        stats.gamma.fit(uniform(60) + 0.2, floc=0),
        stats.norm.fit(noise(60)),
    ],
    "distribution.multivariate": lambda: stats.multivariate_normal(
        noise(5), positive_definite(5)
    ).logpdf(noise(30, 5)),
    "random": lambda: [
        stats.gamma.rvs(2.5, size=50, random_state=7),
        stats.truncnorm.rvs(-1, 2, size=20, random_state=7),
    ],
    "stats.{ttest_ind mannwhitneyu wilcoxon ks_2samp f_oneway}": _test,
    "stats.{pearsonr spearmanr kendalltau linregress}": _test,
    "stats.shapiro": lambda: tuple(stats.shapiro(noise(80))),
    "stats.chi2_contingency": lambda: tuple(stats.chi2_contingency(whole(40, 3, 4) + 5))[:2],
    "stats.moments": lambda: [f(noise(200, 6)) for f in (stats.skew, stats.kurtosis, stats.zscore)],
    "stats.entropy": lambda: stats.entropy(uniform(40, 9), uniform(40, 9, seed=1)),
    "stats.kde": lambda: stats.gaussian_kde(noise(150))(noise(40, seed=1)),
    "minimize.{L-BFGS-B BFGS Nelder-Mead SLSQP CG Powell TNC}": _minimize,
    "optimize.curve_fit": lambda: optimize.curve_fit(_decay, *_observed()),
    "optimize.least_squares": _least_squares,
    "optimize.roots": lambda: [
        optimize.brentq(lambda x: x * x * x - x - 2.1, 1, 2),
        optimize.fsolve(lambda v: [v[0] * v[0] + v[1] - 3.1, v[0] - v[1] * v[1] * v[1]], [1, 1]),
        optimize.minimize_scalar(lambda x: x * x * x * x - 1.3 * x).x,
    ],
    "optimize.linprog": lambda: (
        optimize.linprog(-uniform(12), uniform(9, 12, seed=1), uniform(9)).x
    ),
    "optimize.nnls": lambda: optimize.nnls(uniform(40, 9), uniform(40, seed=1)),
    "optimize.evolution": lambda: (
        optimize.differential_evolution(
            _valley, [(-2, 2)] * 3, seed=7, maxiter=3, popsize=5, polish=False
        ).x
    ),
    "integrate.quad": lambda: [
        integrate.quad(lambda x: 1 / (0.3 + x * x), 0, end)[0] for end in (1.7, 9, np.inf)
    ],
    "integrate.simpson": lambda: [integrate.simpson(noise(6, n), dx=0.3) for n in (50, 51)],
    "integrate.odeint": lambda: integrate.odeint(
        _oscillator, [2, 0], np.arange(20) / 4, tfirst=True
    ),
    "integrate.{RK45 LSODA BDF}": lambda method: integrate.solve_ivp(
        _oscillator, (0, 2), [2, 0], method=method
    ).y[:, -1],
    "interpolate.{interp1d CubicSpline PchipInterpolator UnivariateSpline}": _curve,
    "interpolate.bspline": lambda: _curve("make_interp_spline"),
    "interpolate.griddata": lambda: interpolate.griddata(
        uniform(60, 2), noise(60), uniform(40, 2, seed=1)
    ),
    "matmul": lambda: [linalg.blas.dgemm(1.0, *noise(2, n, n))[::3] for n in (101, 129)],
    "small_matmul": lambda: linalg.blas.dgemm(1.0, *noise(2, 33, 33)),
    "linalg.{svd lu qr inv expm}": lambda f: getattr(linalg, f)(noise(30, 30) / 4),
    "linalg.{eigh cholesky sqrtm}": lambda f: getattr(linalg, f)(positive_definite(30)),
    "linalg.solve": lambda: [
        linalg.solve(a, noise(30)) for a in (noise(30, 30), positive_definite(30))
    ],
    "linalg.lstsq": lambda: linalg.lstsq(noise(200, 12), noise(200, seed=1))[0],
    "sparse.product": lambda: [
        (_grid_matrix() @ _grid_matrix()) @ noise(150),
        np.asarray(_grid_matrix().sum(0)),
    ],
    "sparse.spsolve": lambda: iterative.spsolve(_grid_matrix(), noise(150)),
    "sparse.{cg gmres lsqr}": lambda f: getattr(iterative, f)(_grid_matrix(), noise(150))[0],
    "sparse.eigsh": lambda: iterative.eigsh(_grid_matrix(), 3, v0=noise(150))[0],
    "fft.{float32 float64}": lambda t: [fft.rfft(noise(n, dtype=t)) for n in (512, 211)],
    "fft.dct": lambda: fft.dct(noise(8, 60), norm="ortho"),
    "signal.filtfilt": lambda: _filter("filtfilt", "ba"),
    "signal.sosfilt": lambda: _filter("sosfiltfilt", "sos"),
    "signal.welch": lambda: signal.welch(noise(1200))[1],
    "signal.spectrogram": lambda: signal.spectrogram(noise(1200))[2],
    "signal.resample": lambda: [
        signal.resample(noise(300), 200),
        signal.resample_poly(noise(300), 2, 3),
    ],
    "signal.fftconvolve": lambda: signal.fftconvolve(noise(400), noise(41, seed=1)),
    "signal.savgol": lambda: signal.savgol_filter(noise(200), 11, 3),
    "ndimage.gaussian": lambda: ndimage.gaussian_filter(noise(30, 30), 1.7),
    "ndimage.resample": lambda: [
        ndimage.zoom(noise(20, 20), 1.3),
        ndimage.rotate(noise(20, 20), 17),
    ],
    "distance.{euclidean cosine correlation}": lambda m: distance.pdist(noise(30, 19), m),
    "distance.neighbours": lambda: spatial.cKDTree(noise(150, 3)).query(noise(20, 3, seed=1), 3),
    "distance.linkage": lambda: hierarchy.linkage(noise(50, 4), "ward"),
}
