"""The lesson's data against the bench: every step can be done, and ends as its text says."""

import json
import re
from pathlib import Path

import pytest

from tests.page.client import Client, upload

STATIC = Path(__file__).parents[2] / "static"
STORY = json.loads((STATIC / "lesson/guide.json").read_bytes())
CHAPTERS = {c["id"]: c["steps"] for c in json.loads((STATIC / "lesson/chapters.json").read_bytes())}
STEPS = {step["id"]: step for steps in (STORY, *CHAPTERS.values()) for step in steps}
SAMPLES = {
    "forged-scores": ("baseline", "forged-scores"),
    "weak-baseline": ("weak-baseline", "new-only"),
    "grid-tuned": ("baseline", "grid-tuned"),
}


def sample_files(name):
    paths = (STATIC / "samples" / f"{file}.json" for file in SAMPLES[name])
    return dict(zip(("baseline", "candidate"), paths, strict=True))


class Learner(Client):
    def subject(self, name):
        step = STEPS[name]
        subject = {key: step[key] for key in ("goal", "scenario", "rule") if key in step}
        if "sample" in step:
            files = sample_files(step["sample"]).items()
            subject["sample"] = {k: json.loads(f.read_bytes())["parameters"] for k, f in files}
        return subject

    def enter(self, name):
        self.send("EnterStep", subject=self.subject(name))

    def observe(self, name):
        return self.send("ObserveStep", subject=self.subject(name), step=name)

    def beside(self, name):
        """A step's outcome, with the task, models and verdict that the page draws for it."""
        state = self.observe(name)
        assert state["on_bench"], name
        drawn = self.bench | (state["own_run"] or {})
        models = drawn["pictures"]["weights"]
        return state["seen"]["outcome"], self.view["task"], models, drawn["verdict"]

    def open_sample(self, name):
        self.send("OpenSample", **{role: upload(f) for role, f in sample_files(name).items()})

    def do(self, name):
        """Do what the step asks for."""
        step, goal = STEPS[name], STEPS[name]["goal"]
        self.enter(name)
        if "sample" in step:
            self.open_sample(step["sample"])
        elif not self.bench:
            if self.view["terms"]["awaiting"]:
                self.declare()
            self.send("TrainBaseline")
        if "strategy" in goal:
            self.set("strategy", goal["strategy"])
            if not (self.view["blocked"]["adapt"] or self.bench["trace"]["stops"]):
                self.adapt()
        match goal["topic"]:
            case "release":
                self.release()
            case "rollback":
                self.send("RollBack")
            case "renamed":
                self.send("DeclareRenamed")
                self.look()
            case "kept":
                self.send("KeepBaseline", reason="Too little to gain")
            case "stopped-early":
                self.send("TakeUpdate", update=self.bench["trace"]["stops"]["eligible"][0][0])
            case "evaluation":
                if "decisions" in step["show"]:
                    self.release()
                self.evaluate()
            case "changed-contract":
                self.declare("The old probe is only a backup", max_rise="0.5")
            case "changed-receipt":
                self.send("Freeze")
            case "drift" | "reach":
                self.release_while_allowed()

    def evaluate(self):
        self.send("DeclareTestSet")
        self.look()

    def look(self):
        declared = self.send("ShowGuideEvidence")["declared"][-1]["id"]
        look = self.send("BeginLook", declaration=declared)
        self.send("RevealLook", declaration=declared, look=look)

    def release_while_allowed(self):
        while self.bench["verdict"]["eligible"]:
            self.release()
            if self.reply("NextDevice")["error"]:
                return
            self.adapt()
        self.send("Freeze")


def questions(steps):
    return [step["id"] for step in steps if "question" in step]


@pytest.mark.parametrize("chapter", [name for name in CHAPTERS if name != "real-model"])
def test_each_chapter_ends_as_its_text_says(chapter):
    """The chapter on a real model needs a runtime, and has a test file of its own."""
    learner, steps = Learner(), CHAPTERS[chapter]
    assert 3 <= len(questions(steps)) == len(steps) <= 5
    for name in questions(steps):
        assert learner.observe(name)["seen"] is None, name
        learner.do(name)
        state = learner.observe(name)
        assert state["seen"]["outcome"] == STEPS[name]["question"]["usual"], name
        assert state["own_run"] is None, name


def test_the_contract_chapter_keeps_each_steps_finding_after_the_change():
    learner, steps = Learner(), CHAPTERS["contract"]
    for step in steps:
        learner.do(step["id"])
    for step in (*steps, *reversed(steps)):
        learner.enter(step["id"])
        state = learner.observe(step["id"])
        assert (state["on_bench"], state["seen"]["outcome"]) == (True, step["question"]["usual"])
    learner.enter("baseline")
    controls = learner.view["controls"]
    assert (controls["updates"], controls["settings"]["capacity"]) == (200, 8)


def test_going_back_after_the_story_shows_what_each_step_found():
    learner, found = Learner(), {}
    for name in questions(STORY):
        assert learner.observe(name)["seen"] is None, name
        learner.do(name)
        seen = learner.observe(name)["seen"]
        assert seen["outcome"] == STEPS[name]["question"]["usual"], name
        found[name] = seen["numbers"]
    assert {name: learner.observe(name)["seen"]["numbers"] for name in found} == found
    learner.enter("forget")
    assert "New only" in learner.observe("forget")["own_run"]["candidate"]["name"]
    assert "Replay" in learner.bench["candidate"]["name"]


def test_the_bars_of_a_step_are_those_of_its_own_run():
    learner = Learner()
    learner.do("regions")
    bars = learner.send("InspectCandidate", update=None)["regions"]
    learner.do("early")
    run = learner.observe("regions")["seen"]["run"]
    assert learner.send("InspectCandidate", update=None)["regions"] != bars
    assert learner.send("InspectCandidate", update=None, run=run)["regions"] == bars


def test_freezing_the_control_selects_the_baseline():
    learner = Learner()
    learner.do("control")
    assert not learner.observe("control")["seen"]["frozen"]
    learner.send("Freeze")
    assert learner.observe("control")["seen"]["frozen"]
    assert "selects the baseline" in learner.bench["selection"]["summary"]
    assert learner.view["blocked"]["release"]


def test_users_meet_the_spike_until_the_rollback_and_the_receipt_finds_it():
    learner = Learner()
    learner.open_sample("grid-tuned")
    learner.release()
    learner.send("DeclareTestSet")
    declared = learner.send("ShowGuideEvidence")
    assert (declared["active"], learner.observe("spike")["seen"]) == (None, None)
    learner.look()
    wrong = learner.send("ShowGuideEvidence")["active"]["wrong"]["x"]
    assert wrong
    assert wrong == pytest.approx([-0.5] * len(wrong), abs=0.02)
    assert learner.observe("rollback")["seen"] is None
    learner.send("RollBack")
    assert learner.send("ShowGuideEvidence")["active"]["wrong"]["x"] == []
    assert learner.send("ShowGuideEvidence")["tested"]["wrong"]["x"] == wrong
    assert "0.50" in learner.observe("rollback")["seen"]["numbers"][0]


def test_a_renamed_test_set_is_no_first_look():
    learner = Learner()
    learner.open_sample("grid-tuned")
    assert "test set" in learner.refusal("DeclareRenamed")
    assert "test set" in learner.observe("renamed")["unfinished"]
    assert "release" in learner.observe("rollback")["unfinished"]
    learner.evaluate()
    learner.do("renamed")
    first, second = learner.send("ShowGuideEvidence")["declared"]
    assert first["name"] != second["name"]
    assert (first["identity"], first["look"], second["look"]) == (
        second["identity"],
        "first",
        "later",
    )


def test_a_file_exported_beside_a_sample_opens_beside_it():
    learner, elsewhere = Learner(), Learner()
    learner.do("replay")
    learner.do("weak")
    learner.send("SetProfile", identity="1-2-3", owner="Ana", preferences={"mode": "guided"})
    elsewhere.send("OpenWorkspace", file=learner.send("ExportWorkspace"))
    assert elsewhere.beside("weak") == learner.beside("weak")


def test_a_stored_place_keeps_its_step():
    released = [
        "baseline",
        "forget",
        "calculate",
        "control",
        "replay",
        "ship",
        "forged",
        "weak",
        "spike",
        "record",
    ]
    assert [STEPS[name]["bookmark"] for name in released] == list(range(10))
    assert len({step["bookmark"] for step in STORY}) == len(STORY) <= 12


def test_one_update_does_not_answer_a_question_about_a_whole_run():
    learner = Learner()
    learner.do("baseline")
    learner.send("Step")
    state = learner.observe("forget")
    assert state["seen"] is None
    assert re.findall(r"\d+", state["unfinished"]) == ["1", "200"]


def test_the_ratchet_chapter_takes_up_a_chain_that_was_begun_outside_it():
    learner = Learner()
    learner.set("scenario", "drifting-devices-v1")
    learner.set("rule", "adaptation-release-v2")
    learner.send("TrainBaseline")
    learner.send("KeepBaseline", reason="Not yet")
    learner.send("NextDevice")
    learner.send("Freeze")
    assert learner.observe("every-promise")["seen"]["numbers"] == ["Released: 0 of 4"]

    learner.set("rule", "adaptation-release-v1")
    learner.send("TrainBaseline")
    learner.send("KeepBaseline", reason="Not yet")
    learner.send("NextDevice")
    assert not learner.observe("small-step")["on_bench"]
    learner.do("small-step")
    assert learner.observe("small-step")["seen"]["outcome"] == "eligible"


def test_a_sample_opens_once_under_its_own_name_and_task():
    learner = Learner()
    learner.set("scenario", "conflicting-device-v1")
    for name in [*SAMPLES, *SAMPLES]:
        learner.open_sample(name)
    names = [each["name"].partition(" ")[2] for each in learner.view["experiments"]]
    assert len(names) == len(set(names)) == 3
    assert all("Two devices" in name for name in names)


def test_the_learners_own_import_is_no_sample():
    learner = Learner()
    learner.do("baseline")
    learner.send("ImportCandidate", file=upload(sample_files("grid-tuned")["candidate"]))
    learner.evaluate()
    state = learner.observe("spike")
    assert (state["on_bench"], state["exists"], state["seen"]) == (False, False, None)


def test_step_ids_are_unique_and_every_usual_outcome_is_an_option():
    assert len(STEPS) == len(STORY) + sum(map(len, CHAPTERS.values()))
    for name in questions(STEPS.values()):
        assert STEPS[name]["question"]["usual"] in dict(STEPS[name]["question"]["options"])


def test_a_clicker_goes_through_the_three_strategies_and_a_release():
    client, titles = Client(), []
    acts = {
        "train": lambda _: client.send("TrainBaseline"),
        "adapt": lambda _: client.adapt(),
        "freeze": lambda _: client.send("Freeze"),
        "release": lambda _: client.send("Release", receipt=client.bench["selection"]["receipt"]),
        "roll back": lambda _: client.send("RollBack"),
        "choose": lambda act: client.set("strategy", act["strategy"]),
    }
    for _ in range(9):
        act = client.send("NextAct")
        titles.append(act["title"])
        acts[act["kind"]](act)
    assert titles == [
        "Train baseline",
        "Adapt",
        "Choose Replay",
        "Adapt",
        "Freeze selection",
        "Release",
        "Roll back",
        "Choose No adaptation",
        "Choose New only",
    ]
