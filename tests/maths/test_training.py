import numpy as np
import pytest

from pybench import BenchError, Recipe, Scenario, Settings, Workspace, monitoring_suite, train
from pybench.decision import suites
from pybench.maths.batches import Start
from pybench.maths.strategies import STRATEGIES
from pybench.maths.strategies.strategy import Work
from pybench.maths.tasks import SCENARIOS, Examples
from pybench.maths.training import adapt, fit_baseline, initial_parameters, start_from_seeds
from tests.reference import EXPECTED

TASK = Scenario.named()
OLD, NEW = (TASK.training_examples(device) for device in ("old", "new"))
ARMS = [*map(Settings, list(STRATEGIES)[1:]), Settings("replay", 3, 4), Settings("a-gem", 3, 4)]
ARMS += [Settings("pseudo-replay", 0, 7)]


def strategy_of(settings):
    return settings.method(settings, start_from_seeds(TASK, [4]))


def test_baseline_training_matches_pytorch():
    vector = EXPECTED["baseline_training"]
    trained = fit_baseline([vector["initial_parameters"]], OLD)[0]
    assert np.abs(trained - vector["after_100_updates"]).max() < 1e-9


def test_sgd_v1_is_pinned():
    pinned = [
        0.120035699757,
        0.220923597653,
        1.246815971558,
        -0.367537906278,
        0.308275279377,
        0.311009594486,
        0.298610118798,
        -0.470391605151,
        -0.524144880122,
        -0.281156467673,
        0.678596048121,
        -0.07434649385,
        0.131540568696,
    ]
    trained = train(Recipe("replay", 5, 3, seed=7, updates=120)).model.parameters
    assert trained == pytest.approx(pinned, abs=1e-9)


def test_a_start_is_uniform_with_no_offset():
    starts = initial_parameters(range(500))
    assert (starts[:, 12] == 0).all()
    assert -1 <= starts.min() < -0.99
    assert 0.99 < starts.max() <= 1


def test_a_run_is_the_same_alone_in_parts_and_among_many():
    together = adapt(start_from_seeds(TASK, range(60)), ARMS, range(1, 101))
    for settings, many in zip(ARMS, together, strict=True):
        for seed in (0, 59):
            start = start_from_seeds(TASK, [seed])
            (half,) = adapt(start, [settings], range(1, 51))
            (whole,) = adapt(start, [settings], range(51, 101), half.parameters)
            assert whole.parameters[0].tolist() == many.parameters[seed].tolist(), settings


@pytest.mark.parametrize("settings", [*ARMS, Settings("replay", 0), Settings("replay", 32, 1000)])
def test_counted_work_is_the_work_done(settings):
    strategy = strategy_of(settings)
    x = strategy.batches(range(1, 31)).x
    assert x.shape == (30, 1, 16)
    kept = (strategy.picture(30).stored or Examples([], [])).x
    retained = np.isin(x, kept).sum()
    assert set(x[x > 0]) <= set(NEW.x)
    work = settings.work(30)
    counted = (x > 0).sum(), retained, len(set(kept)), (x < 0).sum() - retained
    assert work == Work(*counted, work.stored_parameters)


@pytest.mark.parametrize("strategy", ["replay", "pseudo-replay"])
def test_replay_falls_on_every_kth_update(strategy):
    x = strategy_of(Settings(strategy, 8, 4)).batches(range(3, 11)).x
    assert (x < 0).sum(axis=(1, 2)).tolist() == [0, 8, 0, 0, 0, 8, 0, 0]


def test_an_empty_buffer_is_new_only():
    assert train(Recipe("replay", 0)).model.digest == train(Recipe("new-only")).model.digest


def test_another_monitoring_grid_changes_no_trained_parameter(monkeypatch):
    def run():
        experiment = Workspace().train_baseline(settings=Settings("replay"))
        return experiment.adapt().parameters, experiment.freeze().candidate.old_mse

    with monkeypatch.context() as patch:
        patch.setattr(TASK.task, "monitoring", lambda device: Examples(np.ones(3), np.ones(3)))
        suites._identity.cache_clear()
        moved = run()
    suites._identity.cache_clear()
    usual = run()
    assert moved[0] == usual[0]
    assert moved[1] != usual[1]


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("device", ["old", "new"])
def test_training_and_monitoring_share_no_point(name, device):
    scenario = Scenario.named(name)
    grid = monitoring_suite(scenario).examples(device).x
    assert np.abs(scenario.training_examples(device).x[:, None] - grid).min() > (
        0 if scenario.table else 0.01
    )


def test_a_diverged_run_keeps_its_last_valid_array():
    start = (0.5,) * 8 + (30.0,) * 4 + (0.0,)
    outcome = train(Recipe(start=start, updates=5000))
    assert outcome.diverged_at == outcome.model.recipe.updates + 1
    assert train(outcome.model.recipe).model == outcome.model
    assert train(outcome.model.recipe).diverged_at is None


def test_one_diverged_run_leaves_the_others_alone():
    starts = np.array([[0.5] * 8 + [30.0] * 4 + [0.0], [0.1] * 13])
    (both,) = adapt(Start(TASK, [1, 2], starts), [Settings()], range(1, 3001))
    (alone,) = adapt(Start(TASK, [2], starts[1:]), [Settings()], range(1, 3001))
    assert both.diverged.tolist() == [True, False]
    assert both.parameters[1].tolist() == alone.parameters[0].tolist()
    assert np.abs(both.parameters).max() <= 100


@pytest.mark.parametrize(
    "bad",
    [
        {"updates": 10_001},
        {"updates": 1.5},
        {"seed": -1},
        {"seed": True},
        {"capacity": 33},
        {"replay_frequency": 0},
        {"trainer": "adam"},
        {"strategy": "other"},
        {"strategy": "no-adaptation", "updates": 1},
        {"strategy": "replay", "strength": 1.0},
        {"strategy": "ewc", "strength": -1.0},
        {"strategy": "ewc", "strength": float("nan")},
        {"strategy": "ewc", "strength": True},
        {"start": (0.0,) * 12},
    ],
)
def test_a_recipe_is_bounded(bad):
    with pytest.raises(BenchError):
        Recipe(**bad)
