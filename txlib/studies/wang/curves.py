"""Fig. 6: the training error of CSAE and BP, in pairs that share their settings and first weights."""

import numpy as np

from txlib.datasets import tc10
from txlib.gases.features import Floats
from txlib.studies import records
from txlib.studies.study import Canary, Profile, Results, Settings, Study
from txlib.studies.wang import methods, protocol

EARLY_EPOCH = 100


def grid(profile: Profile) -> dict[str, Settings]:
    runs = protocol.both_inputs(["bp", "csae"], profile, seeds=5 if profile == "paper" else 2)
    kept = ("method", "inputs", "floor", "seeds", "candidates")
    return {name: {key: settings[key] for key in kept} for name, settings in runs.items()}


def tasks(settings: Settings) -> list[methods.Task]:
    cases = tc10.load()
    values, everything = protocol.features(cases, settings), np.arange(len(cases.labels))
    return [
        protocol.task(values, cases.labels, (everything, everything), s) for s in range(settings["seeds"])
    ]


def run(settings: Settings) -> Results:
    from txlib.gases.stack import CHECK_EVERY

    fits = [fit for each in settings["candidates"] for fit in methods.fit_networks(each, tasks(settings))]
    errors = np.array([fit.errors[0].tolist() for fit in fits])
    return {"epochs": CHECK_EVERY * np.arange(errors.shape[1]), "errors": errors.round(4)}


def canary(settings: Settings) -> Canary:
    return {"method": protocol.method_canary(settings["method"], settings["candidates"], tasks(settings)[0])}


def committed() -> tuple[list[int], dict[str, Floats]]:
    """The epochs at which error was measured, and by run the errors as (fits, epochs)."""
    found = records.committed(STUDY)
    return found[0].results["epochs"], {record.run: np.array(record.results["errors"]) for record in found}


def share_lower(inputs: str) -> float:
    """The share of pairs in which CSAE's error is below BP's both early on and at the end."""
    epochs, errors = committed()
    lower = errors[f"csae-{inputs}"] < errors[f"bp-{inputs}"]
    return float(np.mean(lower[:, epochs.index(EARLY_EPOCH)] & lower[:, -1]))


STUDY = Study(
    name="wang-curves",
    title="Wang, Fig. 6: error curves of CSAE and BP",
    grid=grid,
    run=run,
    canary=canary,
    headline=lambda results: float(np.median(np.array(results["errors"])[:, -1])),
    data=lambda _: tc10.checksum(),
)
