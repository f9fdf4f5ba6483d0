import csv
import json
import signal
from pathlib import Path

from pybench import Sweep


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_run_writes_files_that_gate_verify_and_reproduce(run):
    assert run("run", "--out", "a/b")[0] == 0
    for strategy, status in (("no-adaptation", 1), ("new-only", 1), ("replay", 0)):
        assert run("gate", "a/b/baseline.json", f"a/b/{strategy}.json")[0] == status
        assert run("verify", f"a/b/{strategy}.receipt.json", "--reproduce")[0] == 0
        assert run("verify", f"a/b/{strategy}.json", "--reproduce")[0] == 0


def test_a_sweep_declares_its_plan_and_writes_every_run(run):
    status, out, _ = run("sweep", "--seeds", 4, "--capacities", "1,2", "8", "--out", "runs.csv")
    assert (status, out.startswith("Plan: 20 runs"), "95% interval" in out) == (0, True, True)
    assert [row["capacity"] for row in rows_of("runs.csv")] == list("11128") * 4


def test_a_sweep_takes_further_strategies_and_strengths(run):
    plan = ["--seeds", 2, "--strategies", "new-only", "ewc", "--strengths", "0.5", "30"]
    status, out, _ = run("sweep", *plan, "--out", "runs.csv")
    assert (status, "new-only that failed: 1–2." in out) == (0, True)
    assert [row["strength"] for row in rows_of("runs.csv")] == ["", "0.5", "30.0"] * 2


def test_ctrl_c_still_writes_every_row(run, monkeypatch):
    work_for = Sweep.work_for

    def interrupted(sweep, _):
        signal.raise_signal(signal.SIGINT)
        return work_for(sweep, 3600, until=1)

    monkeypatch.setattr(Sweep, "work_for", interrupted)
    assert run("sweep", "--seeds", 3, "--out", "runs.csv")[0] == 130
    assert [row["status"] for row in rows_of("runs.csv")] == ["finished"] * 3 + ["cancelled"] * 6


def test_a_chain_is_written_and_its_links_are_checked(run, tmp_path):
    status, said, _ = run("chain", "--strategy", "new-only", "--out", tmp_path)
    assert (status, said.count("Eligible.")) == (0, 4)
    errors = rows_of(tmp_path / "errors.csv")
    assert [row["model"] for row in errors] == ["Baseline", *(f"Release {n}" for n in (1, 2, 3, 4))]
    assert float(errors[4]["device 1"]) - float(errors[0]["device 1"]) > 0.2
    assert run("verify", tmp_path, "--reproduce")[0] == 0
    assert run("verify", tmp_path / "4.receipt.json", "--reproduce")[0] == 0
    status, said, _ = run("verify", tmp_path / "1.receipt.json", tmp_path / "3.receipt.json")
    assert (status, "follows link 1" in said) == (1, True)

    _, said, _ = run("chain", "--rule", "adaptation-release-v2", "--out", tmp_path)
    assert "also holds 3.receipt.json and 4.receipt.json" in said
    refused = json.loads((tmp_path / "2.receipt.json").read_text())
    assert (refused["eligible"], len(refused["promises"])) == (False, 2)
    assert run("verify", tmp_path)[0] == 1


def test_a_sweep_says_how_far_each_chain_got(run, tmp_path):
    rule = "--rule=adaptation-release-v2"
    assert run("chain", rule, "--seeds", 5, "--out", tmp_path)[0] == 0
    found = rows_of(tmp_path / "seeds.csv")
    assert [(row["seed"], row["releases"]) for row in found] == [(str(n), "1") for n in range(1, 6)]
