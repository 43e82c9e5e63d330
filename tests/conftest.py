import pandas as pd
import pytest

from txlib import paths


@pytest.fixture(scope="session")
def example():
    return lambda name: pd.read_csv(paths.DATA / "examples" / f"{name}.csv")


@pytest.fixture(scope="session")
def classifier(example):
    from txlib import fitting

    return fitting.train(example("source_events")).model
