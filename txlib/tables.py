"""Reading the tables that people bring, and writing results that a spreadsheet can open safely."""

import csv
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from txlib.errors import TxlibError
from txlib.files import replacing

MAX_BYTES = 250_000_000
MAX_COLUMNS = 1000
# The header is looked for in this many rows, and this many characters, from the top.
HEADER_ROWS, HEADER_CHARACTERS = 50, 100_000
SEPARATORS = ",;\t|"

EMPTY, UNREADABLE, BELOW_DETECTION = "is empty", "is not a number", "is below detection"
AMBIGUOUS = "has a mark that may be decimal or thousands (write 1234 or 1.2340)"
_BELOW_DETECTION = re.compile(r"[<≤]=?\s*[\d.,]+|n\.?d\.?|[-–—]", re.IGNORECASE)
# By decimal mark: a number, with the other mark, a space or an apostrophe between its thousands.
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(\d+|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+|(?=[{mark}]\d))([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
# A spreadsheet runs a cell that starts like this, unless it is a plain number or a lone dash.
_FORMULA = re.compile(r"(?![+-][\d.,]*\Z)[\s]*[=+\-@]")


@dataclass(frozen=True)
class Columns:
    """The columns that a table must have: the words that may name each, and words for their unit."""

    names: Mapping[str, tuple[str, ...]]
    units: tuple[str, ...] = ()

    def name_of(self, heading: object) -> str | None:
        """The column that a heading names, whatever its case, subscripts and brackets."""
        plain = unicodedata.normalize("NFKC", str(heading)).casefold()
        words = set(re.findall(r"[^\W_]+|%", plain)) - set(self.units)
        return next((name for name, known in self.names.items() if words and words <= set(known)), None)

    def positions(self, headings: Iterable[object]) -> list[int]:
        """Where each required column stands. A missing or doubled one is an error: we never guess."""
        headings = list(headings)
        found = [self.name_of(heading) for heading in headings]
        if missing := [name for name in self.names if name not in found]:
            unit = f", in {self.units[0]}" if self.units else ""
            seen = ", ".join(repr(str(heading)[:30]) for heading in headings[:20])
            raise TxlibError(
                f"No column for {', '.join(missing)}. The table needs {', '.join(self.names)}{unit}; "
                f"its headings are {seen}."
            )
        for name in self.names:
            if len(twins := [repr(h) for h, f in zip(headings, found, strict=True) if f == name]) > 1:
                raise TxlibError(f"More than one column holds {name}: {' and '.join(twins)}. Keep one.")
        return [found.index(name) for name in self.names]


class Numbers(NamedTuple):
    """`values` is NaN wherever `remarks`, which is otherwise "", says why a cell gave no number."""

    values: NDArray[np.float64]
    remarks: NDArray[np.object_]


def read(path: Path, columns: Columns) -> pd.DataFrame:
    """A CSV file as text, cell for cell, less any title above its header and any empty rows."""
    text = _text(path)
    try:
        separator, skipped, headings = _header(text[:HEADER_CHARACTERS], columns)
        if len(headings) > MAX_COLUMNS:
            raise TxlibError(f"It has more than {MAX_COLUMNS} columns. Remove some.")
        columns.positions(headings)
        cells = pd.read_csv(
            BytesIO(text.encode()),
            sep=separator,
            skiprows=skipped,
            header=None,
            dtype=object,
            na_filter=False,
        )
    except TxlibError as error:
        raise TxlibError(f"{path}: {error}") from None
    except pd.errors.ParserError as error:
        reason = str(error).rpartition("error: ")[2].strip()
        raise TxlibError(
            f"{path}: {reason}. Close every quote, and put quotes around a cell that holds {separator!r}."
        ) from error
    filled = (cells != "").to_numpy()
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    return cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1).reset_index(drop=True)


def numbers(cells: pd.DataFrame) -> Numbers:
    """Read every cell as a number. `1,234` and `1.234` follow the decimal mark that other cells prove."""
    codes, distinct = pd.factorize(cells.to_numpy().ravel(), use_na_sentinel=False)
    readings = [_readings(cell) for cell in distinct]
    proven = {mark for found in readings if len(found) == 1 for mark in found}
    values, remarks = np.full(len(distinct), np.nan), np.full(len(distinct), "", dtype=object)
    for index, (cell, found) in enumerate(zip(distinct, readings, strict=True)):
        choices = set(found.values())
        if len(choices) > 1:
            choices = {found[mark] for mark in proven} or choices
        if len(choices) == 1:
            values[index] = choices.pop()
        else:
            remarks[index] = AMBIGUOUS if choices else _why_no_number(cell)
    return Numbers(values[codes].reshape(cells.shape), remarks[codes].reshape(cells.shape))


def check_output(out: Path | None, source: Path) -> None:
    """Refuse, before any work is done, an output that would destroy the input or is no ordinary file."""
    if out is None or not out.exists():
        return
    if not out.is_file():
        raise TxlibError(f"{out} is not an ordinary file. Name a file to write.")
    if source.exists() and out.samefile(source):
        raise TxlibError(f"{out} is the input. Name another file to write.")


def write(table: pd.DataFrame, out: Path | None) -> None:
    """Write CSV to a file, all or nothing, or to standard output. Formulas get a `'` and so stay text."""
    safe = table.apply(_defused_column).rename(columns=_defused)
    if out is None:
        safe.to_csv(sys.stdout.buffer, index=False, lineterminator="\n")
        return
    try:
        with replacing(out) as draft:
            safe.to_csv(draft, index=False, lineterminator="\n")
    except OSError as error:
        raise TxlibError(f"{out} cannot be written: {error.strerror}.") from error


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TxlibError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB. Split it.")
        if not path.is_file():
            raise TxlibError(f"{path} is not an ordinary file.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise TxlibError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise TxlibError(f'{path} is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".') from error
    if not text or text.isspace():
        raise TxlibError(f"{path} is empty.")
    if "\0" in text:  # pandas would cut the cell short there, without a word
        line = text.count("\n", 0, text.index("\0")) + 1
        raise TxlibError(f'{path} has a NUL character on line {line}. Save it again as "CSV UTF-8".')
    return text


def _header(top: str, columns: Columns) -> tuple[str, int, list[str]]:
    """The separator, place and cells of the first row among those that name the most required columns."""
    rows = (
        (separator, place, row)
        for separator in SEPARATORS
        for place, row in enumerate(islice(csv.reader(StringIO(top), delimiter=separator), HEADER_ROWS))
    )
    return max(rows, key=lambda found: len({columns.name_of(cell) for cell in found[2]} - {None}))


def _readings(cell: object) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it."""
    if isinstance(cell, int | float | np.number) and not isinstance(cell, bool):
        return {} if np.isnan(cell) else dict.fromkeys(_NUMBER, float(cell))
    text = " ".join(str(cell).replace("−", "-").split())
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


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _defused_column(column: pd.Series) -> pd.Series:
    risky = [cell for cell in column.unique() if _defused(cell) is not cell]
    return column.map(_defused) if risky else column
