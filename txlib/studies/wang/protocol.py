"""Repeated cross-validation, with scaling and every choice of settings confined to the training folds."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from txlib.datasets import tc10
from txlib.gases.features import FLOOR, Floats, ratios, rescale
from txlib.studies.study import Canary, Profile, Results, Settings, Study
from txlib.studies.wang import methods
from txlib.studies.wang.methods import Task
from txlib.studies.wang.scores import Scores, encode

INPUTS = {"written": "ratios, as written", "log": "log ratios"}
INNER_FOLDS = 3
# Each term is strong here, so that a canary feels it even where a run's own candidates hardly use it.
EXAGGERATED = {"noise": 0.5, "sparsity": 0.5, "decay": 0.05}
CANARY_EPOCHS = 20

Split = tuple[NDArray[np.int64], NDArray[np.int64]]


def settings(method: str, inputs: str, profile: Profile, **changes: Any) -> Settings:
    """Twenty repeats of five folds among twelve candidates; or, quickly, one among two, briefly trained."""
    paper = profile == "paper"
    return {
        "method": method,
        "inputs": inputs,
        "floor": FLOOR,
        "folds": 5,
        "stratified": True,
        "repeats": 20 if paper else 1,
        "seed": 0,
        "candidates": methods.candidates(method) if paper else methods.candidates(method, 100)[2:8:4],
    } | changes


def both_inputs(names: Iterable[str], profile: Profile, **changes: Any) -> dict[str, Settings]:
    """A grid that runs each method as written and with log ratios."""
    return {
        f"{name}-{inputs}": settings(name, inputs, profile, **changes) for name in names for inputs in INPUTS
    }


def study(name: str, title: str, grid: Callable[[Profile], dict[str, Settings]]) -> Study:
    """A study whose runs each cross-validate one method on the IEC TC 10 cases."""
    return Study(
        name=name,
        title=title,
        grid=grid,
        run=lambda run: evaluate(tc10.load(), run),
        canary=canary,
        headline=lambda results: Scores.of(results).accuracy,
        data=lambda _: tc10.checksum(),
    )


def evaluate(cases: tc10.Cases, run: Settings) -> Results:
    """Predict each case once a repeat, by a model that never saw it. `Scores.of` reads the results."""
    values, labels = features(cases, run), cases.labels
    outer = splits(labels, run["folds"], run["repeats"], run["seed"], run["stratified"])
    chosen = choose(values, labels, outer, run)
    folds, predicted = np.zeros((2, run["repeats"], len(labels)), dtype=int)
    learnt = np.zeros(len(outer))
    everything = np.arange(len(labels))
    for choice in np.unique(chosen):
        numbers = np.flatnonzero(chosen == choice).tolist()
        tasks = [task(values, labels, (outer[n][0], everything), _seed(run, n)) for n in numbers]
        answers = methods.predict(run["method"], run["candidates"][choice], tasks)
        for number, answer in zip(numbers, answers, strict=True):
            (train, test), (repeat, fold) = outer[number], divmod(number, run["folds"])
            folds[repeat, test], predicted[repeat, test] = fold, answer[test]
            learnt[number] = np.mean(answer[train] == labels[train])
    return {
        "truth": encode(labels),
        "folds": [encode(row) for row in folds],
        "predicted": [encode(row) for row in predicted],
        "chosen": chosen,
        "training_accuracy": learnt.mean(),
    }


def choose(values: Floats, labels: NDArray, outer: list[Split], run: Settings) -> NDArray[np.int64]:
    """For each outer split, the candidate that is right most often across folds of its training cases."""
    if len(run["candidates"]) == 1:
        return np.zeros(len(outer), dtype=int)
    inner = [
        (number, (train[fit], train[check]))
        for number, (train, _) in enumerate(outer)
        for fit, check in splits(labels[train], INNER_FOLDS, 1, _seed(run, number))
    ]
    tasks = [task(values, labels, split, _seed(run, number)) for number, split in inner]
    right = np.zeros((len(outer), len(run["candidates"])))
    for choice, candidate in enumerate(run["candidates"]):
        answers = methods.predict(run["method"], candidate, tasks)
        for (number, (_, check)), answer in zip(inner, answers, strict=True):
            right[number, choice] += np.sum(answer == labels[check])
    return right.argmax(axis=1)


def features(cases: tc10.Cases, run: Settings) -> Floats:
    return ratios(cases.gases, log=run["inputs"] == "log", floor=run["floor"])


def splits(labels: NDArray, folds: int, repeats: int, seed: int, stratified: bool = True) -> list[Split]:
    from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

    splitter = RepeatedStratifiedKFold if stratified else RepeatedKFold
    return list(splitter(n_splits=folds, n_repeats=repeats, random_state=seed).split(labels, labels))


def task(values: Floats, labels: NDArray, split: Split, seed: int) -> Task:
    train, test = split
    return Task(
        rescale(values[train], values[train]), labels[train], rescale(values[test], values[train]), seed
    )


def canary(run: Settings) -> Canary:
    """The first split's features, the method's outputs on it, and the whole protocol run with k-NN."""
    cases = tc10.load()
    split = splits(cases.labels, run["folds"], 1, run["seed"], run["stratified"])[0]
    first = task(features(cases, run), cases.labels, split, _seed(run, 0))
    miniature = run | {"method": "knn", "repeats": 1, "candidates": methods.candidates("knn")[:6:5]}
    results = evaluate(cases, miniature)
    return {
        "features": [*first.inputs.mean(axis=0), *first.queries.mean(axis=0)],
        "protocol": [*results["chosen"], results["training_accuracy"], Scores.of(results).accuracy],
        "method": method_canary(run["method"], run["candidates"], first),
    }


def method_canary(method: str, candidates: list[Settings], first: Task) -> list[float]:
    if method == "knn":
        model = methods.classical(method, candidates[0]).fit(first.inputs, first.labels)
        return model.predict_proba(first.queries).mean(axis=0).tolist()
    if method in methods.KERNELS:
        model = methods.classical(method, candidates[0] | {"tol": 1e-9}).fit(first.inputs, first.labels)
        return model.decision_function(first.queries).mean(axis=0).tolist()
    from txlib.gases.csae import outputs

    brief = {"epochs": CANARY_EPOCHS, "pretraining": CANARY_EPOCHS} | methods.NETWORKS[method]
    numbers = []
    for candidate in (candidates[0], candidates[0] | EXAGGERATED, candidates[-1] | EXAGGERATED):
        (fit,) = methods.fit_networks(candidate | brief, [first])
        numbers += [*fit.errors[0].tolist(), *outputs(fit.layers, first.queries).mean(axis=0)]
        numbers += [layer.weights.norm().item() for layer in fit.layers]
    return numbers


def _seed(run: Settings, number: int) -> int:
    return 10_000 * run["seed"] + number
