"""Fig. 3: how well each kind of autoencoder rebuilds points of a swiss roll that it has not seen."""

import numpy as np

from txlib.gases.features import Floats, rescale
from txlib.studies import records
from txlib.studies.study import Canary, Profile, Results, Settings, Study
from txlib.studies.wang import methods, protocol

METHODS = ("ae", "sparse", "csae")


def points(count: int, seed: int) -> tuple[Floats, Floats]:
    """Points on a swiss roll that fills the cube [-1, 1]³, and the angle of each along the spiral."""
    turn, height = np.random.default_rng(seed).random((2, count))
    angle = 1.5 * np.pi * (1 + 2 * turn)
    roll = np.column_stack([angle * np.cos(angle), height, angle * np.sin(angle)])
    return rescale(roll, roll), angle


def grid(profile: Profile) -> dict[str, Settings]:
    seeds, candidates = (20, slice(None)) if profile == "paper" else (2, slice(2))
    return {
        method: {"points": 400, "seeds": seeds, "candidates": methods.candidates(method)[candidates]}
        for method in METHODS
    }


def errors(settings: Settings, candidate: Settings) -> Floats:
    """For each seed's own roll, eq. 1 on its validation points and on its test points: (2, seeds)."""
    from txlib.gases import csae, stack

    seeds = range(settings["seeds"])
    rolls = csae.stacked([points(3 * settings["points"], seed)[0] for seed in seeds])
    train, *held_out = rolls.chunk(3, dim=2)
    layers = csae.autoencoders(train.contiguous(), csae.Recipe(**candidate), seeds).layers
    return np.array([stack.error(layers, part, part).tolist() for part in held_out])


def run(settings: Settings) -> Results:
    validation, test = np.stack([errors(settings, each) for each in settings["candidates"]], axis=1)
    chosen = validation.argmin(axis=0)
    return {"chosen": chosen, "errors": test[chosen, range(len(chosen))], "errors_by_candidate": test}


def canary(settings: Settings) -> Canary:
    brief = settings["candidates"][0] | {"pretraining": protocol.CANARY_EPOCHS}
    small = settings | {"seeds": 2}
    return {"errors": [e for each in (brief, brief | protocol.EXAGGERATED) for e in errors(small, each).flat]}


def committed() -> dict[str, Floats]:
    """By method, the test error for each seed."""
    return {record.run: np.array(record.results["errors"]) for record in records.committed(STUDY)}


STUDY = Study(
    name="wang-roll",
    title="Wang, Fig. 3: rebuilding a swiss roll",
    grid=grid,
    run=run,
    canary=canary,
    headline=lambda results: float(np.mean(results["errors"])),
    data=lambda _: "generated from the seeds",
)
