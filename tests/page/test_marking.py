"""Marking through the page's protocol."""

import json
import re
from functools import cache

import pytest
from msgspec.structs import replace

from pybench import assign, grade
from pybench.classroom.project.project import Project
from pybench.formats.course_files import write_assignment, write_submission
from tests.classroom.classes import own_work, zipped
from tests.classroom.learners import assignment, finished
from tests.page.markers import Marker, MarkingStorage, content, upload
from tests.released.browser_store import stored_class
from tests.released.pinned import FORMATS

LAB = write_assignment(assignment())
EXPORT = b"Student,ID,SIS Login ID,Lab 3 (771)\nA,41,ana,\nB,42,Ben Okafor,\n"
FULL = {"evidence": "10", "retention": "10", "cost": "5", "limits": "7,5"}
FIRST = {"ana_41_910_w.json": own_work("ana"), "zoë_43_930_w.json": own_work("Zoë")}


@pytest.fixture
def marker():
    marker = Marker()
    marker.add("submissions.zip", zipped(FIRST))
    return marker


def test_from_a_zip_to_the_downloads_with_the_workspace_left_alone(marker):
    assert marker.add("lab.json", write_assignment(assignment())) == "assignment"
    assert marker.add("export.csv", b"ID,Lab (7)\nana,\n") == "table"
    shown = marker.send("ShowLearner", key="ana")
    assert shown["record"]["brief"][0]["text"].startswith("ana made three runs")
    assert shown["record"]["checkpoints"][0] == ["Strategy", "No adaptation", "New only", "Replay"]
    assert marker.type("ana", FULL, "Clear.")["total"] == "75.5 of 100"

    shown = marker.send("ShowClass")
    assert [row["points"] for row in shown["rows"]] == ["75.5", "", "43", ""]
    assert shown["rows"][0]["by_part"] == ["15", "10", "18", "0", "32.5"]
    overview = shown["overview"]
    assert [band["points"] for band in overview["spread"] if band["learners"]] == ["40–50", "70–80"]
    assert overview["missed"] == [{"title": "Gate arithmetic", "missed": 2, "answered": 2}]

    filled = marker.send("DownloadGradebook", column="Lab (7)", maximum="", name="export.csv")
    assert (filled["name"], content(filled)) == ("export-filled.csv", b"ID,Lab (7)\nana,75.5\n")
    report = content(marker.send("DownloadReport", key="ana"))
    assert b"Clear." in report
    assert marker.zip("feedback")["ana_41_910_feedback.html"] == report
    files = marker.zip("marks")
    assert files["marks-reports/ana.html"] == report
    assert files["marks.csv"] == content(marker.send("DownloadMarks", what="table"))
    assert (marker.rows, marker.view["revision"]) == ({}, 0)


def test_marks_survive_a_reload_and_a_regrade_with_a_late_file(marker):
    for key in ("ana", "zoë"):
        marker.type(key, FULL)
    again = marker.reloaded()
    late = {"ana_LATE_41_990_w.json": own_work("ana", "no-adaptation")}
    again.add("submissions (1).zip", zipped(FIRST | late))
    assert (again.row("zoë")["points"], again.row("zoë")["notes"]) == ("75.5", "")
    row = again.row("ana")
    assert (row["points"], row["late"], row["decision"]) == ("75.5", True, "keep the baseline")
    assert "brief has changed" in row["notes"]

    first, last = again.send("ShowLearner", key="ana")["hand_ins"]
    again.type("ana", {"picked": first["id"]})
    row = again.row("ana")
    assert (row["status"], row["decision"]) == ("marked", "release replay")
    assert again.type("ana", {"picked": last["id"]})["brief_changed"]
    brief = again.send("ShowLearner", key="ana")["brief"]
    assert again.type("ana", {"marked_brief": brief})["findings"] == []


def test_a_damaged_zip_is_refused_alone_and_gets_a_row_among_others(marker):
    damaged = {"Zoë.zip": zipped(FIRST)[:99]}
    assert "damaged" in marker.sort(damaged)["error"]
    marker.drop(damaged | {"lab.json": LAB})
    assert "Zoë.zip may be later" in marker.row("zoë")["notes"]


# Several assignments


@cache
def week(number):
    """An own copy and a class's zip. Every week keeps the default title."""
    own = assign(["ana", "ben"], updates=40, weights={"transfer": 10 * number})
    work = {
        f"{name}_4{at}_9{number}{at}_w.json": write_submission(Project(finished(name, given=own)))
        for at, name in enumerate(own.learners)
    }
    return own, work


def week_files(number):
    own, work = week(number)
    return {f"own{number}.json": write_assignment(own), f"week{number}.zip": zipped(work)}


@pytest.mark.parametrize("names", [["week2.zip"], ["own2.json", "week2.zip"]])
def test_two_assignments_with_one_title_are_two_classes(names):
    marker = Marker()
    marker.drop(week_files(1))
    marker.type("ana", FULL, "Week 1.")
    first = marker.send("ShowClass")
    for name in names:
        marker.add(name, week_files(2)[name])
    assert (marker.opened, marker.values("ana", "cost")) == (week(2)[0].id, [])
    marker.type("ana", {"cost": "1"}, "Week 2.")
    saved = marker.save("typed"), marker.save("table")
    marker.open(week(1)[0].id)
    assert marker.send("ShowClass") == first
    for data in saved:
        assert "another assignment" in marker.refusal("OpenMarks", file=upload("marks", data))


def test_files_for_two_assignments_in_one_drop_are_sorted():
    marker = Marker()
    marker.drop(week_files(1) | week_files(2))
    sorted_names = {
        id: {row["file"]["name"] for row in rows} for id, rows in marker.storage.classes.items()
    }
    assert sorted_names == {week(n)[0].id: set(week_files(n)) for n in (1, 2)}


@pytest.mark.parametrize("with_own_copy", [True, False])
def test_last_weeks_file_in_this_weeks_zip_is_found_and_does_not_displace_this_weeks(with_own_copy):
    (own, work), (_, old) = week(2), week(1)
    marker, stale = Marker(), {"ana_40_999_w.json": old["ana_40_910_w.json"]}
    marker.add("all.zip", zipped(work | stale))
    if with_own_copy:
        marker.add("own.json", write_assignment(own))
    assert marker.row("ana")["file"] == "ana_40_920_w.json"
    assert "latest for this assignment" in marker.row("ana")["notes"]
    marker.type("ana", {"picked": marker.send("ShowLearner", key="ana")["hand_ins"][1]["id"]})
    assert marker.row("ana")["notes"].count("another assignment") == 1


@pytest.mark.parametrize("what", ["typed", "table"])
def test_saved_marks_go_to_their_own_class_whichever_is_open(what):
    first, saved = Marker(), {}
    for number in (1, 2):
        first.drop(week_files(number))
        first.type("ana", FULL)
        download = first.send("DownloadMarks", what=what)
        saved[download["name"]] = content(download)
    for marker, files in ((first, saved), (Marker(), week_files(1) | week_files(2) | saved)):
        names = list(files)
        sorted_to = {
            names[each["at"]]: group["assignment"]["id"]
            for group in marker.sort(files)["answer"]
            for each in group["files"]
        }
        assert [sorted_to[name] for name in saved] == [week(1)[0].id, week(2)[0].id]


@pytest.mark.parametrize("together", [True, False])
def test_a_zip_with_as_many_of_last_weeks_files_goes_to_the_class_that_is_expected(together):
    (own, work), (_, old) = week(2), week(1)
    mixed = {
        "ana_40_999_w.json": old["ana_40_910_w.json"],
        "ben_41_921_w.json": work["ben_41_921_w.json"],
    }
    marker, given = Marker(), {"own2.json": write_assignment(own)}
    marker.drop(week_files(1))
    first = marker.send("ShowClass")
    if not together:
        marker.drop(given)
    marker.drop({"all.zip": zipped(mixed)} | (given if together else {}))
    assert marker.opened == own.id
    assert all(week(n)[0].id[:4] in marker.row("ana")["notes"] for n in (1, 2))
    marker.open(week(1)[0].id)
    assert marker.send("ShowClass") == first


def test_an_own_copy_from_before_a_learner_was_added_does_not_take_them_off_the_list():
    own, marker = week(1)[0], Marker()
    marker.add("own.json", write_assignment(own))
    marker.add("own.json", write_assignment(replace(own, seats=own.seats[:1])))
    assert marker.row("ben")["status"] == "not handed in"


def test_a_file_that_names_no_assignment_needs_an_open_class():
    assert "assignment file first" in Marker().sort({"essay.pdf": b"%PDF"})["error"]


# Two tabs and two markers


def test_a_disputed_mark_is_left_out_of_the_gradebook_for_that_reason(marker):
    marker.add("export.csv", EXPORT)
    second = marker.reloaded()
    marker.type("ana", FULL)
    second.type("ana", {"cost": "1"})
    marker.catch_up()
    notes = marker.send("CheckGradebook", column="Lab 3 (771)", maximum="")["notes"]
    assert any("two versions" in note and "ana" in note for note in notes)


def test_a_tab_that_has_not_seen_some_marks_cannot_erase_them(marker):
    second = marker.reloaded()
    marker.type("ana", FULL, "From the first.")
    second.type("ana", {"cost": "1"})
    again = marker.reloaded()
    assert (again.values("ana", "cost"), again.values("ana", "limits")) == (["1", "5"], ["7,5"])
    assert (again.row("ana")["complete"], again.row("ana")["status"]) == (False, "needs a look")
    assert again.type("ana", {"cost": "5"})["total"] == "75.5 of 100"


@pytest.fixture
def other():
    other = Marker()
    other.drop({"renamed/a.json": own_work("ana"), "renamed/z.json": own_work("Zoë")})
    return other


def test_a_correction_beats_the_mark_that_it_corrected_and_no_comment_is_dropped(marker, other):
    marker.type("ana", FULL | {"studio": "15"})
    other.open_marks(marker.save("typed"))
    marker.type("ana", {"cost": "9", "studio": ""}, "Mine.")
    other.type("ana", {"limits": "10"}, "Theirs.")  # later by the clock, with the stale marks
    for here, there in ((marker, other), (other, marker)):
        assert re.search("differ.*: ana", here.open_marks(there.save("typed")))
        shown = [here.values("ana", name) for name in ("cost", "studio", "limits", "comment")]
        assert shown == [["9"], [""], ["10"], ["Mine.", "Theirs."]]
    assert b"Mine.\nTheirs." in content(marker.send("DownloadReport", key="ana"))


def test_the_table_carries_every_mark_to_another_computer(marker, other):
    marker.type("ana", FULL | {"studio": "15"}, "Good; =1")
    marker.type("zoë", {"cost": "3"})
    table = marker.save("table")
    for each in (other, other, marker):
        assert "differ" not in each.open_marks(table)
        assert [each.row(key)["points"] for key in ("ana", "zoë")] == ["90.5", "46"]
        assert each.values("ana", "comment") == ["Good; =1"]
    marker.type("ana", {"cost": "9", "studio": ""})
    assert "differ" in marker.open_marks(table)
    assert (marker.values("ana", "cost"), marker.values("ana", "studio")) == (
        ["5", "9"],
        ["", "15"],
    )


def test_a_mark_for_the_whole_brief_does_not_hide_marks_that_its_author_never_saw(marker):
    marker.type("ana", FULL)
    assert "differ" in marker.open_marks(b"learner,brief_mark\nana,20\n")
    assert (marker.values("ana", "brief"), marker.row("ana")["complete"]) == (["", "20"], False)
    assert marker.type("ana", {"brief": ""})["total"] == "75.5 of 100"


# Whose marks they are


def test_marks_on_an_unreadable_file_follow_it_to_its_learner_and_reach_the_report():
    marker = Marker()
    marker.drop({"lab.json": LAB, "lopes_41_910_w.pdf": b"%PDF", "x.pdf": b"%PDF x"})
    rows = [row for row in marker.send("ShowClass")["rows"] if not row["has_id"]]
    assert "4 learners and 2 other files" in marker.send("ShowClass")["summary"][1]
    by_hand = dict.fromkeys(("matched_runs", "stated_figures", "transfer", "studio"), "5")
    marker.type(rows[0]["key"], FULL | by_hand, "By hand.")
    marker.add("export.csv", EXPORT)
    assert (marker.row("ana")["points"], marker.values("ana", "comment")) == ("52.5", ["By hand."])
    assert b"52.5 of 100" in marker.zip("marks")["marks-reports/ana.html"]

    marker.type(rows[1]["key"], {}, "Whose?")
    (listed,) = marker.send("ShowLearner", key=rows[1]["key"])["hand_ins"]
    marker.edit(listed["owner"], "zoë")
    assert (marker.row("zoë")["file"], marker.values("zoë", "comment")) == ("x.pdf", ["Whose?"])
    assert len(marker.reloaded().send("ShowClass")["rows"]) == 4


def test_marks_on_a_file_under_the_wrong_id_go_with_the_file():
    marker = Marker()
    marker.drop({"lab.json": LAB, "okafor_42_920_w.json": own_work("ana")})
    marker.type("ana", FULL, "For the uploader.")
    marker.add("export.csv", EXPORT)
    assert [marker.values(key, "cost") for key in ("ana", "benokafor")] == [[], ["5"]]


def test_a_comment_for_an_absent_learner_reaches_a_report_and_stays_when_a_file_comes(marker):
    marker.add("lab.json", LAB)
    marker.type("李雷", {"studio": "0"}, "Please see me.")
    for what, name in (("marks", "marks-reports/李雷.html"), ("feedback", "李雷.html")):
        assert b"Please see me." in marker.zip(what)[name]
    marker.add("li.json", own_work("李雷"))
    assert marker.values("李雷", "comment") == ["Please see me."]
    assert marker.row("李雷")["status"] == "needs a look"


def test_only_the_gradebook_button_replaces_a_gradebook(marker):
    marker.add("export.csv", b"ID,Lab (7)\nana,\n")
    newer = b"ID,Lab (7),Exam (8)\nana,,9\n"
    marker.add("ana.csv", newer)
    shown = marker.reloaded().send("ShowClass")
    assert (shown["gradebook_file"], "ana.csv" in shown["summary"][-1]) == ("export.csv", True)
    marker.add("newer.csv", newer, "gradebook")
    assert "Exam (8)" in marker.reloaded().send("ShowClass")["gradebook_columns"]


# What earlier releases stored


def test_a_version_1_file_of_marks_opens_for_its_released_assignment_only(marker):
    data = (FORMATS / "marking-v1.json").read_bytes()
    for _ in range(2):
        marker.open_marks(data)
    assert (marker.row("ana")["points"], marker.values("ana", "comment")) == ("75.5", ["Clear."])
    marker.type("ana", {"cost": "9"})
    marker.open_marks(data)
    assert marker.values("ana", "cost") == ["9"]
    assert json.loads(marker.save("typed"))["version"] == 2
    marker.add("new.json", write_assignment(assign(["ana"], title="Lab 3", updates=20)))
    assert "another assignment" in marker.refusal("OpenMarks", file=upload("marks", data))


def test_the_released_browser_store_opens_whole():
    files, marks = stored_class()
    marker = Marker(MarkingStorage(marks))
    marker.drop(files)
    for stored in map(json.loads, marks):
        key = stored["learner"].replace(" ", "").lower()
        typed = stored["points"] | {"comment": stored["comment"]}
        assert {name: "".join(marker.values(key, name)) for name in typed} == typed
        assert marker.row(key)["status"] == "marked"


def test_a_released_table_opens_and_says_what_it_left_out():
    files, _ = stored_class()
    marker, table = Marker(), (FORMATS / "marks-v1-typed.csv").read_bytes()
    marker.drop(files)
    assert re.search(r"does not hold.*: Ben Okafor\.", marker.open_marks(table))
    assert (marker.row("ana")["points"], marker.values("ana", "comment")) == ("75.5", ["Clear."])
    again = grade({"class.zip": files["submissions.zip"]}, marks=marker.save("table"))
    assert again.rows[0].points == "75.5"
