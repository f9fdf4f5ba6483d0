import base64
import json

import pytest
from msgspec.structs import replace

from pybench import Budget, Scenario, assign
from pybench.classroom.marking.checks import mark_submission, open_submission
from pybench.formats.course_files import read_assignment, write_assignment
from pybench.maths.tasks.built_in import DRIFTING_DEVICES
from tests.classroom.learners import assignment, submission
from tests.page.client import Client, typing_in
from tests.page.computers import Tab

V2 = "adaptation-release-v2"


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
    made = client.finish("MakeAssignment", form=form | {"capacity": "4", "learners": "ana\nben"})
    assert client.rows == {}
    given = read_assignment(content(made["file"]))
    assert client.send("OpenAssignment", file=made["file"], learner=" BEN") == "ben"
    controls = client.view["controls"]
    assert controls["scenario"] == {"name": "similar-device-v1", "task_frequency": 1.01}
    assert (controls["seed"], controls["updates"]) == (given.seat("ben").seed, 120)
    assert controls["settings"]["capacity"] == 4


def test_a_wrong_id_or_file_changes_nothing(client, lab):
    assert "not on this assignment" in client.refusal("OpenAssignment", file=lab, learner="eve")
    assert "is a submission" in client.refusal("PreviewAssignment", file=file(submission()))


def test_the_project_stays_on_its_seed_while_the_bench_goes_elsewhere(client, lab):
    client.send("OpenAssignment", file=lab, learner="ana")
    client.set("seed", 5)
    client.send("TrainBaseline")
    assert client.send("ShowProject")["elsewhere"]
    client.send("CompleteRequirement", key="replay")
    assert client.view["controls"]["seed"] == assignment().seat("ana").seed
    assert client.reloaded().send("ShowProject")["progress"] == "2 of 10 done"


def test_self_study_begins_on_the_chosen_seed_and_needs_a_name(client):
    client.set("seed", 5)
    client.send("CompleteRequirement", key="baseline")
    client.send("CompleteRequirement", key="new-only")
    assert "your name" in client.refusal("DownloadSubmission", name=" ")
    saved = client.send("DownloadSubmission", name="Zoë / 3")
    assert saved["name"] == "Zoë-3-submission.json"
    marking = mark_submission(content(saved))
    assert (marking.assignment.status, marking.discrepancies) == ("no assignment", [])
    assert open_submission(content(saved)).project.checkpoints["new-only"].recipe.seed == 5


def test_a_brief_begun_before_the_assignment_was_opened_is_offered(client, lab):
    client.type(cost="early thoughts")
    client.send("OpenAssignment", file=lab, learner="ana")
    (earlier,) = client.send("ShowProject")["earlier_texts"]
    assert (earlier["name"], earlier["text"], client.values("cost")) == (
        "cost",
        "early thoughts",
        [],
    )
    client.type(cost=earlier["text"])
    assert client.send("ShowProject")["earlier_texts"] == []


@pytest.mark.parametrize(("name", "limit"), [("cost", 20_000), ("new_mse", 60), ("code", 50_000)])
def test_text_past_its_limit_is_refused(client, name, limit):
    client.type(**{name: "1" * limit})
    typing = typing_in(client.fields()[name], "1" * (limit + 1))
    assert f"limit is {limit:,}" in client.refusal("SaveEdit", typing=typing)


@pytest.mark.parametrize(("points", "listed"), [(15, True), (0, False)])
def test_the_studio_is_on_the_checklist_if_it_earns_points(client, points, listed):
    given = assign(["ana"], weights={"studio": points})
    client.send("OpenAssignment", file=file(write_assignment(given)), learner="ana")
    assert ("studio" in details(client)) == listed


def freeze_replay(client, updates):
    client.set("strategy", "replay")
    client.set("updates", updates)
    client.send("Restart")
    client.adapt()
    client.send("Freeze")


def stated_error(client):
    figures = client.send("ShowProject")["figures"]
    return next(each["recomputed"] for each in figures if each["name"] == "new_mse")


def test_under_a_constraint_the_choice_stays_with_its_run_when_another_is_frozen(client):
    terms = replace(assignment().terms, kind="constraint")
    given = file(write_assignment(replace(assignment(), terms=terms)))
    client.send("OpenAssignment", file=given, learner="ana")
    freeze_replay(client, 200)
    _, first = client.send("ShowProject")["choices"]
    client.type(ships=first)
    before = stated_error(client)
    freeze_replay(client, 190)
    assert stated_error(client) == before != ""
    (second,) = set(client.send("ShowProject")["choices"]) - {"no-adaptation", first}
    client.type(ships=second)
    assert stated_error(client) not in (before, "")


def test_in_self_study_the_choice_does_not_pass_to_a_run_at_another_budget(client):
    client.send("TrainBaseline")
    freeze_replay(client, 200)
    client.type(ships=list(client.send("ShowProject")["choices"])[-1])
    assert "eligible" in details(client)["choice"]
    freeze_replay(client, 190)
    assert ("no longer" in details(client)["choice"], stated_error(client)) == (True, "")


def test_an_open_case_is_sent_without_its_answer(client):
    shown = json.dumps(client.send("ShowProject")["transfer"])
    assert '"answer"' not in shown
    assert '"explanation"' not in shown


def details(client):
    return {each["key"]: each["detail"] for each in client.send("ShowProject")["requirements"]}


def test_self_study_on_a_chain_keeps_the_chosen_rule_and_says_where_a_baseline_came_from(client):
    client.set("scenario", DRIFTING_DEVICES)
    client.set("rule", V2)
    client.send("CompleteRequirement", key="baseline")
    assert client.view["controls"]["rule"] == V2
    client.adapt()
    client.release()
    client.send("NextDevice")
    assert "when link 1 ended" in details(client)["baseline"]


def test_a_checkpoint_that_was_frozen_under_the_other_rule_can_be_released():
    tab, given = Tab(), assign(["ana"], scenario=Scenario.named(DRIFTING_DEVICES))
    tab.enrol(file(write_assignment(given)), "ana")
    tab.send("CompleteRequirement", key="replay")
    tab.set("rule", V2)
    tab.send("TrainBaseline")
    tab.send("Freeze")
    tab.type(ships="replay")
    tab.send("CompleteRequirement", key="recorded")
    assert "is the active model" in details(tab)["recorded"]


def test_a_corrected_budget_reaches_the_bench_and_the_same_one_changes_nothing(client, lab):
    terms = replace(assignment().terms, budget=Budget(100, 16, 2))
    corrected = file(write_assignment(replace(assignment(), terms=terms)))
    for given in (lab, corrected):
        client.send("OpenAssignment", file=given, learner="ana")
    client.adapt()
    assert details(client)["new-only"].startswith("Run 1 is matched")
    client.set("capacity", 3)
    client.send("OpenAssignment", file=corrected, learner="ana")
    assert client.view["controls"]["settings"]["capacity"] == 3


def test_runs_of_a_strategy_outside_the_project_are_said_not_to_count():
    tab = Tab()
    tab.set("strategy", "ewc")
    tab.send("TrainBaseline")
    assert "EWC" not in tab.send("ShowProject")["words"]["runs"]
    tab.adapt()
    tab.release()
    assert "runs of EWC" in tab.send("ShowProject")["words"]["runs"]
    tab.type(ships="ewc")
    assert "not one of this project’s" in details(tab)["choice"]


def test_the_table_says_what_a_strategy_keeps_in_place_of_examples(client):
    given = assign(["ana"], updates=20, strategies=["anchor"])
    client.send("OpenAssignment", file=file(write_assignment(given)), learner="ana")
    for key in given.terms.strategies:
        client.send("CompleteRequirement", key=key)
    assert client.send("ShowProject")["keeps"] == ["nothing", "the baseline (13 numbers)"]


def test_an_assignment_without_a_brief_claims_no_text(client):
    weights = dict.fromkeys(("evidence", "retention", "cost", "limits"), 0)
    given = assign(["ana"], updates=20, weights=weights)
    client.send("OpenAssignment", file=file(write_assignment(given)), learner="ana")
    assert "no brief" in details(client)["brief"]
