import numpy as np
import pytest

from pybench import BenchError, Recipe, Scenario, Settings, Workspace, monitoring_suite, train
from pybench.decision import suites
from pybench.maths.recipes import Work
from pybench.maths.tasks import SCENARIOS
from pybench.maths.training import (
    adapt,
    buffer_indices,
    draw_batches,
    fit_baseline,
    initial_parameters,
)
from tests.reference import EXPECTED

OLD, NEW = (Scenario.named().training_examples(device) for device in ("old", "new"))
ARMS = [Settings("new-only"), Settings("replay"), Settings("replay", 3, 4)]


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


@pytest.mark.parametrize("settings", ARMS)
def test_a_run_is_the_same_alone_in_parts_and_among_many(settings):
    seeds = np.arange(300)
    starts = fit_baseline(initial_parameters(seeds), OLD)
    many = adapt(starts, seeds, settings, range(1, 101), OLD, NEW).parameters
    for seed in (0, 151, 299):
        start = fit_baseline(initial_parameters([seed]), OLD)
        half = adapt(start, [seed], settings, range(1, 51), OLD, NEW).parameters
        whole = adapt(half, [seed], settings, range(51, 101), OLD, NEW).parameters
        assert whole[0].tolist() == many[seed].tolist()


@pytest.mark.parametrize("settings", [*ARMS, Settings("replay", 0), Settings("replay", 32, 1000)])
def test_counted_work_is_the_work_done(settings):
    x = draw_batches([4], settings, range(1, 31), OLD, NEW).x
    assert x.shape == (30, 1, 16)
    kept = OLD.x[buffer_indices([4], settings.stored_examples, OLD)[0]]
    assert set(x[x < 0]) <= set(kept)
    assert set(x[x > 0]) <= set(NEW.x)
    assert settings.work(30) == Work((x > 0).sum(), (x < 0).sum(), len(set(kept)))


def test_replay_falls_on_every_kth_update():
    x = draw_batches([4], Settings("replay", 8, 4), range(1, 9), OLD, NEW).x
    assert (x < 0).sum(axis=(1, 2)).tolist() == [0, 0, 0, 8, 0, 0, 0, 8]


def test_an_empty_buffer_is_new_only():
    assert train(Recipe("replay", 0)).model.digest == train(Recipe("new-only")).model.digest


def test_another_monitoring_grid_changes_no_trained_parameter(monkeypatch):
    def run():
        suites.identify.cache_clear()
        suites._generate.cache_clear()
        experiment = Workspace().train_baseline(settings=Settings("replay"))
        return experiment.adapt().parameters, experiment.freeze().candidate.old_mse

    with monkeypatch.context() as patch:
        patch.setattr(suites, "MONITORING_CELLS", 7)
        moved = run()
    usual = run()
    assert moved[0] == usual[0]
    assert moved[1] != usual[1]


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("device", ["old", "new"])
def test_training_and_monitoring_share_no_point(name, device):
    scenario = Scenario.named(name)
    grid = monitoring_suite(scenario).examples(device).x
    assert np.abs(scenario.training_examples(device).x[:, None] - grid).min() > 0.01


def test_a_diverged_run_keeps_its_last_valid_array():
    start = (0.5,) * 8 + (30.0,) * 4 + (0.0,)
    outcome = train(Recipe(start=start, updates=5000))
    assert outcome.diverged_at == outcome.model.recipe.updates + 1
    assert train(outcome.model.recipe).model == outcome.model
    assert train(outcome.model.recipe).diverged_at is None


def test_one_diverged_run_leaves_the_others_alone():
    starts = np.array([[0.5] * 8 + [30.0] * 4 + [0.0], [0.1] * 13])
    both = adapt(starts, [1, 2], Settings(), range(1, 3001), OLD, NEW)
    alone = adapt(starts[1:], [2], Settings(), range(1, 3001), OLD, NEW)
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
        {"start": (0.0,) * 12},
    ],
)
def test_a_recipe_is_bounded(bad):
    with pytest.raises(BenchError):
        Recipe(**bad)
