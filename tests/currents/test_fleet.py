import numpy as np
import pytest

from txlib.currents import fleet, measured
from txlib.currents.simulator import FAULTED_PHASES, simulate
from txlib.currents.windows import clean
from txlib.datasets import generators

needs_recordings = pytest.mark.skipif(
    not generators.DATA.available(), reason="the generator recordings are not on this machine"
)


@pytest.mark.parametrize(
    ("name", "labelled", "unlabelled"),
    [
        ("source", [1926, 1516, 1813, 1867], 0),
        ("no1", [164, 0, 1107, 57], 512),
        ("no2", [0, 176, 113, 1319], 413),
        ("no3", [0, 872, 0, 491], 634),
    ],
)
def test_window_counts_are_the_papers_and_parts_share_no_event(name, labelled, unlabelled):
    device = fleet.device(name)
    assert (device.train.counts() + device.held_out.counts()).tolist() == labelled
    assert len(device.unlabelled) == unlabelled
    assert device.unseen.counts().min() > 250
    events = [set(fleet.windows(name, part).events) for part in fleet.PARTS]
    assert len(set.union(*events)) == sum(map(len, events))
    assert np.isfinite(device.train.readings).all()


@pytest.mark.parametrize("name", fleet.TRANSFORMERS)
def test_events_follow_section_2(name):
    for event in fleet.unseen_events(name).values():
        readings = clean(event.readings)
        assert np.nanmax(readings[: event.onset]) < 10
        assert (event.repair - event.onset) * 20 > 3600
        levels = np.nanmedian(readings[event.onset : event.repair], axis=0)
        faulted = FAULTED_PHASES[event.fault].astype(bool)
        assert ((levels[faulted] > 100) & (levels[faulted] < 200)).all()
        assert (levels[~faulted] > 10).all()


def test_the_logger_loses_and_garbles_readings():
    readings = np.concatenate([event.readings for event in fleet.unseen_events("source").values()])
    assert (readings > 1000).any()
    assert 0 < np.isnan(clean(readings)).sum() < np.isnan(readings).sum()


def test_the_seed_fixes_the_event():
    first, again, other = (
        simulate(fleet.TRANSFORMERS["source"], 0, np.random.default_rng(seed)).readings for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first[:100], other[:100], equal_nan=True)


@needs_recordings
@pytest.mark.parametrize(
    ("machine", "counts"),
    [("2kva-9ohm", [96, 72, 96, 48]), ("2kva-27ohm", [48, 36, 48, 0]), ("3kva", [121, 30, 30, 92])],
)
def test_recordings_by_class(machine, counts):
    faults = [recording.fault for recording in generators.recordings(machine)]
    assert [faults.count(fault) for fault in ("AG", "BG", "CG", "ABCG")] == counts


@needs_recordings
def test_near_twins_share_a_setting():
    assert len({recording.setting for recording in generators.recordings("2kva-9ohm")}) == 312 // 4


@needs_recordings
@pytest.mark.parametrize(
    ("target", "absent", "majority"), [("2kva-27ohm", [1, 3], 2), ("2kva-56ohm", [0], 3), ("3kva", [0, 2], 1)]
)
def test_measured_targets_follow_table_1_and_are_split_by_setting(target, absent, majority):
    device = measured.device(target, seed=2)
    assert np.flatnonzero(device.train.counts() == 0).tolist() == absent
    assert device.train.counts().argmax() == majority
    events = [set(part.events) for part in (device.train, device.held_out, device.unlabelled, device.unseen)]
    assert len(set.union(*events)) == sum(map(len, events))
