"""Simulated fault events in a transformer core's grounding currents, after section 2 of Mao et al.

The paper gives the levels, the alarm, the reading rate and the length of an event. All else is our
assumption. The constants are frozen: changing one changes every record's data checksum.
"""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from txlib.currents.windows import ALARM_MILLIAMPS, Windows, clean

FAULTED_PHASES = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]])
FAULT_MILLIAMPS = 150.0
HEALTHY_MILLIAMPS = (3.0, 6.0)
HEALTHY_READINGS = 20
FAULT_READINGS = (190, 250)
RISE_READINGS = 3
LOAD_DRIFT = 0.04
CONTACT_JITTER = 0.03
CONTACT_BREAK_CHANCE = 0.03
MISSING_CHANCE, OUTLIER_CHANCE = 0.004, 0.002
GAP_CHANCE, GAP_READINGS = 0.25, (4, 12)


@dataclass(frozen=True)
class Transformer:
    """What differs from one transformer to the next.

    `gain` and `noise` are per sensor; noise is a share of the largest current, as pick-up would be.
    `coupling` is the share of a fault current that shows on the next phase and on the one after.
    """

    gain: tuple[float, float, float]
    noise: tuple[float, float, float]
    coupling: tuple[float, float]


@dataclass(frozen=True)
class Event:
    """A log in mA that starts and ends healthy. The fault runs from `onset` up to `repair`."""

    readings: np.ndarray
    fault: int
    onset: int
    repair: int

    def windows(self, number: int, stride: int = 1) -> Windows:
        """The windows from the alarm to the repair, which is the part that the paper records."""
        cleaned = clean(self.readings)
        alarm = int(np.argmax((cleaned > ALARM_MILLIAMPS).any(axis=1)))
        return Windows.of_event(cleaned[alarm : self.repair], self.fault, number, stride)


def simulate(transformer: Transformer, fault: int, rng: np.random.Generator) -> Event:
    """One whole event, as its three sensors log it."""
    onset = HEALTHY_READINGS
    repair = onset + int(rng.integers(*FAULT_READINGS))
    length = repair + HEALTHY_READINGS
    time = np.arange(length)[:, None]
    faulted = FAULTED_PHASES[fault]

    neighbours = np.multiply(transformer.coupling, rng.lognormal(0, 0.15, 2))
    coupling = np.array([np.roll([1, *neighbours], phase) for phase in range(3)])
    spread = (_contact(length, rng) * faulted) @ coupling / (faulted @ coupling).max()
    present = np.clip((time - onset + 1) / RISE_READINGS, 0, 1) * (time < repair)
    level = FAULT_MILLIAMPS * rng.lognormal(0, 0.04)
    load = 1 + LOAD_DRIFT * _wander(length, 1, 0.99, rng)
    currents = load * (rng.uniform(*HEALTHY_MILLIAMPS, 3) * (1 - present) + level * present * spread)

    pick_up = currents.max(axis=1, keepdims=True) * transformer.noise * rng.standard_normal((length, 3))
    readings = (currents * transformer.gain + pick_up).clip(0).round(1)
    return Event(_spoil(readings, rng), fault, onset, repair)


def _wander(length: int, series: int, memory: float, rng: np.random.Generator) -> np.ndarray:
    """Gaussian noise of unit variance in which each value keeps `memory` of the one before."""
    shocks = rng.standard_normal((length, series))
    shocks[1:] *= np.sqrt(1 - memory**2)
    return lfilter([1], [1, -memory], shocks, axis=0)


def _contact(length: int, rng: np.random.Generator) -> np.ndarray:
    """How well each phase's fault conducts, near 1: it jitters, breaks briefly, and has calm spells."""
    memory = rng.uniform(0.2, 0.7)
    jitter = (_wander(length, 3, memory, rng) + _wander(length, 1, memory, rng)) / np.sqrt(2)
    breaks = lfilter([3.0, 2.0], [1.0], rng.random((length, 3)) < CONTACT_BREAK_CHANCE, axis=0)
    unrest = np.exp(0.6 * _wander(length, 1, 0.97, rng))
    return (1 + CONTACT_JITTER * unrest * (jitter - breaks)).clip(0.3, 1.7)


def _spoil(readings: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Add the logger's own faults: lost values, wild values and sometimes a gap."""
    luck = rng.random(readings.shape)
    readings = np.where(luck < OUTLIER_CHANCE, rng.uniform(1200, 5000, readings.shape).round(1), readings)
    readings[luck > 1 - MISSING_CHANCE] = np.nan
    if rng.random() < GAP_CHANCE:
        start = rng.integers(len(readings))
        readings[start : start + rng.integers(*GAP_READINGS)] = np.nan
    return readings
