"""pandas, with whatever it hands work to: bottleneck, numexpr, pyarrow and the time-zone data."""

from __future__ import annotations

import io
from typing import Any

from ..inputs import noise, np, whole, with_gaps
from . import Lazy, Probes
from .python import INSTANTS, ZONES

pd = Lazy("pandas")

_ROWS = 600


def _frame() -> Any:
    columns = {"x": with_gaps(noise(_ROWS) + 3), "y": noise(_ROWS, seed=1) * 40}
    return pd.DataFrame({**columns, "z": noise(_ROWS, seed=2, dtype="float32") + 3})


def _reduce(dtype: str, names: str) -> list[Any]:
    frame = pd.DataFrame(with_gaps(noise(4000, 3) + 3).astype(dtype))
    return [[getattr(data, name)() for data in (frame, frame[0])] for name in names.split()]


def _grouped() -> Any:
    return _frame().groupby(whole(12, _ROWS))


def _timed() -> Any:
    seconds = 1_700_000_000 + np.arange(_ROWS) * 5000
    return _frame().set_index(pd.to_datetime(seconds, unit="s"))


def _large_arithmetic() -> Any:
    """numexpr, where installed, takes over above a million elements."""
    column = pd.Series(np.resize(noise(1000, dtype="float32") + 4, 1_000_001))
    return [(column * 1.1).iloc[:200], (column**3).iloc[:200]]


def _csv() -> Any:
    rows = [f"{a!r},{b * 1e-5:.12e},{a:.4f}" for a, b in noise(300, 2).tolist()]
    return pd.read_csv(io.StringIO("\n".join(["a,b,c", *rows])))


def _zones() -> list[Any]:
    moments = pd.to_datetime(list(INSTANTS), unit="s", utc=True)
    return [moments.tz_convert(zone).hour for zone in ZONES]


def _merge(how: str) -> Any:
    left = pd.DataFrame({"key": whole(30, 60), "a": np.arange(60)})
    right = pd.DataFrame({"key": whole(30, 40, seed=1), "b": np.arange(40)})
    return left.merge(right, on="key", how=how)


def _words() -> Any:
    return pd.Series([f"w{number}" for number in whole(40, 200).tolist()])


def _pivot() -> Any:
    frame = _frame().assign(row=whole(6, _ROWS), column=whole(4, _ROWS, seed=1))
    return frame.pivot_table(values="y", index="row", columns="column")


PROBES: Probes = {
    "sum.{float32 float64}": lambda dtype: _reduce(dtype, "sum mean"),
    "variance.{float32 float64}": lambda dtype: _reduce(dtype, "var std sem"),
    "skew": lambda: _reduce("float64", "skew kurt"),
    "quantile": lambda: [_frame().quantile([0.1, 0.37, 0.9]), _frame().median()],
    "cumsum": lambda: _frame().cumsum(),
    "corr": lambda: [_frame().corr(), _frame().cov(), _frame().corr("spearman")],
    "groupby.{sum mean std cumsum median skew}": lambda f: getattr(_grouped(), f)(),
    "rolling.{mean std skew median corr}": lambda f: getattr(
        _frame()[["x", "y"]].rolling(20, 5), f
    )(),
    "rolling.expanding": lambda: [_frame().expanding().mean(), _frame().expanding().std()],
    "ewm.{mean std}": lambda name: getattr(_frame().ewm(span=12), name)(),
    "resample": lambda: _timed().resample("D").mean(),
    "pivot_table": _pivot,
    "interpolate": lambda: _frame()["x"].interpolate(),
    "pct_change": lambda: _frame()["x"].pct_change(),
    "rank": lambda: _frame().round(1).rank(pct=True),
    "cut": lambda: [cut(noise(300), 7, labels=False, retbins=True) for cut in (pd.cut, pd.qcut)],
    "sort_values": lambda: pd.Series(whole(20, 700)).sort_values().index,
    "value_counts": lambda: _words().value_counts().index.tolist(),
    "merge.{inner outer}": _merge,
    "sample": lambda: _frame().sample(40, random_state=7).index,
    "hash": lambda: pd.util.hash_pandas_object(_words()),
    "eval": lambda: _frame().eval("x * y / (z + 0.1) + z ** 3 + exp(z) * 1.1"),
    "large_arithmetic": _large_arithmetic,
    "read_csv": _csv,
    "read_json": lambda: pd.read_json(io.StringIO(_frame()[:99].to_json())),
    "timestamps": lambda: pd.to_datetime(["2021-03-04 05:06:07", "2024-02-29 23:00:01"]).asi8,
    "time_zones": _zones,
}
