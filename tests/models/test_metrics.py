import numpy as np
import pytest

from pybench.models.metrics import paired_interval

SAMPLES = 400


def coverage(draw, metric, true_change):
    random = np.random.default_rng(1)
    intervals = [paired_interval(*draw(random), metric) for _ in range(SAMPLES)]
    return np.mean([low <= true_change <= high for low, high in intervals])


@pytest.mark.parametrize(
    ("metric", "power", "change"),
    [("mse", 2, 0.44), ("rmse", 2, 0.2), ("mae", 1, 0.2 * (2 / np.pi) ** 0.5)],
)
def test_the_interval_of_a_regression_covers_the_true_change(metric, power, change):
    def draw(random):
        shared, own = random.normal(size=(2, 200))
        return np.abs(shared) ** power, np.abs(1.2 * (0.8 * shared + 0.6 * own)) ** power

    assert 0.92 <= coverage(draw, metric, change) <= 0.98


@pytest.mark.parametrize(("broken", "mended"), [(0.005, 0), (0.03, 0.02), (0.02, 0.5)])
def test_the_interval_of_an_error_rate_covers_it_also_where_flips_are_rare(broken, mended):
    def draw(random):
        u = random.uniform(size=200)
        return (u > 1 - mended) * 1.0, (u < broken) * 1.0

    assert coverage(draw, "error-rate", broken - mended) >= 0.93


def test_one_case_has_no_interval():
    assert paired_interval(np.ones(1), np.zeros(1), "mae") is None
