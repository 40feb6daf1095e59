"""Fits a line, and forecasts with a model that doubles any error every few steps."""

import numpy as np

rng = np.random.default_rng(0)
features = rng.random((400, 60))
target = rng.random(400)

weights = np.linalg.lstsq(features, target, rcond=None)[0]

level = np.abs(weights).max()
for step in range(1, 61):
    level = 3.9 * level * (1 - level)
    print(f"step {step} level {level}")
