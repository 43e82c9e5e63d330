"""Our own drawings of the framework, the network and the transfer method of Mao et al."""

from matplotlib.figure import Figure

from txlib.currents import fleet
from txlib.currents.networks import FILTERS, WIDTH
from txlib.currents.windows import FAULTS, LAG, WINDOW
from txlib.plots import BLUE, GREEN, GREY, ORANGE
from txlib.plots.drawing import arrow, box, canvas
from txlib.plots.names import NAMES


def framework() -> Figure:
    """Fig. 1: learn on one well-documented transformer, then move to three that are not."""
    figure, axes = canvas(2.8, (-0.55, 4.15), (-1.5, 1.5))
    box(axes, (0, 0), (1, 1.3), "Source\ntransformer\nall four faults,\nall labelled", BLUE, 9)
    box(axes, (1.2, 0), (0.8, 0.9), "Train the\nnetwork", GREY)
    box(axes, (2.2, 0), (0.6, 0.9), "Adapt\nby AR", GREEN)
    arrow(axes, (0.53, 0), (0.77, 0))
    arrow(axes, (1.63, 0), (1.87, 0))
    for y, target in zip((1, 0, -1), fleet.TARGETS, strict=True):
        counts = dict(zip(FAULTS, fleet.LABELLED_WINDOWS[target], strict=True))
        never = " or ".join(fault for fault, count in counts.items() if not count)
        text = f"Target {NAMES[target]}\nmostly {max(counts, key=counts.__getitem__)}, never {never}\nsome unlabelled"
        box(axes, (3.45, y), (1.3, 0.84), text, ORANGE, 9)
        arrow(axes, (2.53, 0.3 * y), (2.77, y))
    return figure


def network() -> Figure:
    """Fig. 4, with the shape of what passes between the parts."""
    steps = WINDOW - LAG
    parts = [
        ("Differenced\nwindow", f"{steps} × 3", GREY),
        ("FCNN\nthree layers,\nstep by step", f"{steps} × {FILTERS[-1]}", BLUE),
        ("Attention\nweighs\neach step", f"{steps} × {FILTERS[-1]}", BLUE),
        ("BiLSTM\nreads\nboth ways", f"{2 * WIDTH}", BLUE),
        ("Dense layer\nand softmax", f"{len(FAULTS)}", GREEN),
    ]
    figure, axes = canvas(2.1, (-0.9, 4.5), (-0.95, 1))
    for x, (text, shape, colour) in enumerate(parts):
        box(axes, (x, 0), (0.76, 1), text, colour, 9)
        axes.text(x, -0.75, shape, ha="center", va="center")
        if x:
            arrow(axes, (x - 0.6, 0), (x - 0.41, 0))
    axes.text(-0.9, -0.75, "Output:", va="center", color=GREY)
    for name, first, last, colour in (("Feature extractor F", 1, 3, BLUE), ("Head G", 4, 4, GREEN)):
        axes.plot([first - 0.38, last + 0.38], [0.65, 0.65], color=colour)
        axes.text((first + last) / 2, 0.73, name, ha="center", color=colour, weight="bold")
    return figure


def adaptive_reinforcement() -> Figure:
    """Fig. 5: the four steps, and the data that each brings in."""
    steps = [
        ("Labelled\ntarget windows", ORANGE, "1  Pre-train\na new head on the\nsource's extractor"),
        ("Unlabelled\ntarget windows", ORANGE, "2  Pseudolabel\nby the source model,\nDTW for close calls"),
        ("Labelled\nsource windows", BLUE, "3  Supplement\nuntil all classes\nare the same size"),
        ("The target's most\ncommon fault", ORANGE, "4  Train and replay\nan extra step\nafter each batch"),
    ]
    figure, axes = canvas(2.3, (-0.5, 3.5), (-0.55, 1.55))
    for x, (data, colour, step) in enumerate(steps):
        box(axes, (x, 1.15), (0.8, 0.62), data, colour, 9)
        box(axes, (x, 0), (0.8, 0.95), step, GREEN, 9)
        arrow(axes, (x, 0.81), (x, 0.51))
        if x:
            arrow(axes, (x - 0.58, 0), (x - 0.43, 0))
    return figure
