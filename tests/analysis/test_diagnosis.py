import re

import numpy as np
import pytest

from pybench import Scenario, diagnose, make_task, train_baseline
from pybench.analysis.diagnosis import noise_floor, weak_baseline
from pybench.maths.draws import Purpose, uniform
from pybench.maths.tasks import Examples

X = np.linspace(0, 10, 401)
NOISE = (uniform(1, Purpose.SUITE, 0, range(len(X))) - 0.5) * 12**0.5  # its variance is 1


def task(old, new):
    return make_task({"a": old, "b": new}, x_unit="s", y_unit="V")


def test_sound_data_has_no_finding():
    assert diagnose(Scenario.named("copper-v1")) == diagnose(Scenario.named()) == []


def test_devices_that_disagree_are_named_with_the_place_and_the_gap():
    (finding,) = diagnose(task((X, X), (X + 6, X + 9)))
    assert re.search("“a”.*“b”.*6.2 s.*9.8 s.*disagree.* 3 V", finding)


def test_scatter_alone_is_no_disagreement():
    agree, noisy = diagnose(task((X, X + NOISE), (X, X - NOISE)))
    assert "nearly agree" in agree
    assert "“a” and “b” scatter by up to 0.9" in noisy


def test_few_rows_are_counted():
    (finding,) = diagnose(task((X[:12], X[:12]), (X + 20, X)))
    assert re.search("few rows.*“a”.* 6 .* 3 ", finding)


@pytest.mark.parametrize("x", [X, X.round()], ids=["distinct", "repeated"])
def test_the_noise_floor_is_the_variance_about_the_curve(x):
    y = 5 * np.sin(x) + 0.3 * NOISE
    order = np.lexsort((y, x))  # as a table orders them, which must not hide the scatter
    assert noise_floor(Examples(x[order], y[order])) == pytest.approx(0.09, rel=0.2)


@pytest.mark.parametrize(
    ("old", "weak"), [(X, False), (X + 2 * NOISE, False), (5 * np.sin(3 * X), True)]
)
def test_a_baseline_is_weak_if_it_misses_more_than_the_scatter(old, weak):
    scenario = task((X, old), (X + 10, X))
    warning = weak_baseline(scenario, train_baseline(scenario, 1).parameters)
    assert ("fits “a” poorly" in (warning or "")) == weak
