"""The verdicts of the five standard rules for a user's table of gases."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from txlib import tables
from txlib.gases import rules
from txlib.gases.features import GASES

_WORDS = ("hydrogen", "methane", "ethane", "ethylene ethene", "acetylene ethyne")
COLUMNS = tables.Columns(
    names={gas: (gas, *words.split()) for gas, words in zip(GASES, _WORDS, strict=True)},
    units=("ppm", "ppmv", "v", "μl", "ul", "l"),
)
OK = "ok"
LOW_GAS = "low gas: all five are within typical values so the verdicts are no sign of a fault"
PURE_GAS = 1e6


def diagnose(table: pd.DataFrame) -> pd.DataFrame:
    """The table as it came, then a `status` and a column for each rule.

    The gases, as numbers or text, are in ppm. A row with a gas that cannot be used gets no verdicts,
    and its status says why. If the table already has one of our column names, ours gains `_txlib`.
    """
    gases, remarks = tables.numbers(table.iloc[:, COLUMNS.positions(table.columns)])
    gases[remarks == tables.BELOW_DETECTION] = 0
    remarks[gases < 0] = "is negative"
    remarks[gases > PURE_GAS] = "is above a million ppm"
    usable = np.all((gases >= 0) & (gases <= PURE_GAS), axis=1)
    gases[~usable] = 0
    added = rules.verdicts(gases).where(pd.Series(usable), axis=0)
    added.insert(0, "status", _status(remarks, usable, rules.typical(gases)))
    added = added.rename(columns=lambda name: _unused(name, table.columns))
    return pd.concat([table, added.set_axis(table.index)], axis=1)


def diagnose_file(path: Path, out: Path | None = None) -> None:
    """Diagnose a CSV file, and write CSV to `out` or to standard output. Raises `TxlibError`."""
    tables.check_output(out, path)
    tables.write(diagnose(tables.read(path, COLUMNS)), out)


def _status(remarks: NDArray, usable: NDArray[np.bool_], low: NDArray[np.bool_]) -> NDArray:
    status = np.array([OK, LOW_GAS], dtype=object)[low.astype(int)]
    for row in np.flatnonzero((remarks != "").any(axis=1)):
        notes = "; ".join(
            f"{gas} {remark}" for gas, remark in zip(GASES, remarks[row], strict=True) if remark
        )
        status[row] = f"{status[row]}; {notes}" if usable[row] else f"not diagnosed: {notes}"
    return status


def _unused(name: str, taken: pd.Index) -> str:
    return _unused(f"{name}_txlib", taken) if name in taken else name
