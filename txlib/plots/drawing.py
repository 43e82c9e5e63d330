"""The few strokes that the book's diagrams are made of."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from txlib.plots import BLACK, WIDTH

Point = tuple[float, float]


def canvas(height: float, x: Point, y: Point) -> tuple[Figure, Axes]:
    figure, axes = plt.subplots(figsize=(WIDTH, height))
    axes.set(xlim=x, ylim=y)
    axes.set_axis_off()
    return figure, axes


def arrow(axes: Axes, start: Point, end: Point) -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": BLACK, "shrinkA": 0, "shrinkB": 0})


def box(axes: Axes, centre: Point, size: Point, text: str, colour: str, points: float = 10) -> None:
    corner = (centre[0] - size[0] / 2, centre[1] - size[1] / 2)
    axes.add_patch(FancyBboxPatch(corner, *size, "round,pad=0.02", fc=(colour, 0.12), ec=colour))
    axes.text(*centre, text, ha="center", va="center", size=points)
