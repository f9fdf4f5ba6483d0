import pytest

from pybench import Plan, Scenario, Sweep, sweep_csv
from tests.importers.saved import FORMATS
from tests.released.pinned import table


def test_a_cancelled_sweep_has_a_row_for_every_planned_run():
    sweep = Sweep(Plan(seeds=3, updates=10))
    sweep.step(until=2)
    rows = table(sweep_csv(sweep))
    assert [row["status"] for row in rows] == ["finished"] * 6 + ["cancelled"] * 3
    assert [row["seed"] for row in rows] == list("111222333")
    assert float(rows[2]["old_mse"]) == sweep.rows()[2].candidate.old_mse
    assert (rows[2]["strategy"], rows[2]["retained_examples"]) == ("replay", "80")
    assert (rows[8]["old_mse"], rows[8]["eligible"], rows[8]["updates"]) == ("", "false", "0")


def test_a_sweep_of_a_further_strategy_has_its_strength_and_cost():
    plan = Plan(seeds=1, updates=10, strategies=("pseudo-replay", "ewc"), strengths=(3, 0.5))
    rows = table(sweep_csv(Sweep(plan).run()))
    columns = ("version", "strength", "generated_examples", "stored_parameters")
    assert [[row[column] for column in columns] for row in rows] == [
        ["3", "", "80", "13"],
        ["3", "3.0", "0", "26"],
        ["3", "0.5", "0", "26"],
    ]


def test_the_stored_version_2_table_is_what_its_plan_gives():
    stored = table((FORMATS / "sweep-v2.csv").read_bytes())
    plan = Plan(seeds=1, scenario=Scenario.named("copper-v1"), strategies=("replay", "ewc"))
    for old, new in zip(stored, table(sweep_csv(Sweep(plan).run())), strict=True):
        assert list(old) == list(new)[: len(old)]  # later versions add columns at the end
        for column, was in (old | {"version": "3"}).items():
            assert new[column] == was or float(new[column]) == pytest.approx(float(was), abs=1e-9)


def test_a_sweep_on_measurements_has_their_names_and_units():
    copper = Scenario.named("copper-v1")
    row, *_ = table(sweep_csv(Sweep(Plan(seeds=1, updates=1, scenario=copper)).run()))
    assert (row["version"], row["table"]) == ("3", copper.table.identity)
    assert (row["old_device"], row["new_device"]) == copper.task.names
    error = copper.task.y_axis.scale * float(row["old_mse"]) ** 0.5
    assert float(row["old_typical_error"]) == pytest.approx(error)
