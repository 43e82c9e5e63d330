"""The baseline that the paper lacks: a few statistics per phase, and logistic regression."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from txlib.currents.windows import LAG, difference


def statistics(windows: np.ndarray, lag: int = LAG) -> np.ndarray:
    """Nine numbers a window: each phase's mean, its log spread, and its correlation with the next phase."""
    series = difference(windows.astype(float), lag)
    mean, spread = series.mean(axis=1), series.std(axis=1) + 1e-6
    standard = (series - mean[:, None]) / spread[:, None]
    return np.hstack([mean, np.log(spread), (standard * np.roll(standard, -1, axis=2)).mean(axis=1)])


def classifier(lag: int = LAG) -> Pipeline:
    """Fits raw windows. With `lag=0` it sees the level of the currents, which differencing removes."""
    return make_pipeline(
        FunctionTransformer(statistics, kw_args={"lag": lag}),
        StandardScaler(),
        LogisticRegression(class_weight="balanced", max_iter=1000, tol=1e-6),
    )
