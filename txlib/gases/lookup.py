"""A rule as a table of ranges, written as a standard would print it, and read for many samples at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from txlib.gases.features import Floats

NO_DIAGNOSIS = "undetermined"
# 0.3 / 3 is not 0.1 in binary. A value this close to a limit, relatively, counts as on it.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Table:
    """Each row is a verdict and a range for each column: "[0.1, 1)" holds 0.1 but not 1, and "any" all."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, tuple[str, ...]], ...]

    def read(self, values: Sequence[Floats] | Floats) -> pd.Categorical:
        """For each sample the verdict of the first row that fits, given an array for each column."""
        matches = []
        for verdict, ranges in self.rows:
            tests = [
                within(column, text) for column, text in zip(values, ranges, strict=True) if text != "any"
            ]
            matches.append((verdict, np.logical_and.reduce(tests)))
        return first_match(matches)

    def frame(self) -> pd.DataFrame:
        verdicts, ranges = zip(*self.rows, strict=True)
        return pd.DataFrame(list(ranges), pd.Index(verdicts, name="Verdict"), self.columns)


def limits(text: str) -> tuple[float, float]:
    low, high = text[1:-1].replace("∞", "inf").split(",")
    return float(low), float(high)


def bounds(text: str) -> tuple[float, float]:
    """The least and the greatest value that a range holds. One that ends in ∞ holds x/0."""
    low, high = limits(text)
    return low * (1 - ROUNDING if text[0] == "[" else 1 + ROUNDING), high * (
        1 + ROUNDING if text[-1] == "]" else 1 - ROUNDING
    )


def within(values: Floats, text: str) -> NDArray[np.bool_]:
    """Whether each value lies in a range. None holds 0/0."""
    low, high = bounds(text)
    return values >= low if high == np.inf else (values >= low) & (values <= high)


def first_match(matches: Sequence[tuple[str, NDArray[np.bool_]]]) -> pd.Categorical:
    """For each sample the first verdict whose test it passes, or `NO_DIAGNOSIS`."""
    verdicts = list(dict.fromkeys([NO_DIAGNOSIS, *(verdict for verdict, _ in matches)]))
    codes = np.zeros(len(matches[0][1]), dtype=np.int8)
    for verdict, passed in matches:
        codes += (passed & (codes == 0)) * np.int8(verdicts.index(verdict))
    return pd.Categorical.from_codes(codes, pd.Index(verdicts, dtype=object), validate=False)
