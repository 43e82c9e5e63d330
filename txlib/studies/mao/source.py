"""Source training (section 5.1): Table 2 and Fig. 6, and the models that the other studies start from."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from txlib import paths
from txlib.currents import networks, scores
from txlib.currents.windows import Windows
from txlib.errors import TxlibError
from txlib.files import replacing
from txlib.learning import training
from txlib.learning.arithmetic import double_precision
from txlib.learning.network import Network
from txlib.studies.mao import setups
from txlib.studies.records import plain
from txlib.studies.study import Canary, Profile, Results, Settings, Study

SHAPE = ("fleet", "network", "width", "lag", "dropout", "batch", "epochs", "windows", "seed")


def examples(windows: Windows, run: Settings) -> training.Supervised:
    return training.Supervised(networks.inputs(windows.readings, run["lag"]), torch.tensor(windows.faults))


def predict(network: Network, windows: Windows, run: Settings) -> np.ndarray:
    return (
        network.probabilities(networks.inputs(windows.readings, run["lag"])).argmax(dim=1).numpy(force=True)
    )


def scored(windows: Windows, predicted: np.ndarray) -> Results:
    """A confusion matrix, and the predictions as one digit a window."""
    return {
        "confusion": scores.confusion(windows.faults, predicted),
        "predicted": "".join(map(str, predicted)),
    }


def _untrained(run: Settings) -> Network:
    return networks.build(run["network"], run["width"], run["lag"], run["dropout"], run["seed"])


def fit(run: Settings) -> tuple[Network, Results]:
    """Train one network on the source device, scoring it on the paper's shuffled split after each epoch."""
    source, network = setups.device(run), _untrained(run)
    held_out, rates = examples(source.held_out, run), training.source_schedule(run["epochs"])
    curves = []
    for epoch in training.train(network, examples(source.train, run), rates, run["batch"], run["seed"]):
        logits = network.head(network.features(held_out.inputs)).detach()
        predicted = logits.argmax(dim=1).numpy(force=True)
        curves.append(
            {
                "train_loss": np.mean(epoch.losses),
                "loss": torch.nn.functional.cross_entropy(logits, held_out.labels).item(),
                "accuracy": np.mean(predicted == source.held_out.faults),
            }
        )
    return network, {
        "curves": {name: [point[name] for point in curves] for name in curves[0]},
        "held_out": scored(source.held_out, predicted),
        "unseen": scored(source.unseen, predict(network, source.unseen, run)),
    }


@double_precision()
def canary(run: Settings) -> Canary:
    small = run | setups.MINIATURE
    network, results = fit(small)
    losses = {name: results["curves"][name] for name in ("train_loss", "loss")}
    return losses | {"features": feature_sample(network, small)}


def feature_sample(network: Network, run: Settings) -> list[float]:
    """How much a few features vary over unseen windows. Early losses alone barely feel the attention."""
    return network.features(examples(setups.device(run).unseen, run).inputs).std(dim=0)[:6].mul(100).tolist()


def shared_model(run: Settings) -> Network:
    """The source model for these settings, trained once and then read from the user's cache."""
    path = _model_path(run)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            _fit_and_keep(run)
    network = _untrained(run)
    try:
        network.load_state_dict(load_file(path))
    except SafetensorError as error:
        raise TxlibError(f"{path} is damaged. Delete it, and it will be trained again.") from error
    return network.eval()


def _fit_and_keep(run: Settings) -> Results:
    network, results = fit(run)
    with replacing(_model_path(run)) as draft:
        save_file({name: value.cpu() for name, value in network.state_dict().items()}, draft)
    return results


def _model_path(run: Settings) -> Path:
    """Named after the data and the canary too, so that changed code never meets an old model."""
    shape = {name: run[name] for name in SHAPE}
    identity = [shape, setups.checksum(shape), plain(canary(shape))]
    return (
        paths.cache() / "models" / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()}.safetensors"
    )


def _study(name: str, title: str, grid: Callable[[Profile], dict[str, Settings]]) -> Study:
    def headline(results: Results) -> float:
        return scores.accuracy(results["unseen"]["confusion"])

    return Study(name, title, grid, _fit_and_keep, canary, headline, setups.checksum)


def _four_networks(fleet: str, size: Settings) -> Callable[[Profile], dict[str, Settings]]:
    return lambda profile: {
        f"{network}-seed{seed}": setups.settings(profile, fleet, size, network=network, seed=seed)
        for network in networks.NETWORKS
        for seed in setups.seeds(profile, 5)
    }


def _raw_or_differenced(profile: Profile) -> dict[str, Settings]:
    return {
        f"lag{lag}-seed{seed}": setups.settings(profile, "simulated", setups.COMPACT, lag=lag, seed=seed)
        for lag in (0, 2)
        for seed in setups.seeds(profile, 3)
    }


SIMULATED = _study("mao-source", "Table 2 and Fig. 6, simulated", _four_networks("simulated", setups.FULL))
MEASURED = _study("mao-source-measured", "Table 2, measured", _four_networks("measured", setups.COMPACT))
DIFFERENCING = _study("mao-differencing", "Raw against differenced input, simulated", _raw_or_differenced)
