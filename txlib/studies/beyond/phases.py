"""Phase symmetry against AR, on the targets of Part II, with three learning rates tried for each."""

import time
from dataclasses import replace

import numpy as np

from txlib.currents import scores, teaching
from txlib.currents.symmetry import Classifier
from txlib.currents.windows import Device, Windows, difference
from txlib.learning.arithmetic import double_precision
from txlib.studies.mao import setups, source, transfer
from txlib.studies.study import Canary, Profile, Results, Settings, Study

# A tenfold range for each. The middle rate comes first, so that it wins a tie.
RATES = {"ar": (1e-3, 3.2e-4, 3.2e-3), "ours": (teaching.RATE, 1e-3, 1e-2)}


def _scored(model: Classifier, target: Device) -> Results:
    parts = {"held_out": target.held_out, "unseen": target.unseen}
    return {
        name: {"confusion": scores.confusion(part.faults, model.logits(part.readings).argmax(axis=1))}
        for name, part in parts.items()
    }


def _differenced(device: Device) -> Device:
    """What the paper's network is given, with two zeros in front to fill the window."""

    def of(part: Windows) -> Windows:
        return replace(part, readings=np.pad(difference(part.readings), ((0, 0), (2, 0), (0, 0))))

    return Device(*map(of, vars(device).values()))


def ours(run: Settings) -> Results:
    """Our method at each rate, and then at its usual rate with one idea at a time taken out."""
    origin, target, seed = setups.device(run), setups.device(run, run["target"]), run["seed"]
    model = teaching.fit(origin.train, seed, draws=run["draws"])
    tried = []
    for rate in run["rates"]:
        start = time.process_time()
        adapted = teaching.by_symmetry(model, target.train, target.unlabelled, rate, seed)
        tried.append({"seconds": time.process_time() - start} | _scored(adapted, target))

    def from_scratch(origin: Device, target: Device, turns: int = 3, balance: bool = True) -> Results:
        start = teaching.fit(origin.train, seed, turns, run["draws"], balance)
        moved = teaching.by_symmetry(start, target.train, target.unlabelled, seed=seed, balance=balance)
        return _scored(moved, target)

    labelled_only = teaching.by_symmetry(model, target.train, target.unlabelled[:0], seed=seed)
    ablations = {
        "no-unlabelled": _scored(labelled_only, target),
        "no-rotation": from_scratch(origin, target, turns=1),
        "no-balancing": from_scratch(origin, target, balance=False),
        "no-adapting": _scored(model, target),
        "differenced": from_scratch(_differenced(origin), _differenced(target)),
        "ar-steps": _scored(teaching.by_ar(model, target.train, target.unlabelled, seed=seed), target),
    }
    return {"tried": tried, "ablations": ablations}


def ar(run: Settings) -> Results:
    """The paper's network and method at each rate, until it meets the paper's goal or the epochs run out."""
    network, tried = source.shared_model(run), []
    for rate in run["rates"]:
        found = transfer.adapt(run | {"rate": rate}, network)
        matrices = {part: {"confusion": found[part]["confusion"]} for part in ("held_out", "unseen")}
        tried.append({"seconds": found["seconds"], "epochs": found["epochs"]} | matrices)
    return {"tried": tried}


def chosen(results: Results) -> Results:
    """The attempt that did best on the held-out labelled windows. The unseen events have no say."""
    return max(results["tried"], key=lambda each: scores.balanced_accuracy(each["held_out"]["confusion"]))


@double_precision()
def canary(run: Settings) -> Canary:
    if run["method"] == "ar":
        return transfer.canary(run)
    small = run | {"windows": 24}
    target = setups.device(small, run["target"])
    model = teaching.fit(setups.device(small).train, run["seed"], draws=96)
    few = replace(model, memory=model.memory[:16], memory_faults=model.memory_faults[:16])
    models = {
        "source": model,
        "symmetry": teaching.by_symmetry(model, target.train, target.unlabelled, draws=96),
        "ar": teaching.by_ar(few, target.train, target.unlabelled),
    }
    return {
        name: each.predict_proba(target.unseen.readings[:2]).ravel().tolist() for name, each in models.items()
    }


def _study(name: str, fleet: str) -> Study:
    def grid(profile: Profile) -> dict[str, Settings]:
        paper = profile == "paper"
        own = {"ar": transfer.BRIEF, "ours": {"draws": teaching.DRAWS if paper else 2048}}
        return {
            f"{method}-{target}-seed{seed}": setups.settings(
                profile, fleet, setups.COMPACT, method=method, target=target, seed=seed
            )
            | {"rates": rates if paper else rates[:1]}
            | own[method]
            for seed in setups.seeds(profile, 5)
            for target in setups.FLEETS[fleet].TARGETS
            for method, rates in RATES.items()
        }

    return Study(
        name,
        f"Phase symmetry against AR, {fleet}",
        grid,
        lambda run: {"ar": ar, "ours": ours}[run["method"]](run),
        canary,
        lambda results: scores.balanced_accuracy(chosen(results)["unseen"]["confusion"]),
        setups.checksum,
    )


SIMULATED = _study("phases-simulated", "simulated")
MEASURED = _study("phases-measured", "measured")
