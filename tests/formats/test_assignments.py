import json
from base64 import b64decode
from pathlib import Path

import pytest

from pybench import BenchError, Scenario, Terms, assign, grade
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
        (lambda f: f["seats"][0].update(budget={"updates": 9999}), "number of steps is 9999"),
    ],
)
def test_a_bad_version_2_file_names_its_fault(change, cause):
    with pytest.raises(BenchError, match=cause):
        read_assignment(altered(V2.read_bytes(), change))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.update(version=4), "version 4"),
        (lambda f: f.update(seats=[]), "number of learners is 0"),
        (lambda f: f["seats"][1].update(learner="ANA"), "listed twice"),
        (lambda f: f["seats"][0].update(seed=-1), "Seed is -1"),
        (lambda f: f["seats"][0].update(capacity=4), "unknown field capacity"),
        (lambda f: f["terms"]["budget"].update(updates=10**9), "number of steps"),
        (lambda f: f["terms"]["budget"].update(capacity=33), "Capacity is 33"),
        (lambda f: f["terms"]["scenario"].update(name="other"), "Unknown scenario"),
    ],
)
def test_a_bad_assignment_names_its_fault(change, cause):
    with pytest.raises(BenchError, match=cause):
        read_assignment(altered(write_assignment(assignment()), change))


def test_an_assignment_has_an_id_and_a_released_one_is_known_by_title_and_task():
    first, second = (assign(["ana"], updates=20) for _ in range(2))
    assert first.id != second.id
    assert read_assignment(write_assignment(first.for_learners())).id == first.id
    released = read_assignment(V1.read_bytes())
    title = released.terms.title
    assert released.id == Terms(title.upper(), released.terms.scenario).id
    assert released.id not in (Terms("Other").id, Terms(title, Scenario.named(task_frequency=3)).id)


def test_the_file_for_the_class_names_nobody_and_each_learner_finds_their_seat():
    listed = ["Zoë.Adler@uni.example", "20270042", "李雷", "Ben Okafor"]
    own = assign(listed, updates=20)
    data = write_assignment(own.for_learners())
    seats = json.loads(data)["seats"]
    assert {tuple(seat) for seat in seats} == {("seed", "digest", "spelling")}
    assert seats == sorted(seats, key=lambda seat: seat["digest"])
    hidden = [b64decode(seat["spelling"]) for seat in seats]
    assert len(set(map(len, hidden))) == 1
    assert not any(each.encode() in b"".join([data, *hidden]) for each in listed)
    given = read_assignment(data)
    assert [given.seat(f" {each.upper()}") for each in listed] == list(own.seats)
    assert (given.learners, given.is_own_copy, given.find("ana")) == ([], False, None)
    other = assign(listed, updates=20).for_learners()
    assert not {seat.digest for seat in other.seats} & {seat.digest for seat in given.seats}


def test_an_altered_spelling_does_not_rename_a_learner():
    data = write_assignment(assignment().for_learners())
    given = read_assignment(
        altered(data, lambda f: [s.update(spelling="QUJD") for s in f["seats"]])
    )
    assert given.seat("ANA").learner == "ANA"
