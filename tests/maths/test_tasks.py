import copy
import pickle

import numpy as np
import pytest
from msgspec.structs import replace

from pybench import BenchError, Plan, Recipe, Scenario, Sweep, monitoring_suite, train
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks import Table
from pybench.maths.tasks.table import DeviceRows, Rows

COPPER = Scenario.named("copper-v1")
X = np.arange(12.0)


def table(**labels):
    devices = DeviceRows.split("a", X, X**2), DeviceRows.split("b", X + 20, 5 - X)
    return Table(devices=devices, **labels)


def test_rows_are_shared_out_by_the_rank_of_their_x():
    rows = DeviceRows.split("a", [7, 1, 1, 0, 2, 3, 4, 5, 6], [0, 9, 8, 0, 0, 0, 0, 0, 0])
    assert (rows.training.x, rows.sealed.x) == ((0, 2, 4, 6), (3, 7))
    assert rows.monitoring == Rows((1, 1, 5), (8, 9, 0))


def test_one_scale_comes_from_the_training_rows_of_all_devices():
    task = table().task
    x, y = np.concatenate([task.training(0), task.training(1)], axis=1)
    assert (x.min(), x.max(), y.min(), y.max()) == pytest.approx((-2, 2, -1, 1))
    assert task.x_axis.to_user(task.monitoring(1).x) == pytest.approx([21, 25, 29])


def test_identity_is_the_rows_and_the_order_of_devices_and_no_label():
    plain = table()
    a, b = plain.devices
    assert table(title="t", x_name="mV").identity == plain.identity
    assert plain.withholding_sealed().identity == plain.identity
    shuffled = DeviceRows.split("renamed", X[::-1], X[::-1] ** 2)
    assert Table(devices=(shuffled, b)).identity == plain.identity
    assert Table(devices=(b, a)).identity != plain.identity
    for part, rows in a.held():
        changed = replace(a, **{part: Rows(rows.x, (rows.y[0] + 1e-9, *rows.y[1:]))})
        assert Table(devices=(changed, b)).identity != plain.identity


@pytest.mark.parametrize("part", ["monitoring", "sealed"])
def test_no_monitoring_or_sealed_row_reaches_a_trained_parameter(part):
    plain = table()
    moved = Table(
        devices=tuple(
            replace(device, **{part: Rows((-500.0, 333.0, 900.0), (1e3, -1e3, 7.0))})
            for device in plain.devices
        )
    )
    for name, method in STRATEGIES.items():
        one, other = (
            train(Recipe(name, scenario=Scenario.of(each), updates=20 * method.trains)).model
            for each in (plain, moved)
        )
        assert one.parameters == other.parameters, name


def test_copper_gives_the_prototypes_figures():
    task = COPPER.task
    counts = [len(part(device).x) for part in (task.training, task.monitoring) for device in (0, 1)]
    assert counts == [66, 52, 33, 27]
    names = ("new-only", "replay", "anchor", "ewc", "pseudo-replay")
    found = Sweep(Plan(seeds=200, scenario=COPPER, strategies=names)).run().summary()
    assert [arm.share for arm in found] == [0, 0.83, 0.955, 0.895, 0.94]
    assert [round(arm.median_regression, 4) for arm in found[:2]] == [1.1627, 0.0107]


def test_the_same_rows_have_the_same_suite_whether_built_in_or_brought():
    brought = Scenario.of(replace(COPPER.table, title="mine"))
    assert monitoring_suite(brought).identity == monitoring_suite(COPPER).identity


def test_a_buffer_holds_no_more_than_the_task_has():
    assert Recipe("replay", 32, scenario=Scenario.of(table())).work(10).stored_examples == 6


def test_a_copied_scenario_keeps_its_rows():
    scenario = Scenario.of(table())
    for copied in (copy.deepcopy(scenario), pickle.loads(pickle.dumps(scenario))):
        assert copied.table == scenario.table


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: DeviceRows.split("a", [1, 2] * 9, range(18)), "too few distinct x: 2"),
        (lambda: DeviceRows.split("a", X, X[1:]), "equally long"),
        (lambda: DeviceRows.split("a", X, X * np.nan), "finite"),
        (lambda: DeviceRows.split("a", X, X, ["training"] * 12), "no monitoring row"),
        (lambda: DeviceRows.split("a", X, X, ["test"] * 12), "“test” is no part"),
        (lambda: Table(devices=table().devices[:1]), "number of devices is 1"),
        (lambda: Table(devices=table().devices[:1] * 2), "same name"),
        (lambda: Table(devices=tuple(DeviceRows.split(n, X, X * 0) for n in "ab")), "constant"),
        (
            lambda: Table(devices=tuple(DeviceRows.split(n, X, X + 1e9 * (X == 1)) for n in "ab")),
            "far outside",
        ),
        (lambda: Scenario.named("copper-v1", 2), "no task frequency"),
        (lambda: Scenario("two-devices-v1"), "task frequency .* is missing"),
        (lambda: Scenario("two-devices-v1", 2.0, link=2), "link is 2"),
        (lambda: Scenario("drifting-devices-v1", link=2, ended=(0, 1)), "stay supported"),
        (lambda: Scenario("drifting-devices-v1", link=2, ended=(2,)), "earlier devices"),
    ],
)
def test_the_cause_is_named(make, cause):
    with pytest.raises(BenchError, match=cause):
        make()
