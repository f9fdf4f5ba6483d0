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
from tests.classroom.learners import BRIEF, altered, assignment, finished, wrong_answer
from tests.page.client import upload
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
    tab.send("SaveDraft", draft=None, code=code)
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
    assert (project["enrolled"]["learner"], project["progress"]) == (learner, "9 of 9 done")
    assert project["decision"]["brief"]["cost"] == BRIEF.cost
    assert "19 of 19" in project["studio"]
    assert tab.send("ReadDraft", draft=None)["text"] == SOLUTION
    assert (tab.bench["active_is"], project["elsewhere"]) == ("candidate", False)


def test_a_classmates_submission_opens_as_a_workspace_of_its_own():
    ana = enrolled()
    ana.decide(brief={"cost": "Mine."})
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
    assert ben.send("PreviewMerge", rows=hers.rows)["classmate"]
    assert "another learner" in ben.refusal("MergeWorkspace", own=True)
    assert "1 experiment" in ben.merge(hers, own=False)["summary"]
    project = ben.send("ShowProject")
    assert (project["enrolled"]["learner"], ben.stored.owner) == ("Ben Okafor", "Ben Okafor")
    assert (project["studio"], project["other_drafts"]) == ("not started", [])
    assert project["progress"] == "1 of 9 done"


def test_a_classmate_who_opens_the_assignment_gets_a_workspace_of_their_own():
    tab, file = enrolled(), as_file(write_assignment(lab()))
    hers = tab.stored
    assert "another learner" in tab.refusal("OpenAssignment", file=file, learner="Zoë")
    tab.enrol(file, "zoë")
    assert (tab.stored.owner, len(tab.view["experiments"])) == ("Zoë", 1)
    tab.enrol(file, "ANA")
    assert tab.stored is hers


def test_copies_of_one_starting_file_under_two_names_are_kept_apart():
    teacher = Tab()
    teacher.send("TrainBaseline")
    ana, ben = Tab(), Tab()
    for tab, name in ((ana, "Ana"), (ben, "Ben")):
        tab.open(teacher.export())
        tab.stored.owner = name
        tab.send("Freeze")
    hers = ana.stored
    ana.open(ben.export())
    assert (ana.stored is hers, hers.owner) == (False, "Ana")


def test_an_export_brings_back_the_name_the_place_and_the_release():
    tab = Tab()
    tab.stored.owner, tab.stored.preferences = "Ana", {"guideStep": 9, "predictions": {"a": "b"}}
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
        opened = tab.open(released)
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


def answer_a_case(tab):
    kind = list(KINDS)[1]
    typed = wrong_answer(generate(lab().seat("ana").seed, kind))
    tab.send("AnswerTransfer", kind=kind, variant=0, typed=typed)


CLICKS = {
    "a choice": lambda tab: tab.decide(ships="no-adaptation"),
    "Run checks": lambda tab: run_checks(tab, "# a starter, longer than the code", "not written"),
    "Freeze the control": lambda tab: tab.send("CompleteRequirement", key="no-adaptation"),
}


@pytest.mark.parametrize("click", CLICKS)
@pytest.mark.parametrize("finished_here", [False, True])
def test_finished_work_wins_over_one_click_on_a_clock_that_is_ahead(click, finished_here):
    tab = enrolled(hours_off=24)
    CLICKS[click](tab)
    file = handed_in()
    if finished_here:
        file, tab = tab.export(), Tab()
        tab.open(handed_in())
    assert tab.open(file)["outcome"] == "opened"
    assert len(tab.computer.workspaces) == 1
    assert_finished(tab)
    assert mark_submission(content(tab.submit())).discrepancies == []


def test_a_case_answered_in_both_copies_is_the_learners_choice():
    tab = enrolled()
    answer_a_case(tab)
    held = tab.ids
    conflict = tab.open(handed_in())
    assert (conflict["further"], tab.ids) == ("there", held)
    assert "1 transfer case" in conflict["consequences"][0]
    tab.keep_apart()
    assert_finished(tab)
    assert mark_submission(content(tab.submit())).discrepancies == []


def test_two_briefs_are_the_learners_choice_and_merging_keeps_both():
    tab = enrolled(hours_off=24)
    tab.decide(brief={"cost": "A first thought."})
    assert "brief" in tab.open(handed_in())["consequences"][0]
    tab.merge(own=True)
    assert_finished(tab)
    (other,) = tab.send("ShowProject")["other_drafts"]
    assert other["decision"]["brief"]["cost"] == "A first thought."


def test_a_choice_in_one_copy_and_a_brief_in_the_other_both_count():
    home, school = enrolled(), enrolled(hours_off=24)
    home.decide(brief={"cost": "Little."})
    school.decide(ships="replay")
    home.open(school.export())
    decision = home.send("ShowProject")["decision"]
    assert (decision["ships"], decision["brief"]["cost"]) == ("replay", "Little.")


def second_week():
    return as_file(
        write_assignment(replace(lab(), terms=replace(lab().terms, title="Week 2", id="")))
    )


def test_the_fuller_brief_also_counts_for_an_assignment_that_is_no_longer_open():
    home, school = enrolled(), enrolled(hours_off=24)
    home.decide(brief={"cost": "Eight stored examples."})
    school.decide(brief={"cost": "Hm."})
    school.enrol(second_week(), "ana")
    assert "brief" in home.open(school.export())["consequences"][0]
    home.merge(own=True)
    home.enrol(as_file(write_assignment(lab())), "ana")
    assert home.send("ShowProject")["decision"]["brief"]["cost"] == "Eight stored examples."


def test_the_briefs_of_two_assignments_do_not_conflict():
    home, school = enrolled(), enrolled()
    home.decide(brief={"cost": "Week 1."})
    school.enrol(second_week(), "ana")
    school.decide(brief={"cost": "Week 2."})
    assert home.open(school.export())["outcome"] == "opened"
    assert home.send("ShowProject")["decision"]["brief"]["cost"] == "Week 2."


def test_a_brief_shortened_on_a_clock_that_is_behind_stays_shortened():
    home, school = Tab(), Tab(Computer(hours_off=-24))
    for tab in (home, school):
        tab.open(handed_in())
    school.decide(brief={"cost": "Less."})
    assert home.open(school.export())["in_file"]
    assert home.send("ShowProject")["decision"]["brief"]["cost"] == "Less."
    assert home.open(handed_in())["summary"] == "Nothing new to add."


def test_a_brief_from_another_tab_reaches_a_submission_saved_in_mid_training():
    one = enrolled()
    one.send("Train", resume=False)
    two = Tab(one.computer, one.stored)
    two.decide(brief={"cost": "Typed meanwhile."})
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


def test_of_two_drafts_after_one_good_run_the_one_that_passes_stays():
    tab, other = Tab(), Tab()
    for each in (tab, other):
        each.open(handed_in())
    run_checks(tab, "# tidied", "passed")
    run_checks(other, "# a longer experiment", "failed")
    tab.open(other.export())
    tab.merge(own=True)
    assert tab.send("ReadDraft", draft=None)["text"] == "# tidied"
    assert "19 of 19" in tab.send("ShowProject")["studio"]
