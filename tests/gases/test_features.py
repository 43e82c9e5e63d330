import numpy as np

from txlib.gases.features import ratios, rescale


def test_ratios_by_hand():
    np.testing.assert_allclose(ratios([[100, 20, 5, 50, 10]]), [[0.2, 0.2, 10]])
    np.testing.assert_allclose(ratios([[100, 10, 5, 50, 5000]], log=True), [[-1, 2, 1]])


def test_the_floor_stands_in_for_zero():
    np.testing.assert_allclose(ratios([[0, 20, 0, 0, 0]], floor=2), [[10, 1, 1]])


def test_eq_12_takes_its_range_from_the_training_cases():
    training = np.array([[2.0, 7], [10, 7]])
    np.testing.assert_allclose(
        rescale(np.array([[2, 7], [4, 7], [14, 7]]), training), [[-1, -1], [-0.5, -1], [2, -1]]
    )
