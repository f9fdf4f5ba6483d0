import pytest

from pybench import Rubric, write_task
from pybench.cli import main
from pybench.formats.course_files import read_assignment
from tests.classroom.learners import assignment
from tests.classroom.test_withheld import measurements
from tests.released.pinned import FORMATS


def test_assign_from_a_class_list_and_from_typed_ids(tmp_path, capsys):
    listed, out = tmp_path / "class.csv", tmp_path / "new" / "lab.json"
    listed.write_text("Group;ID\nA;ana\nA;Ben Okafor\nB;李雷\nB;Zoë\n", encoding="utf-8-sig")
    assert main(["assign", str(listed), "--title", "Lab 3", "--out", str(out)]) == 0
    own = read_assignment(out.with_name("lab.own.json").read_bytes())
    assert own.seats == assignment().seats
    assert read_assignment(out.read_bytes()) == own.for_learners()
    out = tmp_path / "other.json"
    assert "column 'ID'. 4 learners" in capsys.readouterr().out
    flags = ["--scenario", "similar-device-v1", "--updates", "50", "--capacity", "4"]
    assert main(["assign", "--learners", "a, b", *flags, "--out", str(out)]) == 0
    terms = read_assignment(out.read_bytes()).terms
    assert (terms.scenario.name, terms.budget.updates, terms.budget.capacity) == (flags[1], 50, 4)


def test_an_own_copy_is_corrected_and_never_made_again(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    own, make = tmp_path / "lab.own.json", "assign --out lab.json --learners"
    assert main(f"{make} ana,ben --updates 40".split()) == 0
    first = own.read_bytes()
    assert (main(f"{make} abe".split()), own.read_bytes()) == (2, first)
    assert "--from" in capsys.readouterr().err
    assert main(f"{make} abe,ben --from lab.own.json --title Fixed".split()) == 0
    before, after = read_assignment(first), read_assignment(own.read_bytes())
    assert (after.id, after.seats[:2], after.terms.budget.updates) == (before.id, before.seats, 40)
    assert read_assignment((tmp_path / "lab.json").read_bytes()).seat("abe") == after.seats[2]
    assert "kept seeds" not in capsys.readouterr().out
    assert main(["assign", "--out", "lab.json", "--from", "lab.own.json", "--capacity", "0"]) == 0
    assert "kept seeds of ana, ben and abe" in capsys.readouterr().out


def test_a_released_assignment_becomes_two_files_and_keeps_its_identity(tmp_path):
    out = tmp_path / "lab.json"
    out.write_bytes(released := (FORMATS / "assignment-v1.json").read_bytes())
    assert main(["assign", "--from", str(out), "--out", str(out)]) == 0
    assert read_assignment((tmp_path / "lab.own.json").read_bytes()) == read_assignment(released)
    assert read_assignment(out.read_bytes()) == read_assignment(released).for_learners()


def test_homework_on_ones_own_data_with_both_copies(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "task.json").write_bytes(write_task(measurements()))
    (tmp_path / "read.txt").write_text("Première semaine\r\n\r\nThen this.\r\n", encoding="utf-16")
    flags = (
        "--learners a,b --task task.json --kind mixed --updates 40 --strategies replay,a-gem "
        "--instructions read.txt --question Why? --require sweep --weights studio=0,question-1=4 "
        "--out lab.json --withhold own.json"
    )
    assert main(["assign", *flags.split()]) == 0
    own, given = (read_assignment((tmp_path / n).read_bytes()) for n in ("own.json", "lab.json"))
    assert (bool(own.withheld), own.for_learners()) == (True, given)
    assert given.terms.strategies == ("no-adaptation", "replay", "a-gem")
    assert given.terms.instructions.split() == ["Première", "semaine", "Then", "this."]
    assert given.terms.rubric == Rubric(studio=0, sweep=10, questions=(4,))
    assert "keep own.json to yourself" in capsys.readouterr().out
    assert main(["assign", *flags.replace("own.json", "./lab.json").split()]) == 2
    assert "--withhold would overwrite" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "list or --learners"),
        (["--learners", "a", "--weights", "studio"], "Write a weight as PART=N"),
        (["--learners", "a, A"], "listed twice"),
        (["--learners", "a", "--updates", "0"], "number of steps is 0"),
        (["--learners", "a", "--updates", "20", "--capacity", "0"], "holds for none of"),
    ],
)
def test_assign_refuses_in_one_line_and_writes_nothing(tmp_path, capsys, flags, cause):
    assert main(["assign", *flags, "--out", str(tmp_path / "lab.json")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == []
