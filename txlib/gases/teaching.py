"""Training the gas diagnoser, and moving it to another fleet."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from txlib.errors import TxlibError
from txlib.gases import faults
from txlib.gases.diagnoser import SMOOTH_FEATURES, Clouds, Diagnoser, describe
from txlib.gases.features import Floats, floored
from txlib.learning import calibration, committee
from txlib.learning.perceptron import Perceptron

# `noise` is the scatter of each gas, as a laboratory's error; `zones` lets the network see the rules' verdicts.
CANDIDATES = tuple({"noise": noise, "zones": zones} for noise, zones in product((0.15, 0.35), (True, False)))
# The scatter of all five gases together: the same fault, earlier or later, or in more oil.
DILUTION = 0.7
COPIES, INNER_FOLDS = 8192, 3
REACH_QUANTILE = 0.99
ADAPTING_RATE = 3e-3
MOST_FOR_AR = 2000


def fit(
    gases: Floats, labels: NDArray, sources: NDArray | None = None, seed: int = 0, copies: int = COPIES
) -> Diagnoser:
    """Choose among `CANDIDATES` and calibrate on held-out samples, then learn from all."""
    model, sharpness = uncalibrated(gases, labels, sources, seed, copies)
    return replace(model, perceptron=model.perceptron.rescaled(sharpness))


def uncalibrated(
    gases: Floats, labels: NDArray, sources: NDArray | None, seed: int, copies: int
) -> tuple[Diagnoser, float]:
    """The model, and the sharpness that its held-out samples call for.

    Given several `sources`, each is held out in turn, so that confidence is what it would be on a new fleet.
    """
    classes = faults.classes_in(labels)
    allowed = faults.allowed(labels, classes)
    groups = inner_folds(labels, sources, seed)
    trials = []
    for candidate in CANDIDATES:
        logits = np.zeros(allowed.shape)
        for held in np.unique(groups)[:, None] == groups:
            trial = _learn(gases[~held], allowed[~held], seed, copies, **candidate)
            logits[held] = trial.logits(describe(gases[held]))
        sharpness = calibration.sharpness(logits, allowed)
        trials.append((calibration.surprise(sharpness * logits, allowed).mean(), sharpness))
    best = min(range(len(trials)), key=trials.__getitem__)
    perceptron = _learn(gases, allowed, seed, copies, **CANDIDATES[best])
    return Diagnoser(classes, perceptron, clouds(gases, allowed)), trials[best][1]


def inner_folds(labels: NDArray, sources: NDArray | None, seed: int) -> NDArray[np.int64]:
    """A fold for each source if there are several, and otherwise three folds at random."""
    if sources is not None and len(set(sources)) > 1:
        return np.unique(sources, return_inverse=True)[1]
    return calibration.folds(labels, INNER_FOLDS, seed)


def remeasured(gases: Floats, noise: float, rng: np.random.Generator) -> Floats:
    """Each sample as another laboratory might have found it on another day."""
    return gases * rng.lognormal(0, noise, gases.shape) * rng.lognormal(0, DILUTION, (len(gases), 1))


def clouds(gases: Floats, allowed: NDArray[np.bool_]) -> Clouds:
    logs = np.log10(floored(gases))
    # The ridge, a factor of 1.6 in ppm, gives even a class of one sample some room.
    shapes = [np.cov(logs[members].T, bias=True) + 0.04 * np.eye(logs.shape[1]) for members in allowed.T]
    centres = np.array([logs[members].mean(axis=0) for members in allowed.T])
    return _reaching(Clouds(centres, np.linalg.cholesky(shapes).astype(float), np.zeros(1)), gases)


def _reaching(found: Clouds, gases: Floats) -> Clouds:
    reach = np.quantile(found.distance(gases), REACH_QUANTILE)
    return replace(found, reach=np.maximum(found.reach, reach))


def _copies(
    gases: Floats, allowed: NDArray, noise: float, count: int, seed: int
) -> tuple[Floats, NDArray[np.bool_]]:
    rng = np.random.default_rng(seed)
    rows = np.resize(rng.permutation(len(gases)), count)
    return describe(remeasured(gases[rows], noise, rng)), allowed[rows]


def _learn(gases: Floats, allowed: NDArray, seed: int, copies: int, noise: float, zones: float) -> Perceptron:
    features, labels = _copies(gases, allowed, noise, copies, seed)
    features[:, SMOOTH_FEATURES:] *= zones
    return committee.fit(features, labels, seed)


def recalibration(model: Diagnoser, gases: Floats, allowed: NDArray, *_: object) -> Perceptron:
    """Leave the network alone, and refit only how sure it is and how common each fault is."""
    return model.perceptron.rescaled(*calibration.rescaling(model.logits(gases), allowed))


def fine_tuning(model: Diagnoser, gases: Floats, allowed: NDArray, _: Floats, seed: int) -> Perceptron:
    """Train on, with remeasured copies of the local samples."""
    features, labels = _copies(gases, allowed, CANDIDATES[-1]["noise"], COPIES // 4, seed)
    return committee.refine(model.perceptron, features, labels, ADAPTING_RATE, committee.EPOCHS, seed)


def ar(model: Diagnoser, gases: Floats, allowed: NDArray, unlabelled: Floats, seed: int) -> Perceptron:
    """AR on log concentrations. Source samples come from the clouds."""
    rng = np.random.default_rng(seed)

    def in_logs(samples: Floats) -> Floats:
        return np.log10(floored(samples))

    source, source_classes = model.clouds.draw(100, rng)
    kept = rng.permutation(len(gases))[:MOST_FOR_AR]
    classes = (model.predict_proba(gases) * allowed + allowed).argmax(axis=1)
    return committee.by_ar(
        model.perceptron,
        lambda logs: describe(10**logs),
        (in_logs(source), source_classes),
        (in_logs(gases[kept]), classes[kept]),
        in_logs(rng.permutation(unlabelled)[:MOST_FOR_AR]),
        ADAPTING_RATE,
        seed,
    )


METHODS: dict[str, Callable[..., Perceptron]] = {
    "fine-tuning": fine_tuning,
    "recalibration": recalibration,
    "ar": ar,
}
DEFAULT_METHOD = "fine-tuning"


def adapt(
    model: Diagnoser,
    gases: Floats,
    labels: NDArray,
    unlabelled: Floats,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
) -> Diagnoser:
    """The model, moved to the fleet that these samples come from. It keeps its classes and its terms."""
    allowed = faults.allowed(labels, model.classes)
    if unknown := sorted(set(labels[~allowed.any(axis=1)])):
        raise TxlibError(
            f"The model knows {', '.join(model.classes)}, and cannot learn {', '.join(unknown)} by adapting. "
            "Train a new one."
        )
    perceptron = METHODS[method](model, gases, allowed, unlabelled, seed)
    return replace(model, perceptron=perceptron, clouds=_reaching(model.clouds, gases))
