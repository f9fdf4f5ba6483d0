"""`pybench task`, `--task` and `pybench model`."""

import re
import runpy
from pathlib import Path

import pytest

from pybench import Scenario, predict, read_checkpoint, read_task
from pybench.cli import main
from tests.copper import COPPER_CSV

COPPER = Scenario.named("copper-v1")
MAKE = "task copper.csv --device range --x temperature_K --y expansion --out task.json"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("copper.csv").write_bytes(COPPER_CSV.read_bytes())

    def command(line, status=0):
        found, text = main(line.split()), "".join(capsys.readouterr())
        assert found == status, text
        return text

    return command


def test_copper_goes_from_its_table_to_a_model_in_kelvin(run):
    assert "expansion against temperature (K)" in run(MAKE)
    assert read_task(Path("task.json").read_bytes()).table.identity == COPPER.table.identity
    run("run --task task.json --seed 1 --strategies replay --out .")
    for command in ("gate baseline.json replay.json", "verify replay.json --reproduce"):
        assert "--task" in run(command, 2)
        run(f"{command} --task task.json")
    verdicts = []
    for name in ("sealed.csv", "sealed.json"):
        run(f"suite --task task.json --out {name}")
        verdicts += [run(f"gate baseline.json replay.json --task task.json --suite {name}")]
    assert verdicts[0].splitlines()[:3] == verdicts[1].splitlines()[:3]
    run("model replay.json --task task.json --out from_checkpoint.py")

    Path("task.json").unlink()
    assert "reproduced 2" in run("verify replay.receipt.json --reproduce")
    run("model replay.receipt.json --out model.py")
    parameters, task = read_checkpoint(Path("replay.json").read_bytes()).parameters, COPPER.task
    expected = task.y_axis.to_user(predict(parameters, task.x_axis.to_network([77.0])))[0]
    for name in ("model.py", "from_checkpoint.py"):
        assert runpy.run_path(name)["predict"](77) == pytest.approx(expected, abs=1e-12)


def test_bad_rows_are_dropped_only_with_the_flag(run):
    Path("copper.csv").write_text(COPPER_CSV.read_text() + "warm,300,\n")
    refusal = run(MAKE, 2)
    assert "copper.csv, 'expansion' is empty" in refusal
    assert "--drop-bad-rows" in refusal
    assert not Path("task.json").exists()
    assert "Left out: On line 238" in run(MAKE + " --drop-bad-rows")
    assert read_task(Path("task.json").read_bytes()).table.identity == COPPER.table.identity


def test_the_order_and_the_labels_can_be_given(run):
    run(MAKE + " --order cryogenic warm --y-unit 1/K --title Cu")
    task = read_task(Path("task.json").read_bytes())
    assert (task.title, task.task.names) == ("Cu", ("cryogenic", "warm"))
    assert task.task.y_axis.label == "expansion (1/K)"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (MAKE.replace("range", "band"), "no column 'band'.*'range'"),
        (MAKE + " --order warm hot", "No device is called 'hot'"),
        (MAKE.replace("task.json", "copper.csv"), "would overwrite"),
        ("run --task copper.csv --out .", "Give it to pybench task"),
        ("run --task a.json --scenario copper-v1 --out .", "not allowed with"),
        ("run --task a.json --task-frequency 2 --out .", "no task frequency"),
        ("suite --scenario copper-v1 --seed 3 --out s.csv", "cannot be drawn afresh"),
    ],
)
def test_a_refusal_names_its_cause(run, line, cause):
    assert re.search(cause, run(line, 2))
