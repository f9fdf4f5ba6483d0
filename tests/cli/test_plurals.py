"""Output never counts one of something in the plural, as in "1 values"."""

import json
import re

from pybench.cli import main
from tests.page.client import Client

ONE_THINGS = re.compile(
    r"(?<![\w.,−-])(?<!to )1 (?:(?:new|old|more|planned|retained|stored|significant) )?"
    r"(?!is\b|was\b|has\b|as\b|holds\b|gives\b|fails\b)[a-z]+[^\Wsu]s\b"
)
ONES = "--updates 1 --capacity 1"


def test_commands_count_one_in_the_singular(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ones.txt").write_text("[" + "1e-7, " * 12 + "1e-7]")
    for command in (
        f"run --out . {ONES}",
        "gate baseline.json ones.txt",
        "verify replay.receipt.json --reproduce",
        "sweep --out s.csv --seeds 1 --updates 1 --strategies replay --capacities 1",
        "suite --out one.json --cells 1",
        "gate baseline.json replay.json --suite one.json",
        "assign --learners ana --out lab.json",
    ):
        assert main(command.split()) in (0, 1)
    said = capsys.readouterr().out
    assert "1 learner " in said
    assert ONE_THINGS.findall(said) == []


def test_the_page_counts_one_in_the_singular():
    client = Client()
    for name, text in (("strategy", "replay"), ("capacity", 1), ("updates", 1)):
        client.set(name, text)
    client.send("TrainBaseline")
    client.adapt()
    client.send("Freeze")
    shown = json.dumps(client.view, ensure_ascii=False)
    assert "1 training step" in shown
    assert ONE_THINGS.findall(shown) == []
