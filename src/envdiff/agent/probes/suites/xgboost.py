"""XGBoost, through its own interface."""

from __future__ import annotations

from typing import Any

from ..inputs import np, table, with_gaps
from . import Lazy, Probes

xgb = Lazy("xgboost")


def _predict(target: str, explain: bool = False, **settings: Any) -> Any:
    x, y, labels = table(1200, 8)
    targets = {"y": y, "classes": labels, "binary": labels > 1, "counts": np.floor(abs(y))}
    data = xgb.DMatrix(with_gaps(x), label=targets[target])
    model = xgb.train({"seed": 7, **settings}, data, num_boost_round=5)
    return model.predict(xgb.DMatrix(x[:150] + 0.01), pred_contribs=explain)


PROBES: Probes = {
    "regression": lambda: _predict("y"),
    "binary": lambda: _predict("binary", objective="binary:logistic"),
    "multiclass": lambda: _predict("classes", objective="multi:softprob", num_class=3, max_depth=3),
    "poisson": lambda: _predict("counts", objective="count:poisson", max_depth=3),
    "method.{exact approx hist}": lambda name: _predict("y", tree_method=name),
    "sampling.rows": lambda: _predict("y", subsample=0.8, max_depth=3),
    "sampling.columns": lambda: _predict("y", colsample_bytree=0.7, max_depth=3),
    "regularised": lambda: _predict("y", alpha=0.3, gamma=0.2, min_child_weight=4),
    "contributions": lambda: _predict("y", explain=True, max_depth=3),
}
