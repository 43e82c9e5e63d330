import json
from dataclasses import replace

import numpy as np
import pytest

from txlib.errors import TxlibError
from txlib.studies import records, runner
from txlib.studies.study import Study

STUDY = Study(
    name="toy",
    title="Means of random numbers",
    grid=lambda profile: {f"seed{seed}": {"seed": seed} for seed in range(3)},
    run=lambda settings: {"mean": np.random.default_rng(settings["seed"]).random(5).mean()},
    canary=lambda settings: {"first": [1.0 + settings["seed"]]},
    headline=lambda results: results["mean"],
    data=lambda settings: "checksum",
)


def reproduce(study, folder, jobs=1):
    return {record.run: record.results for record in runner.reproduce(study, "paper", folder, jobs)}


def counting(study, runs):
    return replace(study, run=lambda settings: runs.append(settings["seed"]) or study.run(settings))


def test_an_interrupted_study_resumes_and_ends_as_an_undisturbed_one(tmp_path):
    def interrupted(settings):
        if settings["seed"] == 2:
            raise KeyboardInterrupt
        return STUDY.run(settings)

    with pytest.raises(KeyboardInterrupt):
        reproduce(replace(STUDY, run=interrupted), tmp_path / "a")
    runs = []
    assert reproduce(counting(STUDY, runs), tmp_path / "a") == reproduce(STUDY, tmp_path / "b")
    assert runs == [2]


def test_results_do_not_depend_on_the_number_of_jobs(tmp_path):
    assert reproduce(STUDY, tmp_path / "one") == reproduce(STUDY, tmp_path / "two", jobs=2)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"canary": lambda settings: {"first": [1.01 + settings["seed"]]}}, "canary 'first'"),
        ({"canary": lambda settings: STUDY.canary(settings) | {"second": [0.0]}}, "canary 'second'"),
        ({"data": lambda settings: "another"}, "data"),
        ({"grid": lambda profile: {f"seed{n}": {"seed": n, "epochs": 9} for n in range(3)}}, "settings"),
    ],
)
def test_a_record_does_not_outlive_its_code(tmp_path, change, reason):
    reproduce(STUDY, tmp_path)
    changed, runs = replace(STUDY, **change), []
    assert reason in runner.verify(changed, tmp_path, jobs=1)["seed0"]
    reproduce(counting(changed, runs), tmp_path)
    assert runs == [0, 1, 2]
    assert runner.verify(changed, tmp_path, jobs=1) == {}


def test_rounding_is_not_drift(tmp_path):
    reproduce(STUDY, tmp_path)
    rounded = replace(STUDY, canary=lambda settings: {"first": [1.00001 + settings["seed"]]})
    assert runner.verify(rounded, tmp_path, jobs=1) == {}


def test_verify_names_missing_damaged_and_stray_records(tmp_path):
    reproduce(STUDY, tmp_path)
    folder = tmp_path / "paper/toy"
    (folder / "seed0.json").rename(folder / "seed9.json")
    (folder / "seed1.json").write_text('{"format": 1, "study"')
    problems = runner.verify(STUDY, tmp_path, jobs=1)
    assert problems.keys() == {"seed0", "seed1", "seed9"}
    assert "seed0.json is missing" in problems["seed0"]
    assert "seed1.json is damaged" in problems["seed1"]


def test_a_record_of_format_1_opens_and_a_newer_one_asks_for_an_upgrade(tmp_path):
    stored = """{"format": 1, "study": "toy", "run": "seed0", "settings": {"seed": 0}, "data": "checksum",
    "versions": {"txlib": "0.1.0"}, "hardware": "Linux x86_64, AVX2", "seconds": 0.5,
    "canary": {"first": [1.0]}, "results": {"mean": 0.355504}}"""
    path = tmp_path / "record.json"
    path.write_text(stored)
    assert {"format": 1} | vars(records.read(path)) == json.loads(stored)
    path.write_text(stored.replace('"format": 1', '"format": 2'))
    with pytest.raises(TxlibError, match="Upgrade txlib"):
        records.read(path)
