"""scikit-learn's common estimators, with their defaults but for the seed and the amount of work."""

from __future__ import annotations

from typing import Any, Callable

from ..inputs import noise, np, table, uniform, whole, with_gaps
from . import Lazy, Probes

metrics, selection = Lazy("sklearn.metrics"), Lazy("sklearn.model_selection")
sparse, datasets = Lazy("scipy.sparse"), Lazy("sklearn.datasets")


def _make(path: str, **settings: Any) -> Any:
    module, _, name = path.rpartition(".")
    model = getattr(Lazy(f"sklearn.{module}"), name)(**settings)
    return model.set_params(random_state=7) if "random_state" in model.get_params() else model


def _classifier(path: str, classes: int = 3, **settings: Any) -> Callable[[], Any]:
    def probe() -> Any:
        x, _, labels = table()
        model = _make(path, **settings).fit(x, labels % classes)
        method = "predict_proba" if hasattr(model, "predict_proba") else "decision_function"
        return getattr(model, method)(noise(40, 6, seed=5))

    return probe


def _regressor(path: str, rows: int = 160, new: int = 40, **settings: Any) -> Callable[[], Any]:
    return lambda: _make(path, **settings).fit(*table(rows)[:2]).predict(noise(new, 6, seed=5))


def _transformer(path: str, data: Callable[[], Any] = lambda: table()[0], **settings: Any) -> Any:
    return lambda: _make(path, **settings).fit_transform(data())


def _fitted(path: str, **settings: Any) -> Any:
    return _make(path, **settings).fit(table()[0])


def _kmeans(rows: int, dtype: str = "float64", **settings: Any) -> Any:
    return _make("cluster.KMeans", **settings).fit(noise(rows, 6, dtype=dtype)).cluster_centers_


def _thread_split() -> Any:
    """Shows how OpenMP splits a sum, and yet repeats, in whatever order the threads finish.

    The thread that holds 2**53 loses its ones to rounding. The other threads' sums are multiples
    of 256, which add exactly. Sparse input is not centred first.
    """
    column = np.ones((256 * 64, 1))
    column[0] = 2.0**53
    model = _make("cluster.KMeans", n_clusters=1, init=np.ones((1, 1)), n_init=1, max_iter=1)
    return model.fit(sparse.csr_matrix(column)).cluster_centers_


def _logistic_float32() -> Any:
    x, _, labels = table(600, 12)
    return _make("linear_model.LogisticRegression").fit(x.astype("float32"), labels > 0).coef_


def _splits() -> list[Any]:
    x, _, labels = table()
    folds = selection.StratifiedKFold(4, shuffle=True, random_state=7).split(x, labels)
    held_out = selection.train_test_split(np.arange(len(x)), stratify=labels, random_state=7)
    return [[test for _, test in folds], held_out]


def _scores(*names: str) -> list[Any]:
    truth, scores = whole(2, 6, 300), uniform(6, 300)
    return [getattr(metrics, name)(*pair) for name in names for pair in zip(truth, scores)]


def _documents() -> list[str]:
    return [" ".join(f"w{word}" for word in row) for row in whole(60, 20, 25).tolist()]


PROBES: Probes = {
    "logistic_regression.binary": _classifier("linear_model.LogisticRegression", 2),
    "logistic_regression.multiclass": _classifier("linear_model.LogisticRegression"),
    "logistic_regression.float32": _logistic_float32,
    "linear_regression": _regressor("linear_model.LinearRegression"),
    "ridge": _regressor("linear_model.Ridge"),
    "ridge.cv": _regressor("linear_model.RidgeCV"),
    "lasso": _regressor("linear_model.Lasso", alpha=0.05),
    "elastic_net": _regressor("linear_model.ElasticNet", alpha=0.05),
    "bayesian_ridge": _regressor("linear_model.BayesianRidge"),
    "sgd.classifier": _classifier("linear_model.SGDClassifier"),
    "sgd.regressor": _regressor("linear_model.SGDRegressor"),
    "svm.classifier": _classifier("svm.SVC"),
    "svm.regressor": _regressor("svm.SVR"),
    "svm.linear": _classifier("svm.LinearSVC"),
    "tree.classifier": _classifier("tree.DecisionTreeClassifier"),
    "tree.regressor": _regressor("tree.DecisionTreeRegressor"),
    "random_forest.classifier": _classifier("ensemble.RandomForestClassifier", n_estimators=8),
    "random_forest.regressor": _regressor("ensemble.RandomForestRegressor", n_estimators=8),
    "extra_trees": _classifier("ensemble.ExtraTreesClassifier", n_estimators=8),
    "gradient_boosting.classifier": _classifier(
        "ensemble.GradientBoostingClassifier", 2, n_estimators=12
    ),
    "gradient_boosting.regressor": _regressor(
        "ensemble.GradientBoostingRegressor", n_estimators=12
    ),
    "hist_boosting.classifier": _classifier(
        "ensemble.HistGradientBoostingClassifier", 2, max_iter=4
    ),
    "hist_boosting.regressor": _regressor(
        "ensemble.HistGradientBoostingRegressor", 700, 400, max_iter=3, max_depth=3
    ),
    "adaboost": _classifier("ensemble.AdaBoostClassifier", n_estimators=6),
    "isolation_forest": lambda: _fitted("ensemble.IsolationForest", n_estimators=8).score_samples(
        noise(40, 6)
    ),
    "neighbours": _regressor("neighbors.KNeighborsRegressor", weights="distance"),
    "naive_bayes": _classifier("naive_bayes.GaussianNB"),
    "discriminant": _classifier("discriminant_analysis.LinearDiscriminantAnalysis"),
    "mlp.classifier": _classifier("neural_network.MLPClassifier", max_iter=8),
    "mlp.regressor": _regressor("neural_network.MLPRegressor", max_iter=8),
    "gaussian_process": _regressor("gaussian_process.GaussianProcessRegressor"),
    "calibration": _classifier("calibration.CalibratedClassifierCV", 2),
    # 500 rows keep KMeans on two threads at most, whose sums add up the same in either order.
    "kmeans.{float32 float64}": lambda dtype: _kmeans(500, dtype, n_clusters=5),
    "kmeans.threads": _thread_split,
    "dbscan": lambda: _fitted("cluster.DBSCAN", eps=1.4).labels_,
    "agglomerative": lambda: _fitted("cluster.AgglomerativeClustering", n_clusters=5).labels_,
    "gaussian_mixture": lambda: _fitted("mixture.GaussianMixture", n_components=3).means_,
    "pca.tall": _transformer("decomposition.PCA", n_components=3),
    "pca.wide": _transformer("decomposition.PCA", lambda: noise(510, 60), n_components=3),
    "truncated_svd": _transformer("decomposition.TruncatedSVD"),
    "nmf": _transformer("decomposition.NMF", lambda: uniform(40, 9), n_components=3, max_iter=30),
    "ica": _transformer("decomposition.FastICA", n_components=3, max_iter=20),
    "tsne": _transformer("manifold.TSNE", lambda: noise(36, 6), method="exact"),
    "scaler.standard": _transformer("preprocessing.StandardScaler"),
    "scaler.float32": _transformer(
        "preprocessing.StandardScaler", lambda: noise(160, 6, dtype="float32") + 3
    ),
    "scaler.min_max": _transformer("preprocessing.MinMaxScaler"),
    "scaler.robust": _transformer("preprocessing.RobustScaler"),
    "scaler.quantile": _transformer("preprocessing.QuantileTransformer", n_quantiles=40),
    "scaler.power": _transformer("preprocessing.PowerTransformer", lambda: uniform(80, 2)),
    "discretizer": lambda: list(_fitted("preprocessing.KBinsDiscretizer").bin_edges_),
    "imputer.simple": _transformer("impute.SimpleImputer", lambda: with_gaps(noise(80, 5))),
    "imputer.neighbours": _transformer("impute.KNNImputer", lambda: with_gaps(noise(80, 5))),
    "tfidf": _transformer("feature_extraction.text.TfidfVectorizer", _documents),
    "splits": _splits,
    "datasets": lambda: [
        make(30, random_state=7) for make in (datasets.make_classification, datasets.make_blobs)
    ],
    "metrics.ranking": lambda: _scores("roc_auc_score", "average_precision_score"),
    "metrics.loss": lambda: _scores("log_loss", "mean_squared_error", "r2_score"),
    "metrics.silhouette": lambda: metrics.silhouette_samples(table()[0], table()[2]),
    "metrics.pairwise": lambda: [
        metrics.pairwise_distances(noise(30, 19), metric=name) for name in ("euclidean", "cosine")
    ],
}

RACES: Probes = {"kmeans.parallel": lambda: _kmeans(4096, n_clusters=5, n_init=1, max_iter=2)}
