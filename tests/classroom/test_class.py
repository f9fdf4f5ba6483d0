"""A whole class: one row for each learner, what needs a look, and what goes back."""

import csv
import io
from datetime import datetime

import pytest
from msgspec.structs import replace

from pybench import BenchError, Workspace, grade
from pybench.classroom.marking.directory import Directory
from pybench.classroom.marking.overlap import fingerprint, overlaps
from pybench.classroom.project.entries import Brief
from pybench.classroom.project.project import Project, enrol
from pybench.formats.course_files import write_submission
from pybench.formats.workspace_files import open_workspace, write_workspace
from pybench.importers.gradebooks import Gradebook
from pybench.importers.platforms import Uploader
from tests.classroom import learners
from tests.classroom.classes import PATHS, by_learner, graded, own_work, zipped
from tests.classroom.learners import assignment, finished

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
    assert b"Points so far: 43 of 100" in anas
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
    assert damaged.notes.startswith("ana (1).json may be later. The file is truncated")


def test_shared_records_and_briefs_are_shown_to_the_instructor_and_in_no_report():
    workspace = finished("ana")
    anas = write_submission(Project(workspace))
    enrol(workspace, assignment(), "Ben Okafor")
    files = {"a": anas, "b": write_submission(Project(workspace))}
    grades = graded(files | {"c": learners.submission("Zoë"), "d": own_work("李雷")})
    rows = by_learner(grades)
    assert [row.status for row in rows.values()] == ["needs a look"] * 3 + ["marked"]
    assert "record IDs with a file of “Ben Okafor”, such as " in rows["ana"].notes
    assert "record IDs with a file of “ana”" in rows["Ben Okafor"].notes
    assert rows["Zoë"].notes == "The brief has the same words as that of “ana”."
    for learner, report in zip(rows, grades.feedback(), strict=True):
        text = report.data.decode()
        assert [name for name in ("“ana”", "Ben Okafor", "Zoë", "李雷") if name in text] in (
            [],
            [learner],
        )


def test_a_brief_that_is_mostly_a_classmates_is_found_and_a_common_sentence_is_not():
    sentences = [f"This is sentence number {n} of a brief that is long enough." for n in range(20)]

    def written(*numbers):
        workspace = learners.enrolled()
        learners.decide(workspace, None, brief=Brief(" ".join(sentences[n] for n in numbers)))
        return [fingerprint(Project(workspace), [])]

    found = overlaps({"a": written(*range(5)), "b": written(*range(1, 6)), "c": written(0, 8, 9)})
    assert found["b"] == ["The brief shares 4 sentences with that of “a”, 80% of the shorter one."]
    assert found["c"] == []


def test_what_the_instructor_gave_to_everyone_is_no_overlap():
    question = "Who is hurt if you are wrong about this? Say how you would find out that they were."
    terms = replace(assignment().terms, instructions="Begin each section with your conclusion.")
    terms = replace(terms, questions=(question,), rubric=replace(terms.rubric, questions=(10,)))
    given, start, files = replace(assignment(), terms=terms), Workspace(), {}
    start.train_baseline().freeze()
    for learner in ("ana", "Zoë"):
        workspace = Workspace()
        open_workspace(write_workspace(start), workspace)
        enrol(workspace, given, learner)
        brief = Brief(
            terms.instructions, "What happens to the old task under each strategy, and why?"
        )
        learners.decide(workspace, None, brief=brief, answers=(f"{question} Ask {learner}.",))
        files[learner] = write_submission(Project(workspace))
    assert [row.notes for row in grade(files, given).rows if row.file] == ["", ""]


def test_an_account_whose_name_fits_two_learners_is_neithers():
    accounts = [Uploader("Canvas", "41", "liwei"), Uploader("Canvas", "42", "okaforben")]
    directory = Directory(["Li Wei", "Wei Li", "Ben Okafor"], accounts, None)
    assert list(map(directory.owner, accounts)) == [None, "Ben Okafor"]


def test_a_column_of_exact_ids_wins_over_one_that_matches_without_their_zeros():
    export = Gradebook(b"Student,ID,SIS User ID,Lab (7)\nA,2,001,\nB,1,002,\n")
    assert Directory(["001", "002"], [], export).line_of("001") == export.people[0].line


def test_a_filled_mark_that_needs_a_look_is_named():
    files = {"a": learners.altered(own_work("ana"), learners.cut_run)}
    notes = graded(files, marks=MARKED, gradebook=EXPORT).fill("Lab 3").notes
    assert "Filled, but needs a look: ana." in notes


def test_a_cell_that_is_replaced_is_named_with_what_it_held():
    export = b"Student,SIS Login ID,Lab 3 (7)\nLopes,ana,EX\n"
    notes = graded({"a": own_work("ana")}, marks=MARKED, gradebook=export).fill("Lab 3").notes
    assert "That replaces 1 mark in the export: Lopes had EX." in notes


def test_a_file_from_another_learners_account_is_that_learners_hand_in():
    files = {"lopesa_41_910_w.json": own_work("ana"), "okaforben_42_990_w.json": own_work("ana")}
    grades = graded(files)
    rows = by_learner(grades)
    assert [rows[name].file for name in ("ana", "Ben Okafor")] == list(files)
    assert (
        "under the ID “ana”, but was uploaded by okaforben (Canvas 42)" in rows["Ben Okafor"].notes
    )
    assert "Matched runs −15" in rows["Ben Okafor"].points_lost
    bens = dict(grades.feedback())["okaforben_42_990_feedback.html"]
    assert b"under another learner ID" in bens
    assert b"three runs" not in bens


def test_accounts_that_nothing_tells_apart_get_no_feedback_until_the_gradebook_does():
    files = {"x_41_910_w.json": own_work("ana"), "y_43_990_w.json": own_work("ana")}
    grades = graded(files)
    assert "uploaded from 2 accounts: x (Canvas 41) and y (Canvas 43)" in grades.rows[0].notes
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
    assert ("scaled from 100 points to the column’s 10" in filled.notes[0]) == (mark != "73")
    assert filled.notes[1:] == [
        "Left blank, not handed in: Ben Okafor.",
        "Left blank, brief not marked: Zoë.",
        "Left blank, not found in the gradebook: 李雷.",
    ]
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


def test_marks_come_back_from_a_table_that_a_spreadsheet_saved():
    given = replace(assignment(), seats=(replace(assignment().seats[0], learner="00429"),))
    files = {"a.json": write_submission(Project(finished("00429", given=given)))}
    table = 'Lab 3\nrow;Learner;Brief mark;comment\n1;429;27,5;"Good.\n\'- Cost?"\n'.encode(
        "utf-16"
    )
    grades = grade(files, given, marks=table)
    (row,) = grades.rows
    assert (row.brief_mark, row.points, row.comment) == ("27.5", "70.5", "Good.\n- Cost?")
    for carried in (grades.csv(), grades.marks_file()):
        assert grade(files, given, marks=carried).rows == [row]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (b"learner,brief_mark\nana,41", "line 2 is 41, but must be from 0 to 40"),
        (b"learner,brief_mark\nana,B+", "line 2 is 'B\\+', but must be a number"),
        (b"learner,brief_mark\nana,27,5", "Line 2 holds more values"),
        (b"learner,brief_mark\nana,1\nANA,2", "Lines 2 and 3 give “ana” two different marks"),
        (b"learner,mark\nana,1", "needs the columns"),
        (b'{"format": "pybench-marking", "version": 2}', "version 2"),
    ],
)
def test_a_table_of_marks_that_is_in_doubt_is_refused(table, cause):
    with pytest.raises(BenchError, match=cause):
        graded({"ana.json": b""}, marks=table)


def test_a_tables_mark_for_a_brief_that_a_late_file_changed_stays_and_needs_a_look():
    files = {
        "a_41_910_w.json": own_work("ana"),
        "a_41_990_w.json": own_work("ana", "no-adaptation"),
    }
    row = graded(files, marks=b"learner,file,brief_mark\nana,a_41_910_w.json,30").rows[0]
    assert (row.points, row.status) == ("73", "needs a look")
    assert row.notes.startswith("The brief has changed since it was marked.")


def with_mark(grades, mark="38", **cells):
    """The command's table, with a mark typed on the first row."""
    first, *rows = csv.DictReader(io.StringIO(grades.csv(every_file=True).decode("utf-8-sig")))
    writer = csv.DictWriter(text := io.StringIO(), first)
    writer.writeheader()
    writer.writerows([first | {"brief_mark": mark} | cells, *rows])
    return text.getvalue().encode()


def test_a_table_keeps_which_brief_was_marked_until_that_is_confirmed():
    table = with_mark(graded({"a.json": own_work("ana")}))
    later = {"a.json": own_work("ana", "no-adaptation")}
    for _ in range(2):
        grades = graded(later, marks=table)
        assert grades.rows[0].notes == "The brief has changed since it was marked."
        table = grades.csv()
    row = graded(later, marks=with_mark(grades, marked_brief="")).rows[0]
    assert (row.status, row.brief_mark) == ("marked", "38")


def test_another_assignments_table_is_refused():
    files = {"a.json": own_work("ana")}
    with pytest.raises(BenchError, match="Line 2 holds marks for “Week 1”"):
        graded(files, marks=with_mark(graded(files), title="Week 1"))


def test_the_comments_on_all_of_a_learners_rows_are_kept():
    files = {"a_41_910_w.json": own_work("ana"), "a_41_990_w.json": own_work("ana")}
    table = b"learner,file,brief_mark,comment\nana,a_41_910_w.json,,B\nana,a_41_990_w.json,3,A\n"
    assert graded(files, marks=table).rows[0].comment == "A\nB"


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
