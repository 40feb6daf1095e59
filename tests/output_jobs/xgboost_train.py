import sys

import numpy as np
import xgboost

x = np.random.default_rng(0).normal(size=(500, 8))
data = xgboost.DMatrix(x, x.sum(axis=1))
settings = {"seed": int(sys.argv[1]), "subsample": 0.5, "verbosity": 2, "unused": 1}
xgboost.train(settings, data, 10, evals=[(data, "train")])
