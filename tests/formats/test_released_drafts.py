"""What was typed in a released bench shows as it did there, and merges as edits do.

7237dba saved both of Ana's submissions. At home she made two visits, and had a second tab open.
She went on from there both at home and at school, where she also reset her code to the starter.
"""

import json

import pytest

from pybench import assign, write_assignment
from pybench.classroom.marking.checks import mark_submission
from pybench.formats.workspace_files import read_workspace_file
from tests.classroom.learners import altered, of_kind
from tests.page.client import Client
from tests.page.computers import Tab, as_file, content
from tests.released.browser_store import stored_workspaces
from tests.released.pinned import FORMATS, RELEASED

HOME, SCHOOL = ((RELEASED / f"drafts-{name}.json").read_bytes() for name in ("home", "school"))


def opened(*files):
    tab = Tab()
    for data in files:
        assert tab.open(as_file(data))["findings"] == []
    return tab


def assert_shows(client, entries):
    """`entries` hold one draft of the decision, and at most one of the code."""
    (decision,) = (each["decision"] for each in entries if each["kind"] == "decision-draft")
    typed = {"ships": decision["ships"], **decision["figures"], **decision["brief"]}
    typed |= {f"question_{n}": text for n, text in enumerate(decision.get("answers", ()), 1)}
    typed.update(("code", each["code"]) for each in entries if each["kind"] == "studio-draft")
    shown = {name: client.values(name) for name in typed}
    assert shown == {name: [text] if text else [] for name, text in typed.items()}


@pytest.mark.parametrize(
    "path",
    [
        FORMATS / "submission-v1.json",
        FORMATS / "submission-v2-homework.json",
        RELEASED / "class" / "complete.json",
    ],
    ids=lambda path: path.name,
)
def test_a_submission_shows_all_that_was_typed_also_when_it_is_saved_again(path):
    again = opened(content(opened(path.read_bytes()).submit()))
    assert_shows(again, json.loads(path.read_bytes())["entries"])
    assert again.open(as_file(path.read_bytes()))["summary"].startswith("Nothing new")


@pytest.mark.parametrize(("release", "owner"), [("5ab45f5", "ana"), ("7237dba", "Zoë")])
def test_a_browser_store_shows_all_that_was_typed_and_takes_further_edits(release, owner):
    stored, client = stored_workspaces(release)[owner], Client()
    answers = {"kind": "guide-answers", "preferences": stored, "id": "0"}
    rows = [*stored["rows"], json.dumps(answers | {"time": "1970-01-01T00:00:00.000Z"})]
    assert client.send("Restore", rows=rows, controls="") == 0
    assert_shows(client, [json.loads(row) for row in stored["rows"]])
    guide = {tuple(s["field"][1:]): s["versions"] for s in client.send("ShowGuideAnswers")}
    predictions = stored.get("predictions", {})
    assert len(guide) == len(predictions) + len(stored.get("secondAnswers", ()))
    for step, outcome in predictions.items():
        assert guide[step, "prediction"][0]["value"] == outcome

    client.type(cost="Changed.")
    client.send("Restore", rows=[*rows, *client.rows.values()], controls="")
    assert client.values("cost") == ["Changed."]


def test_of_several_drafts_the_one_that_counted_shows_and_the_others_are_offered():
    tab = opened(HOME)
    shown = [tab.values(name) for name in ("ships", "cost", "limits", "code", "prediction")]
    assert shown == [["replay"], ["At home."], [], ["# second visit\n"], ["eligible"]]
    earlier = {each["text"] for each in tab.send("ShowProject")["earlier_texts"]}
    assert earlier == {"From another tab.", "First visit.", "Deleted later."}
    assert len(tab.send("ListDrafts")) == 2
    assert mark_submission(HOME).findings == []


@pytest.mark.parametrize("files", [(HOME, SCHOOL), (SCHOOL, HOME)], ids=["home", "school"])
def test_two_released_copies_conflict_only_where_both_were_changed(files):
    tab = opened(*files)
    assert tab.values("cost") == ["At home.", "At school."]
    assert tab.values("prediction") == ["eligible", "worse"]
    assert [tab.values(name) for name in ("ships", "second", "code")] == [["replay"], ["shown"], []]


def test_every_computer_derives_the_same_edits():
    assert read_workspace_file(HOME).entries == read_workspace_file(HOME).entries


def test_a_new_assignment_with_a_released_ones_title_and_seed_takes_none_of_its_work():
    tab = opened((RELEASED / "class" / "complete.json").read_bytes())
    before = tab.send("ShowProject")
    tab.enrol(as_file(write_assignment(assign(["ana"], title="Lab 3"))), "ana")
    project = tab.send("ShowProject")
    assert project["enrolled"]["seed"] == before["enrolled"]["seed"]
    assert [each["key"] for each in project["requirements"] if each["met"]] == ["baseline"]
    tab.send("ReturnToAssignment", enrolment=before["enrolled"]["id"])
    assert tab.send("ShowProject")["requirements"] == before["requirements"]


def test_released_assignments_with_one_title_are_told_apart_by_their_task():
    def add_another_task(fields):
        (first,) = of_kind(fields, "enrolment")
        terms = first["terms"] | {"scenario": {"name": "two-devices-v1", "task_frequency": 2.5}}
        fields["entries"].append(
            first | {"id": "b", "terms": terms, "time": "2099-01-01T00:00:00Z"}
        )

    tab = opened(altered(HOME, add_another_task))
    tab.type(cost="Week 2.")
    (other,) = tab.send("ShowProject")["enrolled"]["others"]
    tab.send("ReturnToAssignment", enrolment=other["id"])
    assert tab.values("cost") == ["At home."]
