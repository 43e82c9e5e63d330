"""Our gas diagnoser against its rivals, on samples and on whole sources that it never saw."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from txlib.datasets import fleets
from txlib.datasets.fleets import Samples
from txlib.gases import faults, rules, teaching
from txlib.gases.diagnoser import Diagnoser
from txlib.learning import calibration
from txlib.learning.arithmetic import double_precision
from txlib.studies.beyond import gas_rivals
from txlib.studies.study import Canary, Profile, Results, Settings, Study

# Each way of testing, and its number of repeats.
TRIALS = {"unseen-source": 3, "from-tc10": 3, "pooled": 2, "within-tc10": 4}
FOLDS = 5


def splits(samples: Samples, trial: str, seed: int) -> Iterator[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
    """Which samples to learn from and which to diagnose. Copies of one case stay on one side."""
    inspected = samples.sources == "tc10"
    if trial == "unseen-source":
        yield from ((samples.sources != name, samples.sources == name) for name in fleets.SOURCES)
    elif trial == "from-tc10":
        yield inspected, ~inspected
    else:
        used = inspected | (trial == "pooled")
        _, first, places = np.unique(samples.cases, return_index=True, return_inverse=True)
        strata = np.char.add(samples.sources, samples.faults)[first]
        folds = calibration.folds(strata, FOLDS, seed)[places]
        yield from ((used & (folds != fold), used & (folds == fold)) for fold in range(FOLDS))


def run(settings: Settings) -> Results:
    """A verdict for each sample that was tested; for ours, its confidence too."""
    samples = fleets.load()
    if settings["method"] == "rules":
        verdicts = {str(name): " ".join(column) for name, column in rules.verdicts(samples.gases).items()}
        healthy = np.flatnonzero(rules.typical(samples.gases))
        known = {"truth": " ".join(samples.faults), "sources": " ".join(samples.sources)}
        high = np.flatnonzero(rules.typical(samples.gases, rules.HIGH_TYPICAL))
        return known | {"verdicts": verdicts, "low_screen": healthy, "high_screen": high}
    if settings["method"] == "as-shipped":
        results = _as_shipped(settings, samples)
    else:
        results = _joined(
            [
                {"rows": np.flatnonzero(test)}
                | _diagnose(settings, samples.where(train), samples.gases[test])
                for train, test in splits(samples, settings["trial"], settings["seed"])
            ]
        )
    right = faults.merged(results["predicted"]) == faults.merged(samples.faults[results["rows"]])
    return results | {"predicted": " ".join(results["predicted"]), "accuracy": right.mean()}


def _as_shipped(settings: Settings, samples: Samples) -> Results:
    """Confidence on each unseen source, calibrated on the other two as they look when unseen in their turn.

    The nested test has to calibrate on models of a single source, which are much worse than the shipped one.
    """
    models, tests = [], []
    for train, test in splits(samples, "unseen-source", settings["seed"]):
        known = samples.where(train)
        models.append(teaching.uncalibrated(*known[:3], settings["seed"], settings["copies"])[0])
        tests.append(test)
    logits = np.vstack([model.logits(samples.gases[test]) for model, test in zip(models, tests, strict=True)])
    allowed, parts = faults.allowed(samples.faults, faults.FAULTS), []
    for model, test in zip(models, tests, strict=True):
        sharpness = calibration.sharpness(logits[~test], allowed[~test])
        parts.append(
            _answers(replace(model, perceptron=model.perceptron.rescaled(sharpness)), samples.gases[test])
        )
    return {"rows": np.arange(len(logits))} | _joined(parts)


def _joined(parts: list[Results]) -> Results:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _diagnose(settings: Settings, known: Samples, queries: NDArray) -> Results:
    if settings["method"] != "ours":
        return {"predicted": gas_rivals.tuned(settings, known).predict(queries)}
    model = teaching.fit(known.gases, known.faults, known.sources, settings["seed"], settings["copies"])
    return _answers(model, queries)


def _answers(model: Diagnoser, queries: NDArray) -> Results:
    answers = model.answer(queries)
    return {
        "predicted": np.array(model.classes)[answers.fault],
        "confidence": answers.confidence.round(3),
        "family_confidence": answers.family_confidence.round(3),
        "strange": answers.strange.astype(int),
    }


@double_precision()
def canary(settings: Settings) -> Canary:
    samples = fleets.load()
    if settings["method"] == "rules":
        counts = [column.value_counts(sort=False) for _, column in rules.verdicts(samples.gases).items()]
        return {"counts": [*np.concatenate(counts), rules.typical(samples.gases).sum()]}
    train, test = next(splits(samples, settings["trial"], settings["seed"]))
    known, queries = samples.where(train), samples.gases[test]
    split = {"split": [np.flatnonzero(test).mean(), train.sum()]}
    if settings["method"] in gas_rivals.CANDIDATES:
        return split | {"outputs": gas_rivals.sample_outputs(settings, known, queries)}
    model = teaching.fit(known.gases, known.faults, known.sources, settings["seed"], copies=32)
    answers = model.answer(queries)
    outputs = [*model.predict_proba(queries).mean(axis=0), answers.confidence.mean(), *model.clouds.reach]
    return split | {"outputs": outputs}


def grid(profile: Profile) -> dict[str, Settings]:
    paper = profile == "paper"
    sizes: dict[str, Settings] = {"ours": {"copies": teaching.COPIES if paper else 1024}}
    sizes |= {name: {"candidates": each[: 4 if paper else 1]} for name, each in gas_rivals.CANDIDATES.items()}
    single: dict[str, Settings] = {
        "rules": {"method": "rules"},
        "as-shipped": {"method": "as-shipped", "trial": "unseen-source", "seed": 0} | sizes["ours"],
    }
    return single | {
        f"{method}-{trial}-seed{seed}": {"method": method, "trial": trial, "seed": seed} | size
        for trial, repeats in (TRIALS if paper else {"unseen-source": 1}).items()
        for seed in range(repeats)
        for method, size in sizes.items()
    }


def headline(results: Results) -> float:
    if "verdicts" not in results:
        return float(results["accuracy"])
    triangle, truth = (
        faults.merged(text.split()) for text in (results["verdicts"]["duval_triangle"], results["truth"])
    )
    return float(np.mean(triangle == truth))


STUDY = Study(
    "gas-diagnosers",
    "Gas diagnosers on three sources",
    grid,
    run,
    canary,
    headline,
    lambda _: fleets.checksum(),
)
