"""Three-phase currents: events, windows, recordings and the monitor at work."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from txlib.currents.monitor import CONFIDENCE, Message
from txlib.currents.windows import ALARM_MILLIAMPS, FAULTS, PHASES, READING_SECONDS, WINDOW
from txlib.plots import BLACK, COLOURS, DASHES, GREY, WIDTH

MINUTES = READING_SECONDS / 60


def _phases(axes: Axes, time: np.ndarray, readings: np.ndarray) -> None:
    for phase, values, dash in zip(PHASES, readings.T, DASHES, strict=False):
        axes.plot(time, values, dash, linewidth=1.2, label=f"Phase {phase}")


def _log(axes: Axes, readings: np.ndarray) -> None:
    _phases(axes, np.arange(len(readings)) * MINUTES, readings)
    axes.axhline(ALARM_MILLIAMPS, color=BLACK, linestyle=":", linewidth=1, label="Alarm level")
    axes.set(ylabel="Current (mA)", ylim=(0, None))


def event(readings: np.ndarray) -> Figure:
    """Fig. 2: one whole event."""
    figure, axes = plt.subplots()
    _log(axes, readings)
    axes.set_xlabel("Time (minutes)")
    figure.legend(loc="outside upper center", ncols=4)
    return figure


def panels(
    rows: Mapping[str, Sequence[np.ndarray]],
    step: float = MINUTES,
    unit: str = "minutes",
    titles: Sequence[str] = FAULTS,
) -> Figure:
    """A column per title, and a row per named kind of signal. Series in a row share a scale."""
    figure, grid = plt.subplots(
        len(rows),
        len(titles),
        figsize=(WIDTH, 0.8 + 1.5 * len(rows)),
        sharex=True,
        sharey="row",
        squeeze=False,
    )
    for row, (label, series) in zip(grid, rows.items(), strict=True):
        row[0].set_ylabel(label)
        for axes, readings in zip(row, series, strict=True):
            _phases(axes, np.arange(len(readings)) * step, readings)
    for axes, title in zip(grid[0], titles, strict=True):
        axes.set_title(title)
    figure.supxlabel(f"Time ({unit})", size=10)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def class_counts(counts: Mapping[str, Sequence[int]]) -> Figure:
    """Fig. 3 and Table 1: for each device, its four classes and then its unlabelled windows."""
    figure, row = plt.subplots(1, len(counts), figsize=(WIDTH, 2.5), sharex=True, sharey=True)
    for axes, (name, values) in zip(row, counts.items(), strict=True):
        axes.bar_label(axes.barh([*FAULTS, "Unlabelled"], values, color=[COLOURS[0]] * 4 + [GREY]), padding=2)
        axes.set(title=name, xlabel="Windows")
        axes.margins(x=0.4)
    row[0].invert_yaxis()
    return figure


def monitoring(readings: np.ndarray, probabilities: np.ndarray, messages: Sequence[Message]) -> Figure:
    """A log above, the probabilities of the window ending at each reading below, and the messages."""
    figure, (top, bottom) = plt.subplots(2, figsize=(WIDTH, 4.6), sharex=True)
    _log(top, readings)
    for fault, values, dash, colour in zip(FAULTS, probabilities.T, DASHES, COLOURS, strict=False):
        bottom.plot(np.arange(len(values)) * MINUTES, values, dash, color=colour, label=fault)
    bottom.axhline(CONFIDENCE, color=BLACK, linestyle=":", linewidth=1, label="Level 0.7")
    bottom.set(xlabel="Time (minutes)", ylabel="Probability", ylim=(-0.03, 1.03))
    for message in messages:
        time = message.reading * MINUTES
        label = f"{message.kind}\n{message.fault}" if message.fault else message.kind
        top.text(time, 1.02, label, ha="center", va="bottom", size=9, transform=top.get_xaxis_transform())
        for axes in (top, bottom):
            axes.axvline(time, color=GREY, linewidth=0.8)
        if message.kind == "verdict":
            top.axvspan(time - (WINDOW - 1) * MINUTES, time, color=GREY, alpha=0.15, linewidth=0)
    for axes in (top, bottom):
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
