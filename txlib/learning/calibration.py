"""Making confidence honest: folds to hold out, and a rescaling of the logits that were held out."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from txlib.learning.perceptron import softmax


def folds(labels: NDArray, count: int, seed: int = 0) -> NDArray[np.int64]:
    """Deal items into folds class by class. Unlike scikit-learn's splitters, it accepts a class of one."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return np.argsort(shuffled[np.argsort(labels[shuffled], kind="stable")]) % count


def surprise(logits: NDArray, allowed: NDArray) -> NDArray:
    """For each example, minus the log of the probability given to the classes that its label allows."""
    return -np.log((softmax(logits) * allowed).sum(axis=1) + 1e-12)


def rescaling(logits: NDArray, allowed: NDArray, shift: bool = False) -> tuple[float, NDArray]:
    """The sharpness, and if asked a shift per class, that fit best. A prior keeps few labels from doing much."""

    def cost(free: NDArray) -> float:
        return surprise(logits * np.exp(free[0]) + shift * free[1:], allowed).sum() + free @ free / 2

    best = minimize(cost, np.zeros(1 + logits.shape[1]), method="L-BFGS-B").x
    return float(np.exp(best[0])), shift * best[1:]


def sharpness(logits: NDArray, allowed: NDArray) -> float:
    """Never above 1: a perfect score on a few held-out examples must not make a model surer."""
    return min(rescaling(logits, allowed)[0], 1.0)
