"""LightGBM, through its own interface."""

from __future__ import annotations

from typing import Any

from ..inputs import np, table, whole, with_gaps
from . import Lazy, Probes

lgb = Lazy("lightgbm")


def _predict(target: str, explain: bool = False, categories: bool = False, **settings: Any) -> Any:
    x, y, labels = table(1500, 8)
    targets = {"y": y, "classes": labels, "binary": labels > 1, "counts": np.floor(abs(y))}
    if categories:
        x[:, 7] = labels * 3 + whole(6, len(x))
    data = lgb.Dataset(
        with_gaps(x), targets[target], categorical_feature=[7] if categories else "auto"
    )
    # Left alone, it times two ways to build histograms and takes the faster: no probe would repeat.
    fixed = {"seed": 7, "verbose": -1, "force_col_wise": True, "deterministic": True}
    model = lgb.train({**fixed, "num_leaves": 12, **settings}, data, num_boost_round=4)
    return model.predict(x[:150], pred_contrib=explain)


PROBES: Probes = {
    "regression": lambda: _predict("y"),
    "binary": lambda: _predict("binary", objective="binary"),
    "multiclass": lambda: _predict("classes", objective="multiclass", num_class=3, num_leaves=5),
    "poisson": lambda: _predict("counts", objective="poisson"),
    "objective.{l1 quantile}": lambda name: _predict("y", objective=name),
    "sampling.rows": lambda: _predict("y", bagging_fraction=0.8, bagging_freq=1),
    "sampling.columns": lambda: _predict("y", feature_fraction=0.7),
    "regularised": lambda: _predict("y", lambda_l1=0.3, lambda_l2=1.0),
    "categorical": lambda: _predict("y", categories=True),
    "contributions": lambda: _predict("y", explain=True),
}
