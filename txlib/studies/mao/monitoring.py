"""The trained source network at work: what its attention weighs, and the monitor at each confidence level."""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

from txlib.currents import fleet, networks
from txlib.currents.monitor import CONFIDENCE, Monitor
from txlib.currents.simulator import Event
from txlib.currents.windows import ALARM_MILLIAMPS, FAULTS, PHASES, READING_SECONDS, WINDOW, clean
from txlib.learning.arithmetic import double_precision
from txlib.learning.network import Network
from txlib.studies.mao import setups, source
from txlib.studies.study import Canary, Profile, Results, Settings, Study

LEVELS = (0.0, 0.5, 0.6, CONFIDENCE, 0.8, 0.9, 0.95, 0.99, 0.999)
Classify = Callable[[np.ndarray], np.ndarray]


def window_probabilities(of_windows: Classify) -> Classify:
    """A classifier as the monitor takes it, remembering each window so that other levels cost nothing more."""

    @cache
    def of_bytes(window: bytes) -> np.ndarray:
        return of_windows(np.frombuffer(window).reshape(1, WINDOW, len(PHASES)))[0]

    return lambda window: of_bytes(window.tobytes())


def running_probabilities(of_windows: Classify, log: np.ndarray) -> np.ndarray:
    """The probabilities of the window that ends at each reading; NaN unless it lies wholly in a fault."""
    windows = sliding_window_view(clean(log), WINDOW, axis=0).transpose(0, 2, 1)
    usable = (windows.max(axis=2) > ALARM_MILLIAMPS / 2).all(axis=1)
    chances = np.full((len(log), len(FAULTS)), np.nan)
    chances[WINDOW - 1 :][usable] = of_windows(windows[usable])
    return chances


def replay(network: Network, events: list[Event], levels: tuple[float, ...] = LEVELS) -> list[Results]:
    """For each level: how many events got a verdict, a right one, one at the first try, and the delays."""
    probabilities = window_probabilities(
        lambda each: network.probabilities(networks.inputs(each)).numpy(force=True)
    )
    outcomes = []
    for level in levels:
        right, prompt, minutes = 0, 0, []
        for event in events:
            messages = iter(Monitor(probabilities, level).watch(event.readings))
            alarm, answer = next(messages, None), next(messages, None)
            if alarm and answer and answer.kind == "verdict":
                right += answer.fault == FAULTS[event.fault]
                prompt += answer.reading - alarm.reading + 1 == WINDOW
                minutes.append(round((answer.reading - event.onset + 1) * READING_SECONDS / 60, 1))
        outcomes.append(
            {"level": level, "events": len(events), "right": right, "prompt": prompt, "minutes": minutes}
        )
    return outcomes


def _events(run: Settings) -> list[Event]:
    return list(fleet.unseen_events(run["target"]).values())[:: 5 if run["windows"] else 1]


def _monitor(run: Settings) -> Results:
    return {"levels": replay(source.shared_model(run), _events(run))}


def _monitor_canary(run: Settings) -> Canary:
    _, event = next(fleet.events(run["target"], "unseen", 0))
    # A stand-in for the network that grows surer with the last reading, so that the waiting is exercised.
    monitor = Monitor(lambda window: np.array([window[-1].max() / window.max() - 0.28, 0, 0, 0]))
    return source.canary(run) | {"messages": [message.reading for message in monitor.watch(event.readings)]}


def _monitor_grid(profile: Profile) -> dict[str, Settings]:
    return {
        f"{target}-seed{seed}": setups.settings(profile, "simulated", setups.FULL, target=target, seed=seed)
        for target in fleet.TRANSFORMERS
        for seed in setups.seeds(profile, 5 if target == fleet.SOURCE else 1)
    }


def _right_share(results: Results) -> float:
    outcome = results["levels"][LEVELS.index(CONFIDENCE)]
    return outcome["right"] / outcome["events"]


@torch.no_grad()
def attention_weights(network: Network, inputs: torch.Tensor) -> np.ndarray:
    """The weight of each time step of each window, as (windows, steps)."""
    parts = dict(network.eval().extractor.named_children())
    layer = parts["attention"]
    assert isinstance(layer, networks.Attention)
    return layer.weights(parts["fcnn"](inputs)).numpy(force=True)


def attention(run: Settings, network: Network | None = None) -> Results:
    """The mean weight by place in the window, and by how large a step is among its window's."""
    inputs = source.examples(setups.device(run).unseen, run).inputs
    weights = attention_weights(network or source.shared_model(run), inputs)
    smallest_first = inputs.norm(dim=2).argsort(dim=1).numpy(force=True)
    return {
        "by_position": weights.mean(axis=0),
        "by_size": np.take_along_axis(weights, smallest_first, axis=1).mean(axis=0),
        "largest": weights.max(axis=1).mean(),
        "example": weights[0],
    }


@double_precision()
def _attention_canary(run: Settings) -> Canary:
    small = run | setups.MINIATURE
    return source.canary(run) | {"weights": attention(small, source.fit(small)[0])["example"][:6].tolist()}


def _attention_grid(profile: Profile) -> dict[str, Settings]:
    return {
        f"seed{n}": setups.settings(profile, "simulated", setups.FULL, seed=n)
        for n in setups.seeds(profile, 5)
    }


MONITOR = Study(
    "mao-monitor",
    "The 0.7 rule, simulated",
    _monitor_grid,
    _monitor,
    _monitor_canary,
    _right_share,
    setups.checksum,
)
ATTENTION = Study(
    "mao-attention",
    "What the attention weighs, simulated",
    _attention_grid,
    attention,
    _attention_canary,
    lambda results: results["largest"],
    setups.checksum,
)
