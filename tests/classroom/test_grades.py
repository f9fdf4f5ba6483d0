"""A whole class: one row for each learner, what needs a look, and what goes back."""

import re
from datetime import datetime

import pytest

from pybench import BenchError
from pybench.classroom.project.project import Project
from pybench.formats.course_files import write_submission
from tests.classroom import learners
from tests.classroom.classes import PATHS, by_learner, graded, own_work, zipped
from tests.classroom.learners import finished

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 3 (771),Quiz (772)\r\n"
    "    Points Possible,,,,,{},5.00\r\n"
    '"Lopes, A",41,00429,ana,ML 1,{},4.50\r\n'
    '"Okafor, B",42,00430,Ben Okafor,ML 1,,\r\n'
    '"Martin, Z",43,00431,zoe,ML 1,,\r\n'
    '"Student, Test",49,,8f3a,ML 1,,\r\n'
)
EXPORT = CANVAS.format("100.00", "").encode()
MARKED = b"learner,brief_mark\nana,30\n"


@pytest.mark.parametrize("platform", PATHS)
def test_a_platforms_zip_gives_each_learner_one_row_and_takes_the_feedback_back(platform):
    path = PATHS[platform]
    files = {
        path("ana", 41, 2): own_work("ana"),
        path("Ben Okafor", 42, 1): own_work("Ben Okafor")[:999],
        path("Zoë", 43, 1).replace(".json", ".zip"): zipped(
            {"a/z.json": own_work("Zoë"), "b": b""}
        ),
        "__MACOSX/._x": b"",
        "Lab_3_ana_attempt_2027-03-02-22-22-00.txt": b"Name: A (ana)",
    }
    files |= {"index.html": b""} if platform == "Brightspace" else {}
    grades = graded({"class.zip": zipped(files)})
    assert [(row.learner, row.status, row.points) for row in grades.rows] == [
        ("ana", "marked", "43"),
        ("Ben Okafor", "unreadable", ""),
        ("Zoë", "marked", "43"),
        ("李雷", "not handed in", ""),
    ]
    feedback = dict(grades.feedback())
    assert (
        next(iter(feedback))
        == {
            "Canvas": "ana_41_920_feedback.html",
            "Moodle": "ana_41_assignsubmission_file/feedback.html",
            "Brightspace": "41-77 - ana - Mar 2, 2027 1022 PM/feedback.html",
            "Blackboard": "Lab_3_ana_feedback.html",
        }[platform]
    )
    anas, bens, _ = feedback.values()
    assert b"so far: 43 of 100" in anas
    assert b"truncated" in bens
    assert grades.report("Ben Okafor").data == bens


@pytest.mark.parametrize("platform", ["Canvas", "Brightspace", "Blackboard"])
def test_the_latest_hand_in_by_the_platform_counts_and_lateness_costs_nothing(platform):
    first, last = (PATHS[platform]("ana", 41, day) for day in (1, 3))
    last = last.replace("ana_41", "ana_LATE_41")
    written_first, written_last = own_work("ana"), own_work("ana", "no-adaptation")
    files = {first: written_last, last: written_first}
    row = graded(files, due=datetime(2027, 3, 2)).rows[0]
    assert (row.file, row.status, row.late, row.points) == (last, "marked", "yes", "43")
    assert row.notes == "2 hand-ins: the latest counts."
    assert row.other_files.startswith(f"{first} (")
    assert (row.handed_in == "2027-03-03 22:22") == (platform != "Canvas")


def test_loose_files_go_by_the_learners_clock_and_a_damaged_one_by_its_name():
    early, late = own_work("ana"), write_submission(Project(finished("ana", "no-adaptation")))
    files = {"a.json": late, "b.json": early, "ana-notes.pdf": b"%PDF"}
    files |= {
        "Ben-Okafor-Lab-3-submission.json": b"{",
        "x/from zoe (1).json": b"",
        "lab.json": b"{",
    }
    rows = by_learner(graded(files, due=datetime(2001, 1, 1)))
    assert (rows["ana"].file, rows["ana"].status) == ("a.json", "marked")
    assert rows["ana"].late == "yes, by the learner’s clock"
    assert [row.file for row in rows.values() if row.status == "unreadable"] == list(files)[3:]
    assert list(rows) == ["ana", "Ben Okafor", "Zoë", "李雷", ""]
    damaged = graded({"a.json": early, "ana (1).json": early[:99]}).rows[0]
    assert (damaged.status, damaged.points) == ("needs a look", "43")
    assert re.match(r"ana \(1\).json may be later.*truncated", damaged.notes)


def test_a_filled_mark_that_needs_a_look_is_named():
    files = {"a": learners.altered(own_work("ana"), learners.cut_run)}
    notes = graded(files, marks=MARKED, gradebook=EXPORT).fill("Lab 3").notes
    assert any(note.endswith("needs a look: ana.") for note in notes)


def test_a_cell_that_is_replaced_is_named_with_what_it_held():
    export = b"Student,SIS Login ID,Lab 3 (7)\nLopes,ana,4.5\n"
    notes = graded({"a": own_work("ana")}, marks=MARKED, gradebook=export).fill("Lab 3").notes
    assert any(re.search("replaces 1 .*Lopes had 4.5", note) for note in notes)


def test_a_file_from_another_learners_account_is_that_learners_hand_in():
    files = {"lopesa_41_910_w.json": own_work("ana"), "okaforben_42_990_w.json": own_work("ana")}
    grades = graded(files)
    rows = by_learner(grades)
    assert [rows[name].file for name in ("ana", "Ben Okafor")] == list(files)
    assert re.search("ID “ana”.*uploaded by okaforben", rows["Ben Okafor"].notes)
    assert "Matched runs −15" in rows["Ben Okafor"].points_lost
    bens = dict(grades.feedback())["okaforben_42_990_feedback.html"]
    assert b"under another learner ID" in bens
    assert b"three runs" not in bens


def test_accounts_that_nothing_tells_apart_get_no_feedback_until_the_gradebook_does():
    files = {"x_41_910_w.json": own_work("ana"), "y_43_990_w.json": own_work("ana")}
    grades = graded(files)
    assert re.search("2 accounts.*Canvas 41.*Canvas 43", grades.rows[0].notes)
    assert (list(grades.feedback()), "ana" in grades.feedback_notes()[0]) == ([], True)
    assert b"y_43" not in grades.report("ana").data
    grades = graded(files, gradebook=EXPORT)
    assert [by_learner(grades)[name].file for name in ("ana", "Zoë")] == list(files)


@pytest.mark.parametrize(
    ("possible", "mark"), [("100.00", "73"), ("10.00", "7.3"), ('"1,000.00"', "730")]
)
def test_the_gradebook_is_filled_and_the_rest_are_left_blank_and_named(possible, mark):
    files = {"a": own_work("ana"), "z": own_work("Zoë")}
    grades = graded(files, marks=MARKED, gradebook=CANVAS.format(possible, "").encode())
    filled = grades.fill("Lab 3")
    assert filled.data == CANVAS.format(possible, mark).encode()
    assert ("scaled from 100" in filled.notes[0]) == (mark != "73")
    causes = ("not handed in: Ben Okafor", "not marked: Zoë", "not found.*: 李雷")
    assert all(re.search(*pair) for pair in zip(causes, filled.notes[1:], strict=True))
    with pytest.raises(BenchError, match="holds the learners’ IDs"):
        grades.fill("SIS Login ID")


@pytest.mark.parametrize(
    ("platform", "export"),
    [
        ("Canvas", "Student,ID,Section,Lab (7)\nL,40,,\nL,41,,§\n"),
        (
            "Moodle",
            "Identifier,Lab,Most,Modified (grade)\nParticipant 4,,100,-\nParticipant 41,§,100,-",
        ),
        ("Brightspace", "OrgDefinedId,Last Name,First Name,Lab\n#1,Lopes,B,\n#2,Lopes,A,§\n"),
        ("Blackboard", "Username\tLab\nlopes\t\nA Lopes\t§\n"),
    ],
)
def test_a_gradebook_without_the_learner_ids_is_filled_by_account(platform, export):
    files = {PATHS[platform]("A Lopes", 41, 1): own_work("ana")}
    grades = graded(files, marks=MARKED, gradebook=export.replace("§", "").encode())
    assert grades.rows[0].status == "marked"
    assert grades.fill("Lab").data.decode() == export.replace("§", "73")


@pytest.mark.parametrize("platform", PATHS)
@pytest.mark.parametrize(
    "name",
    ["CS_101_2027_lab3", "2026-27 - Lab 3", "gradebook_202710_12345_Lab3_2027-03-02-09-00-00"],
)
def test_the_name_of_a_classs_zip_does_not_matter(platform, name):
    files = {PATHS[platform](who, 41 + n, 1): own_work(who) for n, who in enumerate(["ana", "Zoë"])}
    assert graded({f"{name}.zip": zipped(files)}).rows == graded(files).rows


@pytest.mark.parametrize("path", ["Lab_3_2027_{}.json", "2026-27 - Lab 3/{}.json"])
def test_names_that_only_look_like_a_platforms_name_no_account(path):
    grades = graded({path.format(who): own_work(who) for who in ("ana", "Zoë", "李雷")})
    assert [(row.status, row.late) for row in grades.rows if row.file] == [("marked", "")] * 3
    assert [report.name for report in grades.feedback()] == ["ana.html", "Zoë.html", "李雷.html"]
