import subprocess
import sys

import pytest

from pybench.formats.file_names import module_name
from tests.reference import REFERENCE

AWKWARD = [
    "24 h",
    "class",
    "math",
    "my-model",
    "µ²",
    "模型",
    "हिन्दी",
    "٣ x",
    "a.b",
    "½",
    "NUL",
]


def test_every_proposed_name_can_be_imported(run, tmp_path):
    run("run", "--out", "runs")
    names = [module_name(label) for label in AWKWARD]
    for name in names:
        assert run("model", "runs/replay.receipt.json", "--out", f"{name}.py")[0] == 0
    program = "".join(f"import {name}; print({name}.VERDICT[0][:8])\n" for name in names)
    printed = subprocess.check_output([sys.executable, "-"], input=program.encode(), cwd=tmp_path)
    assert printed.split() == [b"Eligible"] * len(names)


@pytest.mark.parametrize("name", ["2024.py", "class.py", "math.py", "my-model.py", "µ.py", "m.PY"])
def test_a_name_that_cannot_be_imported_is_answered_with_one_that_can(run, tmp_path, name):
    status, said, _ = run(
        "model", REFERENCE / "replay.json", "--scenario", "two-devices-v1", "--out", name
    )
    assert (status, (tmp_path / name).exists()) == (0, True)
    assert f"{module_name(name[:-3])}.py" in said


def test_a_checkpoint_on_a_table_states_its_own_range_and_no_verdict(run, tmp_path):
    rows = (f"{d},{x + 50 * k},{x * x}" for k, d in enumerate("ab") for x in range(21))
    (tmp_path / "t.csv").write_text("\n".join(["d,x,y", *rows]))
    run("task", "t.csv", "--device", "d", "--x", "x", "--y", "y", "--out", "t.json")
    run("run", "--task", "t.json", "--updates", 5, "--out", "runs")
    assert run("model", "runs/baseline.json", "--task", "t.json", "--out", "m.py")[0] == 0
    exec((tmp_path / "m.py").read_bytes(), program := {})
    assert (program["FITTED_RANGE"], program["VERDICT"][0][:10]) == ((0, 20), "No verdict")
