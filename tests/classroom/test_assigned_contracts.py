"""An assignment on a task that has a contract, from its seeds to its report."""

from functools import cache

import pytest
from msgspec.structs import replace

import pybench
from pybench.classroom.project.brief import check_figures
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirement_actions import complete
from pybench.formats.course_files import write_submission
from pybench.studio.manifest import StudioPlan
from tests.classroom.learners import decide, finished, with_checkpoints
from tests.decision.test_declaring import contract, probes

SIZE = 1e-6


def task(rise=0.8):
    return probes(SIZE, contract=contract(rise * SIZE))


@cache
def assigned(rise=0.8, **options):
    made = pybench.assign(["ana", "ben"], scenario=task(rise), updates=200, **options)
    return pybench.read_assignment(pybench.write_assignment(made))


def marked(workspace, own):
    return pybench.grade({"ana.json": write_submission(Project(workspace))}, own)


def test_work_is_judged_and_reported_under_the_contract():
    own = assigned(withhold=True)
    workspace = finished("ana", "replay", own.for_learners())
    project = Project(workspace)
    assert project.experiment.rule.contract == contract(0.8 * SIZE)
    assert (project.experiment.scenario.baseline_updates, project.budget.capacity) == (150, 32)
    assert [figure.status for figure in check_figures(project)] == ["agrees"] * 5
    decide(workspace, "replay", {"regression": "0.00005"})
    assert check_figures(Project(workspace))[0].status == "differs"
    grades = marked(workspace, own)
    row = grades.rows[0]
    assert (row.assignment_match, row.withheld_verdict) == ("yes", "eligible")
    report = grades.report("ana").data.decode()
    assert ("Old RMSE (mV)" in report, "limit 0.02<" in report) == (True, False)


def test_the_seeds_are_chosen_by_the_contracts_limits():
    own = assigned(0.42, kind="mixed")
    verdicts = set()
    for learner in ("ana", "ben"):
        enrol(workspace := pybench.Workspace(), own, learner)
        verdicts.add(Project(with_checkpoints(workspace)).rows["replay"].verdict.eligible)
    assert verdicts == {True, False}


def test_a_learners_own_contract_neither_counts_nor_gets_in_the_way():
    own, workspace = assigned(), pybench.Workspace()
    loose = workspace.train_baseline(task(99), own.seat("ana").seed)
    loose.adapt(200)
    assert loose.freeze().eligible
    enrol(workspace, own, "ana")
    assert Project(workspace).checkpoints == {}
    complete(Project(workspace), "new-only")
    assert not Project(workspace).rows["new-only"].verdict.eligible


def test_a_loosened_copy_of_the_assignment_is_found():
    own = assigned()
    with pytest.raises(pybench.BenchError, match="contract"):
        pybench.assign([], earlier=own, scenario=task(99))
    terms = replace(own.terms, rule=pybench.rule_of(task(99)))
    workspace = finished("ana", "new-only", replace(own, terms=terms))
    assert marked(workspace, own).rows[0].assignment_match == "no"


def test_a_studio_plan_keeps_the_lessons_gate_and_defaults():
    plan = StudioPlan(scenario=task())
    assert (bool(plan.rule), plan.updates, plan.capacities) == (False, 200, (8,))
    assert plan.scenario.baseline_updates == 150
