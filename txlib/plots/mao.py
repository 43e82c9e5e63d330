"""Our results for Mao et al., from the tables of `studies.mao.summaries`. A dot is always one seed."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from txlib.currents import scores
from txlib.currents.monitor import CONFIDENCE
from txlib.plots import BLACK, BLUE, COLOURS, DASHES, GREY, MARKERS, ORANGE, PAPER_MARK, WIDTH
from txlib.plots.names import NAMES

UNITS = {"epochs": "Epochs", "steps": "Optimiser steps", "seconds": "Processor seconds"}
EMPHASIS: dict[str, dict] = {
    "ar": {"color": BLACK, "linestyle": "-", "linewidth": 2},
    "ar-no-replay": {"color": GREY},
}


def _name_rows(axes: Axes, keys: list[str]) -> None:
    axes.set_yticks(range(len(keys)), [NAMES[key] for key in keys])
    axes.set_ylim(len(keys) - 0.5, -0.5)


def _legend(figure: Figure) -> None:
    found = {
        label: mark
        for axes in figure.axes
        for mark, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    labels = sorted(found, key=lambda label: label == "Mean")
    figure.legend(
        [found[label] for label in labels], labels, loc="outside upper center", ncols=min(len(found), 4)
    )


def dots(
    runs: pd.DataFrame, by: str, series: Mapping[str, str], measure: str, paper: pd.Series | None = None
) -> Figure:
    """A row for each value of `by`; for each labelled column of `series`, its runs and their mean."""
    keys = list(runs[by].unique())
    figure, axes = plt.subplots(figsize=(WIDTH, 1.1 + 0.25 * len(keys) * max(len(series), 1.3)))
    for index, (column, label) in enumerate(series.items()):
        shift = 0.4 * (index - (len(series) - 1) / 2)
        rows = runs[by].map(keys.index) + shift
        style: dict = {"color": COLOURS[index], "marker": MARKERS[index], "linestyle": "none"}
        axes.plot(100 * runs[column], rows, alpha=0.55, markersize=5, label=label, **style)
        for row, values in (100 * runs[column]).groupby(rows):
            axes.plot(values.mean(), row, "|", color=BLACK, markersize=11, markeredgewidth=1.6, label="Mean")
            where = axes.get_yaxis_transform()
            axes.text(1.01, row, f"{values.mean():.1f}", va="center", size=9, transform=where)
    if paper is not None:
        axes.plot(100 * paper[keys], np.arange(len(keys)) - 0.2, label="The paper", **PAPER_MARK)
    _name_rows(axes, keys)
    axes.set_xlabel(f"{measure} (%)")
    _legend(figure)
    return figure


def learning_curves(best: pd.DataFrame) -> Figure:
    """Fig. 6: accuracy and loss on the shuffled split, for each network's best run."""
    figure, (left, right) = plt.subplots(1, 2)
    for (network, run), dash in zip(best.iterrows(), DASHES, strict=True):
        epochs = np.arange(1, len(run["loss"]) + 1)
        left.plot(epochs, 100 * np.array(run["accuracy"]), dash, label=NAMES[str(network)])
        right.plot(epochs, run["loss"], dash)
    left.plot([4, 35], [90, 94], label="The paper's network", **PAPER_MARK)
    left.set(xlabel="Epoch", ylabel="Accuracy (%)")
    right.set(xlabel="Epoch", ylabel="Cross-entropy", ylim=(0, None))
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def attention(results: list[dict[str, list[float]]]) -> Figure:
    """The mean weight by place in the window and by size of step, one line a seed."""
    figure, row = plt.subplots(1, 2, figsize=(WIDTH, 3), sharey=True)
    labels = {
        "by_position": "Place in the window, oldest first",
        "by_size": "Rank of the step's size, smallest first",
    }
    for axes, (key, label) in zip(row, labels.items(), strict=True):
        weights = np.array([result[key] for result in results])
        axes.plot(np.arange(1, weights.shape[1] + 1), weights.T, color=BLUE, alpha=0.6, label="One seed")
        axes.axhline(1 / weights.shape[1], color=BLACK, linestyle=":", label="Equal weights")
        axes.set_xlabel(label)
    row[0].set(ylabel="Mean attention weight", ylim=(0, None))
    _legend(figure)
    return figure


def costs(runs: pd.DataFrame, unit: str, paper: pd.DataFrame | None = None) -> Figure:
    """What reaching the goal cost, a panel per target. Runs that never arrived are counted at the edge."""
    methods, targets = list(runs["method"].unique())[::-1], list(runs["target"].unique())
    figure, row = plt.subplots(
        1, len(targets), figsize=(WIDTH, 1.3 + 0.3 * len(methods)), sharex=True, sharey=True
    )
    for axes, target in zip(row, targets, strict=True):
        for y, method in enumerate(methods):
            values = runs.loc[(runs["target"] == target) & (runs["method"] == method), unit].to_numpy()
            arrived = values[np.isfinite(values)]
            spread = y + 0.12 * (np.arange(len(arrived)) - (len(arrived) - 1) / 2)
            axes.plot(arrived, spread, "o", color=BLUE, markersize=4.5, alpha=0.8, label="Reached the goal")
            if never := len(values) - len(arrived):
                where = axes.get_yaxis_transform()
                axes.plot(
                    1.05,
                    y,
                    "x",
                    color=ORANGE,
                    mew=2,
                    transform=where,
                    clip_on=False,
                    label="Never did (seeds)",
                )
                axes.text(1.1, y, str(never), va="center", size=9, transform=where)
        if paper is not None:
            axes.plot(paper[target][methods], range(len(methods)), label="The paper", zorder=1, **PAPER_MARK)
        axes.set(title=NAMES[target], xlabel=UNITS[unit])
    if unit == "epochs":
        row[0].set_xlim(0, 42)
    else:
        row[0].set_xscale("log")
        for axes in row:
            axes.tick_params("x", labelsize=8)
        row[0].xaxis.set(
            major_locator=LogLocator(subs=(1, 3)),
            major_formatter=StrMethodFormatter("{x:,g}"),
            minor_formatter=NullFormatter(),
        )
    _name_rows(row[0], methods)
    _legend(figure)
    return figure


def transfer_curves(runs: pd.DataFrame) -> Figure:
    """Held-out accuracy by epoch for one seed, a panel per target. A curve stops once it meets the goal."""
    figure, row = plt.subplots(1, runs["target"].nunique(), figsize=(WIDTH, 3.6), sharex=True, sharey=True)
    for axes, (target, group) in zip(row, runs.groupby("target", sort=False), strict=True):
        for index, (method, curve) in enumerate(zip(group["method"], group["accuracy"], strict=True)):
            style = {
                "linestyle": DASHES[index % 4],
                "marker": MARKERS[index],
                "markevery": [-1],
                "markersize": 5,
                "linewidth": 1.2,
            } | EMPHASIS.get(method, {})
            axes.plot(range(1, len(curve) + 1), 100 * np.array(curve), label=NAMES[method], **style)
        axes.axhline(100 * scores.GOAL, color=BLACK, linewidth=0.6)
        axes.set(title=NAMES[str(target)], xlabel="Epoch")
    row[0].set_ylabel("Held-out accuracy (%)")
    _legend(figure)
    return figure


def dtw(counts: pd.DataFrame) -> Figure:
    """Of the close calls on each target, how many labels DTW mended, spoiled, or left as right or wrong."""
    figure, axes = plt.subplots(figsize=(WIDTH, 1.2 + 0.5 * len(counts)))
    bars = {
        "Turned right": (counts["mended"], BLUE),
        "Turned wrong": (counts["spoiled"], ORANGE),
        "Neither": (counts["asked"] - counts["mended"] - counts["spoiled"], GREY),
    }
    for index, (label, (values, colour)) in enumerate(bars.items()):
        rows = np.arange(len(counts)) + 0.27 * (index - 1)
        axes.bar_label(
            axes.barh(rows, values, 0.27, color=colour, hatch="//" * (index == 1), label=label), padding=2
        )
    _name_rows(axes, list(counts.index))
    axes.set_xlabel("Close calls, summed over seeds")
    _legend(figure)
    return figure


def confidence_levels(levels: pd.DataFrame) -> Figure:
    """What raising the monitor's level buys and costs, a line per transformer."""
    measures = {
        "accuracy": ("Verdicts that are right (%)", 100),
        "answered": ("Events answered (%)", 100),
        "mean_minutes": ("Mean delay (minutes)", 1),
    }
    figure, row = plt.subplots(1, len(measures), figsize=(WIDTH, 3.2), sharex=True)
    for axes, (column, (label, scale)) in zip(row, measures.items(), strict=True):
        table = scale * levels[column].unstack("target", sort=False)
        for target, marker, dash in zip(table, MARKERS, DASHES, strict=False):
            axes.plot(table[target].to_numpy(), dash, marker=marker, markersize=4, label=NAMES[str(target)])
        axes.axvline(list(table.index).index(CONFIDENCE), color=BLACK, linewidth=0.8)
        axes.set_xticks(range(len(table)), [f"{level:g}" for level in table.index], rotation=90)
        axes.set(xlabel="Confidence level", ylabel=label)
    _legend(figure)
    return figure
