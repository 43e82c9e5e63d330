"""The figures of Part III."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from txlib.plots import BLACK, BLUE, DASHES, MARKERS, ORANGE, WIDTH
from txlib.plots.names import NAMES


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
