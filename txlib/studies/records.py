"""The record that a run leaves: one small JSON file, with a format version."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from txlib import paths
from txlib.errors import TxlibError
from txlib.files import replacing
from txlib.studies.study import Canary, Profile, Results, Settings, Study

FORMAT = 1
SIGNIFICANT_DIGITS = 6
_NOTING: list[dict[str, Study]] = []


@dataclass(frozen=True)
class Record:
    """One run. `seconds` is processor time on one thread, which other work on the machine hardly moves."""

    study: str
    run: str
    settings: Settings
    data: str
    versions: dict[str, str]
    hardware: str
    seconds: float
    canary: Canary
    results: Results


def plain(value: Any) -> Any:
    """Arrays, tensors and tuples as JSON values, with floats cut to the digits that mean something."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return float(f"{value:.{SIGNIFICANT_DIGITS}g}") if isinstance(value, float) else value


def location(folder: Path, study: str, profile: Profile, run: str) -> Path:
    return folder / profile / study / f"{run}.json"


def write(record: Record, path: Path) -> None:
    fields = {"format": FORMAT, **asdict(record)}
    # One field a line keeps the file small and its diffs readable.
    lines = [
        f'"{name}": {json.dumps(value, separators=(",", ":"), allow_nan=False)}'
        for name, value in fields.items()
    ]
    with replacing(path) as draft:
        draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def read(path: Path) -> Record:
    try:
        fields = dict(json.loads(path.read_text("utf-8")))
        version = fields.pop("format")
        if version > FORMAT:
            raise TxlibError(f"{path} has record format {version}; this txlib reads {FORMAT}. Upgrade txlib.")
        return Record(**fields)
    except FileNotFoundError:
        raise TxlibError(f"{path} is missing. `txlib reproduce {path.parent.name}` makes it.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise TxlibError(
            f"{path} is damaged ({error}). Restore it from git, or delete it and run the study again."
        ) from error


def committed(study: Study) -> list[Record]:
    """Every `paper` record of a study, in the order of its grid."""
    for noted in _NOTING:
        noted[study.name] = study
    return [read(location(paths.RECORDS, study.name, "paper", run)) for run in study.grid("paper")]


@contextmanager
def noting() -> Iterator[dict[str, Study]]:
    """Collect, by name, the studies whose committed records are read within the block."""
    _NOTING.append({})
    try:
        yield _NOTING[-1]
    finally:
        _NOTING.pop()


def where(records: list[Record], **settings: Any) -> list[Record]:
    """The records whose settings have the given values."""
    return [r for r in records if all(r.settings.get(name) == value for name, value in settings.items())]
