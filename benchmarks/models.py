"""`pybench gate` on two ONNX files, as a whole process, against a script that only scores them.

The models are the digit classifiers of the tests. Their cases are repeated with noise in a few
pixels, so that the rows differ. The smaller table's times are medians of three runs.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser

from benchmarks.rig import Row
from tooling.tools import ROOT

MODELS = ROOT / "tests/fixtures/models"
CASES = 100_000
BARE_SCRIPT = """
import sys
import onnxruntime, pandas
from sklearn.metrics import accuracy_score
table = pandas.read_csv(sys.argv[3])
x = table[[f"p{i}" for i in range(64)]].to_numpy("float32")
for path in sys.argv[1:3]:
    session = onnxruntime.InferenceSession(path)
    names = [session.get_outputs()[0].name]
    table["answer"] = session.run(names, {session.get_inputs()[0].name: x})[0]
    for name, group in table.groupby("scanner"):
        print(name, 1 - accuracy_score(group["digit"], group["answer"]))
"""


def measure(browser: Browser) -> list[Row]:
    models = [MODELS / "baseline.onnx", MODELS / "replay-all.onnx"]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "cases.csv")
        bare_script = ["-c", BARE_SCRIPT, *models, table]
        gate = ["-m", "pybench", "gate", *models, "--contract", MODELS / "contract.toml"]
        gate += ["--cases", table]
        write_cases(table, CASES)
        bare, small = (median(_seconds(each) for _ in range(3)) for each in (bare_script, gate))
        write_cases(table, 10 * CASES)
        large = _seconds(gate)
    return [
        Row(
            f"two ONNX models on {CASES:,} cases, against a bare script",
            f"{small / bare:.2f}× ({small:.2f} s and {bare:.2f} s)",
            "≤ 2×",
            small <= 2 * bare,
        ),
        Row(
            f"the same on {10 * CASES:,} cases, against {CASES:,}",
            f"{large / small:.1f}× ({large:.1f} s)",
            "≤ 12×",
            large <= 12 * small,
        ),
    ]


def write_cases(path: Path, count: int) -> None:
    heading, *lines = (MODELS / "cases.csv").read_text().splitlines()
    starts = [line.rsplit(",", 8)[0] for line in lines]  # all but the image's last row
    random = np.random.default_rng(0)
    with path.open("w") as file:
        print(heading, file=file)
        for number, last_row in enumerate(random.integers(0, 5, (count, 8)).tolist()):
            file.write(f"{starts[number % len(starts)]},{','.join(map(str, last_row))}\n")


def _seconds(words: Sequence[object]) -> float:
    start = time.perf_counter()
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    done = subprocess.run(
        [sys.executable, *map(str, words)], capture_output=True, cwd=ROOT, env=environment
    )
    assert b"old" in done.stdout, done.stderr
    return time.perf_counter() - start
