from pathlib import Path

import pytest

from pybench import BenchError, grade
from pybench.classroom.project.seeds import assign_seeds
from pybench.formats.course_files import read_assignment, write_assignment
from tests.classroom.learners import altered, assignment

V1 = Path(__file__).parents[1] / "fixtures" / "formats" / "assignment-v1.json"
V2 = V1.with_name("assignment-v2.json")


def test_a_version_1_file_opens_and_its_class_list_gives_the_same_seeds():
    opened = read_assignment(V1.read_bytes())
    assert [seat.learner for seat in opened.seats] == ["ana", "Ben Okafor", "李雷", "Zoë"]
    assert opened == assign_seeds(opened.terms, [seat.learner for seat in opened.seats])
    assert read_assignment(write_assignment(opened)) == opened


def test_a_version_2_file_opens_whole_and_its_submission_keeps_its_marks():
    opened = read_assignment(V2.read_bytes())
    assert read_assignment(write_assignment(opened)) == opened
    assert opened.seats == assign_seeds(opened.terms, ["ana", "ben"]).seats
    work = V1.with_name("submission-v2-homework.json").read_bytes()
    row = grade({"ana.json": work}, opened).rows[0]
    assert (row.status, row.decision, row.points, row.points_possible) == (
        "marked",
        "release anchor",
        "35",
        85,
    )
    assert (row.withheld_verdict, row.withheld_new_mse) == ("eligible", "0.4056")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f["terms"].update(kind="exam"), "terms.kind is not valid"),
        (lambda f: f["terms"].update(time_limit=5), "unknown field time_limit"),
        (lambda f: f["terms"].update(strategies=["magic"]), "Unknown strategy 'magic'"),
        (lambda f: f["terms"].update(questions=[]), "one weight for each"),
        (lambda f: f["terms"].update(withholds=False), "not those of this assignment"),
        (lambda f: f["terms"]["rubric"].update(cost=-1), "weight of cost is -1"),
        (lambda f: f["seats"][0].update(budget={"updates": 9999}), "update count is 9999"),
    ],
)
def test_a_bad_version_2_file_names_its_fault(change, cause):
    with pytest.raises(BenchError, match=cause):
        read_assignment(altered(V2.read_bytes(), change))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.update(version=3), "version 3"),
        (lambda f: f.update(seats=[]), "number of learners is 0"),
        (lambda f: f["seats"][1].update(learner="ANA"), "listed twice"),
        (lambda f: f["seats"][0].update(seed=-1), "Seed is -1"),
        (lambda f: f["seats"][0].update(capacity=4), "unknown field capacity"),
        (lambda f: f["terms"]["budget"].update(updates=10**9), "update count"),
        (lambda f: f["terms"]["budget"].update(capacity=33), "Capacity is 33"),
        (lambda f: f["terms"]["scenario"].update(name="other"), "Unknown scenario"),
    ],
)
def test_a_bad_assignment_names_its_fault(change, cause):
    with pytest.raises(BenchError, match=cause):
        read_assignment(altered(write_assignment(assignment()), change))
