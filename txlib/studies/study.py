"""What a study is: a grid of seeded runs, how to do one, and how to notice that its code has changed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Profile = Literal["quick", "paper"]
Settings = dict[str, Any]
Results = dict[str, Any]
Canary = dict[str, list[float]]


@dataclass(frozen=True)
class Study:
    """One table or figure's worth of runs.

    `grid` names each run of a profile and gives its settings, seed included, as plain JSON values.
    `run` turns settings into results. `headline` picks the one figure by which reruns are compared.
    `canary` takes a run through every stage in miniature, in well under a second. Its numbers vary
    smoothly with the arithmetic (losses, not accuracies), so they agree between machines.
    `data` gives the checksum of what a run reads. `export` makes a file of the results, given the record's path.
    """

    name: str
    title: str
    grid: Callable[[Profile], dict[str, Settings]]
    run: Callable[[Settings], Results]
    canary: Callable[[Settings], Canary]
    headline: Callable[[Results], float]
    data: Callable[[Settings], str]
    export: Callable[[Results, Path], None] | None = None
