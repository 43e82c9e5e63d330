"""Our results for Wang et al., with the paper's numbers drawn over the spread of ours."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from txlib.gases.features import Floats
from txlib.plots import BLACK, BLUE, GREEN, GREY, ORANGE, PAPER_MARK, PURPLE, WIDTH
from txlib.studies.wang.methods import NAMES, NEIGHBOURS
from txlib.studies.wang.protocol import INPUTS
from txlib.studies.wang.scores import Scores

# Colour, marker and dash of the two kinds of input, and of the two networks.
STYLES = {"written": (ORANGE, "s", "--"), "log": (BLUE, "o", "-")}
NETWORK_STYLES = {"bp": (PURPLE, "--"), "csae": (GREEN, "-")}
# By kind of input, the values of many repeats.
Spread = Mapping[str, Floats]


def spreads(rows: Mapping[str, Spread], paper: Mapping[str, float], measure: str) -> Figure:
    """A row for each name: a small dot a repeat, a labelled mean, and the paper's figure if it has one."""
    figure, axes = plt.subplots(figsize=(WIDTH, 1 + 0.55 * len(rows)))
    _rows(axes, rows, paper)
    axes.set_xlabel(f"{measure} (%)")
    _legend(figure, axes)
    return figure


def accuracies(
    found: Mapping[str, Scores],
    methods: Sequence[str],
    paper: Mapping[str, float],
    duval: float | None = None,
) -> Figure:
    """`spreads` of accuracy, from scores by run. `duval` adds the triangle's accuracy as a line."""
    rows = {NAMES[m]: {inputs: found[f"{m}-{inputs}"].by_repeat for inputs in INPUTS} for m in methods}
    figure = spreads(rows, {NAMES[m]: paper[m] for m in methods if m in paper}, "Accuracy")
    if duval:
        axes = figure.axes[0]
        axes.axvline(100 * duval, color=BLACK, linestyle=":", linewidth=1.2)
        axes.annotate(
            f"Duval triangle {100 * duval:.0f}", (100 * duval, -0.5), ha="center", va="bottom", size=9
        )
    return figure


def recalls(
    found: Mapping[str, Scores], faults: Sequence[str], paper: Mapping[tuple[str, str], float]
) -> Figure:
    """Recall by class, for BP and for CSAE."""
    figure, panels = plt.subplots(1, 2, figsize=(WIDTH, 3.8), sharex=True, sharey=True)
    for panel, method in zip(panels, NETWORK_STYLES, strict=True):
        rows = {
            fault: {inputs: found[f"{method}-{inputs}"].by_class[:, k] for inputs in INPUTS}
            for k, fault in enumerate(faults)
        }
        _rows(panel, rows, {fault: value for (name, fault), value in paper.items() if name == method})
        panel.set(title=NAMES[method], xlabel="Recall (%)")
    _legend(figure, panels[0])
    return figure


def neighbours(found: Mapping[str, Scores], paper: tuple[int, float]) -> Figure:
    figure, axes = plt.subplots()
    for inputs, (colour, marker, dash) in STYLES.items():
        repeats = 100 * np.array([found[f"k{k}-{inputs}"].by_repeat for k in NEIGHBOURS])
        axes.plot(
            NEIGHBOURS, repeats.mean(axis=1), color=colour, marker=marker, ls=dash, label=INPUTS[inputs]
        )
        axes.fill_between(
            NEIGHBOURS, repeats.min(axis=1), repeats.max(axis=1), color=colour, alpha=0.15, lw=0
        )
    _paper(axes, [paper[0]], [100 * paper[1]])
    axes.set(xlabel="K, the number of neighbours that vote", ylabel="Accuracy (%)", xticks=NEIGHBOURS)
    _legend(figure, axes)
    return figure


def error_curves(epochs: Sequence[int], errors: Mapping[str, Floats]) -> Figure:
    """The median and middle half of each run's training errors."""
    figure, panels = plt.subplots(1, 2, sharey=True)
    for panel, (inputs, title) in zip(panels, INPUTS.items(), strict=True):
        for method, (colour, dash) in NETWORK_STYLES.items():
            low, middle, high = np.percentile(errors[f"{method}-{inputs}"], [25, 50, 75], axis=0)
            panel.plot(epochs, middle, color=colour, linestyle=dash, linewidth=2, label=NAMES[method])
            panel.fill_between(epochs, low, high, color=colour, alpha=0.15, linewidth=0)
        panel.set(title=title.capitalize(), xlabel="Epoch of supervised training")
    panels[0].set(ylabel="Training error (eq. 1)", ylim=(0, 0.6))
    _legend(figure, panels[0])
    return figure


def counts(values: Spread, paper: int, label: str) -> Figure:
    """How often each whole number turns up, with the paper's marked."""
    figure, axes = plt.subplots(figsize=(WIDTH, 2.9))
    for shift, (inputs, hatch) in zip((-0.2, 0.2), (("written", "//"), ("log", "")), strict=True):
        share = 100 * np.bincount(values[inputs].astype(int), minlength=paper + 1) / len(values[inputs])
        places = np.arange(paper + 1) + shift
        axes.bar(places, share, 0.4, color=STYLES[inputs][0], hatch=hatch, ec="white", label=INPUTS[inputs])
    _paper(axes, [paper], [0.9 * axes.get_ylim()[1]])
    axes.set(xlabel=label, ylabel="Share of draws (%)", xticks=range(paper + 1))
    _legend(figure, axes)
    return figure


def p_values(values: Spread, paper: float, level: float) -> Figure:
    """The p-value of each repeat."""
    figure, axes = plt.subplots(figsize=(WIDTH, 2.2))
    for row, (inputs, (colour, marker, _)) in enumerate(STYLES.items()):
        heights = row + np.linspace(-0.25, 0.25, len(values[inputs]))
        axes.plot(values[inputs], heights, marker, color=colour, markersize=5, alpha=0.8)
    _paper(axes, [paper], [0])
    axes.axvline(level, color=BLACK, linestyle=":", label=f"p = {level}")
    axes.set(xscale="log", xlabel="p-value of the rank-sum test, CSAE against BP", ylim=(1.5, -0.5))
    axes.set_xticks([0.01, 0.05, 0.2, 1], ["0.01", "0.05", "0.2", "1"])
    axes.set_yticks(range(len(INPUTS)), INPUTS.values())
    _legend(figure, axes)
    return figure


def rolls(clouds: Mapping[str, Floats], angle: Floats) -> Figure:
    """Clouds of points in the cube [-1, 1]³, coloured by their place along the roll."""
    figure, panels = plt.subplots(1, len(clouds), figsize=(WIDTH, 2.7), subplot_kw={"projection": "3d"})
    for panel, (title, cloud) in zip(panels, clouds.items(), strict=True):
        panel.scatter(*cloud.T, c=angle, cmap="viridis", s=5, depthshade=False)
        panel.view_init(elev=6, azim=-85)
        panel.set(title=title, xlim=(-1, 1), ylim=(-1, 1), zlim=(-1, 1), xticks=[], yticks=[], zticks=[])
        panel.set_box_aspect((1, 1, 1), zoom=1.15)
    return figure


def roll_errors(errors: Mapping[str, Floats]) -> Figure:
    """Each seed's error under each method, joined by a line."""
    figure, axes = plt.subplots(figsize=(WIDTH, 2.9))
    names, values = [NAMES[method] for method in errors], np.array(list(errors.values()))
    axes.plot(names, values, color=GREY, marker="o", markersize=3, linewidth=0.6, alpha=0.6)
    axes.plot(names, values.mean(axis=1), color=BLUE, marker="o", linewidth=2.5, label="mean of the seeds")
    axes.set(
        ylabel="Error on unseen points (eq. 1)", ylim=(0, 1.2 * values.max()), xlim=(-0.4, len(names) - 0.6)
    )
    _legend(figure, axes)
    return figure


def activities(means: Mapping[str, Floats], target: float) -> Figure:
    """The mean activation of each hidden unit, busiest first, for several autoencoders."""
    figure, panels = plt.subplots(1, len(means), figsize=(WIDTH, 2.5), sharey=True)
    for panel, (title, mean) in zip(panels, means.items(), strict=True):
        panel.bar(range(1, len(mean) + 1), np.sort(mean)[::-1], color=BLUE)
        panel.axhline(target, color=BLACK, linestyle=":", label=f"the target, ρ = {target}")
        panel.set(title=title, xlabel="Hidden unit")
        panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    panels[0].set_ylabel("Mean activation")
    _legend(figure, panels[0])
    return figure


def _rows(axes: Axes, rows: Mapping[str, Spread], paper: Mapping[str, float]) -> None:
    for row, spread in enumerate(rows.values()):
        for shift, (inputs, (colour, marker, _)) in zip((-0.2, 0.2), STYLES.items(), strict=True):
            values, height = 100 * spread[inputs], row + shift
            axes.plot(values, np.full(len(values), height), marker, color=colour, ms=4, alpha=0.3, mew=0)
            label = None if row else INPUTS[inputs]
            axes.plot(values.mean(), height, marker, color=colour, ms=8, mec=BLACK, label=label)
            _number(axes, f"{values.mean():.0f}", values.min(), height, -6)
    for name, value in paper.items():
        _number(axes, f"{100 * value:g}", 100 * value, list(rows).index(name), 8)
    if paper:
        _paper(axes, [100 * value for value in paper.values()], [list(rows).index(name) for name in paper])
    axes.set_yticks(range(len(rows)), rows)
    axes.set_yticks(np.arange(len(rows)) + 0.5, minor=True)
    axes.tick_params(axis="y", which="both", length=0)
    axes.grid(False, axis="y")
    axes.grid(True, axis="y", which="minor")
    axes.margins(x=0.13)
    axes.set_ylim(len(rows) - 0.5, -0.5)


def _number(axes: Axes, text: str, x: float, y: float, offset: int) -> None:
    side = "left" if offset > 0 else "right"
    axes.annotate(text, (x, y), (offset, 0), textcoords="offset points", ha=side, va="center", size=9)


def _paper(axes: Axes, x: Sequence[float], y: Sequence[float]) -> None:
    (marks,) = axes.plot(x, y, label="the paper", zorder=4)
    marks.set(**PAPER_MARK)


def _legend(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
