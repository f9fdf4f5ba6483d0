"""Ordinary data is never doubted, and one wild value in it is."""

import numpy as np
import pytest

from pybench.importers.doubtful_rows import computed_rows, far_outliers, missing_value_codes

SHAPES = {
    "normal": lambda random, n: random.normal(20, 3, n),
    "exponential": lambda random, n: random.exponential(1, n),
    "lognormal": lambda random, n: random.lognormal(0, 1, n),
    "very skewed": lambda random, n: -random.lognormal(0, 2.5, n),
    "counts with many zeros": lambda random, n: random.negative_binomial(0.3, 0.01, n) * 1.0,
    "two plateaus": lambda random, n: random.normal(0, 1, n) + 500 * (np.arange(n) > n / 2),
}


def doubted(values):
    values = np.array(values, np.float64)
    return sorted({*missing_value_codes(values), *far_outliers(values)})


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rows", [30, 300])
def test_skewed_samples_are_hardly_ever_doubted(shape, rows):
    random = np.random.default_rng(1)
    assert sum(bool(doubted(SHAPES[shape](random, rows))) for _ in range(100)) <= 1


@pytest.mark.parametrize(
    "values",
    [
        [10.0**k for k in range(-3, 6)],
        [0, 1, 2, 5, 10, 20, 50, 100, 1000],
        [1 / k**2 for k in range(1, 30)],
        range(100),
        range(-99, 1000, 9),
        [20] * 30 + [21],
    ],
)
def test_planned_series_are_not_doubted(values):
    assert doubted(values) == []


def test_wild_values_are_found_on_both_sides_and_however_often_they_occur():
    ordinary = np.linspace(18, 24, 40).tolist()
    assert doubted([*ordinary, 215, 216, -127]) == [-127, 215, 216]
    assert doubted([*ordinary, *[-9999] * 100]) == [-9999]
    assert doubted([0, 1, 1, 0, 999]) == [999]
    assert doubted([*np.geomspace(1, 1e5, 30), -99]) == [-99]


def test_the_last_of_shuffled_coarse_rows_is_not_taken_for_their_mean():
    random = np.random.default_rng(1)
    samples = (random.integers(1, 11, 40).astype(np.float64) for _ in range(100))
    assert sum(bool(list(computed_rows(x, 2 * x + 1))) for x in samples) <= 3
