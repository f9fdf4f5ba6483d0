"""What all commands share: help, exit statuses, bad input, the console and Ctrl-C."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pybench import __version__
from tests.importers.saved import FORMATS, checkpoint
from tests.reference import REFERENCE

BASELINE, REPLAY = REFERENCE / "baseline.json", REFERENCE / "replay.json"


def test_version_and_help(run):
    assert run("--version") == (0, f"pybench {__version__}\n", "")
    status, out, _ = run("--help")
    assert status == 0
    assert all(name in out for name in ("serve", "gate", "verify", "run", "sweep", "suite"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fly"], "invalid choice"),
        (["gate", BASELINE], "candidate"),
        (["gate", BASELINE, "absent.json"], "Cannot read absent.json"),
        (["gate", BASELINE, "."], "folder"),
        (["gate", BASELINE, FORMATS / "receipt-v1.json"], "a receipt, not a checkpoint"),
        (["gate", BASELINE, REPLAY, "--task-frequency", "nan"], "must be a number"),
        (["gate", BASELINE, REPLAY, "--scenario", "mars"], "Unknown scenario"),
        (["verify", REPLAY], "--reproduce"),
        (["run", "--out", "x", "--seed", "-1"], "Seed is -1"),
        (["run", "--out", REPLAY], "Cannot write"),
        (["sweep", "--seeds", "0", "--out", "x.csv"], "seeds is 0"),
        (["sweep", "--seeds", "ten", "--out", "x.csv"], "--seeds"),
        (["sweep", "--seeds", "1", "--strategies", "luck", "--out", "x.csv"], "Unknown strategy"),
        (["sweep", "--seeds", "10000", "--out", REPLAY / "x.csv"], "Cannot write"),
        (["suite", "--out", "x.txt"], ".json or .csv"),
        (["model", REPLAY, "--out", "x.txt"], ".py or .safetensors"),
        (["inspect", BASELINE, "absent.json"], "Cannot read absent.json"),
        (["chain", "--rule", "v3", "--out", "x"], "Unknown rule 'v3'"),
        (["chain", "--strategy", "adam", "--out", "x"], "Unknown strategy 'adam'"),
        (["chain", "--strength", "3", "--out", "x"], "anchor, ewc and distill"),
        (["chain", "--task-frequency", "3", "--out", "x"], "no task frequency"),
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


PRESS_AT_IMPORT = """
import runpy, signal, sys
module = sys.argv.pop()
sys.addaudithook(
    lambda event, given: event == "import" and given[0] == module
    and signal.raise_signal(signal.SIGINT)
)
runpy.run_module("pybench", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["numpy", "numpy._core._multiarray_umath", "msgspec"])
def test_ctrl_c_while_loading_ends_quietly(module, tmp_path):
    words = ["suite", "--out", tmp_path / "suite.json", module]
    done = subprocess.run([sys.executable, "-c", PRESS_AT_IMPORT, *words], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")
    assert list(tmp_path.iterdir()) == []
