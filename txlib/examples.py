"""Small made-up files to try the commands on. `python -m txlib.examples` writes them to `data/examples`."""

from itertools import islice

import numpy as np
import pandas as pd

from txlib import paths
from txlib.currents import fleet
from txlib.currents.windows import FAULTS, READING_SECONDS
from txlib.datasets import tc10
from txlib.gases.features import GASES
from txlib.tables import writing

FOLDER = paths.DATA / "examples"
NOTE = "simulated"
READINGS = 60


def labelled_gases() -> pd.DataFrame:
    """A fleet whose laboratory reads acetylene high. Half of its samples have been inspected."""
    cases = tc10.stand_in(seed=1)
    table = pd.DataFrame((cases.gases * [1, 1, 1, 1, 3]).astype(int), columns=GASES)
    return table.assign(fault=np.where(table.index % 2, "", cases.faults), note=NOTE)


def events(transformer: str, part: str, each: int, labelled: tuple[str, ...]) -> pd.DataFrame:
    """The start of a few events of each fault. Only those in `labelled` keep their label."""
    tables = [
        pd.DataFrame(event.readings[event.onset :][:READINGS], columns=list("abc")).assign(
            event=f"{NOTE}-{number}", fault=fault if fault in labelled else ""
        )
        for index, fault in enumerate(FAULTS)
        for number, event in islice(fleet.events(transformer, part, index), each)
    ]
    return pd.concat(tables)[["event", "a", "b", "c", *(["fault"] if labelled else [])]]


def log() -> pd.DataFrame:
    """A CG fault, its repair, and then an ABCG fault."""
    first, second = (next(fleet.events("source", "unseen", FAULTS.index(f)))[1] for f in ("CG", "ABCG"))
    table = pd.DataFrame(np.vstack([first.readings, second.readings[:80]]), columns=list("abc"))
    table.insert(0, "time", pd.date_range("2024-03-04 08:00", periods=len(table), freq=f"{READING_SECONDS}s"))
    return table.assign(note=NOTE)


def tables() -> dict[str, pd.DataFrame]:
    return {
        "labelled_gases.csv": labelled_gases(),
        "source_events.csv": events("source", "labelled", 6, FAULTS),
        "target_events.csv": events("no2", "labelled", 4, ("BG", "ABCG")),
        "new_events.csv": events("no2", "unseen", 2, ()),
        "log.csv": log(),
    }


if __name__ == "__main__":
    for name, table in tables().items():
        writing.write(table, FOLDER / name)
