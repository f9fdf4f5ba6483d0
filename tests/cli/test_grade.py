import csv
from pathlib import Path

import pytest

from pybench.cli import main
from pybench.formats.course_files import write_assignment
from tests.classroom import learners
from tests.classroom.classes import own_work, unzipped, zipped
from tests.classroom.learners import altered, assignment, submission


@pytest.fixture
def folder(tmp_path):
    files = {
        "ana.json": own_work("ana"),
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
    assert "submission’s own copy" in capsys.readouterr().out
    assert {path.name for path in (tmp_path / "marks-reports").iterdir()} == {
        "ana.html",
        "Zoë.html",
    }


def test_grade_takes_or_finds_the_assignment(folder, tmp_path, capsys):
    given = tmp_path / "lab.json"
    given.write_bytes(write_assignment(assignment()))
    rows = grade(folder, tmp_path / "marks.csv", "--assignment", given)
    assert rows["ana.json"]["assignment_match"] == "yes"
    assert "from: Ben Okafor, 李雷." in capsys.readouterr().out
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
    (tmp_path / "marks-reports" / "ana.html").rename(folder / "report.html")
    assert "printable report" in grade(folder, tmp_path / "marks.csv")["report.html"]["notes"]


def test_grading_again_keeps_the_marks_that_were_typed_in(folder, tmp_path, capsys):
    out = tmp_path / "marks.csv"
    grade(folder, out)
    out.write_bytes(out.read_bytes().replace(b"ana.html,,", b"ana.html,17,"))
    assert main(["grade", str(folder), "--out", str(out)]) == 2
    assert "in brief_mark" in capsys.readouterr().err
    row = grade(folder, out, "--marks", out)["ana.json"]
    assert (row["brief_mark"], row["points"]) == ("17", "60")
    (folder / "ana.json").unlink()
    assert main(["grade", str(folder), "--out", str(out), "--marks", str(out)]) == 2
    assert "class: ana (line 2)" in capsys.readouterr().err
    assert b",17," in out.read_bytes()


def test_from_a_platforms_zip_to_its_gradebook_and_feedback(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {"a_41_910_w.json": own_work("ana"), "z_43_930_w.json": own_work("Zoë")}
    files["a_LATE_41_990_w.json"] = own_work("ana", "no-adaptation")
    Path("class.zip").write_bytes(zipped(files))
    Path("typed.csv").write_text("learner,brief_mark\nana,30\n")
    export = "Student,ID,SIS User ID,Lab 3 (771)\nA,41,00429,{}\nZ,43,00430,\n"
    Path("export.csv").write_text(export.format(""))
    flags = (
        "--gradebook export.csv --gradebook-out filled.csv --marks typed.csv --feedback back.zip"
    )
    flags = [*flags.split(), "--count", "a_41_910_w.json", "--gradebook-column"]
    assert main(["grade", "class.zip", "--out", "marks.csv", *flags, "Lab 4"]) == 2
    assert sorted(path.name for path in Path().iterdir()) == [
        "class.zip",
        "export.csv",
        "typed.csv",
    ]
    rows = grade("class.zip", Path("marks.csv"), *flags, "Lab 3 (771)")
    assert {file: row["points"] for file, row in rows.items()} == {
        "a_41_910_w.json": "73",
        "a_LATE_41_990_w.json": "",
        "z_43_930_w.json": "43",
    }
    assert Path("filled.csv").read_text() == export.format(73)
    assert "not marked: Zoë." in capsys.readouterr().out
    feedback = unzipped(Path("back.zip").read_bytes())
    assert list(feedback) == ["a_LATE_41_990_feedback.html", "z_43_930_feedback.html"]


def test_grade_does_not_write_over_a_submission(folder):
    assert main(["grade", str(folder), "--out", str(folder / "ana.json")]) == 2
    assert (folder / "ana.json").read_bytes() == own_work("ana")


def test_verify_reads_a_submission(folder):
    assert main(["verify", str(folder / "ana.json")]) == 0
    assert main(["verify", str(folder / "Zoë_1234" / "upload.json")]) == 1


@pytest.mark.parametrize(
    "edit",
    [
        lambda table: "Lab 3\n" + table,
        lambda table: table.replace("started.,,", "started.,Ask about cost,"),
        lambda table: table.replace("brief_mark", "Mark"),
        lambda table: table.replace("pybench-marks,2", "pybench-marks,2,ask about cost"),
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


def test_a_pick_stays_when_the_table_is_graded_again(folder, tmp_path):
    (folder / "ana 2.json").write_bytes(own_work("ana", "no-adaptation"))
    out = tmp_path / "marks.csv"
    for name in ("ana.json", "ana 2.json"):
        picked = grade(folder, out, "--count", name)
        assert picked[name]["points"]
        assert grade(folder, out, "--marks", out) == picked
