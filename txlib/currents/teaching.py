"""Training our classifier of currents, and moving it to a device that has seen only some of the faults."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from txlib.currents import symmetry
from txlib.currents.symmetry import ROTATED_FAULT, Classifier
from txlib.currents.windows import FAULTS, Windows
from txlib.learning import committee

DRAWS, MEMORY = 8192, 1024
RATE, ADAPTING_EPOCHS = 3e-3, 8
# An unlabelled event joins the training once the model is this sure of it.
TRUSTED = 0.8
MOST_FOR_AR = 2000
# Training sees each fault at down to a quarter of its strength.
WEAKEST = 0.25
# What leaks into each sequence in health. Only sensors add a zero sequence; the grid adds to the others.
IMBALANCE = np.array([[0.015], [0.05], [0.05]])


def fit(labelled: Windows, seed: int = 0, turns: int = 3, draws: int = DRAWS) -> Classifier:
    """Learn from windows in every rotation. `turns=1` leaves the rotations out."""
    rng = np.random.default_rng(seed)
    perceptron = committee.fit(*_lesson([labelled], turns, draws, rng), seed)
    return Classifier(perceptron, *_memory([labelled], rng), turns)


def by_symmetry(
    model: Classifier,
    labelled: Windows,
    unlabelled: Windows,
    rate: float = RATE,
    seed: int = 0,
    draws: int = DRAWS // 4,
) -> Classifier:
    """Train on the device's labelled windows, rotated, beside those remembered from before.

    Then label the unlabelled events that the model has become sure of, and train on those too.
    """
    rng = np.random.default_rng(seed)
    remembered = Windows(model.memory, model.memory_faults, np.zeros(len(model.memory)))

    def taught(start: Classifier, parts: Sequence[Windows]) -> Classifier:
        lesson = _lesson(parts, start.turns, draws, rng)
        return replace(
            start, perceptron=committee.refine(start.perceptron, *lesson, rate, ADAPTING_EPOCHS, seed)
        )

    # The device's own windows count double.
    parts = [remembered, labelled, labelled]
    model = taught(model, parts) if len(labelled) else model
    if len(unlabelled):
        chances, places = symmetry.by_event(model.predict_proba(unlabelled.readings), unlabelled.events)
        guessed = replace(unlabelled, faults=chances.argmax(axis=1)[places])
        model = taught(model, [*parts, guessed[chances.max(axis=1)[places] > TRUSTED]])
    memory, memory_faults = _memory([remembered, labelled], rng)
    return replace(model, memory=memory, memory_faults=memory_faults)


def by_ar(
    model: Classifier, labelled: Windows, unlabelled: Windows, rate: float = RATE, seed: int = 0
) -> Classifier:
    """The paper's four steps, with the remembered windows as the source's. Nothing is rotated."""
    labelled, unlabelled = labelled.thinned(MOST_FOR_AR), unlabelled.thinned(MOST_FOR_AR)
    perceptron = committee.by_ar(
        model.perceptron,
        symmetry.describe,
        (model.memory.astype(float), model.memory_faults),
        (symmetry.scale_free(labelled.readings), labelled.faults),
        symmetry.scale_free(unlabelled.readings),
        rate,
        seed,
    )
    return replace(model, perceptron=perceptron, turns=1)


METHODS: dict[str, Callable[..., Classifier]] = {"symmetry": by_symmetry, "ar": by_ar}
DEFAULT_METHOD = "symmetry"


def disturbed(powers: NDArray, rng: np.random.Generator) -> NDArray:
    """The same faults, weaker, on a device that is slightly out of balance even in health."""
    count = len(powers)
    main = np.eye(3)[np.diagonal(powers, axis1=1, axis2=2).real.argmax(axis=1)]
    strength = WEAKEST ** rng.random((count, 1)) * rng.lognormal(0, 0.1, (count, 3))
    leak = IMBALANCE * (rng.standard_normal((count, 3, 3)) + 1j * rng.standard_normal((count, 3, 3)))
    mixing = np.eye(3) * np.where(main, 1, strength)[:, None] + leak
    return mixing @ powers @ mixing.conj().transpose(0, 2, 1)


def _draw(parts: Sequence[Windows], kinds: NDArray, count: int, rng: np.random.Generator) -> Windows:
    """Random windows. Each kind of fault is equally likely, and so is each part that holds that kind."""
    weights = np.concatenate([1 / np.bincount(kinds[part.faults])[kinds[part.faults]] for part in parts])
    windows = Windows.join(parts)
    kind = kinds[windows.faults]
    weights *= np.bincount(kinds)[kind] / np.bincount(kind, weights)[kind]
    return windows[rng.choice(len(windows), count, p=weights / weights.sum())]


def _lesson(
    parts: Sequence[Windows], turns: int, count: int, rng: np.random.Generator
) -> tuple[NDArray, NDArray]:
    # Faults that rotate into one another are one kind.
    drawn = _draw(parts, ROTATED_FAULT[:turns].min(axis=0), count, rng)
    windows = np.concatenate([symmetry.rotated(drawn.readings[turn::turns], turn) for turn in range(turns)])
    labels = np.concatenate([ROTATED_FAULT[turn, drawn.faults[turn::turns]] for turn in range(turns)])
    powers = disturbed(symmetry.sequence_powers(windows), rng)
    return symmetry.summarise(powers), np.eye(len(FAULTS), dtype=bool)[labels]


def _memory(parts: Sequence[Windows], rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    kept = _draw(parts, np.arange(len(FAULTS)), MEMORY, rng)
    return symmetry.scale_free(kept.readings).astype(np.float32), kept.faults
