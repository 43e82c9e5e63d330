"""`train` and `adapt` for a user's table of events, each scored on whole events that it held out."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from txlib.currents import events, symmetry, teaching
from txlib.currents.events import UNLABELLED, Events
from txlib.currents.symmetry import Classifier
from txlib.currents.windows import FAULTS, Windows
from txlib.errors import TxlibError
from txlib.learning import calibration
from txlib.learning.fitted import FOLDS, Fitted, choice


def train(table: pd.DataFrame, seed: int = 0) -> Fitted[Classifier]:
    found = events.read(table)
    kinds = set(found.windows.faults.tolist()) - {UNLABELLED}
    if FAULTS.index("ABCG") not in kinds or len(kinds) < 2:
        have = ", ".join(FAULTS[kind] for kind in sorted(kinds)) or "none"
        raise TxlibError(
            "Training needs a fault column, with events of ABCG and of at least one of AG, BG and CG; "
            f"this table has {have}. With fewer, adapt a model instead. {' '.join(found.notes())}".strip()
        )
    return _scored(lambda labelled: teaching.fit(labelled, seed), found, seed)


def adapt(
    table: pd.DataFrame, model: Classifier, method: str | None = None, seed: int = 0
) -> Fitted[Classifier]:
    method, found = choice(method, teaching.METHODS, teaching.DEFAULT_METHOD), events.read(table)
    events.check_kind(model, found)
    unlabelled = found.windows[found.windows.faults == UNLABELLED]
    if not len(found.windows):
        raise TxlibError(f"There is nothing to learn from. {found.notes()[0]}")
    if method == "ar" and len(unlabelled) == len(found.windows):
        raise TxlibError("AR needs at least one labelled event. The default method can do without.")
    start = replace(model, turns=3)
    fitted = _scored(lambda part: teaching.METHODS[method](start, part, unlabelled, seed=seed), found, seed)
    rows, before = events.chances(model, found.windows[found.windows.faults != UNLABELLED])
    return replace(fitted, before=before.argmax(axis=1) == found.faults[rows])


def _scored(fit: Callable[[Windows], Classifier], found: Events, seed: int) -> Fitted[Classifier]:
    """Fit without each fold of events to score and calibrate, and then with all of them."""
    labelled = found.windows[found.windows.faults != UNLABELLED]
    model = replace(fit(labelled), period=found.period)
    names, places = np.unique(labelled.events, return_inverse=True)
    truth = found.faults[names]
    if len(names) < FOLDS:
        return Fitted(model, np.array([]), np.array([], dtype=bool), "events", found.notes())
    folds, logits = calibration.folds(truth, FOLDS, seed)[places], np.zeros((len(labelled), len(FAULTS)))
    for held in np.arange(FOLDS)[:, None] == folds:
        logits[held] = fit(labelled[~held]).logits(labelled.readings[held])
    sharpness = calibration.sharpness(logits, np.eye(len(FAULTS), dtype=bool)[labelled.faults])
    guesses = symmetry.by_event(symmetry.softmax(sharpness * logits), places)[0].argmax(axis=1)
    model = replace(model, perceptron=model.perceptron.rescaled(sharpness))
    return Fitted(model, np.array(FAULTS)[truth], guesses == truth, "events", found.notes())
