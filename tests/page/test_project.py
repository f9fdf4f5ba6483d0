import base64
import json

import pytest

from pybench.classroom.marking.checks import mark_submission
from pybench.files.assignments import read_assignment, write_assignment
from tests.classroom.learners import assignment, submission
from tests.page.client import Client


def file(data, name="a.json"):
    return {"name": name, "data": base64.b64encode(data).decode()}


def content(download):
    return base64.b64decode(download["data"])


@pytest.fixture
def client():
    return Client()


@pytest.fixture
def lab():
    return file(write_assignment(assignment()))


def test_an_assignment_sets_the_seed_scenario_and_budget_of_the_bench(client):
    form = {"scenario": "similar-device-v1", "task_frequency": "1,01", "updates": "120"}
    client.send("BeginAssignment", form=form | {"capacity": "4", "learners": "ana\nben"})
    while not (made := client.send("StepAssignment")["made"]):
        pass
    assert client.rows == {}
    given = read_assignment(content(made["file"]))
    assert client.send("OpenAssignment", file=made["file"], learner=" BEN") == "ben"
    controls = client.view["controls"]
    assert controls["scenario"] == {"name": "similar-device-v1", "task_frequency": 1.01}
    assert (controls["seed"], controls["updates"]) == (given.seat("ben").seed, 120)
    assert controls["settings"]["capacity"] == 4


def test_a_wrong_id_or_file_changes_nothing(client, lab):
    assert "not on this assignment" in client.refusal("OpenAssignment", file=lab, learner="eve")
    assert "is a submission" in client.refusal("ReadAssignment", file=file(submission()))


def test_the_project_stays_on_its_seed_while_the_bench_goes_elsewhere(client, lab):
    client.send("OpenAssignment", file=lab, learner="ana")
    client.set("seed", 5)
    client.send("TrainBaseline")
    assert client.send("ShowProject")["elsewhere"]
    client.send("CompleteRequirement", key="replay")
    assert client.view["controls"]["seed"] == assignment().seat("ana").seed
    assert client.reloaded().send("ShowProject")["progress"] == "2 of 9 done"


def test_self_study_begins_on_the_chosen_seed_and_needs_a_name(client):
    client.set("seed", 5)
    client.send("CompleteRequirement", key="baseline")
    client.send("CompleteRequirement", key="new-only")
    assert "your name" in client.refusal("DownloadSubmission", name=" ")
    saved = client.send("DownloadSubmission", name="Zoë / 3")
    assert saved["name"] == "Zoë-3-submission.json"
    marking = mark_submission(content(saved))
    assert (marking.assignment.status, marking.discrepancies) == ("no assignment", [])
    assert marking.project.checkpoints["new-only"].recipe.seed == 5


def test_a_brief_begun_before_the_assignment_was_opened_is_offered(client, lab):
    decision = {"brief": {"cost": "early thoughts"}}
    client.send("SaveDecision", project="self-study", decision=decision, edited=None, own=False)
    client.send("OpenAssignment", file=lab, learner="ana")
    project = client.send("ShowProject")
    (draft,) = project["other_drafts"]
    taken = {"decision": draft["decision"], "edited": draft["id"], "own": False}
    client.send("SaveDecision", project=project["key"], **taken)
    project = client.send("ShowProject")
    assert (project["decision"]["brief"]["cost"], project["other_drafts"]) == ("early thoughts", [])


def test_an_open_case_is_sent_without_its_answer(client):
    shown = json.dumps(client.send("ShowProject")["transfer"])
    assert '"answer"' not in shown
    assert '"explanation"' not in shown
