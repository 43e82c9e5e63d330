"""`train` and `adapt` for a user's table of gases, each scored on samples that it held out."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from txlib.errors import TxlibError
from txlib.gases import faults, samples, teaching
from txlib.gases.diagnoser import Diagnoser
from txlib.gases.features import Floats
from txlib.learning import calibration
from txlib.learning.fitted import FOLDS, Fitted, choice
from txlib.tables import words

FEWEST_SAMPLES = 10


def train(table: pd.DataFrame, seed: int = 0) -> Fitted[Diagnoser]:
    gases, labels, _, notes = _labelled(table)
    if len(labels) < FEWEST_SAMPLES or len(faults.classes_in(labels)) < 2:
        raise TxlibError(
            f"Training needs at least {FEWEST_SAMPLES} labelled samples, of two or more faults; this table "
            f"has {len(labels)}, of {len(set(labels))}. With few labels, adapt a shipped model instead."
        )

    # Choosing and calibrating happen inside each fold, so the score is a nested one.
    def fit(rows: NDArray) -> Diagnoser:
        return teaching.fit(gases[rows], labels[rows], seed=seed)

    right = _right(_held_out(fit, gases, labels, seed), gases, labels)
    return Fitted(fit(np.arange(len(labels))), labels, right, "samples", notes)


def adapt(
    table: pd.DataFrame, model: Diagnoser, method: str | None = None, seed: int = 0
) -> Fitted[Diagnoser]:
    method = choice(method, teaching.METHODS, teaching.DEFAULT_METHOD)
    gases, labels, unlabelled, notes = _labelled(table)
    if len(labels) < FOLDS:
        raise TxlibError(f"Adapting needs at least {FOLDS} labelled samples; this table has {len(labels)}.")

    def fit(rows: NDArray) -> Diagnoser:
        return teaching.adapt(model, gases[rows], labels[rows], unlabelled, method, seed)

    adapted, trials = fit(np.arange(len(labels))), _held_out(fit, gases, labels, seed)
    logits = np.vstack([trial.logits(gases[held]) for held, trial in trials])
    allowed = faults.allowed(np.concatenate([labels[held] for held, _ in trials]), model.classes)
    adapted = replace(adapted, perceptron=adapted.perceptron.rescaled(calibration.sharpness(logits, allowed)))
    before = _right([(np.arange(len(labels)), model)], gases, labels)
    return Fitted(adapted, labels, _right(trials, gases, labels), "samples", notes, before)


Trials = list[tuple[NDArray, Diagnoser]]


def _held_out(fit: Callable[[NDArray], Diagnoser], gases: Floats, labels: NDArray, seed: int) -> Trials:
    """For each fold, its rows and a model that never saw them. Repeated rows stay in one fold."""
    _, first, places = np.unique(gases, axis=0, return_index=True, return_inverse=True)
    if len(first) < FOLDS:
        raise TxlibError(
            f"The table has only {len(first)} different labelled samples. It needs {FOLDS} or more."
        )
    folds = calibration.folds(labels[first], FOLDS, seed)[places]
    return [(folds == fold, fit(folds != fold)) for fold in range(FOLDS)]


def _right(trials: Trials, gases: Floats, labels: NDArray) -> NDArray[np.bool_]:
    right = np.zeros(len(labels), dtype=bool)
    for held, model in trials:
        guesses = model.answer(gases[held]).fault
        right[held] = faults.allowed(labels[held], model.classes)[np.arange(len(guesses)), guesses]
    return right


def _labelled(table: pd.DataFrame) -> tuple[Floats, NDArray, Floats, list[str]]:
    """The gases and labels of faulty samples, the gases of unlabelled ones, and what was left out."""
    columns, found = samples.LABELLED.select(table), samples.read(table)
    if "fault" not in columns:
        raise TxlibError(f"No column for fault. Add one that holds {', '.join(faults.LABELS)}.")
    labels = words.labels(columns["fault"], (*faults.LABELS, faults.NORMAL))
    notes = []
    if len(spoilt := np.flatnonzero(~found.usable)):
        notes.append(
            f"Unusable rows left out: {len(spoilt)}. In data row {spoilt[0] + 1}, {found.notes(spoilt[0])}."
        )
    if healthy := np.sum(labels == faults.NORMAL):
        notes.append(f"Normal rows left out: {healthy}. Typical values decide what is normal, not the model.")
    kept = found.usable & np.isin(labels, faults.LABELS)
    return found.gases[kept], labels[kept], found.gases[found.usable & (labels == "")], notes
