"""The script, the notebook and the workflow's commands in `examples` run as a user has them."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pybench import ModelWorkspace, gate_models
from tests.models.saved_models import BASELINE, CASES, CONTRACT, REPLAY_100, REPLAY_ALL

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


def test_the_script_makes_a_model_that_forgets_and_one_that_is_eligible(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "make_models.py", tmp_path], check=True)
    given = EXAMPLES / "contract.toml", tmp_path / "cases.csv"
    forgets, keeps = (
        gate_models(tmp_path / "baseline.onnx", tmp_path / f"{name}.onnx", *given)
        for name in ("new-only", "replay-all")
    )
    assert (forgets.groups["old"].flips > 50, forgets.eligible, keeps.eligible) == (
        True,
        False,
        True,
    )


@pytest.mark.filterwarnings("ignore::DeprecationWarning:skl2onnx")
def test_the_notebook_runs_and_each_result_is_a_table_and_a_picture(tmp_path, monkeypatch):
    """The cells run as a kernel runs them: in order, showing each one's last expression."""
    monkeypatch.chdir(EXAMPLES)
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    cells = json.loads((EXAMPLES / "gate.ipynb").read_bytes())["cells"]
    names, shown = {}, []
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        *statements, last = ast.parse("".join(cell["source"])).body
        exec(compile(ast.Module(statements, []), cell["id"], "exec"), names)
        if (value := eval(ast.unparse(last), names)) is not None:
            shown.append(value._repr_html_())
    assert [("<table" in html, "<svg" in html) for html in shown] == [(True, True)] * 8
    assert names["record"].read().active.label == "replay-all.onnx"


@pytest.mark.skipif(os.name == "nt", reason="the workflow's runner is Linux")
def test_the_workflow_records_a_failure_and_releases_only_an_eligible_model(tmp_path):
    jobs = yaml.safe_load((EXAMPLES / "model-gate.yml").read_bytes())["jobs"]
    clone, summary = tmp_path / "clone", tmp_path / "summary.md"
    environment = os.environ | {
        "GITHUB_STEP_SUMMARY": str(summary),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "PYTHONPATH": str(ROOT),
        "REASON": "-a title; $(exit 1)",
    }

    def succeeds(script, folder=clone):
        script = f'pybench() {{ "{sys.executable}" -m pybench "$@"; }}\n{script}'
        return not subprocess.run(["bash", "-ec", script], cwd=folder, env=environment).returncode

    def job(name, candidate):
        """Each step's success. After a failure, only a step with a condition still runs."""
        shutil.copy(candidate, clone / "models/candidate.onnx")
        results = []
        for step in jobs[name]["steps"]:
            if "run" in step and step["name"] != "Install" and (all(results) or "if" in step):
                results.append(succeeds(step["run"]))
        return results

    assert succeeds("git init -q --bare origin; git clone -q origin clone", tmp_path)
    (clone / "models").mkdir()
    for path, name in ((BASELINE, "active.onnx"), (CONTRACT, ""), (CASES, "")):
        shutil.copy(path, clone / "models" / name)
    assert succeeds("git add models")
    assert (job("gate", REPLAY_100), job("release", REPLAY_100)) == ([False, True], [False])
    assert summary.read_text(encoding="utf-8").startswith("## Not eligible")
    assert (job("gate", REPLAY_ALL), job("release", REPLAY_ALL)) == ([True, True], [True, True])
    assert succeeds("git clone -q origin later; pybench verify later/models/record.json", tmp_path)
    pushed = ModelWorkspace(tmp_path / "later/models/record.json").read()
    assert (len(pushed.receipts), pushed.active.label) == (2, "candidate.onnx")
    assert (tmp_path / "later/models/active.onnx").read_bytes() == REPLAY_ALL.read_bytes()
