"""Reading cells as names, labels and dates."""

import re
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from txlib.errors import TxlibError


def text(column: pd.Series) -> NDArray[np.object_]:
    """Each cell as text without its outer spaces; "" where there is none."""
    codes, distinct = pd.factorize(column.to_numpy(object))
    return np.array([*(str(cell).strip() for cell in distinct), ""], dtype=object)[codes]


def labels(column: pd.Series, known: Iterable[str]) -> NDArray[np.str_]:
    """Each cell as one of `known`, whatever its case and punctuation, or "" if it is empty."""
    known = list(known)
    spellings = {_bare(label): label for label in known}
    codes, distinct = pd.factorize(text(column))
    for code, cell in enumerate(distinct):
        if _bare(cell) not in {"", *spellings}:
            raise TxlibError(
                f"Data row {np.argmax(codes == code) + 1} has the fault {cell[:30]!r}. "
                f"Use one of {', '.join(known)}, or leave it empty."
            )
    return np.array([spellings.get(_bare(cell), "") for cell in distinct], dtype=str)[codes]


def dates(column: pd.Series) -> pd.Series:
    """Dates in one spelling, NaT where a cell is empty. Raises `TxlibError` if they can be read two ways."""
    codes, distinct = pd.factorize(text(column))
    # A year in front is always followed by the month.
    orders = [False] if all(re.match(r"\d{4}\D|\d{8}|$", cell) for cell in distinct) else [False, True]
    readings = [found for found in (_dates(distinct, order) for order in orders) if found is not None]
    if not readings:
        raise TxlibError(f"The column {column.name!r} does not hold dates in one spelling. Write 2024-03-31.")
    if not readings[0].equals(readings[-1]):
        raise TxlibError(
            f"The dates in {column.name!r} may have the day or the month first. Write 2024-03-31."
        )
    return pd.Series(readings[0][codes], index=column.index)


def _dates(cells: NDArray, day_first: bool) -> pd.DatetimeIndex | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for spelling in ("ISO8601", None):
            try:
                return pd.to_datetime(cells, dayfirst=day_first, format=spelling, utc=True).tz_localize(None)
            except (ValueError, OverflowError):
                continue
    return None


def _bare(label: str) -> str:
    return re.sub(r"[\W_]", "", label).casefold()
