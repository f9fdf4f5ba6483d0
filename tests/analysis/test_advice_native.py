import numpy as np
import pytest
from scipy import stats

from pybench import inspect, predict
from pybench.analysis.sampling import mean_interval
from tests.analysis.test_sampling_native import sample
from tests.reference import reference_model


@pytest.mark.parametrize("count", [2, 3, 4, 9, 33, 41, 42, 256, 10_000])
def test_the_interval_is_students(count):
    values = np.sin(np.arange(count) ** 2.0)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(values) == pytest.approx(tuple(expected), rel=1e-6)


def test_cases_are_paired():
    baseline, candidate = reference_model("baseline.json"), reference_model("replay.json")
    suite = sample(np.random.default_rng(0), 40)
    sampling = inspect(baseline, candidate, suite).sampling
    for device, found, models in (
        ("old", sampling.regression, (candidate, baseline)),
        ("new", sampling.improvement, (baseline, candidate)),
    ):
        x, y = suite.examples(device)
        errors = [(predict(model.parameters, x) - y) ** 2 for model in models]
        expected = stats.ttest_rel(*errors).confidence_interval()
        assert (found.low, found.high) == pytest.approx(tuple(expected), rel=1e-5)
