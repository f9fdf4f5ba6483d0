"""The architecture page's two examples, taken from the page and registered as it says."""

import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pybench.cli import main
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks import SCENARIOS, built_in
from tests.page.client import Client

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/contributing/architecture.md").read_text(encoding="utf-8")
STRATEGY, TASK = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(autouse=True)
def extended(monkeypatch, tmp_path):
    names = vars(built_in) | {"SCENARIOS": {}}
    exec(STRATEGY + TASK, names)
    monkeypatch.setitem(STRATEGIES, "leash", names["Leash"])
    monkeypatch.setitem(SCENARIOS, "bell-v1", names["SCENARIOS"]["bell-v1"])
    monkeypatch.chdir(tmp_path)


def pybench(line):
    assert main(line.split()) == 0


def rows(name):
    return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))


def test_the_commands_take_both():
    pybench("run --scenario bell-v1 --strategies leash --strength 50 --out run")
    pybench("verify run/leash.receipt.json --reproduce")
    receipt = json.loads(Path("run/leash.receipt.json").read_text())
    pairs = zip(receipt["baseline"]["parameters"], receipt["candidate"]["parameters"], strict=True)
    assert max(abs(a - b) for a, b in pairs) == pytest.approx(1 / 50)
    pybench("sweep --scenario bell-v1 --strategies leash --strengths 5 50 --seeds 2 --out runs.csv")
    assert len({row["old_mse"] for row in rows("runs.csv")}) == 4
    pybench("assign --scenario bell-v1 --learners ana --out assignment.json")


def test_both_work_when_pasted_where_the_page_says():
    shutil.copytree(ROOT / "pybench", "pybench", ignore=shutil.ignore_patterns("site"))
    tasks, listed = Path("pybench/maths/tasks/built_in.py"), Path("pybench/maths/strategies")
    tasks.write_bytes(tasks.read_bytes() + TASK.encode())
    (listed / "leash.py").write_bytes(STRATEGY.encode())
    source = (listed / "__init__.py").read_bytes()
    entry = b"from pybench.maths.strategies.leash import Leash\n_FURTHER = (Leash, "
    (listed / "__init__.py").write_bytes(source.replace(b"_FURTHER = (", entry))
    command = ["-m", "pybench", "run", "--scenario=bell-v1", "--strategies=leash", "--out=run"]
    subprocess.run([sys.executable, *command], check=True)
    assert Path("run/leash.receipt.json").is_file()


def test_the_page_takes_both():
    client = Client()
    facts = client.send("StateFacts")
    assert ("leash" in facts["further_strategies"], "bell-v1" in facts["scenarios"]) == (True, True)
    client.send("FollowLink", query="scenario=bell-v1&strategy=leash&strength=50")
    client.send("TrainBaseline")
    client.adapt()
    client.send("Freeze")
    assert "Leash" in client.reloaded().bench["selection"]["summary"]
    assert "strategy=leash" in client.send("MakeLink")


def test_a_stored_submission_keeps_its_marks(monkeypatch):
    Path("in").mkdir()
    Path("in/ana.json").write_bytes(
        (ROOT / "tests/fixtures/formats/submission-v1.json").read_bytes()
    )
    pybench("grade in --out with.csv")
    monkeypatch.delitem(STRATEGIES, "leash")
    pybench("grade in --out without.csv")
    assert rows("with.csv") == rows("without.csv")
