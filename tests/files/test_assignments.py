from pathlib import Path

import pytest

from pybench import BenchError
from pybench.classroom.project.seeds import assign_seeds
from pybench.files.assignments import read_assignment, write_assignment
from tests.classroom.learners import altered, assignment

V1 = Path(__file__).parents[1] / "fixtures" / "formats" / "assignment-v1.json"


def test_a_version_1_file_opens_and_its_class_list_gives_the_same_seeds():
    opened = read_assignment(V1.read_bytes())
    assert [seat.learner for seat in opened.seats] == ["ana", "Ben Okafor", "李雷", "Zoë"]
    assert opened == assign_seeds(opened.terms, [seat.learner for seat in opened.seats])
    assert write_assignment(opened) == V1.read_bytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.update(version=3), "version 3"),
        (lambda f: f.update(seats=[]), "number of learners is 0"),
        (lambda f: f["seats"][1].update(learner="ANA"), "listed twice"),
        (lambda f: f["seats"][0].update(seed=-1), "Seed is -1"),
        (lambda f: f["terms"]["budget"].update(updates=10**9), "update count"),
        (lambda f: f["terms"]["budget"].update(capacity=33), "Capacity is 33"),
        (lambda f: f["terms"]["scenario"].update(name="other"), "Unknown scenario"),
    ],
)
def test_a_bad_assignment_names_its_fault(change, cause):
    with pytest.raises(BenchError, match=cause):
        read_assignment(altered(write_assignment(assignment()), change))
