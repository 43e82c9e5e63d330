"""The two gas models that ship with the package. Each is written beside its record."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from txlib import modelfile
from txlib.datasets import fleets, tc10
from txlib.gases import teaching
from txlib.gases.diagnoser import SHIPPED, Diagnoser
from txlib.learning.arithmetic import double_precision
from txlib.studies.study import Canary, Profile, Results, Settings, Study


def fit(settings: Settings) -> Diagnoser:
    how = {"seed": settings["seed"], "copies": settings["copies"]}
    if settings["model"] == "tc10":
        cases = tc10.load()
        return teaching.fit(cases.gases, cases.faults, **how)
    samples = fleets.load()
    return replace(teaching.fit(samples.gases, samples.faults, samples.sources, **how), terms=fleets.TERMS)


def run(settings: Settings) -> Results:
    model = fit(settings)
    _, about, arrays = model.contents()
    return {"about": about, "arrays": arrays, "confidence": model.answer(tc10.load().gases).confidence.mean()}


def contents(results: Results) -> modelfile.Contents:
    arrays = {name: np.array(values, dtype=np.float32) for name, values in results["arrays"].items()}
    return modelfile.Contents("gases", results["about"], arrays)


def export(results: Results, record: Path) -> None:
    modelfile.write(contents(results), record.with_suffix(".safetensors"))


@double_precision()
def canary(settings: Settings) -> Canary:
    return {"outputs": fit(settings | {"copies": 32}).predict_proba(tc10.load().gases).mean(axis=0).tolist()}


def grid(profile: Profile) -> dict[str, Settings]:
    copies = teaching.COPIES if profile == "paper" else 1024
    return {name: {"model": name, "seed": 0, "copies": copies} for name in SHIPPED}


STUDY = Study(
    "gas-models",
    "The shipped gas models",
    grid,
    run,
    canary,
    lambda results: results["confidence"],
    lambda settings: tc10.checksum() if settings["model"] == "tc10" else fleets.checksum(),
    export,
)
