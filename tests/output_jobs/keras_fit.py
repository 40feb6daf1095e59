import os
import sys

os.environ["KERAS_BACKEND"] = "torch"
import keras
import numpy as np

keras.utils.set_random_seed(int(sys.argv[1]))
x = np.random.normal(size=(1024, 8)).astype("float32")
y = (x.sum(axis=1) > 0).astype("float32")
model = keras.Sequential([keras.Input((8,)), keras.layers.Dense(1, activation="sigmoid")])
model.compile("adam", "binary_crossentropy", metrics=["accuracy"])
model.summary()
model.fit(x, y, epochs=2, validation_split=0.25)
model.fit(x, y, epochs=1, verbose=2)
