"""Our classifier of currents: features that ignore unit and rate, and a network that respects the phases' symmetry."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from txlib import modelfile
from txlib.currents.windows import FAULTS, WINDOW
from txlib.learning.perceptron import Perceptron, softmax

# Row k says what each of FAULTS becomes when the phases are rotated k times: A to B, B to C, C to A.
ROTATED_FAULT = np.array([[0, 1, 2, 3], [1, 2, 0, 3], [2, 0, 1, 3]])
# Fortescue's zero, positive and negative sequences.
SEQUENCES = np.exp(2j * np.pi / 3 * np.outer(range(3), range(3))) / 3
# A tapered Fourier transform, from 0 to a third of a cycle per reading.
_WAVES = np.hanning(WINDOW + 2)[1:-1] * np.exp(-2j * np.pi * np.outer(np.arange(33) / 96, range(WINDOW)))
FLOOR = 1e-5


def rotated(windows: NDArray, turns: int) -> NDArray:
    """The windows with what phase A carried moved `turns` phases on."""
    return np.roll(windows, turns, axis=-1)


def scale_free(windows: NDArray) -> NDArray:
    """Each window divided by its own root mean square."""
    windows = np.asarray(windows, dtype=float)
    size = np.sqrt(np.square(windows).mean(axis=(1, 2), keepdims=True))
    return windows / np.where(size > 0, size, 1)


def sequence_powers(windows: NDArray) -> NDArray:
    """For each window, the 3 × 3 products of its three sequences, summed over frequency.

    Each frequency counts in proportion to its power, so the strongest dominates: the mains frequency
    in a waveform, and zero in a log of levels.
    """
    spectra = SEQUENCES @ np.tensordot(scale_free(windows), _WAVES, axes=(1, 1))
    power = (spectra.real**2 + spectra.imag**2).sum(axis=1, keepdims=True)
    return (spectra * power) @ spectra.conj().transpose(0, 2, 1)


def summarise(powers: NDArray) -> NDArray:
    """Twelve numbers: each sequence's share, each phase's share, and the angles between the sequences."""
    powers = powers / (np.trace(powers, axis1=1, axis2=2).real[:, None, None] + 1e-30)
    of_sequences = np.diagonal(powers, axis1=1, axis2=2).real + FLOOR
    of_phases = 9 * ((powers @ SEQUENCES) * SEQUENCES.conj()).sum(axis=1).real + FLOOR
    between = powers[:, [0, 1, 2], [1, 2, 0]] / np.sqrt(of_sequences * np.roll(of_sequences, -1, axis=1))
    return np.hstack([np.log(of_sequences), np.log(of_phases), between.real, between.imag])


def describe(windows: NDArray) -> NDArray:
    """The network's input. It does not change with the unit, nor with where the wave starts."""
    return summarise(sequence_powers(windows))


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
