"""Stacked training of the CSAE network against a plain PyTorch loop. Run `python -m benchmarks.csae`."""

import json
import time
from dataclasses import asdict
from typing import Any

import numpy as np
import torch

from benchmarks import csae_plain
from txlib import paths
from txlib.datasets import tc10
from txlib.errors import TxlibError
from txlib.files import replacing
from txlib.gases.csae import Recipe, outputs
from txlib.gases.features import Floats, ratios
from txlib.studies.arithmetic import one_thread
from txlib.studies.wang import methods, protocol

TARGET = 25
TOLERANCE = 1e-3


def plain(tasks: list[methods.Task], recipe: Recipe) -> list[Floats]:
    answers = []
    for task in tasks:
        network = csae_plain.fit(
            torch.tensor(task.inputs).float(), torch.tensor(task.labels), recipe, task.seed
        )
        answers.append(network(torch.tensor(task.queries).float()).softmax(dim=1).detach().numpy())
    return answers


def ours(tasks: list[methods.Task], recipe: Recipe) -> list[Floats]:
    fits = methods.fit_networks(asdict(recipe), tasks)
    return [outputs(fit.layers, task.queries) for fit, task in zip(fits, tasks, strict=True)]


def measure(repeats: int = 20, epochs: int = 200) -> dict[str, Any]:
    """Both sides on the same folds, first weights and noise. Raises if their outputs differ."""
    # Speed does not depend on the values, so the stand-in serves and the benchmark needs no download.
    cases = tc10.stand_in()
    values, labels = ratios(cases.gases[:117], log=True), cases.labels[:117]
    splits = protocol.splits(labels, 5, repeats, seed=0)
    tasks = [protocol.task(values, labels, split, seed) for seed, split in enumerate(splits)]
    seconds, answers = [], []
    with one_thread():
        for side in (plain, ours):
            side(tasks[:1], Recipe(epochs=1, pretraining=1))  # first calls load code
            start = time.process_time()
            answers.append(np.vstack(side(tasks, Recipe(epochs=epochs, pretraining=epochs))))
            seconds.append(time.process_time() - start)
    gap = np.abs(answers[0] - answers[1]).max()
    if not gap <= TOLERANCE:
        raise TxlibError(f"The two sides disagree: their outputs differ by up to {gap:.2g}.")
    return {
        "work": f"{len(tasks)} fits of the CSAE network ({repeats} × 5 folds), {epochs} epochs a stage",
        "baseline": "plain PyTorch loop",
        "baseline_seconds": round(seconds[0], 2),
        "ours_seconds": round(seconds[1], 2),
        "ratio": round(seconds[0] / seconds[1], 1),
        "target": TARGET,
        "method": (
            "Processor time on one thread each, in one run, on 117 simulated cases. The baseline uses "
            "torch.nn, autograd and optim.SGD. Both sides get the same folds, first weights and noise, "
            f"and their class probabilities agree within {TOLERANCE}."
        ),
    }


if __name__ == "__main__":
    figures = measure()
    with replacing(paths.DATA / "benchmarks" / "csae.json") as draft:
        draft.write_text(json.dumps(figures, indent=2, ensure_ascii=False) + "\n", "utf-8")
    print(f"{figures['work']}: {figures['ratio']} times as fast as a {figures['baseline']} (target {TARGET})")
