import csv

import pytest

from pybench.cli import main
from pybench.files.assignments import write_assignment
from tests.classroom import learners
from tests.classroom.learners import altered, assignment, submission


@pytest.fixture
def folder(tmp_path):
    files = {
        "ana.json": submission("ana"),
        "Zoë_1234/upload.json": altered(submission("Zoë"), learners.cut_run),
        "broken.json": b"{",
        ".DS_Store": b"\0",
        "__MACOSX/ana.json": b"\0",
    }
    for name, data in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(data)
    return tmp_path / "in"


def grade(folder, out, *flags):
    assert main(["grade", str(folder), "--out", str(out), *map(str, flags)]) == 0
    with out.open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def test_grade_needs_no_flag_and_says_what_that_leaves_unchecked(folder, tmp_path, capsys):
    rows = grade(folder, tmp_path / "marks.csv")
    assert {file: row["status"] for file, row in rows.items()} == {
        "ana.json": "marked",
        "Zoë_1234/upload.json": "needs a look",
        "broken.json": "unreadable",
    }
    assert "only against the submission’s own copy" in capsys.readouterr().out
    assert {path.name for path in (tmp_path / "marks-reports").iterdir()} == {
        "ana.html",
        "Zoë.html",
    }


def test_grade_takes_or_finds_the_assignment(folder, tmp_path, capsys):
    given = tmp_path / "lab.json"
    given.write_bytes(write_assignment(assignment()))
    rows = grade(folder, tmp_path / "marks.csv", "--assignment", given)
    assert rows["ana.json"]["assignment_match"] == "yes"
    assert "No readable file from: Ben Okafor, 李雷." in capsys.readouterr().out
    given.rename(folder / "lab.json")
    assert grade(folder, tmp_path / "marks.csv") == rows


def test_grade_does_not_choose_between_two_assignments(folder, tmp_path, capsys):
    data = write_assignment(assignment())
    (folder / "lab.json").write_bytes(data)
    (folder / "mine.json").write_bytes(altered(data, lambda f: f["seats"][0].update(seed=2)))
    assert main(["grade", str(folder), "--out", str(tmp_path / "marks.csv")]) == 2
    assert "several assignments (lab.json, mine.json)" in capsys.readouterr().err


def test_grading_into_the_folder_again_does_not_mark_its_own_output(folder):
    assert grade(folder, folder / "marks.csv") == grade(folder, folder / "again.csv")


def test_a_report_that_was_handed_in_by_mistake_gets_its_row(folder, tmp_path):
    grade(folder, tmp_path / "marks.csv")
    (tmp_path / "marks-reports" / "ana.html").rename(folder / "ana.html")
    assert "printable report" in grade(folder, tmp_path / "marks.csv")["ana.html"]["notes"]


def test_grading_again_keeps_the_marks_that_were_typed_in(folder, tmp_path, capsys):
    out = tmp_path / "marks.csv"
    grade(folder, out)
    out.write_bytes(out.read_bytes().replace(b"ana.html,,", b"ana.html,17,"))
    assert main(["grade", str(folder), "--out", str(out)]) == 2
    assert "holds marks in brief_mark" in capsys.readouterr().err
    assert b",17," in out.read_bytes()


def test_grade_does_not_write_over_a_submission(folder):
    assert main(["grade", str(folder), "--out", str(folder / "ana.json")]) == 2
    assert (folder / "ana.json").read_bytes() == submission("ana")


def test_verify_reads_a_submission(folder):
    assert main(["verify", str(folder / "ana.json")]) == 0
    assert main(["verify", str(folder / "Zoë_1234" / "upload.json")]) == 1


@pytest.mark.parametrize(
    "edit",
    [
        lambda table: "Lab 3\n" + table.replace(",,pybench-marks", ",37,pybench-marks"),
        lambda table: table.replace("brief_mark", "Mark"),
        lambda table: table.replace("pybench-marks,1", "pybench-marks,1,ask about cost"),
        lambda table: "id\nana\n",
        lambda table: 'brief_mark\n"' + "x" * 200_000,
    ],
)
def test_grade_replaces_only_a_table_that_it_wrote(folder, tmp_path, edit):
    out = tmp_path / "marks.csv"
    assert grade(folder, out) == grade(folder, out)
    edited = edit(out.read_text("utf-8-sig")).encode()
    out.write_bytes(edited)
    assert main(["grade", str(folder), "--out", str(out)]) == 2
    assert out.read_bytes() == edited
