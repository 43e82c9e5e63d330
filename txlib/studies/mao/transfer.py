"""Transfer to the three targets (section 5.2): Tables 3 to 5, and AR with its steps taken out."""

import time
from collections.abc import Collection, Iterator

import torch

from txlib.currents import scores
from txlib.currents.windows import FAULTS, Device
from txlib.learning import training
from txlib.learning.arithmetic import double_precision
from txlib.learning.network import Network
from txlib.learning.transfer import ABLATIONS, METHODS, Task
from txlib.studies.mao import setups, source
from txlib.studies.study import Canary, Profile, Results, Settings, Study

# The ten epochs that the paper says AR needs.
BRIEF = {"most_epochs": 10}


def task(run: Settings, target: Device, source_network: Network) -> Task:
    """What a method is handed: of the target's unlabelled windows, the inputs alone."""
    return Task(
        source_network,
        source.examples(setups.device(run).train, run),
        source.examples(target.train, run),
        source.examples(target.unlabelled, run).inputs,
        run["seed"],
    )


def _epochs(run: Settings, network: Network, objective: training.Supervised) -> Iterator[training.Epoch]:
    epochs = min(run[name] for name in ("epochs", "most_epochs") if name in run)
    return training.train(network, objective, [run["rate"]] * epochs, run["batch"], run["seed"])


def adapt(run: Settings, source_network: Network | None = None) -> Results:
    """Train until the held-out target windows meet the paper's goal, or the epochs run out."""
    target = setups.device(run, run["target"])
    given = task(run, target, source_network or source.shared_model(run))
    start = time.process_time()
    network, objective = (METHODS | ABLATIONS)[run["method"]](given)
    seconds, steps = time.process_time() - start, 0
    accuracies, own_accuracies = [], []
    for epoch in _epochs(run, network, objective):
        seconds, steps = seconds + epoch.seconds, steps + len(epoch.losses)
        own_accuracies.append(epoch.accuracy)
        accuracies.append(
            float((source.predict(network, target.held_out, run) == target.held_out.faults).mean())
        )
        if scores.epochs_to_goal(accuracies):
            break
    labels = objective.labels if objective.labels.ndim == 1 else objective.labels.argmax(dim=1)
    parts = {"held_out": target.held_out, "unlabelled": target.unlabelled, "unseen": target.unseen}
    return {
        "epochs": scores.epochs_to_goal(accuracies),
        "steps": steps,
        "seconds": seconds,
        "curves": {"accuracy": accuracies, "own_accuracy": own_accuracies},
        "labelled_counts": target.train.counts(),
        "training_counts": torch.bincount(labels, minlength=len(FAULTS)),
    } | {name: source.scored(part, source.predict(network, part, run)) for name, part in parts.items()}


@double_precision()
def canary(run: Settings) -> Canary:
    small = run | setups.MINIATURE | {"epochs": 2}
    given = task(small, setups.device(small, run["target"]), source.fit(small)[0])
    network, objective = (METHODS | ABLATIONS)[run["method"]](given)
    losses = [loss for epoch in _epochs(small, network, objective) for loss in epoch.losses]
    return {"losses": losses[:6] + losses[-2:], "features": source.feature_sample(network, small)}


def _study(name: str, title: str, fleet: str, size: Settings, methods: Collection[str], seeds: int) -> Study:
    def grid(profile: Profile) -> dict[str, Settings]:
        return {
            f"{method}-{target}-seed{seed}": setups.settings(
                profile, fleet, size, method=method, target=target, seed=seed
            )
            for seed in setups.seeds(profile, seeds)
            for target in setups.FLEETS[fleet].TARGETS
            # The slowest first, so that no worker is left with a long run at the end.
            for method in reversed(list(methods))
        }

    return Study(name, title, grid, adapt, canary, _headline, setups.checksum)


def _headline(results: Results) -> float:
    return scores.balanced_accuracy(results["unseen"]["confusion"])


SIMULATED = _study("mao-transfer", "Tables 3 to 5, simulated", "simulated", setups.FULL, METHODS, 3)
MEASURED = _study("mao-transfer-measured", "Tables 3 to 5, measured", "measured", setups.COMPACT, METHODS, 5)
ABLATION = _study(
    "mao-ablation", "AR's steps one by one, simulated", "simulated", setups.COMPACT | BRIEF, ABLATIONS, 3
)
