import json
from pathlib import Path

import pytest

from tests.importers.saved import checkpoint
from tests.reference import REFERENCE

BASELINE, REPLAY = REFERENCE / "baseline.json", REFERENCE / "replay.json"
GRID_TUNED = REFERENCE / "grid-tuned.json"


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


def test_a_task_frequency_may_have_a_decimal_comma(run):
    comma, point = (run("gate", BASELINE, REPLAY, "--task-frequency", w) for w in ("2,5", "2.5"))
    assert comma == point != run("gate", BASELINE, REPLAY, "--task-frequency", "2")


@pytest.mark.parametrize("name", ["suite.json", "suite.CSV"])
def test_a_fresh_suite_catches_the_spike_as_development_evidence(run, name):
    assert run("suite", "--out", name, "--seed", "1")[0] == 0
    assert run("gate", BASELINE, GRID_TUNED)[0] == 0
    status, out, _ = run("gate", BASELINE, GRID_TUNED, "--suite", name, "--json")
    assert (status, json.loads(out)["evidence"]) == (1, "development")


def test_suites_are_random_by_default_and_a_foreign_csv_is_pointed_out(run):
    run("suite", "--out", "a.csv", "--task-frequency", "3")
    run("suite", "--out", "b.csv", "--task-frequency", "3")
    assert Path("a.csv").read_bytes() != Path("b.csv").read_bytes()
    assert "new device differ" in run("gate", BASELINE, REPLAY, "--suite", "a.csv")[1]


def test_a_pass_on_two_cases_carries_a_caution(run):
    Path("two.csv").write_text("device,x,y\nold,-1,-0.8415\nnew,1.8,-0.4425\n")
    status, out, _ = run("gate", BASELINE, REPLAY, "--suite", "two.csv")
    assert (status, "only 1 input" in out) == (0, True)


def test_a_candidate_from_another_baseline_is_named_as_such(run):
    for seed in (1, 16):
        run("run", "--seed", seed, "--updates", 1, "--strategies", "replay", "--out", seed)
    for command in ("gate", "inspect"):
        assert "another baseline" not in run(command, "1/baseline.json", "1/replay.json")[1]
        assert "another baseline (seed 1's)" in run(command, "16/baseline.json", "1/replay.json")[1]


def test_inspect_gives_regions_and_the_largest_change_as_json(run):
    run("suite", "--seed", 1, "--out", "fresh.json")
    status, out, _ = run("inspect", BASELINE, GRID_TUNED, "--json", "--suite", "fresh.json")
    advice = json.loads(out)
    assert (status, [region["cases"] for region in advice["regions"]]) == (0, [32] * 8)
    assert advice["sampling"] is None  # a fresh suite has one case in each cell
    assert advice["largest_change"] == pytest.approx(
        {"low": 4.713, "high": 4.713, "x": -0.5}, abs=1e-3
    )


def test_inspect_names_the_verdict_and_what_it_hides(run):
    status, out, _ = run("inspect", BASELINE, GRID_TUNED)
    assert (status, out.startswith("Eligible")) == (0, True)
    for words in ("old error of 0.0150", "fixed grid", "at least 4.7124"):
        assert words in out


@pytest.mark.parametrize("command", ["gate", "inspect"])
def test_unnamed_values_that_pass_only_in_another_order_get_no_verdict(run, command):
    flattened = REFERENCE / "faults" / "sklearn-flattened.npy"
    status, out, err = run(command, BASELINE, flattened)
    assert (status, out, err.count("old MSE"), "--order wvbc" in err) == (2, "", 3, True)
    assert run(command, BASELINE, flattened, "--order", "wvbc")[1].startswith("Eligible")
    assert run(command, BASELINE, flattened, "--order", "wbvc")[1].startswith("Not eligible")


def test_the_baselines_order_can_be_stated_too(run):
    flattened = REFERENCE / "faults" / "sklearn-flattened.npy"
    orders = ("--baseline-order", "bwcv", "--order", "bwcv")
    receipt = json.loads(run("gate", flattened, flattened, *orders, "--json")[1])
    assert receipt["baseline"]["digest"] == receipt["candidate"]["digest"]


def test_the_table_flags_settle_how_a_suite_is_read(run):
    Path("s.csv").write_bytes("Größe\ndevice,x,y\nold,-1,-0.84\nnew,1,0.91\n".encode("cp1252"))
    line = ("gate", BASELINE, REPLAY, "--suite", "s.csv")
    assert "--encoding" in run(*line)[2]
    assert "imported" in run(*line, "--encoding", "cp1252")[1]
