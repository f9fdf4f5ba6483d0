"""Marks that were typed into an earlier table."""

import csv
import io

import pytest
from msgspec.structs import replace

from pybench import BenchError, grade
from pybench.classroom.project.project import Project
from pybench.formats.course_files import write_submission
from tests.classroom.classes import graded, own_work
from tests.classroom.learners import assignment, finished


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
        (b"learner,brief_mark\nana,41", "line 2.*41.*0 to 40"),
        (b"learner,brief_mark\nana,B+", "line 2 is 'B\\+'.*number"),
        (b"learner,brief_mark\nana,27,5", "Line 2 holds more values"),
        (b"learner,brief_mark\nana,1\nANA,2", "2 and 3.*“ana”.*different"),
        (b"learner,mark\nana,1", "needs the columns"),
        (b'{"format": "pybench-marking", "version": 3}', "version 3"),
    ],
)
def test_a_table_of_marks_that_is_in_doubt_is_refused(table, cause):
    with pytest.raises(BenchError, match=cause):
        graded({"ana.json": b""}, marks=table)


def test_a_total_is_no_learner_unless_the_class_has_one_of_that_name():
    given = replace(assignment(), seats=(replace(assignment().seats[0], learner="Max"),))
    files = {"a.json": write_submission(Project(finished("Max", given=given)))}
    grades = grade(files, given, marks=b"learner,brief_mark\nMax,30\nTotal,95\nMean,#DIV/0!")
    assert [(row.learner, row.brief_mark) for row in grades.rows] == [("Max", "30")]
    with pytest.raises(BenchError, match=r"95.*0 to 40"):
        grade(files, given, marks=b"learner,brief_mark\nMax,95")


def test_a_tables_mark_for_a_brief_that_a_late_file_changed_stays_and_needs_a_look():
    files = {
        "a_41_910_w.json": own_work("ana"),
        "a_41_990_w.json": own_work("ana", "no-adaptation"),
    }
    row = graded(files, marks=b"learner,file,brief_mark\nana,a_41_910_w.json,30").rows[0]
    assert (row.points, row.status) == ("73", "needs a look")
    assert "brief has changed" in row.notes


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
        assert "brief has changed" in grades.rows[0].notes
        table = grades.csv()
    row = graded(later, marks=with_mark(grades, marked_brief="")).rows[0]
    assert (row.status, row.brief_mark) == ("marked", "38")


def test_another_assignments_table_is_refused():
    files = {"a.json": own_work("ana")}
    with pytest.raises(BenchError, match=r"Line 2.*“Week 1”"):
        graded(files, marks=with_mark(graded(files), title="Week 1", assignment=""))


def test_the_comments_on_all_of_a_learners_rows_are_kept():
    files = {"a_41_910_w.json": own_work("ana"), "a_41_990_w.json": own_work("ana")}
    table = b"learner,file,brief_mark,comment\nana,a_41_910_w.json,,B\nana,a_41_990_w.json,3,A\n"
    assert graded(files, marks=table).rows[0].comment == "A\nB"
