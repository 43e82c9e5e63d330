"""Real-time diagnosis (section 7): alarm, wait for 30 readings, report at 0.7, else slide on."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from txlib.currents.windows import ALARM_MILLIAMPS, FAULTS, LONGEST_BRIDGE, PHASES, WINDOW, clean
from txlib.errors import TxlibError

CONFIDENCE = 0.7
# An hour of readings, the shortest fault that the paper saw.
PATIENCE = 180
QUIET_READINGS = 6


@dataclass(frozen=True)
class Message:
    """`reading` counts from 0. A verdict names a fault; `undecided` gives the last best guess, if any."""

    kind: Literal["alarm", "verdict", "undecided", "cleared"]
    reading: int
    fault: str | None = None
    confidence: float | None = None


class Monitor:
    """Takes one reading at a time and keeps only the last window.

    `probabilities` maps one raw (30, 3) window to four probabilities. Each alarm gets at most one
    `verdict` or `undecided`. Six readings in a row at or below half the alarm level clear the fault.
    """

    def __init__(
        self,
        probabilities: Callable[[np.ndarray], np.ndarray],
        confidence: float = CONFIDENCE,
        alarm: float = ALARM_MILLIAMPS,
        patience: int = PATIENCE,
    ) -> None:
        self.probabilities = probabilities
        self.confidence, self.alarm, self.patience = confidence, alarm, patience
        self._recent: deque[np.ndarray] = deque(maxlen=LONGEST_BRIDGE + 1)
        self._window: deque[np.ndarray] = deque(maxlen=WINDOW)
        self._now = -1
        self._alarmed_at: int | None = None
        self._answered = False
        self._quiet = 0
        self._guess: tuple[str, float] | tuple[None, None] = (None, None)

    def read(self, reading: Sequence[float] | np.ndarray) -> Message | None:
        """Take the three currents in mA, NaN where one is missing, and say what has changed, if anything."""
        if len(reading) != len(PHASES):
            raise TxlibError(f"A reading has {len(PHASES)} currents, one per phase; got {len(reading)}.")
        self._now += 1
        self._recent.append(np.array(reading, dtype=float))
        currents = clean(np.array(self._recent))[-1]
        if self._alarmed_at is None:
            return self._raise_alarm(currents) if (currents > self.alarm).any() else None
        # Half the level, so that a fault hovering about the alarm is one fault and not many.
        self._quiet = self._quiet + 1 if (currents <= self.alarm / 2).all() else 0
        if self._quiet == QUIET_READINGS:
            self._alarmed_at = None
            return Message("cleared", self._now)
        return None if self._answered else self._diagnose(currents, self._now - self._alarmed_at + 1)

    def watch(self, readings: Iterable[Sequence[float] | np.ndarray]) -> Iterable[Message]:
        """The messages that a stream of readings gives rise to."""
        return filter(None, map(self.read, readings))

    def _raise_alarm(self, currents: np.ndarray) -> Message:
        self._alarmed_at, self._answered, self._quiet, self._guess = self._now, False, 0, (None, None)
        self._window.clear()
        self._window.append(currents)
        return Message("alarm", self._now)

    def _diagnose(self, currents: np.ndarray, waited: int) -> Message | None:
        # A gap, or a reading with no fault in it, spoils every window that holds it.
        self._window.append(currents * np.nan if self._quiet else currents)
        window = np.array(self._window)
        if len(window) == WINDOW and np.isfinite(window).all():
            chances = self.probabilities(window)
            self._guess = FAULTS[int(chances.argmax())], float(chances.max())
            if chances.max() > self.confidence:
                self._answered = True
                return Message("verdict", self._now, *self._guess)
        if waited >= self.patience:
            self._answered = True
            return Message("undecided", self._now, *self._guess)
        return None
