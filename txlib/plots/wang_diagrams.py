"""Our own drawings: a transformer, and the networks and flowchart of Wang et al."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from txlib.plots import BLACK, BLUE, GREEN, GREY, ORANGE, PALE, RED, SKY
from txlib.plots.drawing import arrow, box, canvas


def transformer() -> Figure:
    """An oil-filled transformer in section, with the two places where evidence is taken."""
    figure, axes = canvas(4.2, (0, 15), (-0.2, 8.2))
    axes.set_aspect("equal")
    axes.add_patch(Rectangle((4, 1), 7, 5, facecolor=(ORANGE, 0.18), edgecolor=BLACK, linewidth=2))
    axes.add_patch(
        Rectangle((5.25, 1.8), 4.5, 3.3, fill=False, edgecolor=GREY, linewidth=13, joinstyle="miter")
    )
    axes.plot([7.5, 7.5], [1.8, 5.1], color=GREY, linewidth=13, solid_capstyle="butt")
    for x, phase in zip((5.25, 7.5, 9.75), "ABC", strict=True):
        for y in np.linspace(2.5, 4.4, 8):
            axes.plot([x - 0.5, x + 0.5], [y - 0.06, y + 0.06], color=RED, lw=4, solid_capstyle="round")
        axes.plot([x + 0.5, x + 0.5], [4.45, 7.3], color=RED, linewidth=1.5)
        for y in (6.1, 6.4, 6.7):
            axes.add_patch(Rectangle((x + 0.25, y), 0.5, 0.2, facecolor=PALE, edgecolor=BLACK, zorder=3))
        axes.text(x + 0.5, 7.45, phase, ha="center", weight="bold")
    for label, start, end in (
        ("Bushing", (3.3, 6.5), (5.5, 6.5)),
        ("Steel core", (3.3, 5.1), (5.1, 5.1)),
        ("Windings,\nwrapped in paper", (3.3, 3.8), (4.75, 3.8)),
    ):
        axes.annotate(
            label, end, start, ha="right", va="center", arrowprops={"arrowstyle": "-", "relpos": (1, 0.5)}
        )
    axes.text(4.15, 5.6, "Oil")
    # Gases rise from a hot spot; a sample is drawn from a valve.
    axes.plot(
        8, 3.3, marker=(8, 1, 0), markersize=17, color="gold", markeredgecolor=BLACK, markeredgewidth=0.6
    )
    axes.scatter([8.45, 8.7, 8.5, 8.85], [3.6, 3.9, 4.25, 4.5], [15, 25, 35, 45], "white", edgecolors=BLUE)
    axes.text(8.6, 2.65, "Fault", ha="center")
    axes.plot([11, 12.9, 12.9], [4.9, 4.9, 4.4], color=BLUE, linewidth=2.5)
    axes.add_patch(Rectangle((12.6, 3.4), 0.6, 0.9, facecolor=(ORANGE, 0.3), edgecolor=BLUE, linewidth=2))
    axes.text(
        13.1, 3.1, "Part I\nGases in a\nsample of oil", ha="center", va="top", color=BLUE, weight="bold"
    )
    axes.plot([5.1, 3.3, 3.3], [1.8, 1.8, 0.3], color=GREEN, linewidth=2.5)
    axes.hlines([0.3, 0.12, -0.06], [2.9, 3.05, 3.2], [3.7, 3.55, 3.4], color=GREEN, linewidth=2)
    axes.text(
        3.3,
        1.1,
        "A",
        ha="center",
        va="center",
        size=9,
        bbox={"boxstyle": "circle", "fc": "white", "ec": GREEN},
    )
    axes.text(1.4, 1.2, "Part II\nCurrent to\nground", ha="center", va="center", color=GREEN, weight="bold")
    return figure


def network(layers: Sequence[tuple[str, int]], groups: Sequence[tuple[str, int, int]]) -> Figure:
    """Named layers of units, fully joined. Each group brackets the layers from one index to another."""
    top = max(size for _, size in layers) / 2
    figure, axes = canvas(
        3.9, (-0.6, len(layers) - 0.4), (-top - (3.6 if len(groups) > 2 else 1.9), top + 1.8)
    )
    units = [[(x, y - (size - 1) / 2) for y in range(size)] for x, (_, size) in enumerate(layers)]
    links = [pair for left, right in pairwise(units) for pair in product(left, right)]
    axes.add_collection(LineCollection(links, colors=GREY, linewidths=0.4, alpha=0.6))
    for x, ((name, size), places) in enumerate(zip(layers, units, strict=True)):
        axes.scatter(
            [x] * size,
            [y for _, y in places],
            130,
            color=SKY if size > 5 else "white",
            edgecolors=BLACK,
            zorder=3,
        )
        axes.text(x, top + 0.3, name, ha="center", va="bottom")
    for level, (name, first, last) in enumerate(groups):
        y = -top - 0.7 - 1.7 * (level == 2)
        ends = [first + 0.04, first + 0.04, last - 0.04, last - 0.04]
        axes.plot(ends, [y + 0.35, y, y, y + 0.35], color=BLUE)
        axes.text((first + last) / 2, y - 0.2, name, ha="center", va="top", color=BLUE, weight="bold")
    return figure


def flowchart() -> Figure:
    """The method from gases to a fault, with the two stages of training."""
    stages = {
        "Prepare": (GREY, ("Five gases\nin ppm", "Three\nratios", "Scale to\n[−1, 1]")),
        "Pre-train,\nwithout labels": (
            BLUE,
            ("CSAE 1 rebuilds\nthe ratios", "CSAE 2 rebuilds\nCSAE 1's output"),
        ),
        "Fine-tune,\nwith labels": (
            GREEN,
            ("Add five\noutput units", "Adjust every\nweight", "Largest output\nnames the fault"),
        ),
    }
    figure, axes = canvas(3, (-1.3, 2.5), (-2.45, 0.45))
    for row, (stage, (colour, steps)) in enumerate(stages.items()):
        axes.text(-1.25, -row, stage, va="center", color=colour, weight="bold")
        for x, step in enumerate(steps):
            box(axes, (x, -row), (0.74, 0.52), step, colour)
            if x:
                arrow(axes, (x - 0.61, -row), (x - 0.39, -row))
        if row < len(stages) - 1:
            axes.plot([len(steps) - 1] * 2 + [0], [-row - 0.29, -row - 0.46, -row - 0.46], color=BLACK, lw=1)
            arrow(axes, (0, -row - 0.46), (0, -row - 0.72))
    return figure
