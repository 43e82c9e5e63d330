"""Training our classifier of currents, and moving it to a device that has seen only some of the faults.

Lessons are made of `Windows` whose readings have been replaced by their balanced sequence powers.
"""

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
# Training sees each fault at down to a quarter of its strength. A new device's own are only halved.
WEAKEST, WEAKEST_LOCAL = 0.25, 0.5
# How many times a new device's windows count, beside the remembered ones.
LOCAL_WEIGHT = 4
REMEMBERED = -1
# What leaks into each sequence in health. Only sensors add a zero sequence; the grid adds to the others.
IMBALANCE = np.array([[0.015], [0.05], [0.05]])


def fit(
    labelled: Windows, seed: int = 0, turns: int = 3, draws: int = DRAWS, balance: bool = True
) -> Classifier:
    """Learn from windows in every rotation. `turns=1` leaves the rotations out."""
    rng, gains = np.random.default_rng(seed), _gains(labelled, balance)
    parts = [_powers(labelled, gains)]
    perceptron = committee.fit(*_lesson(parts, turns, draws, WEAKEST, rng), seed)
    return Classifier(perceptron, gains, *_memory(parts, rng), turns)


def by_symmetry(
    model: Classifier,
    labelled: Windows,
    unlabelled: Windows,
    rate: float = RATE,
    seed: int = 0,
    draws: int = DRAWS // 4,
    balance: bool = True,
) -> Classifier:
    """Balance the device, and train on its labelled windows, rotated, beside those remembered from before.

    Then label the unlabelled events that the model has become sure of, and train on those too.
    """
    rng, model = np.random.default_rng(seed), replace(model, gains=_gains(labelled, balance))
    remembered = Windows(model.memory, model.memory_faults, np.full(len(model.memory), REMEMBERED))
    local = _powers(labelled, model.gains)

    def taught(start: Classifier, *more: Windows) -> Classifier:
        lesson = _lesson([remembered, *[local] * LOCAL_WEIGHT, *more], start.turns, draws, WEAKEST_LOCAL, rng)
        return replace(
            start, perceptron=committee.refine(start.perceptron, *lesson, rate, ADAPTING_EPOCHS, seed)
        )

    model = taught(model) if len(labelled) else model
    if len(unlabelled):
        chances, places = symmetry.by_event(model.predict_proba(unlabelled.readings), unlabelled.events)
        guessed = replace(unlabelled, faults=chances.argmax(axis=1)[places])
        model = taught(model, _powers(guessed[chances.max(axis=1)[places] > TRUSTED], model.gains))
    memory, memory_faults = _memory([remembered, local], rng)
    return replace(model, memory=memory, memory_faults=memory_faults)


def by_ar(
    model: Classifier, labelled: Windows, unlabelled: Windows, rate: float = RATE, seed: int = 0
) -> Classifier:
    """The paper's four steps on the balanced device, with the remembered windows as the source's.

    Nothing is rotated.
    """
    gains = _gains(labelled, balance=True)
    labelled, unlabelled = (_powers(part.thinned(MOST_FOR_AR), gains) for part in (labelled, unlabelled))
    perceptron = committee.by_ar(
        model.perceptron,
        lambda features: features,
        (symmetry.summarise(model.memory), model.memory_faults),
        (symmetry.summarise(labelled.readings), labelled.faults),
        symmetry.summarise(unlabelled.readings),
        rate,
        seed,
    )
    return replace(model, perceptron=perceptron, gains=gains, turns=1)


METHODS: dict[str, Callable[..., Classifier]] = {"symmetry": by_symmetry, "ar": by_ar}
DEFAULT_METHOD = "symmetry"


def disturbed(powers: NDArray, weakest: NDArray, rng: np.random.Generator) -> NDArray:
    """The same faults, each down to its `weakest`, on a device that is slightly out of balance even in health."""
    count = len(powers)
    main = np.eye(3)[np.diagonal(powers, axis1=1, axis2=2).real.argmax(axis=1)]
    strength = weakest[:, None] ** rng.random((count, 1)) * rng.lognormal(0, 0.1, (count, 3))
    leak = IMBALANCE * (rng.standard_normal((count, 3, 3)) + 1j * rng.standard_normal((count, 3, 3)))
    return symmetry.mixed(powers, np.eye(3) * np.where(main, 1, strength)[:, None] + leak)


def _gains(labelled: Windows, balance: bool) -> NDArray:
    alike = labelled.readings[labelled.faults == FAULTS.index("ABCG")]
    return symmetry.sensor_gains(symmetry.sequence_powers(alike)) if balance else symmetry.EQUAL_GAINS


def _powers(windows: Windows, gains: NDArray) -> Windows:
    return replace(windows, readings=symmetry.balanced(symmetry.sequence_powers(windows.readings), gains))


def _draw(parts: Sequence[Windows], kinds: NDArray, count: int, rng: np.random.Generator) -> Windows:
    """Random windows. Each kind of fault is equally likely, and so is each part that holds that kind."""
    weights = np.concatenate([1 / np.bincount(kinds[part.faults])[kinds[part.faults]] for part in parts])
    windows = Windows.join(parts)
    kind = kinds[windows.faults]
    weights *= np.bincount(kinds)[kind] / np.bincount(kind, weights)[kind]
    return windows[rng.choice(len(windows), count, p=weights / weights.sum())]


def _lesson(
    parts: Sequence[Windows], turns: int, count: int, weakest: float, rng: np.random.Generator
) -> tuple[NDArray, NDArray]:
    # Faults that rotate into one another are one kind.
    drawn, turn = _draw(parts, ROTATED_FAULT[:turns].min(axis=0), count, rng), np.arange(count) % turns
    limits = np.where(drawn.events == REMEMBERED, WEAKEST, weakest)
    powers = disturbed(symmetry.turned(drawn.readings, turn), limits, rng)
    return symmetry.summarise(powers), np.eye(len(FAULTS), dtype=bool)[ROTATED_FAULT[turn, drawn.faults]]


def _memory(parts: Sequence[Windows], rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    kept = _draw(parts, np.arange(len(FAULTS)), MEMORY, rng)
    return kept.readings, kept.faults
