"""Making confidence honest: folds to hold out, and a rescaling of the logits that were held out."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar

from txlib.learning.perceptron import softmax


def folds(labels: NDArray, count: int, seed: int = 0) -> NDArray[np.int64]:
    """Deal items into folds class by class. Unlike scikit-learn's splitters, it accepts a class of one."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return np.argsort(shuffled[np.argsort(labels[shuffled], kind="stable")]) % count


def surprise(logits: NDArray, allowed: NDArray) -> NDArray:
    """For each example, minus the log of the probability given to the classes that its label allows."""
    return -np.log((softmax(logits) * allowed).sum(axis=1) + 1e-12)


def rescaling(logits: NDArray, allowed: NDArray) -> tuple[float, NDArray]:
    """The sharpness and the shift per class that fit best. A prior keeps few labels from doing much."""

    def cost(free: NDArray) -> float:
        return surprise(logits * np.exp(free[0]) + free[1:], allowed).sum() + free @ free / 2

    best = minimize(cost, np.zeros(1 + logits.shape[1]), method="L-BFGS-B").x
    return float(np.exp(best[0])), best[1:]


def sharpness(logits: NDArray, allowed: NDArray) -> float:
    """The factor on the logits at which mean confidence equals accuracy.

    Fitting the likelihood instead would let a few mislabelled examples flatten every answer. It is never
    above 1, so that a perfect score on a few examples cannot make a model surer.
    """
    rows, best = np.arange(len(logits)), logits.argmax(axis=1)
    # Where a label allows two classes, naming either is right, so their probabilities count together.
    claimed = np.where(allowed[rows, best, None], allowed, np.eye(allowed.shape[1])[best])

    def gap(factor: float) -> float:
        return abs((softmax(factor * logits) * claimed).sum(axis=1).mean() - allowed[rows, best].mean())

    return float(minimize_scalar(gap, bounds=(0.05, 1), method="bounded").x)
