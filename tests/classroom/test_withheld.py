"""The withheld cases are in the instructor's own copy, and in nothing that a learner gets."""

import re
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

import pybench
from pybench import BenchError, Scenario, assign, grade, read_assignment, write_assignment
from pybench.classroom.project.project import Project
from pybench.formats.course_files import write_submission
from pybench.wording import write_number
from tests.classroom.learners import Brief, enrolled, finished, with_checkpoints

NUMBER = re.compile(rb"-?\d+\.?\d*(?:e[-+]?\d+)?")


@cache
def measurements():
    """No two values are alike, so a sealed one can be told wherever it stands."""
    x = np.linspace(0.013, 1.97, 40)
    return pybench.make_task(
        {"left": (-x, np.sin(-x)), "right": (1.01 * x, np.sin(2.02 * x))},
        rule=pybench.RULE,
        baseline_updates=100,
    )


@cache
def own_copy(task):
    scenario = measurements() if task == "data" else Scenario.named()
    made = assign(["ana", "ben"], scenario=scenario, kind="mixed", updates=40, withhold=True)
    return read_assignment(write_assignment(made))


def holds_a_secret(data, suite):
    """The seed, the suite's identity, or any withheld x or y in either units."""
    secrets = {abs(value) for case in suite.all_cases() for value in (case.x, case.y)}
    for device in suite.scenario.table.devices if suite.scenario.table else ():
        secrets |= set(map(abs, device.sealed.x + device.sealed.y))
    secrets |= {suite.seed} - {0}
    numbers = {abs(float(number)) for number in NUMBER.findall(data)}
    return bool(numbers & secrets) or suite.identity[:8].encode() in data


def handed_in(learner, given):
    eligible = Project(with_checkpoints(enrolled(learner, given))).rows["replay"].verdict.eligible
    ships = "replay" if eligible else "no-adaptation"
    return Project(finished(learner, ships, given, Brief(*[learner] * 4)))


@pytest.mark.parametrize("task", ["formula", "data"])
def test_marking_measures_what_no_learner_is_given(task):
    own = own_copy(task)
    handed_out = write_assignment(own.for_learners())
    # Ben was sent the wrong copy by mistake, and still hands in nothing of the cases.
    projects = {"ana": handed_in("ana", read_assignment(handed_out)), "ben": handed_in("ben", own)}
    files = {f"{name}.json": write_submission(project) for name, project in projects.items()}
    grades, without = grade(files, own), grade(files, read_assignment(handed_out))
    reports = [report.data for report in grades.feedback()]

    assert holds_a_secret(write_assignment(own), own.withheld)
    for data in (handed_out, *files.values(), *reports, grades.csv()):
        assert not holds_a_secret(data, own.withheld)
    for row, report in zip(grades.rows, reports, strict=True):
        errors = pybench.score(projects[row.learner].experiment.active.parameters, own.withheld)
        assert row.withheld_old_mse == write_number(errors.old_mse)
        assert row.withheld_new_mse == write_number(errors.new_mse)
        assert row.withheld_new_mse.encode() in report.split(b"cases that were withheld")[1]
    assert sum(row.withheld_verdict == "baseline kept" for row in grades.rows) == 1
    assert [(row.status, row.points) for row in grades.rows] == [("marked", "43")] * 2
    assert [(row.points, row.withheld_verdict) for row in without.rows] == [("43", "")] * 2


def test_a_learner_cannot_evaluate_on_the_withheld_rows():
    experiment = handed_in("ana", own_copy("data")).experiment
    with pytest.raises(BenchError, match="not hold its sealed"):
        pybench.declare(experiment, pybench.sealed_suite(experiment.scenario))


def test_the_seed_does_not_follow_from_anything_that_learners_have():
    first, second = (assign(["ana"], withhold=True) for _ in range(2))
    assert first.withheld.seed != second.withheld.seed
    assert (replace(first.terms, id=second.id), first.seats) == (second.terms, second.seats)


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_of_both_copies_in_one_folder_the_instructors_is_used(names):
    own = own_copy("formula")
    copies = map(write_assignment, (own, own.for_learners()))
    files = {f"{name}.json": data for name, data in zip(names, copies, strict=True)}
    rows = grade(files | {"c.json": write_submission(handed_in("ana", own))}).rows
    assert [(row.learner, bool(row.withheld_verdict)) for row in rows] == [
        ("ana", True),
        ("ben", False),
    ]


def test_what_cannot_be_withheld_is_refused():
    with pytest.raises(BenchError, match="cannot be withheld"):
        assign(["ana"], scenario=Scenario.named("copper-v1"), withhold=True)
    with pytest.raises(BenchError, match=r"first look.*or withhold"):
        assign(["ana"], scenario=measurements(), require=["first-look"], withhold=True)
    with pytest.raises(BenchError, match="not hold its sealed"):
        assign(["ana"], scenario=own_copy("data").terms.scenario, withhold=True)
