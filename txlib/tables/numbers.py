"""Reading cells as numbers, however they are spelt, and saying why when one is not."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

EMPTY, UNREADABLE, BELOW_DETECTION = "is empty", "is not a number", "is below detection"
AMBIGUOUS = "has a mark that may be decimal or thousands (write 1234 or 1.2340)"
_BELOW_DETECTION = re.compile(r"[<≤]=?\s*[\d.,]+|n\.?d\.?|not detected|[-–—]", re.IGNORECASE)
# By decimal mark: a number, with the other mark, a space or an apostrophe between its thousands.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(\d+|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+|(?=[{mark}]\d))([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_LOOKALIKES = str.maketrans("−．，－", "-.,-")
# Nearly every cell is like this, and needs no more care than `float`.
_PLAIN = re.compile(r"-?\d+([.,]\d*)?", re.ASCII).fullmatch
_DOUBTFUL = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}", re.ASCII).fullmatch


class Numbers(NamedTuple):
    """`values` is NaN wherever `remarks`, which is otherwise "", says why a cell gave no number."""

    values: NDArray[np.float64]
    remarks: NDArray[np.object_]


def read(cells: pd.DataFrame) -> Numbers:
    """Read every cell as a number. `1,234` and `1.234` follow the decimal mark that other cells prove.

    With no proof, the mark is the one that `cells.attrs["separator"]` implies, or that every number has.
    """
    if all(dtype.kind in "fiu" for dtype in cells.dtypes):
        values: NDArray = cells.to_numpy(float, copy=True, na_value=np.nan)
        remarks = np.array(["", EMPTY, UNREADABLE], dtype=object)[np.isnan(values) + 2 * np.isinf(values)]
        return Numbers(np.where(np.isfinite(values), values, np.nan), remarks)
    codes, distinct = pd.factorize(cells.to_numpy(object).ravel(), use_na_sentinel=False)
    plain = np.array([type(cell) is str and _PLAIN(cell) is not None for cell in distinct], dtype=bool)
    proven = {mark for mark in _NUMBER if any(mark in c and not _DOUBTFUL(c) for c in distinct[plain])}
    others = {index: _readings(distinct[index]) for index in np.flatnonzero(~plain)}
    proven |= {mark for found in others.values() if len(found) == 1 for mark in found}
    proven = proven or _likely(distinct[plain], cells.attrs.get("separator"))
    for mark in (mark for mark in _NUMBER if proven != {mark}):
        marked = np.flatnonzero(plain)[[mark in cell for cell in distinct[plain]]]
        others |= {index: _readings(distinct[index]) for index in marked if _DOUBTFUL(distinct[index])}
    values, remarks = np.full(len(distinct), np.nan), np.full(len(distinct), "", dtype=object)
    values[plain] = [float(cell.replace(",", ".")) for cell in distinct[plain]]
    for index, found in others.items():
        values[index] = _settled(found, proven)
        if np.isnan(values[index]):
            remarks[index] = AMBIGUOUS if found else _why_no_number(distinct[index])
    return Numbers(values[codes].reshape(cells.shape), remarks[codes].reshape(cells.shape))


class RowReader:
    """Reads a stream row by row, remembering the decimal mark once some cell has proved it."""

    def __init__(self, separator: str | None) -> None:
        self.separator = separator
        self.proven: set[str] = set()

    def read(self, cells: Sequence[Any]) -> list[float]:
        """NaN for a cell that is no number, or might be either of two."""
        readings = [_readings(cell) for cell in cells]
        self.proven |= {mark for found in readings if len(found) == 1 for mark in found}
        marks = self.proven or _likely([str(cell) for cell in cells], self.separator)
        return [_settled(found, marks) for found in readings]


def _likely(cells: Collection[str], separator: str | None) -> set[str]:
    if separator == ",":
        return {"."}
    return {mark for mark in _NUMBER if len(cells) >= 3 and all(mark in cell for cell in cells)}


def _settled(found: dict[str, float], marks: set[str]) -> float:
    choices = set(found.values())
    if len(choices) > 1:
        choices = {found[mark] for mark in marks}
    return choices.pop() if len(choices) == 1 else np.nan


def _readings(cell: object) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it."""
    if isinstance(cell, int | float | np.number) and not isinstance(cell, bool):
        return dict.fromkeys(_NUMBER, float(cell)) if np.isfinite(cell) else {}
    text = " ".join(str(cell).translate(_LOOKALIKES).split())
    return {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(",", "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(text)
    }


def _why_no_number(cell: str | float | None) -> str:
    text = "" if pd.isna(cell) else str(cell).strip()
    if not text:
        return EMPTY
    return BELOW_DETECTION if _BELOW_DETECTION.fullmatch(text) else UNREADABLE
