import numpy as np
import pytest
from msgspec.structs import asdict

from pybench import (
    BenchError,
    Plan,
    Recipe,
    Scenario,
    Settings,
    Sweep,
    Workspace,
    monitoring_suite,
    score,
    train,
)
from pybench.analysis.sweep import SweptRun, seeds_not_passed, wilson_interval
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks.table import DeviceRows, Table


def shares(name):
    sweep = Sweep(Plan(seeds=200, scenario=Scenario.named(name))).run()
    return sweep, [arm.share for arm in sweep.summary()]


def test_two_devices_teaches_that_replay_retains():
    sweep, (control, new_only, replay) = shares("two-devices-v1")
    assert (control, new_only) == (0, 0)
    assert replay >= 0.95
    assert sweep.summary()[1].median_regression == pytest.approx(1.4, abs=0.15)


def test_a_similar_device_teaches_that_doing_nothing_is_right():
    sweep, found = shares("similar-device-v1")
    assert max(found) <= 0.05
    assert all(arm.median_improvement < 0.003 for arm in sweep.summary())


def test_a_conflicting_device_teaches_that_no_model_serves_both():
    sweep, found = shares("conflicting-device-v1")
    assert found == [0, 0, 0]
    suite = monitoring_suite(sweep.plan.scenario)
    floor = np.mean((suite.examples("old").y - suite.examples("new").y) ** 2) / 2
    assert floor > 0.7
    assert min(run.candidate.old_mse + run.candidate.new_mse for run in sweep.rows()) >= floor


def test_any_row_is_the_experiment_with_the_same_numbers():
    plan = Plan(seeds=4, first_seed=9, capacities=(1, 8), replay_frequencies=(1, 4), updates=30)
    rows = Sweep(plan).run().rows()
    assert len(rows) == plan.runs == 4 * 6
    for row in rows:
        experiment = Workspace().train_baseline(seed=row.seed, settings=row.settings)
        if row.updates:
            experiment.adapt(row.updates)
        receipt = experiment.freeze()
        assert (receipt.candidate.scores, receipt.eligible) == (row.candidate, row.eligible)


def test_a_cancelled_sweep_reports_every_planned_run():
    sweep = Sweep(Plan(seeds=600, updates=2))
    done = sweep.step()
    statuses = [row.status for row in sweep.rows()]
    assert statuses == ["finished"] * done + ["cancelled"] * (1800 - done)
    assert all(a.eligible + a.failed + a.cancelled == 600 > a.cancelled for a in sweep.summary())


def test_a_diverged_run_is_reported_and_never_eligible(monkeypatch):
    wild = [0.5] * 8 + [30.0] * 4 + [0.0]
    monkeypatch.setattr(
        "pybench.analysis.sweep.fit_baseline", lambda start, *_: np.tile(wild, (len(start), 1))
    )
    sweep = Sweep(Plan(seeds=3, strategies=("new-only",))).run()
    assert {(row.status, row.eligible) for row in sweep.rows()} == {("diverged", False)}
    assert (sweep.summary()[0].diverged, sweep.summary()[0].share) == (3, 0)
    assert seeds_not_passed(sweep.rows()) == "diverged: 1–3"


def test_every_strategy_has_the_same_bits_in_a_sweep_as_alone():
    options = {"capacities": (2, 8), "replay_frequencies": (1, 3), "strengths": (0.5, 40)}
    plan = Plan(seeds=258, strategies=tuple(STRATEGIES), updates=20, **options)
    rows = Sweep(plan).run().rows()
    assert len(plan.arms) == 3 + 2 * 4 + 2 + 3 * 2
    for row in rows[255 * len(plan.arms) : 257 * len(plan.arms)]:  # two batches of seeds
        alone = train(Recipe(**asdict(row.settings), seed=row.seed, updates=row.updates)).model
        assert score(alone.parameters, monitoring_suite(plan.scenario)) == row.candidate


@pytest.mark.parametrize("rows", [16, 26, 32, 64, 300])
def test_so_has_every_strategy_on_a_table_of_any_size(rows):
    x = np.linspace(0, 1, rows)
    table = Table(devices=(DeviceRows.split("a", x, x * x), DeviceRows.split("b", x + 1, x)))
    plan = Plan(seeds=3, strategies=tuple(STRATEGIES), updates=5, scenario=Scenario.of(table))
    for row in Sweep(plan).run().rows():
        recipe = Recipe(
            **asdict(row.settings), scenario=plan.scenario, seed=row.seed, updates=row.updates
        )
        alone = train(recipe).model
        assert score(alone.parameters, monitoring_suite(plan.scenario)) == row.candidate


def large_table():
    x = np.linspace(0, 1, 10_000)
    return Table(devices=(DeviceRows.split("a", x, x * x), DeviceRows.split("b", x + 1, x)))


@pytest.mark.parametrize(
    "plan",
    [
        lambda: Plan(seeds=200, capacities=(1, 8)),
        lambda: Plan(seeds=1, updates=10_000),
        lambda: Plan(seeds=1000, scenario=Scenario.of(large_table())),
    ],
    ids=["many seeds", "a long run", "a large table"],
)
def test_the_work_between_two_chances_to_cancel_is_small_at_any_size(plan, monkeypatch):
    sizes = []

    def gradient(parameters, x, y):
        sizes.append(len(parameters) * x.shape[-1])
        return np.zeros_like(parameters)

    monkeypatch.setattr("pybench.maths.training.gradient", gradient)
    monkeypatch.setattr("pybench.maths.strategies.strategy.gradient", gradient)
    sweep, pieces = Sweep(plan()), []
    while not sweep.work_for(0):
        pieces.append((len(sizes), sum(sizes)))
        sizes.clear()
    calls, examples = map(max, zip(*pieces, strict=True))
    assert 0 < calls <= 256
    assert examples <= 64_000


def test_working_in_pieces_changes_no_row():
    plan = Plan(seeds=3, updates=300)
    sweep = Sweep(plan)
    while not sweep.finished:
        sweep.work_for(0)
    assert sweep.rows() == Sweep(plan).run().rows()


def test_progress_moves_before_any_run_is_finished():
    sweep, shares = Sweep(Plan(seeds=300, updates=64)), []
    while not sweep.finished:
        sweep.work_for(0)
        shares.append((sweep.seeds_done, sweep.share_done))
    assert shares == sorted(shares)
    assert (0, 128 / 300) in shares
    assert (shares[0], shares[-1]) == ((0, 0), (300, 1))


def test_plans_that_differ_are_described_differently():
    changes = [
        {},
        {"capacities": (4,)},
        {"replay_frequencies": (2,)},
        {"strategies": ("no-adaptation", "new-only", "a-gem")},
        {"strategies": ("anchor",)},
        {"strategies": ("anchor",), "strengths": (3,)},
    ]
    assert len({str(Plan(seeds=5, **change)) for change in changes}) == len(changes)


def test_a_long_list_of_failed_seeds_says_how_many_it_leaves_out():
    runs = [SweptRun(seed, Settings(), "finished", eligible=seed % 3 == 0) for seed in range(150)]
    listed = seeds_not_passed(runs)
    assert listed.startswith("failed: 1–2, 4–5, ")
    assert "118–119 and 20 more" in listed


def test_the_interval_is_wilsons():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize(
    "bad",
    [
        {"seeds": 0},
        {"seeds": 10_001},
        {"seeds": 2, "first_seed": 2**32 - 1},
        {"seeds": 1, "strategies": ()},
        {"seeds": 1, "strategies": ("ewk",)},
        {"seeds": 1, "strengths": (3,)},
        {"seeds": 1, "strategies": ("ewc",), "strengths": (3, -1)},
        {"seeds": 1, "capacities": (8, 8)},
        {"seeds": 1, "strategies": ("new-only",), "capacities": (99,)},
        {"seeds": 10_000, "capacities": tuple(range(12))},
    ],
)
def test_a_plan_is_bounded(bad):
    with pytest.raises(BenchError):
        Plan(**bad)
