"""Our classifier of currents: features that ignore unit and rate, and a network that respects the phases' symmetry."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from txlib import modelfile
from txlib.currents.windows import FAULTS, WINDOW, difference
from txlib.learning.perceptron import Perceptron, softmax

# Row k says what each of FAULTS becomes when the phases are rotated k times: A to B, B to C, C to A.
ROTATED_FAULT = np.array([[0, 1, 2, 3], [1, 2, 0, 3], [2, 0, 1, 3]])
# Fortescue's zero, positive and negative sequences.
SEQUENCES = np.exp(2j * np.pi / 3 * np.outer(range(3), range(3))) / 3
# A tapered Fourier transform, from 0 to a third of a cycle per reading.
_WAVES = np.hanning(WINDOW + 2)[1:-1] * np.exp(-2j * np.pi * np.outer(np.arange(33) / 96, range(WINDOW)))
FLOOR = 1e-3


def rotated(windows: NDArray, turns: int) -> NDArray:
    """The windows with what phase A carried moved `turns` phases on."""
    return np.roll(windows, turns, axis=-1)


def scale_free(windows: NDArray) -> NDArray:
    """Each window divided by its own root mean square."""
    windows = np.asarray(windows, dtype=float)
    size = np.sqrt(np.square(windows).mean(axis=(1, 2), keepdims=True))
    return windows / np.where(size > 0, size, 1)


def phasors(windows: NDArray) -> NDArray:
    """Each phase's size and angle at its window's strongest frequency, which is zero for a steady level."""
    spectra = np.tensordot(windows, _WAVES, axes=(1, 1))
    strongest = (spectra.real**2 + spectra.imag**2).sum(axis=1).argmax(axis=1)
    return spectra[np.arange(len(windows)), :, strongest]


def describe(windows: NDArray) -> NDArray:
    """Eighteen numbers a window. None changes with the unit or with where the wave starts."""
    windows = scale_free(windows)
    phases = phasors(windows)
    sequences = phases @ SEQUENCES.T
    between = sequences * np.roll(sequences, 1, axis=1).conj()
    angles = between / (np.abs(between) + FLOOR**2 * _length(sequences) ** 2)
    steps = difference(windows)
    spread = np.sqrt(np.square(steps).mean(axis=1))
    together = (steps * rotated(steps, 1)).mean(axis=1) / (spread * rotated(spread, 1) + 1e-12)
    sizes = [np.log(np.abs(part) / _length(part) + FLOOR) for part in (sequences, phases, spread)]
    return np.hstack([*sizes, angles.real, angles.imag, together])


def _length(vectors: NDArray) -> NDArray:
    return np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12


@dataclass(frozen=True)
class Classifier:
    """`turns` is 3 if it averages over the rotations, or else 1.

    `memory` holds a sample of its training windows, scale-free, so that adapting does not forget them.
    `period` is the readings per cycle in the table that it last learnt from, or 0 for steady levels.
    """

    perceptron: Perceptron
    memory: NDArray
    memory_faults: NDArray
    turns: int = 3
    period: float = 0.0

    def logits(self, windows: NDArray) -> NDArray:
        """Ask about each rotation of the windows, and turn each answer back."""
        answers = [
            self.perceptron.logits(describe(rotated(windows, turn)))[:, ROTATED_FAULT[turn]]
            for turn in range(self.turns)
        ]
        return np.mean(answers, axis=0)

    def predict_proba(self, windows: NDArray) -> NDArray:
        """For raw windows of (n, 30, 3), the probability of each of FAULTS."""
        return softmax(self.logits(windows))

    def save(self, path: Path | str) -> None:
        about = {"classes": list(FAULTS), "window": WINDOW, "turns": self.turns, "period": self.period}
        arrays = vars(self.perceptron) | {"memory": self.memory, "memory_faults": self.memory_faults}
        modelfile.write(modelfile.Contents("currents", about, arrays), Path(path))

    @classmethod
    def load(cls, path: Path | str) -> "Classifier":
        _, about, arrays = modelfile.read(Path(path), "currents")
        perceptron = Perceptron(*(arrays[field.name] for field in fields(Perceptron)))
        return cls(perceptron, arrays["memory"], arrays["memory_faults"], about["turns"], about["period"])


def by_event(chances: NDArray, events: NDArray) -> tuple[NDArray, NDArray]:
    """The mean probabilities of each distinct event, in order, and each window's place among them."""
    _, places, counts = np.unique(events, return_inverse=True, return_counts=True)
    totals = np.zeros((len(counts), chances.shape[1]))
    np.add.at(totals, places, chances)
    return totals / counts[:, None], places
