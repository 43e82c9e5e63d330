"""The fleets and sizes at which Part II's studies run."""

import hashlib
from functools import cache
from types import ModuleType

from txlib.currents import fleet, measured, networks
from txlib.currents.windows import LAG, Device
from txlib.datasets import generators
from txlib.learning import training
from txlib.studies.study import Profile, Settings

FLEETS: dict[str, ModuleType] = {"simulated": fleet, "measured": measured}

# `rate` is the transfer learning rate. `windows` caps the training windows; None means all of them.
FULL = {"width": networks.WIDTH, "batch": training.BATCH, "rate": training.TRANSFER_RATE}
# An eighth of the features and a quarter of the steps: 32 times the rate moves the head as far per window.
COMPACT = {"width": 32, "batch": 32, "rate": 3.2e-4}
QUICK = {"width": 32, "batch": 16, "epochs": 8, "windows": 2000, "rate": 1e-3}
MOST_TARGET_WINDOWS = 300
# Dropout is off because its random stream differs between processors.
MINIATURE = {"width": 8, "batch": 12, "epochs": 4, "windows": 24, "rate": 1e-3, "dropout": 0.0}


def settings(profile: Profile, fleet_name: str, size: Settings, **chosen: object) -> Settings:
    """A run's settings: the paper's, at `size`, or at QUICK size in the quick profile."""
    paper = {
        "network": networks.PROPOSED,
        "lag": LAG,
        "dropout": networks.DROPOUT,
        "epochs": 40,
        "windows": None,
    }
    return {"fleet": fleet_name} | paper | (size if profile == "paper" else QUICK) | chosen


def seeds(profile: Profile, count: int) -> range:
    return range(count if profile == "paper" else 1)


def device(run: Settings, name: str | None = None) -> Device:
    """The named device of a run's fleet; by default, its source."""
    devices = FLEETS[run["fleet"]]
    whole, most = devices.device(name or devices.SOURCE, run["seed"]), run["windows"]
    if most is None:
        return whole
    return whole.thinned(min(most, MOST_TARGET_WINDOWS) if name in devices.TARGETS else most)


def checksum(run: Settings) -> str:
    if run["fleet"] == "simulated":
        return _simulated_checksum(fleet.SOURCE, run.get("target", fleet.SOURCE))
    return generators.DATA.checksum


@cache
def _simulated_checksum(*names: str) -> str:
    """A hash of the simulated readings themselves, in the sensors' own steps of 0.1 mA."""
    digest = hashlib.sha256()
    for name in names:
        for part in fleet.PARTS:
            digest.update((fleet.windows(name, part).readings * 10).round().astype("<i4").tobytes())
    return digest.hexdigest()
