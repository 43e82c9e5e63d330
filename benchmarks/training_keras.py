"""The same source training in Keras, for comparison. It is timed only where Keras and JAX are installed."""

import os
from collections.abc import Callable

import numpy as np


def trainer(inputs: np.ndarray, labels: np.ndarray) -> Callable[[], object]:
    """A function that trains for one epoch. Compiling is done first, and is not timed."""
    os.environ["KERAS_BACKEND"] = "jax"
    import keras
    from keras import layers, ops

    series = start = keras.Input(inputs.shape[1:])
    for filters in (128, 64, 32):
        series = layers.Dropout(0.3)(layers.BatchNormalization()(layers.Dense(filters, "relu")(series)))
    weights = ops.mean(layers.Dense(inputs.shape[1], "softmax")(layers.Permute((2, 1))(series)), axis=1)
    series = layers.Dropout(0.3)(series * ops.expand_dims(weights, 2))
    features = layers.Dropout(0.3)(layers.Bidirectional(layers.LSTM(256))(series))
    model = keras.Model(start, layers.Dense(4, "softmax")(features))
    model.compile("adam", "sparse_categorical_crossentropy")
    model.fit(inputs[:16], labels[:16], batch_size=8, verbose=0)
    return lambda: model.fit(inputs, labels, batch_size=8, verbose=0)
