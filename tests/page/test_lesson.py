"""The calculator and the numbers in the lesson's text."""

import json
import re
from pathlib import Path

from tests.page.client import Client

STATIC = Path(__file__).parents[2] / "static"


def test_the_calculator_records_nothing():
    client = Client()
    typed = {
        "baseline_old": "0,12",
        "baseline_new": "0.8",
        "candidate_old": "0.14",
        "candidate_new": "0.79",
    }
    reply = client.reply("Calculate", **typed)
    assert (reply["answer"]["eligible"], reply["save"]) == (True, [])
    assert "from 0" in client.refusal("Calculate", **typed | {"baseline_old": "-1"})


def test_every_placeholder_in_the_lesson_has_a_value():
    client = Client()
    text = "".join(path.read_text(encoding="utf-8") for path in (STATIC / "lesson").iterdir())
    used = set(re.findall(r"\{(\w+)\}", text))
    assert len(used) > 10
    assert used <= client.send("StateFacts")["terms"].keys()


def lesson_file(name):
    return (STATIC / f"lesson/{name}.json").read_text(encoding="utf-8")


def test_the_lesson_uses_exactly_the_terms_of_the_glossary():
    text = "".join(map(lesson_file, ("guide", "chapters", "reference")))
    used = {name.lower() for name in re.findall(r"\[\[(?:[\w ]+\|)?([\w ]+)\]\]", text)}
    assert used == json.loads(lesson_file("glossary")).keys()


def test_every_step_names_a_part_of_the_reference():
    chapters = json.loads(lesson_file("chapters"))
    steps = json.loads(lesson_file("guide")) + [step for each in chapters for step in each["steps"]]
    assert {step["reference"] for step in steps} == json.loads(lesson_file("reference")).keys()
