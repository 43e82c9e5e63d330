"""A trained network of one hidden layer, as plain arrays. Using one needs no PyTorch."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Perceptron:
    """Features less `centre`, times `scale`, pass through ReLU units and then the head."""

    centre: NDArray
    scale: NDArray
    hidden_weight: NDArray
    hidden_bias: NDArray
    head_weight: NDArray
    head_bias: NDArray

    def logits(self, features: NDArray) -> NDArray:
        hidden = ((features - self.centre) * self.scale).astype(np.float32) @ self.hidden_weight.T
        hidden += self.hidden_bias
        return (np.maximum(hidden, 0, out=hidden) @ self.head_weight.T + self.head_bias).astype(float)

    def rescaled(self, sharpness: float, shifts: NDArray | float = 0.0) -> "Perceptron":
        """The same network with its logits multiplied by `sharpness`, then shifted class by class."""
        return replace(
            self,
            head_weight=(self.head_weight * sharpness).astype(np.float32),
            head_bias=(self.head_bias * sharpness + shifts).astype(np.float32),
        )


def softmax(logits: NDArray) -> NDArray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
