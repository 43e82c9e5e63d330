"""A user's table of gases, as concentrations that can be trusted or reasons why not."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from txlib.gases.features import GASES, Floats
from txlib.tables import numbers
from txlib.tables.columns import Columns

_WORDS = ("hydrogen", "methane", "ethane", "ethylene ethene", "acetylene ethyne")
_NAMES = {gas: f"{gas} {words}" for gas, words in zip(GASES, _WORDS, strict=True)}
COLUMNS = Columns(_NAMES, fillers="ppm ppmv v μl ul l in", hint=", in ppm")
LABELLED = Columns(_NAMES | {"fault": "fault type class label"}, COLUMNS.fillers, ("fault",), COLUMNS.hint)
PURE_GAS = 1e6


class Samples(NamedTuple):
    """`gases` is 0 where below detection, and throughout a row that is not `usable`. `remarks` says why."""

    gases: Floats
    usable: NDArray[np.bool_]
    remarks: NDArray[np.object_]

    def notes(self, row: int) -> str:
        return "; ".join(
            f"{gas} {remark}" for gas, remark in zip(GASES, self.remarks[row], strict=True) if remark
        )


def read(table: pd.DataFrame) -> Samples:
    gases, remarks = numbers.read(COLUMNS.select(table))
    unread = np.isnan(gases)
    gases[unread] = np.where(remarks[unread] == numbers.BELOW_DETECTION, 0, np.nan)
    remarks[gases < 0] = "is negative"
    remarks[gases > PURE_GAS] = "is above a million ppm"
    usable = np.all((gases >= 0) & (gases <= PURE_GAS), axis=1)
    gases[~usable] = 0
    return Samples(gases, usable, remarks)
