"""`pybench grade` on a class of three, with downloads and exports as the platforms write them."""

import csv
from pathlib import Path

import pytest

from pybench.cli import main
from pybench.formats.course_files import read_assignment
from tests.classroom.classes import unzipped

FILES = Path(__file__).parents[1] / "fixtures" / "platforms"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(download, *flags):
    given = ["--assignment", FILES / "lab.json", "--marks", FILES / "typed.csv", "--out", "m.csv"]
    return main(list(map(str, ["grade", FILES / download, *given, *flags])))


def fill(download, export, column, *flags, out="filled.csv"):
    filling = ["--gradebook", FILES / export, "--gradebook-column", column, "--gradebook-out", out]
    return run(download, *filling, *flags)


def cells(path, column):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [row[column] for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("download", "export", "column", "marks", "said"),
    [
        ("moodle.zip", "moodle_zh.csv", "成绩", ["13.3", "11.4", "8.2"], ["to 20", "read from"]),
        ("moodle_group2.zip", "moodle_ok.csv", "Grade", ["13.3", "11.4", "8.2"], ["group"]),
        (
            *("canvas.zip", "canvas_ex.csv", "Lab 3 (771)"),
            ["Manual Posting", "20.00", "EX", "N/A", "8.2", ""],
            ["1 learner", "excused: s1001", "(N/A): s1002"],
        ),
    ],
)
def test_the_column_is_filled(download, export, column, marks, said, capsys):
    assert fill(download, export, column.removesuffix(" (771)")) == 0
    assert cells("filled.csv", column) == marks
    out = capsys.readouterr().out
    assert [words for words in said if words not in out] == []
    assert set(cells("m.csv", "status")) <= {"marked", "unreadable"}


@pytest.mark.parametrize(
    ("download", "export", "column", "cause"),
    [
        ("moodle.zip", "moodle_scale.csv", "Grade", "takes a scale"),
        ("canvas.zip", "canvas_ok.csv", "Current Score", "can go in 'Lab 3 (771)'"),
    ],
)
def test_the_column_is_refused_and_nothing_is_written(download, export, column, cause, capsys):
    assert fill(download, export, column) == 2
    assert cause in capsys.readouterr().err
    assert list(Path().iterdir()) == []


def test_names_with_combining_marks_get_canvass_names():
    assert run("canvas_marks.zip", "--feedback", "back.zip") == 0
    assert list(unzipped(Path("back.zip").read_bytes())) == [
        "शर्माप्रिया_501_9001_feedback.html",
        "ใจดีสมศักดิ์_LATE_502_9002_feedback.html",
        "cedarchidi_503_9003_feedback.html",
    ]
    assert cells("m.csv", "late") == ["no", "yes", "no"]


def test_the_test_student_gets_no_seat_when_names_are_split():
    assert main(["assign", str(FILES / "canvas_nosis.csv"), "--out", "lab.json"]) == 0
    assert read_assignment(Path("lab.own.json").read_bytes()).learners == [
        "s1001",
        "s1002",
        "s1003",
    ]


@pytest.mark.parametrize("export", ["canvas_ok.xlsx", "canvas_ok.ods"])
def test_a_workbook_comes_back_as_csv(export, capsys):
    assert fill("canvas.zip", export, "Lab 3", out="filled.xlsx") == 2
    assert "as CSV" in capsys.readouterr().err
    assert fill("canvas.zip", export, "Lab 3") == 0
    assert cells("filled.csv", "Lab 3 (771)") == ["Manual Posting", "20", "13.3", "11.4", "8.2", ""]
    assert cells("filled.csv", "SIS User ID") == cells(FILES / "canvas_ok.csv", "SIS User ID")


def test_an_encoding_and_a_maximum_can_be_given(tmp_path, capsys):
    export = tmp_path / "own.csv"
    export.write_bytes("Name;ID;Lab\nZoë;s1001;\n".encode("cp1252"))
    assert fill("canvas.zip", export, "Lab") == 2
    assert "--encoding" in capsys.readouterr().err
    flags = ("--encoding", "cp1252", "--gradebook-maximum", "10")
    assert fill("canvas.zip", export, "Lab", *flags) == 0
    assert Path("filled.csv").read_bytes() == "Name;ID;Lab\nZoë;s1001;6.65\n".encode("cp1252")
