"""Plays a melody with a small recurrent network. Seeded weights stand in for trained ones."""

import numpy as np
import pandas as pd

random = np.random.RandomState(7)
recurrent = (random.randn(64, 64) * 0.5).astype(np.float32)
head = random.randn(12, 64).astype(np.float32)
latent = random.randn(64).astype(np.float32)

temperature = pd.read_csv("calibration.csv")["temperature"].median()
state = latent * temperature

melody = []
for _ in range(16):
    for _ in range(12):
        state = np.tanh(recurrent @ state)
    melody.append(60 + int(np.argmax(head @ state)))
print("melody:", *melody)
