"""The learned rivals of our gas diagnoser. Like it, each chooses among four settings on held-out samples."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from txlib.datasets.fleets import Samples
from txlib.gases import faults, teaching
from txlib.gases.classifier import CSAEClassifier, gas_pipeline
from txlib.gases.features import floored
from txlib.studies.study import Settings

CANDIDATES: dict[str, list[Settings]] = {
    "csae": [{"scale": scale, "decay": decay} for scale, decay in product((2.0, 4.0), (1e-4, 1e-3))],
    "extra-trees": [
        {"min_samples_leaf": leaf, "max_features": share} for leaf, share in product((1, 3), (0.25, 0.6))
    ],
    "boosting": [{"max_depth": depth, "min_samples_leaf": leaf} for depth, leaf in product((2, 4), (5, 15))],
}


def shares_and_ratios(gases: NDArray) -> NDArray:
    """The five shares, and the logarithms of all ten ratios."""
    gases = floored(gases)
    above, below = np.triu_indices(gases.shape[1], 1)
    return np.hstack([gases / gases.sum(axis=1, keepdims=True), np.log(gases[:, above] / gases[:, below])])


def untuned(method: str, seed: int) -> Pipeline:
    if method == "csae":
        return gas_pipeline(CSAEClassifier(random_state=seed), log=True)
    trees = (
        ExtraTreesClassifier(random_state=seed)
        if method == "extra-trees"
        else HistGradientBoostingClassifier(max_iter=60, max_features=0.5, random_state=seed)
    )
    return make_pipeline(FunctionTransformer(shares_and_ratios), trees)


def tuned(settings: Settings, known: Samples) -> GridSearchCV:
    model = untuned(settings["method"], settings["seed"])
    last = model.steps[-1][0]
    candidates = [{f"{last}__{k}": [v] for k, v in each.items()} for each in settings["candidates"]]
    folds = PredefinedSplit(teaching.inner_folds(known.faults, known.sources, settings["seed"]))
    return GridSearchCV(model, candidates, cv=folds).fit(known.gases, faults.merged(known.faults))


def sample_outputs(settings: Settings, known: Samples, queries: NDArray) -> list[float]:
    """For a canary: the mean probabilities after very brief training."""
    model = untuned(settings["method"], settings["seed"])
    brief = {"epochs": 20, "pretraining": 20, "n_estimators": 3, "max_iter": 2}
    model[-1].set_params(
        **settings["candidates"][0], **{k: v for k, v in brief.items() if hasattr(model[-1], k)}
    )
    return model.fit(known.gases, faults.merged(known.faults)).predict_proba(queries).mean(axis=0).tolist()
