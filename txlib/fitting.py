"""`train` and `adapt`, for a table of either kind."""

from pathlib import Path

import pandas as pd

from txlib import modelfile
from txlib.currents import events
from txlib.currents import fitting as of_currents
from txlib.currents.symmetry import Classifier
from txlib.gases import fitting as of_gases
from txlib.gases import samples
from txlib.gases.diagnoser import Diagnoser, locate
from txlib.learning.arithmetic import one_thread
from txlib.learning.fitted import Fitted
from txlib.tables.columns import closest

KINDS = (samples.LABELLED, events.COLUMNS)
Model = Diagnoser | Classifier


def load(model: Path | str) -> Model:
    """A model of either kind, from a file or by the name of a shipped one."""
    path = locate(model)
    return Classifier.load(path) if modelfile.read(path).kind == "currents" else Diagnoser.load(path)


@one_thread()
def train(table: pd.DataFrame, seed: int = 0) -> Fitted[Model]:
    """A new model for a labelled table of gases or of events. Its columns say which."""
    of_events = closest(KINDS, table.columns)[1] is events.COLUMNS
    return of_currents.train(table, seed) if of_events else of_gases.train(table, seed)


@one_thread()
def adapt(table: pd.DataFrame, model: Model, method: str | None = None, seed: int = 0) -> Fitted[Model]:
    """The model, moved to the fleet or device in the table. An empty `fault` means unlabelled."""
    if isinstance(model, Classifier):
        return of_currents.adapt(table, model, method, seed)
    return of_gases.adapt(table, model, method, seed)
