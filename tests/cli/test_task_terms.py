"""A contract on the command line: declared by `task`, and followed by every other command."""

import csv
import json
from pathlib import Path
from statistics import median

import pytest

import pybench
from pybench.cli import main

ROOT = Path(__file__).parents[2]
COPPER = ROOT / "pybench/maths/tasks/copper.csv"
TABLES = ROOT / "tests/fixtures/contracts"
CONTRACT = """name = "copper"
version = 1
metric = "mae"
[[keep]]
group = "warm"
max_rise = 0.0001
[[improve]]
group = "cryogenic"
min_fall = "10%"
"""
SHORT = ("--updates", 200, "--strategies", "new-only")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        return "".join(capsys.readouterr())

    return run


def task(run, data=COPPER, *flags, **status):
    order = ("--order", "warm", "cryogenic") * (data == COPPER)
    columns = ("--device", 1, "--x", 2, "--y", 3)
    return run("task", data, *columns, *order, "--out", "task.json", *flags, **status)


def test_every_command_follows_the_tasks_contract(run):
    Path("c.toml").write_text(CONTRACT)
    assert "0.0001" in task(run, COPPER, "--contract", "c.toml", "--baseline-updates", 150)
    said = run("run", "--task", "task.json", "--out", "a", *SHORT)
    assert ("old MAE" in said, "teaching" in said) == (True, False)
    models = ("a/baseline.json", "a/new-only.json", "--task", "task.json")
    assert "may rise by 0.0001" in run("gate", *models, status=1)
    assert json.loads(run("inspect", *models, "--json"))["limit"] == 0.0001
    run("verify", "a/new-only.receipt.json", "--reproduce")

    Path("c.toml").write_text(CONTRACT.replace("0.0001", "50"))
    assert "other content" in task(run, COPPER, "--contract", "c.toml", status=2)
    Path("c.toml").write_text(CONTRACT.replace("0.0001", "50").replace("n = 1", "n = 2"))
    assert "reason" in task(run, COPPER, "--contract", "c.toml", status=2)
    task(run, COPPER, "--contract", "c.toml", "--reason", "Warm is retired")
    task(run, COPPER, "--baseline-updates", 150)
    assert "Warm is retired" in run("gate", *models)
    run("chain", "--task", "task.json", "--updates", 200, "--out", "chain")
    assert "0.0001 to 50" in run("verify", "chain")


def test_the_proposal_can_be_saved_and_replaced_by_ones_own(run):
    task(run, COPPER, "--save-contract", "c.toml")
    saved = Path("c.toml").read_text()
    Path("c.toml").write_text(saved.replace("10%", "20%"))
    assert "name" in task(run, COPPER, "--contract", "c.toml", status=2)
    Path("c.toml").write_text(CONTRACT)
    assert "copper, version 1" in task(run, COPPER, "--contract", "c.toml")


def test_no_new_task_file_loses_a_contract(run):
    Path("c.toml").write_text(CONTRACT)
    task(run, COPPER, "--contract", "c.toml")
    held = Path("task.json").read_bytes()
    assert "copper, version 1" in task(run, COPPER, "--rule", "adaptation-release-v1", status=2)
    assert Path("task.json").read_bytes() == held
    edited = COPPER.read_text().replace("warm", "hot").splitlines()[:-1]
    Path("edited.csv").write_text("\n".join(edited))
    for flags in ((), ("--contract", "c.toml")):
        said = task(run, "edited.csv", "--order", "hot", "cryogenic", *flags)
        assert ("copper, version 1" in said, "On hot" in said, "0.0001" in said) == (True,) * 3


def test_run_names_a_ceiling_that_is_passed(run):
    Path("c.toml").write_text(CONTRACT.replace("0.0001", "50\nceiling = 0.0002"))
    task(run, COPPER, "--contract", "c.toml", "--baseline-updates", 150)
    said = run("run", "--task", "task.json", "--out", "a", *SHORT)
    (line,) = [each for each in said.splitlines() if "ceiling" in each]
    assert ("new-only" in line, "warm" in line, "0.0002" in line) == (True,) * 3


def test_two_flags_give_the_task_that_was_released(run):
    task(run, COPPER, "--rule", "adaptation-release-v1", "--baseline-updates", 100)
    run("run", "--task", "task.json", "--out", "own")
    run("run", "--scenario", "copper-v1", "--out", "built-in")
    own, built_in = (
        json.loads(Path(folder, "replay.receipt.json").read_bytes())
        for folder in ("own", "built-in")
    )
    assert own["rule"] == built_in["rule"]
    assert own["candidate"]["digest"] == built_in["candidate"]["digest"]


def test_a_wide_new_range_excuses_no_harm_to_the_old_device(run):
    task(run, TABLES / "new-range-x10.csv")
    run("run", "--task", "task.json", "--seed", 5, "--strategies", "replay", "--out", "a")
    receipt = pybench.read_receipt(Path("a/replay.receipt.json").read_bytes())
    assert (receipt.eligible, receipt.retention.passed) == (False, False)
    assert pybench.decide(receipt.baseline.scores, receipt.candidate.scores).eligible


@pytest.mark.parametrize(
    ("data", "strategy", "errors", "under_v1", "under_proposal"),
    [
        (COPPER, "new-only", (0.141, 3.11, 7.68, 0.336), 6, 0),
        (COPPER, "replay", (0.141, 0.173, 7.68, 0.396), 20, 18),
        (TABLES / "new-range-x10.csv", "replay", (0.565, 2.31, 64.3, 2.6), 20, 0),
        (TABLES / "clean.csv", "replay", (0.324, 0.432, 7.01, 0.207), 20, 17),
    ],
    ids=["copper-new-only", "copper", "wide", "clean"],
)
def test_the_manuals_table(run, data, strategy, errors, under_v1, under_proposal):
    task(run, data)
    run("sweep", "--task", "task.json", "--seeds", 20, "--strategies", strategy, "--out", "s.csv")
    rows = list(csv.DictReader(Path("s.csv").read_text("utf-8-sig").splitlines()))
    axis = pybench.read_task(Path("task.json").read_bytes()).task.y_axis
    columns = ("baseline_old_mse", "old_mse", "baseline_new_mse", "new_mse")
    runs = [[float(row[column]) for column in columns] for row in rows]
    typical = (median(map(axis.typical_error, each)) for each in zip(*runs, strict=True))
    assert tuple(float(f"{error:.3g}") for error in typical) == errors
    by_v1 = (pybench.decide(pybench.Scores(a, c), pybench.Scores(b, d)) for a, b, c, d in runs)
    assert sum(verdict.eligible for verdict in by_v1) == under_v1
    assert sum(row["eligible"] == "true" for row in rows) == under_proposal
