"""Mao's method on Wang's data: the TC 10 diagnoser, moved to another fleet with a few local labels."""

import numpy as np

from txlib.datasets import fleets
from txlib.datasets.fleets import Samples
from txlib.gases import faults, teaching
from txlib.gases.diagnoser import Diagnoser
from txlib.learning.arithmetic import double_precision
from txlib.studies.study import Canary, Profile, Results, Settings, Study

TARGETS = ("egypt", "literature")
BUDGETS = (10, 25, 50)
UNTOUCHED = "untouched"


def deal(samples: Samples, target: str, labels: int, draw: int) -> tuple[Samples, Samples, Samples]:
    """Labelled, unlabelled and test samples. Half of the cases are the test, whatever the number of labels."""
    rng, fleet = np.random.default_rng(draw), samples.where(samples.sources == target)
    cases = rng.permutation(np.unique(fleet.cases))
    tested = np.isin(fleet.cases, cases[: len(cases) // 2])
    local = rng.permutation(np.flatnonzero(~tested))
    return fleet.where(local[:labels]), fleet.where(local[labels:]), fleet.where(tested)


def moved(source: Diagnoser, labelled: Samples, unlabelled: Samples, seed: int) -> dict[str, Diagnoser]:
    """The source model, and what each method makes of it."""
    return {UNTOUCHED: source} | {
        method: teaching.adapt(source, labelled.gases, labelled.faults, unlabelled.gases, method, seed)
        for method in teaching.METHODS
    }


def run(settings: Settings) -> Results:
    """Each method's accuracy on each draw."""
    source = Diagnoser.load("tc10")
    results: Results = {name: [] for name in (UNTOUCHED, *teaching.METHODS)}
    for draw in range(settings["draws"]):
        labelled, unlabelled, test = deal(fleets.load(), settings["target"], settings["labels"], draw)
        for name, model in moved(source, labelled, unlabelled, draw).items():
            results[name].append(np.mean(model.predict(test.gases) == faults.merged(test.faults)))
    return results


@double_precision()
def canary(settings: Settings) -> Canary:
    labelled, unlabelled, test = deal(fleets.load(), settings["target"], settings["labels"], 0)
    models = moved(Diagnoser.load("tc10"), labelled, unlabelled.where(np.arange(10)), 0)
    return {name: model.predict_proba(test.gases).mean(axis=0).tolist() for name, model in models.items()}


def grid(profile: Profile) -> dict[str, Settings]:
    return {
        f"{target}-{labels}": {"target": target, "labels": labels, "draws": 20 if profile == "paper" else 1}
        for target in TARGETS
        for labels in BUDGETS
    }


STUDY = Study(
    "gas-moving",
    "Moving the diagnoser to another fleet",
    grid,
    run,
    canary,
    lambda results: float(np.mean(results[teaching.DEFAULT_METHOD])),
    lambda _: fleets.checksum(),
)
