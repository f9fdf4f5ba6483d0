import numpy as np
import pytest

from pybench import Plan, Recipe, Scenario, Settings, Sweep, predict, train
from pybench.maths.draws import uniform
from pybench.maths.training import start_from_seeds
from tests.reference import REFERENCE

TASK = Scenario.named()
FURTHER = ["anchor", "ewc", "distill", "pseudo-replay", "a-gem", "head-only"]


def slope(function, parameters):
    """Central differences, which share nothing with the bench's derivatives."""
    steps = 1e-6 * np.eye(13)
    return np.array([(function(parameters + h) - function(parameters - h)) / 2e-6 for h in steps])


def g(parameters, x, y):
    return slope(lambda p: np.mean((predict(p, x) - y) ** 2), parameters)


def expected_step(name, theta, start, number, strength):
    """One update, written out from the method's definition."""
    zero, updates = start.baseline[0], range(number, number + 1)
    x, y = (part[0, 0] for part in start.new_batches(updates))
    if name in ("anchor", "ewc"):
        fisher = np.mean(slope(lambda p: predict(p, start.old.x), zero) ** 2, axis=1)
        k = 2 * 0.05 * strength * (fisher if name == "ewc" else 1)
        return (theta - 0.05 * g(theta, x, y) + k * zero) / (1 + k)
    if name == "distill":
        h = g(theta, x, predict(zero, x))
        return theta - 0.05 * (g(theta, x, y) + strength * h) / (1 + strength)
    if name == "pseudo-replay":
        made_up = -2 + 2 * uniform(3, 6, number, range(8, 16))
        return theta - 0.05 * g(theta, np.r_[x[:8], made_up], np.r_[y[:8], predict(zero, made_up)])
    if name == "a-gem":
        replay = Settings("replay")
        x, y = (part[0, 0] for part in replay.method(replay, start).batches(updates))
        a, r = g(theta, x[:8], y[:8]), g(theta, x[8:], y[8:])
        return theta - 0.05 * (a - r * (a @ r) / (r @ r + 0.001) if a @ r < 0 else a)
    return theta - 0.05 * g(theta, x, y) * (np.arange(13) >= 8)


@pytest.mark.parametrize("name", FURTHER)
def test_twenty_updates_match_finite_differences(name):
    settings, start = Settings().under(name, 3.0), start_from_seeds(TASK, [3])
    theta = start.baseline[0]
    for number in range(1, 21):
        theta = expected_step(name, theta, start, number, 3.0)
    recipe = Recipe(name, strength=settings.strength, seed=3, updates=20)
    assert train(recipe).model.parameters == pytest.approx(theta, abs=1e-8)


@pytest.mark.parametrize("name", FURTHER)
def test_ten_thousand_updates_agree_with_a_native_run(name):
    """This file also runs inside Pyodide. The arrays were stored from CPython on x86-64."""
    stored = np.loadtxt(REFERENCE.parent / "strategies-10000-updates.txt")[FURTHER.index(name)]
    assert train(Recipe(name, updates=10_000)).model.parameters == pytest.approx(stored, abs=1e-9)


def test_the_shares_and_medians_are_the_prototypes():
    found = Sweep(Plan(seeds=200, strategies=tuple(FURTHER))).run().summary()
    assert [
        (arm.share, round(arm.median_regression, 4), round(arm.median_improvement, 4))
        for arm in found
    ] == [
        (0.92, 0.0020, 0.0318),
        (0.91, 0.0026, 0.0614),
        (0.0, 0.3454, 0.2542),
        (0.985, 0.0027, 0.2993),
        (0.86, 0.0048, 0.3860),
        (0.0, 2.2707, 0.3043),
    ]


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe("anchor", strength=0),
        Recipe("ewc", strength=0),
        Recipe("distill", strength=0),
        Recipe("a-gem", 0),
        Recipe("a-gem", 8, 1000),
        Recipe("pseudo-replay", 8, 1000),
    ],
)
def test_with_its_idea_turned_off_a_strategy_is_new_only(recipe):
    assert train(recipe).model.digest == train(Recipe()).model.digest


@pytest.mark.parametrize("name", ["anchor", "ewc", "distill"])
def test_no_strength_diverges(name):
    assert train(Recipe(name, strength=1e6)).diverged_at is None


def test_a_strength_is_kept_by_its_strategy_and_not_carried_to_another():
    strong = Settings("ewc", 4, 2, 500)
    assert strong.under("ewc") == strong
    assert strong.under("anchor") == Settings("anchor", 4, 2, 10)
    assert strong.under("replay", 7) == Settings("replay", 4, 2)
