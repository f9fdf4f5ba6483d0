"""How often each interval that the bench shows holds the true value, by seeded simulation."""

import numpy as np
import pytest

from pybench import (
    Case,
    Scenario,
    fresh_suite,
    gate,
    imported_suite,
    inspect,
    make_task,
    monitoring_suite,
    predict,
)
from pybench.analysis.advice import describe_advice
from pybench.analysis.sweep import wilson_interval
from pybench.decision.contracts import Contract, Improve, Keep
from pybench.decision.models import Model
from pybench.decision.task_rules import rule_of
from pybench.maths.tasks import DEVICES
from tests.reference import reference_model

TASK, NOISE = Scenario.named(), 0.1
BASELINE, GRID_TUNED = reference_model("baseline.json"), reference_model("grid-tuned.json")


def sample(random, count):
    """Independent cases of the default task."""
    cases = []
    for device in DEVICES:
        x, y = TASK.examples(device, random.uniform(*TASK.inputs(device), count))
        cases += map(Case, [device] * count, x.tolist(), random.normal(y, NOISE).tolist())
    return imported_suite(TASK, cases)


def true_rise(before, after, device):
    """Noise adds the same to both errors."""
    x, y = TASK.examples(device, np.linspace(*TASK.inputs(device), 200_001))
    errors = ((predict([before.parameters, after.parameters], x) - y) ** 2).mean(axis=1)
    return errors[1] - errors[0]


@pytest.mark.parametrize("name", ["replay.json", "new-only.json", "grid-tuned.json"])
def test_a_paired_interval_that_is_shown_holds_the_true_value(name):
    candidate, random, held = reference_model(name), np.random.default_rng(1), []
    truths = true_rise(BASELINE, candidate, "old"), true_rise(candidate, BASELINE, "new")
    for count in (8, 27, 256):
        found = [inspect(BASELINE, candidate, sample(random, count)).sampling for _ in range(200)]
        for condition, truth in zip(("regression", "improvement"), truths, strict=True):
            shown = [each for one in found if one and (each := getattr(one, condition))]
            holds = [each.low <= truth <= each.high for each in shown]
            assert np.mean(holds) >= 0.88, (count, condition)
            assert count < 256 or len(shown) > 160
            held += holds
    assert 0.93 <= np.mean(held) <= 0.98


def true_error(model, device, metric):
    x, y = TASK.examples(device, np.linspace(*TASK.inputs(device), 400_001))
    misses = np.abs(predict(model.parameters, x) - np.random.default_rng(0).normal(y, NOISE))
    mse = np.mean(misses**2)
    return {"mse": mse, "rmse": mse**0.5, "mae": misses.mean()}[metric]


@pytest.mark.parametrize("name", ["replay.json", "grid-tuned.json"])
@pytest.mark.parametrize("metric", ["mse", "rmse", "mae"])
def test_an_interval_on_monitoring_rows_holds_the_true_value_in_a_contracts_units(metric, name):
    """Rows are shared out by the rank of x, which is no independent draw."""
    random, held, models = np.random.default_rng(2), [], (BASELINE, reference_model(name))
    old, new = ([true_error(model, device, metric) for model in models] for device in DEVICES)
    contract = Contract("c", 1, metric, (Keep("old", 0.02),), (Improve("new", "10%"),))
    for _ in range(150):
        suite = sample(random, 108)
        table = make_task({device: suite.examples(device) for device in DEVICES})
        scaled = (in_units_of(table.task, model) for model in models)
        found = inspect(*scaled, monitoring_suite(table), rule_of(table, contract)).sampling
        if rise := found.regression:
            held.append(("old", rise.low <= old[1] - old[0] <= rise.high))
        if fall := found.improvement:
            held.append(("new", fall.low <= new[0] - new[1] <= fall.high))
    for device in DEVICES:
        assert np.mean([holds for on, holds in held if on == device]) >= 0.88


def in_units_of(task, model):
    w, b, v, c = np.split(np.array(model.parameters), [4, 8, 12])
    x, y = task.x_axis, task.y_axis
    return Model.of(np.r_[w * x.scale, b + w * x.centre, v / y.scale, y.to_network(c)].tolist())


@pytest.mark.parametrize("decimals", [None, 17, 2])
def test_no_other_outcome_is_suggested_for_a_model_that_fails_every_fresh_suite(decimals):
    for seed in range(30):
        suite = fresh_suite(TASK, seed)
        assert not gate(BASELINE, GRID_TUNED, suite).eligible
        if decimals:
            cases = [Case(c.device, round(c.x, decimals), c.y) for c in suite.all_cases()]
            suite = imported_suite(TASK, cases)
        advice = inspect(BASELINE, GRID_TUNED, suite)
        assert (advice.sampling, describe_advice(advice, TASK).sampling) == (None, [])


@pytest.mark.parametrize("seeds", [20, 200])
def test_a_sweeps_interval_holds_the_true_share(seeds):
    random, coverages = np.random.default_rng(3), []
    for share in (0, 0.05, 0.4, 0.47, 0.83, 0.92, 0.99, 1):
        intervals = (wilson_interval(n, seeds) for n in random.binomial(seeds, share, 2000))
        coverages.append(np.mean([low <= share <= high for low, high in intervals]))
    assert min(coverages) >= 0.91
    assert 0.94 <= np.mean(coverages) <= 0.98
