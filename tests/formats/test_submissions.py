from pathlib import Path

from pybench import Workspace, grade
from pybench.classroom.marking.checks import mark_submission
from pybench.classroom.marking.marks_table import submission_row
from pybench.classroom.project.project import Project
from pybench.formats.course_files import read_assignment, write_submission
from pybench.formats.workspace_files import open_workspace, write_workspace
from tests.classroom.classes import csv_rows
from tests.classroom.learners import altered, finished, submission

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def test_a_version_1_submission_is_marked_as_on_the_day_it_was_written():
    given = read_assignment((FORMATS / "assignment-v1.json").read_bytes())
    row = submission_row(mark_submission((FORMATS / "submission-v1.json").read_bytes(), given))
    assert (row.status, row.assignment_match, row.reproduced) == ("marked", "yes", "yes")
    assert (row.decision_checks, row.transfer_first, row.transfer_with_retries) == (
        "all met",
        9,
        10,
    )


def test_a_submission_holds_everything_and_reopens_as_a_workspace():
    workspace, reopened = finished(), Workspace()
    workspace.train_baseline(seed=9).adapt(3)
    data = write_submission(Project(workspace))
    assert open_workspace(data, reopened).findings == []
    assert list(reopened.store) == list(workspace.store)
    assert write_submission(Project(reopened)) == data
    assert open_workspace(data, reopened).added == 0


def test_a_submission_names_no_classmate():
    assert b"Okafor" not in submission("ana")


def test_an_unreadable_file_gets_its_row_and_stops_nothing():
    causes = {
        "cut.json": (submission()[:5000], "truncated"),
        "empty.json": (b"", "empty"),
        "essay.pdf": (b"%PDF-1.7", "not a JSON file"),
        "newer.json": (altered(submission(), lambda f: f.update(version=99)), "version 99"),
        "workspace.json": (write_workspace(Workspace()), "names no learner"),
    }
    files = {name: data for name, (data, _) in causes.items()}
    grades = grade(files | {"z.json": submission()})
    assert [report.name for report in grades.reports()] == ["ana.html"]
    good, *bad = csv_rows(grades)
    assert (good["status"], good["brief_mark"], good["format"]) == ("marked", "", "pybench-marks")
    assert [row["file"] for row in bad] == list(causes)
    assert all(r["status"] == "unreadable" and causes[r["file"]][1] in r["notes"] for r in bad)
