"""Running studies through joblib, one thread a run, and checking records against today's code."""

import platform
import threading
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch
from joblib import Parallel, delayed

from txlib import paths
from txlib.errors import DataUnavailable, TxlibError
from txlib.learning.arithmetic import check_device, on_device, one_thread
from txlib.studies import records
from txlib.studies.records import Record, plain
from txlib.studies.study import Profile, Settings, Study

LIBRARIES = ("txlib", "torch", "numpy", "scikit-learn", "scipy")
# Wide enough for another processor's rounding, far too narrow for another equation.
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 1e-3, 1e-5
# PyTorch's seed belongs to the process, so a Dask worker with several threads must take runs in turn.
_ONE_AT_A_TIME = threading.Lock()


def perform(study: Study, run: str, settings: Settings) -> Record:
    """Do one run and return its record."""
    check_device(device := settings.get("device", "cpu"))
    with one_thread():
        canary = study.canary(settings)
        start = time.process_time()
        with on_device(device):
            results = study.run(settings)
        seconds = time.process_time() - start
    chip = torch.backends.cpu.get_cpu_capability() if device == "cpu" else torch.cuda.get_device_name(device)
    return Record(
        study=study.name,
        run=run,
        settings=plain(settings),
        data=study.data(settings),
        versions={"python": platform.python_version()} | {name: version(name) for name in LIBRARIES},
        hardware=f"{platform.system()} {platform.machine()}, {chip}",
        seconds=round(seconds, 2),
        canary=plain(canary),
        results=plain(results),
    )


def drift(study: Study, settings: Settings, record: Record) -> str | None:
    """Why today's code would not have written this record, or None if it would."""
    if record.settings != plain(settings):
        return "its settings have changed"
    if record.data != study.data(settings):
        return "its data have changed"
    with one_thread():
        today = plain(study.canary(settings))
    for stage in sorted(today.keys() | record.canary.keys()):
        now, then = today.get(stage, []), record.canary.get(stage, [])
        if len(now) != len(then) or not np.allclose(now, then, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE):
            return f"its canary '{stage}' has changed"
    return None


def reproduce(
    study: Study, profile: Profile, folder: Path, jobs: int = -1, device: str = "cpu"
) -> Iterator[Record]:
    """Yield a record for each run as it ends. A run whose record in `folder` is current is not run again."""
    # Another device draws other random numbers, so it is a setting like any other.
    elsewhere = {} if device == "cpu" else {"device": device}
    grid = {run: settings | elsewhere for run, settings in study.grid(profile).items()}

    def path(run: str) -> Path:
        return records.location(folder, study.name, profile, run)

    stored = {run: records.read(path(run)) for run in grid if path(run).exists()}
    # Only this process writes, so a worker needs no access to the folder.
    for record in Parallel(jobs, return_as="generator_unordered", batch_size=1)(
        delayed(_current_record)(study, run, settings, stored.get(run)) for run, settings in grid.items()
    ):
        if record != stored.get(record.run):
            records.write(record, path(record.run))
        if study.export:
            study.export(record.results, path(record.run))
        yield record


def _current_record(study: Study, run: str, settings: Settings, stored: Record | None) -> Record:
    with _ONE_AT_A_TIME:
        if stored and not drift(study, settings, stored):
            return stored
        return perform(study, run, settings)


def verify(study: Study, folder: Path = paths.RECORDS, jobs: int = -1) -> dict[str, str]:
    """What is wrong with each faulty `paper` record, by run. Raises `DataUnavailable` if it cannot tell."""
    grid = study.grid("paper")
    files = {run: records.location(folder, study.name, "paper", run) for run in grid}
    found = Parallel(jobs)(delayed(_problem)(study, grid[run], files[run]) for run in grid)
    strays = {path.stem for path in (folder / "paper" / study.name).glob("*.json")} - grid.keys()
    problems = {run: problem for run, problem in zip(grid, found, strict=True) if problem}
    return problems | dict.fromkeys(sorted(strays), "the study has no such run")


def _problem(study: Study, settings: Settings, path: Path) -> str | None:
    try:
        return drift(study, settings, records.read(path))
    except DataUnavailable:
        raise
    except TxlibError as error:
        return str(error)
