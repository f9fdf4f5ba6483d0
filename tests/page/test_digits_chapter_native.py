"""The chapter "A real model" against its models: each step ends as its text says."""

import re
import shlex
import shutil

from pybench.cli import main
from tests.page.client import upload
from tests.page.model_client import DIGITS, ModelClient, gate_files
from tests.page.test_guide import CHAPTERS

*ASKED, LAST = CHAPTERS["real-model"]


class Learner(ModelClient):
    def observe(self, step):
        return self.send(
            "ObserveDigits",
            step=step["id"],
            topic=step["digits"]["topic"],
            files=gate_files(step["digits"]["candidate"]),
            contract=upload(DIGITS / "contract.toml"),
        )

    def do(self, step):
        before = self.observe(step)
        assert (before["state"]["seen"], before["broken"]) == (None, [])
        self.experiment = before["experiment"]
        self.gate(gate_files(step["digits"]["candidate"]), before["form"])
        return self.observe(step)


def test_each_step_ends_as_its_text_says():
    learner = Learner()
    found = [learner.do(step) for step in ASKED]
    seen = [each["state"]["seen"] for each in found]
    assert [each["outcome"] for each in seen] == [step["question"]["usual"] for step in ASKED]
    assert [each["flips"] for each in found] == [137, 12, 4]
    assert re.findall(r"\d+", seen[0]["numbers"][1]) == ["205", "27", "347"]
    assert re.findall(r"\d+", " ".join(seen[1]["numbers"])) == ["18", "23", "350", "12", "7"]
    assert [bar["passed"] for bar in found[1]["bench"]["result"]["bars"]] == [True, False, True]
    assert len(learner.send("ShowModels", experiment=None)["experiments"]) == 1


def test_the_broken_digits_are_drawn_from_their_own_lines():
    lines = (DIGITS / "cases.csv").read_text().splitlines()
    shown = Learner().do(ASKED[1])
    rows = shown["bench"]["result"]["worse"][0]["rows"]
    assert len(rows) == 12
    for (line, *_, read_as), digit in zip(rows, shown["broken"], strict=True):
        _, label, *pixels = lines[int(line) - 1].split(",")
        assert digit == {
            "pixels": [int(p) / 16 for p in pixels],
            "label": label,
            "read_as": read_as,
        }
    assert "".join(each["label"] for each in shown["examples"]["new"]) == "0123456789"


def test_an_earlier_step_can_be_done_after_a_release():
    learner = Learner()
    learner.do(ASKED[2])
    learner.freeze()
    assert learner.try_release(gate_files("replay-all.onnx")) is None
    assert learner.do(ASKED[0])["flips"] == 137
    assert learner.observe(ASKED[2])["bench"]["active_is"] == "candidate"


def test_the_last_steps_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("baseline.onnx", "cases.csv"):
        shutil.copy(DIGITS / name, name)
    shutil.copy(DIGITS / "replay-all.onnx", "candidate.onnx")
    assert [main(shlex.split(line)[1:]) for line in LAST["commands"][1:]] == [0, 0]
