import pytest

from pybench.cli import main
from pybench.files.assignments import read_assignment
from tests.classroom.learners import assignment


def test_assign_from_a_class_list_and_from_typed_ids(tmp_path, capsys):
    listed, out = tmp_path / "class.csv", tmp_path / "new" / "lab.json"
    listed.write_text("Group;ID\nA;ana\nA;Ben Okafor\nB;李雷\nB;Zoë\n", encoding="utf-8-sig")
    assert main(["assign", str(listed), "--title", "Lab 3", "--out", str(out)]) == 0
    assert read_assignment(out.read_bytes()) == assignment()
    assert "from the column 'ID'. 4 learners" in capsys.readouterr().out
    flags = ["--scenario", "similar-device-v1", "--updates", "50", "--capacity", "4"]
    assert main(["assign", "--learners", "a, b", *flags, "--out", str(out)]) == 0
    terms = read_assignment(out.read_bytes()).terms
    assert (terms.scenario.name, terms.budget.updates, terms.budget.capacity) == (flags[1], 50, 4)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "either a class list or --learners"),
        (["--learners", "a, A"], "listed twice"),
        (["--learners", "a", "--updates", "0"], "update count is 0"),
        (["--learners", "a", "--updates", "20", "--capacity", "0"], "holds for none of"),
    ],
)
def test_assign_refuses_in_one_line_and_writes_nothing(tmp_path, capsys, flags, cause):
    assert main(["assign", *flags, "--out", str(tmp_path / "lab.json")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(tmp_path.iterdir()) == []
