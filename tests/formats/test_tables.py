"""Users' text stays text in a spreadsheet and in a file name."""

import csv
import io

import pytest

from pybench import Plan, Scenario, Sweep, sweep_csv
from pybench.formats.csv_writer import write_csv
from pybench.formats.file_names import file_name
from tests.importers.saved import FORMATS


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8"), newline="")))


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("a;=1+1", "a;'=1+1"),
        ("\t=1", "'\t'=1"),
        ('李, "Zoë"\nنور', '李, "Zoë"\nنور'),
        (-0.25, "-0.25"),
        (True, "true"),
        (None, ""),
    ],
)
def test_cells(value, cell):
    data = write_csv(["name"], [[value]])
    assert data.startswith(b"\xef\xbb\xbfrow,")
    assert rows_of(data)[0]["name"] == cell


def test_a_cancelled_sweep_has_a_row_for_every_planned_run():
    sweep = Sweep(Plan(seeds=3, updates=10))
    sweep.step(until=2)
    rows = rows_of(sweep_csv(sweep))
    assert [row["status"] for row in rows] == ["finished"] * 6 + ["cancelled"] * 3
    assert [row["seed"] for row in rows] == list("111222333")
    assert float(rows[2]["old_mse"]) == sweep.rows()[2].candidate.old_mse
    assert (rows[2]["strategy"], rows[2]["retained_examples"]) == ("replay", "80")
    assert (rows[8]["old_mse"], rows[8]["eligible"], rows[8]["updates"]) == ("", "false", "0")
    assert (rows[0]["version"], "strength" in rows[0]) == ("1", False)


def test_a_sweep_of_a_further_strategy_is_version_2_with_its_strength_and_cost():
    plan = Plan(seeds=1, updates=10, strategies=("pseudo-replay", "ewc"), strengths=(3, 0.5))
    rows = rows_of(sweep_csv(Sweep(plan).run()))
    columns = ("version", "strength", "generated_examples", "stored_parameters")
    assert [[row[column] for column in columns] for row in rows] == [
        ["2", "", "80", "13"],
        ["2", "3.0", "0", "26"],
        ["2", "0.5", "0", "26"],
    ]


def test_the_stored_version_2_table_is_what_its_plan_gives():
    stored = rows_of((FORMATS / "sweep-v2.csv").read_bytes())
    plan = Plan(seeds=1, scenario=Scenario.named("copper-v1"), strategies=("replay", "ewc"))
    for old, new in zip(stored, rows_of(sweep_csv(Sweep(plan).run())), strict=True):
        assert list(old) == list(new)
        for was, cell in zip(old.values(), new.values(), strict=True):
            assert cell == was or float(cell) == pytest.approx(float(was), abs=1e-9)


def test_a_sweep_on_measurements_has_their_names_and_units():
    copper = Scenario.named("copper-v1")
    row, *_ = rows_of(sweep_csv(Sweep(Plan(seeds=1, updates=1, scenario=copper)).run()))
    assert (row["version"], row["table"]) == ("2", copper.table.identity)
    assert (row["old_device"], row["new_device"]) == copper.task.names
    error = copper.task.y_axis.scale * float(row["old_mse"]) ** 0.5
    assert float(row["old_typical_error"]) == pytest.approx(error)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("../../etc/passwd", "etc-passwd.json"),
        ('<b>a:b*?"|\\', "b-a-b.json"),
        ("हिन्दी 模型", "हिन्दी-模型.json"),
        ("NUL", "_NUL.json"),
        ("a\u202egpj\0", "a-gpj.json"),
        (" . ", "untitled.json"),
        ("模" * 200, "模" * 40 + ".json"),
    ],
)
def test_file_names(label, name):
    assert file_name(label, ".json") == name
