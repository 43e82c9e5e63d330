import numpy as np
import pytest

from txlib.currents.windows import Windows, clean, difference, slide

NAN = np.nan


def column(*values):
    return np.array(values, dtype=float)[:, None]


def test_short_holes_and_outliers_take_the_last_good_value():
    cleaned = clean(column(5, NAN, 7, 4000, -3, 9))
    np.testing.assert_array_equal(cleaned, column(5, 5, 7, 7, 7, 9))


def test_a_longer_hole_or_one_at_the_start_stays_a_gap():
    cleaned = clean(column(NAN, 5, NAN, NAN, NAN, 6))
    np.testing.assert_array_equal(cleaned, column(NAN, 5, 5, 5, NAN, 6))


def test_cleaning_never_looks_ahead():
    rng = np.random.default_rng(0)
    readings = np.where(rng.random((200, 3)) < 0.3, NAN, rng.uniform(0, 1200, (200, 3)))
    for end in (1, 17, 120):
        np.testing.assert_array_equal(clean(readings[:end]), clean(readings)[:end])


def test_lag_two_difference_by_hand():
    np.testing.assert_array_equal(difference(column(1, 4, 9, 16, 25)), column(8, 12, 16))
    np.testing.assert_array_equal(difference(column(1, 4), lag=0), column(1, 4))


@pytest.mark.parametrize(("length", "windows"), [(29, 0), (30, 1), (100, 71)])
def test_window_count(length, windows):
    assert slide(np.ones((length, 3))).shape == (windows, 30, 3)


def test_no_window_crosses_a_gap():
    readings = np.repeat(np.arange(100.0)[:, None], 3, axis=1)
    readings[40, 1] = NAN
    assert slide(readings)[:, 0, 0].tolist() == [*range(11), *range(41, 71)]


def test_the_shuffled_split_deals_every_window_once():
    windows = Windows.of_event(np.repeat(np.arange(129.0)[:, None], 3, axis=1), fault=1, event=7)
    train, held_out = windows.shuffled_split(seed=3)
    assert (len(train), len(held_out)) == (80, 20)
    assert sorted(Windows.join([train, held_out]).readings[:, 0, 0]) == list(range(100))
