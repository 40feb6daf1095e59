import sys

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

x = np.random.default_rng(0).normal(size=(300, 8))
y = x.sum(axis=1) > 0
loud = {"random_state": int(sys.argv[1]), "verbose": 2}
GradientBoostingClassifier(n_estimators=8, subsample=0.5, **loud).fit(x, y)
HistGradientBoostingClassifier(max_iter=5, early_stopping=True, **loud).fit(x, y)
RandomForestClassifier(5, **loud).fit(x, y)
KMeans(3, **loud).fit(x)
make_pipeline(StandardScaler(), MLPClassifier(max_iter=5, **loud), verbose=True).fit(x, y)
GridSearchCV(SGDClassifier(max_iter=3, **loud), {"alpha": [0.1, 1]}, cv=2, verbose=3).fit(x, y)
