"""The figures of Part III."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from txlib.gases.rules import RULES
from txlib.plots import BLACK, BLUE, DASHES, GREY, MARKERS, ORANGE, SKY, WIDTH
from txlib.plots.names import NAMES


def by_source(answers: pd.DataFrame, methods: list[str]) -> Figure:
    """A panel of accuracies for each source, with learned methods in one colour and rules in another."""
    accuracy = 100 * answers.groupby(["source", "method"], sort=False)["right"].mean().unstack(sort=False)
    figure, row = plt.subplots(1, len(accuracy), figsize=(WIDTH, 3), sharex=True, sharey=True)
    colours = [BLUE if method == "ours" else GREY if method in RULES else SKY for method in methods]
    for axes, (source, found) in zip(row, accuracy.iterrows(), strict=True):
        bars = axes.barh([NAMES[method] for method in methods], found[methods], color=colours)
        axes.bar_label(
            bars, fmt="%.0f", label_type="center", color=BLACK, bbox={"fc": "white", "lw": 0, "pad": 1}
        )
        axes.axvline(found["duval_triangle"], color=BLACK, linewidth=0.8)
        axes.set(title=NAMES[str(source)], xlabel="Accuracy (%)", xlim=(0, 100))
    row[0].invert_yaxis()
    return figure


def trust(answers: pd.DataFrame) -> Figure:
    """Left: does a stated confidence come true? Right: what declining the least sure samples buys."""
    figure, (left, right) = plt.subplots(1, 2)
    eighths = answers.groupby(pd.qcut(answers["confidence"], 8))[["confidence", "exact"]].mean()
    left.plot([20, 100], [20, 100], ":", color=BLACK, label="Perfect calibration")
    left.plot(100 * eighths["confidence"], 100 * eighths["exact"], "o-", label="Class")
    left.set(title="Calibration", xlabel="Stated confidence (%)", ylabel="Right (%)")
    answered = np.arange(1, len(answers) + 1)
    for name, sure, marked, style in (
        ("Class", "confidence", "exact", {"color": BLUE}),
        ("Family", "family_confidence", "family", {"color": ORANGE, "linestyle": "--"}),
    ):
        wrong = ~answers.sort_values(sure, ascending=False, kind="stable")[marked].to_numpy()
        shown = slice(len(answers) // 20, None)
        right.plot(
            (100 * answered / len(answers))[shown],
            (100 * wrong.cumsum() / answered)[shown],
            label=name,
            **style,
        )
    right.set(
        title="Risk and coverage", xlabel="Answered, surest first (%)", ylabel="Wrong (%)", ylim=(0, None)
    )
    for axes in (left, right):
        axes.legend(loc="upper left")
    return figure


def moves(runs: pd.DataFrame) -> Figure:
    """Mean accuracy by number of local labels, with its standard error over the draws."""
    figure, row = plt.subplots(1, runs["target"].nunique(), figsize=(WIDTH, 3.3), sharex=True)
    for axes, (target, of_target) in zip(row, runs.groupby("target", sort=False), strict=True):
        for index, (method, group) in enumerate(of_target.groupby("method", sort=False)):
            found = 100 * group.groupby("labels")["accuracy"].agg(["mean", "sem"])
            style: dict = {"marker": MARKERS[index], "linestyle": DASHES[3 - index], "capsize": 2}
            axes.errorbar(
                found.index + 0.4 * (index - 1.5),
                found["mean"],
                found["sem"],
                label=NAMES[str(method)],
                **style,
            )
        axes.set(title=NAMES[str(target)], xlabel="Local labels", xticks=found.index)
    row[0].set_ylabel("Accuracy (%)")
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return figure
