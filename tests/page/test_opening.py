"""A learner's work stays theirs, and comes back whole."""

import json
from functools import cache

import pytest
from msgspec.structs import replace

from pybench import Workspace, open_workspace, write_workspace
from pybench.classroom.marking.checks import mark_submission
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.project import Project
from pybench.classroom.project.transfer import KINDS, generate
from pybench.formats.course_files import write_assignment, write_submission
from pybench.studio.records import CheckOutcome, StudioResult, code_digest
from pybench.studio.source import starter
from tests.classroom.learners import (
    BRIEF,
    altered,
    assignment,
    finished,
    wrong_answer,
)
from tests.page.client import typing_in, untouched, upload
from tests.page.computers import Computer, Tab, as_file, content
from tests.reference import REFERENCE

SOLUTION = "# all four functions"
FORMATS = REFERENCE.parent / "formats"


@cache
def lab():
    terms = replace(assignment().terms, budget=Budget(updates=300))
    return replace(assignment(), terms=terms)


def enrolled(learner="ana", hours_off=0):
    tab = Tab(Computer(hours_off))
    tab.enrol(as_file(write_assignment(lab())), learner)
    return tab


def run_checks(tab, code, status):
    tab.type(code=code)
    checks = (CheckOutcome("check", "predict", "A check", status),) * 19
    with tab.computer.clock():
        tab.session.workspace.store.add(StudioResult(code_digest(code), checks, ended=True))


@cache
def handed_in(learner="ana"):
    """A finished submission, with 19 of 19 in the studio."""
    tab = Tab()
    tab.open(as_file(write_submission(Project(finished(learner, given=lab())))))
    run_checks(tab, SOLUTION, "passed")
    return tab.submit()


def assert_finished(tab, learner="ana"):
    project = tab.send("ShowProject")
    assert (project["enrolled"]["learner"], project["progress"]) == (learner, "9 of 10 done")
    assert tab.values("cost") == [BRIEF.cost]
    assert "19 of 19" in project["studio"]
    assert tab.values("code") == [SOLUTION]
    assert (tab.bench["active_is"], project["elsewhere"]) == ("candidate", False)


def test_a_classmates_submission_opens_as_a_workspace_of_its_own():
    ana = enrolled()
    ana.type(cost="Mine.")
    hers, rows = ana.stored, list(ana.stored.rows)
    assert ana.open(handed_in("Ben Okafor"))["owner"] == "Ben Okafor"
    assert_finished(ana, "Ben Okafor")
    assert hers.rows == rows

    ana.enter(hers)
    ana.open(handed_in("Ben Okafor"))
    assert len(ana.computer.workspaces) == 2
    ana.enter(hers)
    assert ana.submit()["name"].startswith("ana-")


def test_merging_a_classmates_work_brings_experiments_and_nothing_that_speaks_for_them():
    ben = enrolled("Ben Okafor")
    his = ben.stored
    ben.open(handed_in("ana"))
    hers = ben.stored
    ben.enter(his)
    assert ben.send("PreviewMerge", rows=hers.rows)
    assert "another learner" in ben.refusal("MergeWorkspace", own=True)
    assert "1 experiment" in ben.merge(hers, own=False)["summary"]
    project = ben.send("ShowProject")
    assert (project["enrolled"]["learner"], ben.stored.owner) == ("Ben Okafor", "Ben Okafor")
    assert (project["studio"], project["earlier_texts"]) == ("not started", [])
    assert project["progress"] == "1 of 10 done"


def test_a_classmate_who_opens_the_assignment_gets_a_workspace_of_their_own():
    tab, file = enrolled(), as_file(write_assignment(lab()))
    hers = tab.stored
    assert "another learner" in tab.refusal("OpenAssignment", file=file, learner="Zoë")
    tab.enrol(file, "zoë")
    assert (tab.stored.owner, len(tab.view["experiments"])) == ("Zoë", 1)
    tab.enrol(file, "ANA")
    assert tab.stored is hers


def test_copies_of_one_starting_file_under_two_names_are_not_merged_unasked():
    teacher = Tab()
    teacher.send("TrainBaseline")
    ana, ben = Tab(), Tab()
    for tab, name in ((ana, "Ana"), (ben, "Ben")):
        tab.open(teacher.export())
        tab.stored.owner = name
        tab.send("Freeze")
    hers = ana.stored
    assert ana.open(ben.export()) == {
        "outcome": "unclear",
        "name": "Ben",
        "here": True,
        "stored": [],
    }
    ana.open(ben.export(), is_mine=lambda _: False)
    assert (ana.stored is hers, hers.owner) == (False, "Ana")


def test_having_merged_someones_experiments_does_not_make_their_file_ones_own():
    tab = Tab()
    tab.send("TrainBaseline")
    theirs, file = tab.stored, tab.export()
    tab.go(None)
    tab.merge(theirs, own=False)
    tab.computer.workspaces.remove(theirs)
    assert tab.open(file)["outcome"] == "unclear"


def test_an_export_brings_back_the_name_the_place_and_the_release():
    tab = Tab()
    tab.stored.owner, tab.stored.preferences = "Ana", {"guideStep": 9}
    tab.set("strategy", "replay")
    tab.set("updates", 300)
    tab.send("TrainBaseline")
    tab.adapt()
    tab.release()
    tab.send("ImportBaseline", file=upload(REFERENCE / "baseline.json"))
    cleared = Tab()
    assert cleared.open(tab.export())["in_file"]
    assert vars(cleared.stored) | {"controls": ""} == vars(tab.stored) | {"controls": ""}
    assert (cleared.bench["active_is"], cleared.view["controls"]["updates"]) == ("candidate", 300)


def test_a_file_that_states_no_identity_opens_on_its_own_once():
    released = as_file(altered(content(handed_in()), lambda fields: fields.pop("workspace")))
    tab = Tab()
    tab.send("TrainBaseline")
    first = tab.stored
    for _ in range(2):
        tab.enter(first)
        opened = tab.open(released, is_mine=lambda _: False)
    assert (opened["owner"], opened["summary"]) == ("ana", "Nothing new to add.")
    assert (len(tab.computer.workspaces), tab.view["controls"]["updates"]) == (2, 300)
    assert_finished(tab)


def test_a_released_store_knows_its_own_released_export():
    tab = Tab()
    tab.send("TrainBaseline")
    elsewhere = Workspace()
    open_workspace(write_workspace(tab.session.workspace), elsewhere)
    elsewhere.experiments[0].freeze()
    tab.open(as_file(write_workspace(elsewhere)))
    assert (len(tab.computer.workspaces), bool(tab.bench["selection"])) == (1, True)


def test_a_damaged_identity_costs_no_record():
    damaged = altered(content(handed_in()), lambda fields: fields["workspace"].update(id=7))
    tab = Tab()
    assert "workspace.id" in tab.open(as_file(damaged))["findings"][0]
    assert_finished(tab)


def lab_file():
    return as_file(write_assignment(lab()))


def named(name):
    """A workspace with code in it, which is not enrolled."""
    tab = Tab()
    tab.stored.owner = name
    tab.type(code=f"# by {name}")
    return tab


def test_a_learner_is_found_by_their_seat_whatever_their_workspace_is_called():
    tab = named("Ana Silva")
    hers = tab.stored
    tab.enrol(lab_file(), "ana", is_mine=lambda _: True)
    tab.enrol(lab_file(), "Zoë")
    tab.stored.owner = "ana"
    tab.enrol(lab_file(), "ana")
    assert (tab.stored is hers, hers.owner) == (True, "Ana Silva")
    assert tab.values("code") == ["# by Ana Silva"]


@pytest.mark.parametrize("name", ["Ana Silva", "Ben Okafor", ""])
def test_nobody_is_enrolled_unasked_into_work_that_has_no_learner_id(name):
    tab = named(name)
    first = tab.stored
    assert tab.find_workspace(lab_file(), "Ben Okafor")["here"]
    tab.enrol(lab_file(), "Ben Okafor", is_mine=lambda _: False)
    assert b"# by" not in content(tab.submit())
    assert tab.find_workspace(lab_file(), "ana")["stored"] == ["0"]
    tab.enrol(lab_file(), "ana", is_mine=lambda each: each is first)
    assert tab.values("code") == [f"# by {name}"]


def test_after_a_change_of_name_ones_own_file_is_asked_about_unless_both_are_enrolled():
    tab = named("Ben")
    his, before = tab.stored, tab.export()
    his.owner = "Ben Okafor"
    assert tab.open(before)["outcome"] == "unclear"
    assert tab.open(before, is_mine=lambda _: True)["owner"] == "Ben Okafor"
    tab.enrol(lab_file(), "Ben Okafor", is_mine=lambda _: True)
    after, his.owner = tab.export(), "B. O."
    assert tab.open(after)["outcome"] == "opened"
    assert tab.computer.workspaces == [his]


def second_week():
    """Under the same title, and even with the same seeds."""
    return as_file(write_assignment(replace(lab(), terms=replace(lab().terms, id="week-2"))))


def test_two_assignments_with_one_title_have_two_briefs_and_each_leads_to_the_other():
    tab = enrolled()
    tab.type(cost="Week 1.")
    tab.enrol(second_week(), "ana")
    assert tab.values("cost") == []
    tab.type(cost="Week 2.")
    for brief in ("Week 1.", "Week 2."):
        (other,) = tab.send("ShowProject")["enrolled"]["others"]
        tab.send("ReturnToAssignment", enrolment=other["id"])
        assert tab.reloaded().values("cost") == [brief]


def test_last_weeks_file_opens_last_weeks_project_and_the_two_have_different_names():
    tab, files, titles = enrolled(), {}, set()
    for brief in ("Week 1.", "Week 2."):
        tab.type(cost=brief)
        files[brief] = tab.submit()
        titles.add(tab.send("ShowProject")["enrolled"]["terms"]["title"])
        tab.enrol(second_week(), "ana")
    assert len(titles) == len({file["name"] for file in files.values()}) == 2
    for brief, file in files.items():
        assert "now open" in tab.open(file)["summary"]
        assert (tab.values("cost"), tab.send("ShowProject")["elsewhere"]) == ([brief], False)
    assert "now open" not in tab.open(file)["summary"]


def test_a_second_assignment_with_the_same_seed_has_its_own_runs_and_attempts():
    first, kind = lab().seat("ana").seed, next(iter(KINDS))
    tab, third = Tab(), replace(lab(), terms=replace(lab().terms, id="week-3"))
    tab.open(handed_in())
    for file in (second_week(), as_file(write_assignment(third))):
        tab.enrol(file, "ana")
        assert tab.send("ShowProject")["progress"] == "1 of 10 done"
        tab.send("AnswerTransfer", kind=kind, variant=0, typed=generate(first, kind).answer)
        tab.type(ships="no-adaptation")
        for key in ("no-adaptation", "recorded"):
            tab.send("CompleteRequirement", key=key)
        marking = mark_submission(content(tab.submit()))
        assert (marking.findings, marking.recomputed.transfer.answered) == ([], 1)
    tab.enrol(lab_file(), "ana")
    assert_finished(tab)


def test_if_two_copies_have_different_assignments_open_the_learner_chooses():
    home, school = enrolled(), enrolled()
    school.enrol(second_week(), "ana")
    assert "open assignment" in home.open(school.export())["summary"]
    shown = home.send("ShowProject")["enrolled"]
    assert (shown["in_conflict"], len(shown["others"])) == (True, 1)
    home.send("ReturnToAssignment", enrolment=shown["id"])
    assert home.send("ShowProject")["enrolled"] == shown | {"in_conflict": False}


@pytest.mark.parametrize("finished_here", [False, True])
def test_what_was_not_touched_on_a_second_computer_changes_nothing(finished_here):
    tab = enrolled(hours_off=24)
    tab.send("StartStudioChecks", code=starter())
    tab.send("CompleteRequirement", key="no-adaptation")
    file = handed_in()
    if finished_here:
        file, tab = tab.export(), Tab()
        tab.open(handed_in())
    assert "differ" not in tab.open(file)["summary"]
    assert len(tab.computer.workspaces) == 1
    assert_finished(tab)
    assert mark_submission(content(tab.submit())).discrepancies == []


@pytest.mark.parametrize("hours_off", [-24, 24])
def test_a_stray_click_stands_beside_a_released_choice_until_the_learner_keeps_one(hours_off):
    tab = enrolled(hours_off=hours_off)
    tab.type(ships="no-adaptation", cost="A first thought.", code="# a longer experiment" * 9)
    summary = tab.open(handed_in())["summary"]
    assert "a decision" in summary
    assert "studio code" in summary
    assert tab.values("ships") == ["no-adaptation", "replay"]
    project = tab.send("ShowProject")
    doubled = [r["key"] for r in project["requirements"] if "version" in r["detail"]]
    assert doubled == ["choice", "brief", "studio"]
    report = content(tab.send("DownloadOwnReport", name="")).decode()
    assert "A first thought." in report
    assert BRIEF.cost in report

    tab.type(ships="replay", cost=BRIEF.cost, code=SOLUTION)
    assert_finished(tab)
    assert [each["text"] for each in tab.send("ShowProject")["earlier_texts"]] == [
        "A first thought."
    ]


@pytest.mark.parametrize(("right", "marks"), [(True, 9), (False, 8)])
def test_a_case_answered_on_two_computers_is_no_finding(right, marks):
    tab, kind = enrolled(hours_off=24), list(KINDS)[1]
    case = generate(lab().seat("ana").seed, kind)
    typed = case.answer if right else wrong_answer(case)
    tab.send("AnswerTransfer", kind=kind, variant=0, typed=typed)
    tab.open(handed_in())
    marking = mark_submission(content(tab.submit()))
    assert (marking.findings, marking.recomputed.transfer.right_first) == ([], marks)


def test_a_choice_in_one_copy_and_a_brief_in_the_other_both_count():
    home, school = enrolled(), enrolled(hours_off=24)
    home.type(cost="Little.")
    school.type(ships="replay")
    home.open(school.export())
    assert (home.values("ships"), home.values("cost")) == (["replay"], ["Little."])


def test_a_brief_cleared_on_a_clock_that_is_behind_stays_cleared():
    home, school = Tab(), Tab(Computer(hours_off=-24))
    for tab in (home, school):
        tab.open(handed_in())
    school.type(cost="")
    assert home.open(school.export())["in_file"]
    assert home.open(handed_in())["summary"] == "Nothing new to add."
    assert home.values("cost") == [""]


def test_guide_answers_are_rows_that_outlast_ones_own_file_and_a_second_tab():
    one = Tab()
    two = Tab(one.computer, one.stored)

    def predict(tab, step):
        tab.send("SaveEdit", typing=typing_in(untouched("guide", step, "prediction"), "old"))

    predict(one, "a")
    early = one.export()
    predict(one, "b")
    predict(two, "c")
    assert not one.open(early)["in_file"]
    assert len(one.stored.rows) == 3
    assert [each["field"][1] for each in one.send("ShowGuideAnswers")] == ["a", "b", "c"]


def test_a_brief_from_another_tab_reaches_a_submission_saved_in_mid_training():
    one = enrolled()
    one.send("Train", resume=False)
    two = Tab(one.computer, one.stored)
    two.type(cost="Typed meanwhile.")
    one.send("ShowProject")
    assert one.step("Train", 5)
    assert b"Typed meanwhile." in content(one.submit())


@pytest.mark.parametrize(("updates", "steps"), [(0, 0), (30, 0), (30, 2)])
def test_a_paused_run_is_continued_after_a_reload(updates, steps):
    tab = Tab()
    tab.send("TrainBaseline")
    tab.send("Train", resume=False)
    if updates:
        tab.step("Train", updates)
    tab.cancel("Train")
    for _ in range(steps):
        tab.send("Step")
    again = tab.reloaded()
    assert (again.bench["remaining"], again.bench["interrupted"]) == (200 - updates - steps, False)
    again.send("Train", resume=True)
    again.step("Train", 150)
    again.step("Train", 150)
    assert again.bench["candidate"]["digest"] == Workspace().train_baseline().adapt(200).digest
    assert again.reloaded().bench["remaining"] == 0


def test_a_workspace_with_an_owner_carries_its_identity_through_a_file():
    workspace, empty, named = Workspace(owner="Zoë"), Workspace(), Workspace(owner="Ben")
    workspace.train_baseline()
    for into in (empty, named):
        assert open_workspace(write_workspace(workspace), into).added == len(workspace.store)
    assert (empty.id, empty.owner, named.owner) == (workspace.id, "Zoë", "Ben")


def identify(data, name, whole=True):
    reply = Tab().reply("IdentifyFile", file=as_file(data, name), whole=whole)
    return reply["answer"] or reply["error"]


@pytest.mark.parametrize(
    "kind", ["workspace", "submission", "assignment", "receipt", "suite", "manifest", "checkpoint"]
)
def test_open_knows_each_format_however_it_was_saved_or_named(kind):
    (path,) = FORMATS.glob(f"*{kind}-v1.json")
    reordered = json.dumps(json.loads(path.read_bytes()), sort_keys=True)
    for data in (path.read_bytes(), reordered.encode("utf-16"), reordered.encode("utf-8-sig")):
        assert identify(data, "download (1).txt") == kind


@pytest.mark.parametrize(
    ("data", "name", "said"),
    [
        (b"def predict(): ...", "Solution.PY", "code"),
        (b"My cases\r\nX;Y;Device\r\n1;2;old", "cases.csv", "table"),
        (b"PK\x03\x04 ana_1_2_submission.json", "class.zip", "marking"),
        ((REFERENCE / "replay-saved-as/torch-state-dict.npz").read_bytes(), "a.zip", "checkpoint"),
        (b"<!DOCTYPE html><title>Report", "ana.html", "printable report"),
        (b'{"format": "pybench-future"}', "a.json", "does not know the format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_open_knows_files_that_name_no_format(data, name, said):
    assert said in identify(data, name)


def test_open_knows_a_large_workspace_by_its_start():
    assert identify(b'{"entries": [{"format": "pybench-receipt"', "a.json", False) == "workspace"


def test_a_large_file_and_its_rows_cross_in_parts(monkeypatch):
    file, tab = handed_in(), Tab()
    monkeypatch.setattr("pybench.page.protocol.MAX_ROW_CHARACTERS", 5000)
    message = json.dumps({"type": "OpenWorkspace", "file": file})
    tab.send("StagePart", text="from a message that was given up", first=True)
    tab.send("StagePart", text=message[:999], first=True)
    tab.send("StagePart", text=message[999:], first=False)
    assert tab.reply("RunStaged")["more"]
    assert not tab.session.staged
    while tab.reply("TakeRows")["more"]:
        pass
    rows, again = tab.stored.rows, Tab()
    assert [json.loads(row) for row in rows] == json.loads(content(file))["entries"]
    assert again.send("Restore", rows=rows, controls="") == 0
    assert_finished(again)
