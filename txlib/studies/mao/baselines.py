"""What needs no transfer training: the untouched source model, plain statistics, the pseudolabels."""

from sklearn.pipeline import Pipeline

from txlib.currents import scores, statistical
from txlib.currents.windows import LAG, Device, Windows
from txlib.learning.arithmetic import double_precision
from txlib.studies.mao import setups, source, transfer
from txlib.studies.study import Canary, Profile, Results, Settings, Study

STATISTICAL = {"statistics": LAG, "statistics-raw": 0}
SIZES = {"simulated": (setups.FULL, 3), "measured": (setups.COMPACT, 5)}


def _statistical(run: Settings, device: Device, lag: int) -> Pipeline:
    """On a target it learns from the source's training windows and the target's labelled ones together."""
    on_source = run["target"] == setups.FLEETS[run["fleet"]].SOURCE
    windows = device.train if on_source else Windows.join([setups.device(run).train, device.train])
    return statistical.classifier(lag).fit(windows.readings, windows.faults)


def measure(run: Settings) -> Results:
    device = setups.device(run, run["target"])
    given = transfer.task(run, device, source.shared_model(run))
    parts = {"held_out": device.held_out, "unseen": device.unseen}
    results: Results = {
        "untouched": {
            name: source.scored(part, source.predict(given.source_network, part, run))
            for name, part in parts.items()
        }
    }
    for baseline, lag in STATISTICAL.items():
        model = _statistical(run, device, lag)
        results[baseline] = {
            name: source.scored(part, model.predict(part.readings)) for name, part in parts.items()
        }
    if len(device.unlabelled):
        found = given.pseudolabels()
        right, was_right = (
            labels.numpy(force=True) == device.unlabelled.faults
            for labels in (found.labels, found.by_entropy)
        )
        results["pseudolabels"] = {
            "windows": len(right),
            "right": right.sum(),
            "asked": found.close.sum(),
            "changed": (found.labels != found.by_entropy).sum(),
            "mended": (right & ~was_right).sum(),
            "spoiled": (was_right & ~right).sum(),
        }
    return results


@double_precision()
def canary(run: Settings) -> Canary:
    small = run | setups.MINIATURE
    device = setups.device(small, run["target"])
    stages = {
        name: statistical.statistics(device.train.readings[:1], lag)[0].tolist()
        for name, lag in STATISTICAL.items()
    }
    stages["certainty"] = [
        _statistical(small, device, LAG).predict_proba(device.unseen.readings).max(axis=1).mean()
    ]
    if len(device.unlabelled):
        given = transfer.task(small, device, source.fit(small)[0])
        stages["pseudolabels"] = given.pseudolabels().labels.tolist()
    return stages | source.canary(run)


def _study(name: str, fleet: str) -> Study:
    size, seeds = SIZES[fleet]
    devices = setups.FLEETS[fleet]

    def grid(profile: Profile) -> dict[str, Settings]:
        return {
            f"{target}-seed{seed}": setups.settings(profile, fleet, size, target=target, seed=seed)
            for target in (devices.SOURCE, *devices.TARGETS)
            for seed in setups.seeds(profile, 5 if target == devices.SOURCE else seeds)
        }

    def headline(results: Results) -> float:
        return scores.balanced_accuracy(results["untouched"]["unseen"]["confusion"])

    return Study(
        name, f"Baselines and pseudolabels, {fleet}", grid, measure, canary, headline, setups.checksum
    )


SIMULATED = _study("mao-baselines", "simulated")
MEASURED = _study("mao-baselines-measured", "measured")
