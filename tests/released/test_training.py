"""`sgd-v1` gives the bits that it gave when it was released."""

import pytest

from pybench import Plan, Recipe, Scenario, Sweep, Workspace, monitoring_suite, score, train
from tests.released import sgd_v1
from tests.released.pinned import pinned

RUNS = pinned("trained.json")


def test_the_frozen_copy_has_the_released_draws_and_batches():
    keys = (0, 1, 0, 0), (16, 3, 200, 15), (2**32 - 1, 4, 10_000, 8)
    assert [sgd_v1.draw(*key).hex() for key in keys] == [
        "0x1.a20104f546479p-1",
        "0x1.532b4b5da11a9p-1",
        "0x1.12612f8905eb4p-2",
    ]
    picks = [52, 37, 44, 56, 46, 41, 33, 56, 31, 9, 24, 24, 31, 24, 15, 15]
    assert sgd_v1.batch(16, 200, 8, 1) == picks


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_a_recipe_gives_every_bit_of_the_frozen_copy(run):
    frozen = sgd_v1.train(**run["recipe"])
    assert frozen == pytest.approx(run["parameters"], abs=1e-11)
    assert train(Recipe(**run["recipe"])).model.parameters == frozen


def test_so_does_an_experiment_in_two_goes():
    experiment = Workspace().train_baseline()
    experiment.configure("replay")
    experiment.adapt(13)
    assert experiment.adapt(37).parameters == sgd_v1.train("replay", updates=50)


def test_so_does_each_run_of_a_sweep():
    rows = Sweep(Plan(seeds=3, updates=20, strategies=("new-only", "replay"))).run().rows()
    suite = monitoring_suite(Scenario.named())
    assert len(rows) == 6
    for row in rows:
        frozen = sgd_v1.train(row.settings.strategy, seed=row.seed, updates=20)
        assert row.candidate == score(frozen, suite)
