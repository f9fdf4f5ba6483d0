"""The commands, as a user runs them."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pybench import Sweep, __version__
from pybench.cli import main
from tests.importers.saved import FORMATS, checkpoint
from tests.reference import REFERENCE

BASELINE, REPLAY = REFERENCE / "baseline.json", REFERENCE / "replay.json"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


def rows_of(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_version_and_help(run):
    assert run("--version") == (0, f"pybench {__version__}\n", "")
    status, out, _ = run("--help")
    assert status == 0
    assert all(name in out for name in ("serve", "gate", "verify", "run", "sweep", "suite"))


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("replay", 0),
        ("new-only", 1),
        ("regression-just-inside", 0),
        ("regression-just-outside", 1),
        ("improvement-just-inside", 0),
        ("improvement-just-outside", 1),
    ],
)
def test_the_receipt_that_gate_prints_verifies(run, name, status):
    found, out, _ = run("gate", BASELINE, REFERENCE / f"{name}.json", "--json")
    assert (found, json.loads(out)["eligible"]) == (status, status == 0)
    Path("receipt.json").write_text(out)
    assert run("verify", "receipt.json")[0] == 0


def test_claimed_scores_stand_beside_the_recomputed_ones(run):
    status, out, _ = run("gate", BASELINE, REFERENCE / "forged-scores.json")
    assert status == 1
    assert "1.361266" in out
    assert "0.001000  0.002000  differs" in out


def test_the_task_comes_from_the_flags_else_the_files(run):
    for frequency in (3, 4):
        scenario = {"name": "two-devices-v1", "task_frequency": frequency}
        Path(f"{frequency}.json").write_bytes(checkpoint(scenario=scenario))
    assert "Task two-devices-v1, ω = 3;" in run("gate", BASELINE, "3.json")[1]
    status, _, error = run("gate", "3.json", "4.json")
    assert (status, "disagree" in error) == (2, True)
    _, out, error = run("gate", "3.json", "4.json", "--task-frequency", "4", "--json")
    assert json.loads(out)["scenario"]["task_frequency"] == 4
    assert "baseline claims two-devices-v1, ω = 3" in error


@pytest.mark.parametrize("name", ["suite.json", "suite.CSV"])
def test_a_fresh_suite_catches_the_spike_as_development_evidence(run, name):
    assert run("suite", "--out", name, "--seed", "1")[0] == 0
    assert run("gate", BASELINE, REFERENCE / "grid-tuned.json")[0] == 0
    status, out, _ = run("gate", BASELINE, REFERENCE / "grid-tuned.json", "--suite", name, "--json")
    assert (status, json.loads(out)["evidence"]) == (1, "development")


def test_suites_are_random_by_default_and_a_foreign_csv_is_pointed_out(run):
    run("suite", "--out", "a.csv", "--task-frequency", "3")
    run("suite", "--out", "b.csv", "--task-frequency", "3")
    assert rows_of("a.csv") != rows_of("b.csv")
    assert "new device differ" in run("gate", BASELINE, REPLAY, "--suite", "a.csv")[1]


def test_run_writes_files_that_gate_verify_and_reproduce(run):
    assert run("run", "--out", "a/b")[0] == 0
    for strategy, status in (("no-adaptation", 1), ("new-only", 1), ("replay", 0)):
        assert run("gate", "a/b/baseline.json", f"a/b/{strategy}.json")[0] == status
        assert run("verify", f"a/b/{strategy}.receipt.json", "--reproduce")[0] == 0
        assert run("verify", f"a/b/{strategy}.json", "--reproduce")[0] == 0


def test_reproduce_tells_differs_from_no_recipe(run):
    fields = json.loads((FORMATS / "checkpoint-v1.json").read_bytes())
    fields["parameters"][0] += 0.5
    Path("edited.json").write_text(json.dumps(fields))
    status, out, _ = run("verify", "edited.json", "--reproduce")
    assert (status, "w1 by 0.5" in out) == (1, True)
    status, out, _ = run("verify", REPLAY, "--reproduce")
    assert (status, out.startswith("No recipe")) == (1, True)


def test_an_altered_receipt_is_reported_field_by_field(run):
    fields = json.loads((FORMATS / "receipt-v1.json").read_bytes())
    fields["candidate"]["old_mse"], fields["rule"]["max_regression"] = 0.0, 0.5
    Path("edited.json").write_text(json.dumps(fields))
    status, out, _ = run("verify", "edited.json")
    assert status == 1
    assert "candidate.old_mse is stated as 0.0" in out
    assert "rule.max_regression is stated as 0.5" in out


@pytest.mark.parametrize("kind", ["workspace", "submission"])
def test_a_history_is_confirmed_but_never_called_complete(run, kind):
    status, out, _ = run("verify", FORMATS / f"{kind}-v1.json", "--reproduce")
    assert status == 0
    assert "No check can show that a history is complete" in out
    assert "authenticated" not in out
    fields = json.loads((FORMATS / f"{kind}-v1.json").read_bytes())
    fields["entries"] = [entry for entry in fields["entries"] if entry["kind"] != "frozen"]
    Path("cut.json").write_text(json.dumps(fields))
    assert run("verify", "cut.json")[0] == 1


def test_a_sweep_declares_its_plan_and_writes_every_run(run):
    status, out, _ = run("sweep", "--seeds", 4, "--capacities", "1,2", "8", "--out", "runs.csv")
    assert (status, out.startswith("Plan: 20 runs"), "95% interval" in out) == (0, True, True)
    assert [row["capacity"] for row in rows_of("runs.csv")] == list("11128") * 4


def test_a_sweep_takes_further_strategies_and_strengths(run):
    plan = ["--seeds", 2, "--strategies", "new-only", "ewc", "--strengths", "0.5", "30"]
    status, out, _ = run("sweep", *plan, "--out", "runs.csv")
    assert (status, "Seeds under new-only that failed: 1–2." in out) == (0, True)
    assert [row["strength"] for row in rows_of("runs.csv")] == ["", "0.5", "30.0"] * 2


def test_ctrl_c_still_writes_every_row(run, monkeypatch):
    work_for = Sweep.work_for

    def interrupted(sweep, _):
        signal.raise_signal(signal.SIGINT)
        return work_for(sweep, 3600, until=1)

    monkeypatch.setattr(Sweep, "work_for", interrupted)
    assert run("sweep", "--seeds", 3, "--out", "runs.csv")[0] == 130
    assert [row["status"] for row in rows_of("runs.csv")] == ["finished"] * 3 + ["cancelled"] * 6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fly"], "invalid choice"),
        (["gate", BASELINE], "candidate"),
        (["gate", BASELINE, "absent.json"], "Cannot read absent.json"),
        (["gate", BASELINE, "."], "folder"),
        (["gate", BASELINE, FORMATS / "receipt-v1.json"], "a receipt, not a checkpoint"),
        (["gate", BASELINE, REPLAY, "--task-frequency", "nan"], "'nan', but must be a number"),
        (["gate", BASELINE, REPLAY, "--scenario", "mars"], "Unknown scenario"),
        (["verify", REPLAY], "--reproduce"),
        (["run", "--out", "x", "--seed", "-1"], "Seed is -1"),
        (["run", "--out", REPLAY], "Cannot write"),
        (["sweep", "--seeds", "0", "--out", "x.csv"], "seeds is 0"),
        (["sweep", "--seeds", "ten", "--out", "x.csv"], "--seeds"),
        (["sweep", "--seeds", "1", "--strategies", "luck", "--out", "x.csv"], "Unknown strategy"),
        (["sweep", "--seeds", "10000", "--out", REPLAY / "x.csv"], "Cannot write"),
        (["suite", "--out", "x.txt"], ".json or .csv"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(run, words, cause):
    status, out, error = run(*words)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert list(Path().iterdir()) == []


def test_a_huge_file_is_refused_unread(run):
    with Path("huge.json").open("wb") as file:
        file.truncate(200_000_000)
    assert "limit of 128 MB" in run("verify", "huge.json")[2]


def test_a_narrow_console_and_a_label_with_control_characters(tmp_path):
    path = tmp_path / "candidate.json"
    path.write_bytes(checkpoint(label="\x1b[2J\nEligible 模"))
    done = subprocess.run(
        [sys.executable, "-m", "pybench", "gate", BASELINE, path],
        capture_output=True,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"<= 0.02" in done.stdout
    assert b"omega = 2" in done.stdout
    assert rb"\x1b[2J\nEligible \u6a21" in done.stdout


def test_a_task_frequency_may_have_a_decimal_comma(run):
    comma, point = (run("gate", BASELINE, REPLAY, "--task-frequency", w) for w in ("2,5", "2.5"))
    assert comma == point != run("gate", BASELINE, REPLAY, "--task-frequency", "2")
