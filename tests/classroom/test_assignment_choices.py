"""An instructor's own strategies, questions, weights and requirements, from file to marks."""

from functools import cache

import pytest
from msgspec.structs import replace

import pybench
from pybench import BenchError, Plan, Settings, assign, grade
from pybench.analysis.plans import DeclaredSweep
from pybench.classroom.project.project import Project
from pybench.classroom.project.requirements import requirements
from pybench.formats.course_files import write_submission
from tests.classroom import learners
from tests.classroom.learners import Brief, decide, enrolled, finished

QUESTIONS = ["Who is hurt if it <b>fails</b>?", "Why not retrain?"]


@cache
def homework():
    return assign(
        ["ana"],
        updates=40,
        strategies=["ewc", "anchor"],
        questions=QUESTIONS,
        require=["studio", "sweep", "first-look"],
        weights={"transfer": 0, "cost": 0, "question-2": 25, "sweep": 5},
    )


def unmet(workspace):
    return {r.key: r.detail for r in requirements(Project(workspace)) if not r.met}


def test_the_defaults_give_the_same_assignment_when_they_are_spelt_out():
    spelt = {"strategies": ["replay", "new-only"], "weights": {"cost": 10}, "kind": "Standard"}
    ours, usual = assign(["ana"], updates=20, **spelt), assign(["ana"], updates=20)
    assert (replace(ours.terms, id=usual.id), ours.seats) == (usual.terms, usual.seats)


def test_a_correction_keeps_the_id_every_seed_and_the_withheld_cases():
    own = assign(["ana", "ben"], kind="mixed", updates=40, weights={"cost": 3}, withhold=True)
    again = assign(["abe", "BEN"], earlier=own, title="Lab 1", questions="Why?")
    assert (again.id, again.withheld, again.seats[:2]) == (own.id, own.withheld, own.seats)
    assert again.learners == ["ana", "ben", "abe"]
    assert (again.terms.title, again.terms.budget) == ("Lab 1", own.terms.budget)
    assert again.terms.rubric == pybench.Rubric(cost=3, questions=(10,))
    assert assign(earlier=own) == own
    longer = assign(earlier=own, updates=50).seats
    assert [(s.seed, s.budget.updates) for s in longer] == [(s.seed, 50) for s in own.seats]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kind": "mixed"}, "the kind"),
        ({"scenario": pybench.Scenario.named(task_frequency=3)}, "the task"),
        ({"withhold": True}, "withheld"),
        ({"earlier": learners.assignment().for_learners()}, "your own copy"),
    ],
)
def test_what_the_seeds_were_chosen_for_cannot_be_corrected(change, cause):
    with pytest.raises(BenchError, match=cause):
        assign(**{"earlier": learners.assignment(), **change})


def test_the_checklist_follows_the_assignment():
    assert list(unmet(enrolled("ana", homework()))) == [
        *("no-adaptation", "anchor", "ewc", "choice", "recorded", "figures", "brief"),
        *("sweep", "first_look", "studio"),
    ]
    workspace = enrolled("ana", homework())
    workspace.experiments[0].file_run(Settings("anchor", strength=0.5), 40)
    assert unmet(workspace)["anchor"].endswith("strength 0.5, not 10.")
    decide(workspace, None, brief=Brief("a", "b", "", "d"), answers=("e",))
    assert unmet(workspace)["brief"].endswith(" on question 2.")


def test_a_sweep_counts_once_it_is_large_enough_on_the_task_and_finished():
    workspace, plan = enrolled("ana", homework()), Plan(seeds=50, strategies=("anchor", "ewc"))
    for short in (
        DeclaredSweep(plan, 49),
        DeclaredSweep(replace(plan, seeds=49), 49),
        DeclaredSweep(replace(plan, strategies=("anchor",)), 50),
        DeclaredSweep(replace(plan, scenario=pybench.Scenario.named(task_frequency=3)), 50),
    ):
        workspace.store.add(short)
    assert "sweep" in unmet(workspace)
    workspace.store.add(DeclaredSweep(plan, 50))
    assert "sweep" not in unmet(workspace)


def test_a_first_look_counts_whatever_its_verdict_and_a_seen_suite_does_not():
    workspace = enrolled("ana", homework())
    (experiment,) = workspace.experiments
    experiment.freeze()
    for suite, met in (
        (pybench.monitoring_suite(experiment.scenario), False),
        (pybench.fresh_suite(experiment.scenario, 5), True),
    ):
        assert not pybench.evaluate(experiment, pybench.declare(experiment, suite)).eligible
        assert ("first_look" not in unmet(workspace)) == met


@pytest.mark.parametrize("given", [True, False])
def test_points_and_the_report_follow_the_instructors_rubric_and_questions(given):
    workspace = finished("ana", "no-adaptation", homework())
    decide(workspace, "no-adaptation", answers=("The old users.", "No old data."))
    files = {"ana.json": write_submission(Project(workspace))}
    marks = b"learner,brief_mark\nana,65\n"
    grades = grade(files, homework() if given else None, marks=marks)
    (row,), (report,) = grades.rows, grades.reports()
    assert (row.status, row.points, row.points_possible) == ("marked", "90", 120)
    assert "Sweep −5: No sweep" in row.points_lost
    assert "First look −10" in row.points_lost
    assert b"it &lt;b&gt;fails" in report.data
    assert b"No old data." in report.data


def test_dropping_a_requirement_from_ones_own_copy_is_found_and_earns_nothing():
    usual = replace(homework().terms, requires=(), questions=(), rubric=pybench.Rubric())
    workspace = finished("ana", "no-adaptation", replace(homework(), terms=usual))
    (row,) = grade({"ana.json": write_submission(Project(workspace))}, homework()).rows
    assert (row.status, row.points, row.points_possible) == ("needs a look", "25", 120)
    assert "further work is none" in row.notes
    assert "questions are not the instructor’s" in row.notes


def test_a_stored_name_of_no_strategy_is_reported():
    def change(fields):
        fields["claims"]["checkpoints"].update(magic=fields["claims"]["checkpoints"]["replay"])

    (row,) = grade({"ana.json": learners.altered(learners.submission(), change)}).rows
    assert "Unknown strategy 'magic'" in row.notes


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"kind": "exam"}, "'exam'.*standard, mixed, constraint"),
        ({"strategies": ["no-adaptation"]}, "strategy that trains"),
        ({"questions": ["Why?", " "]}, "Question 2 is empty"),
        ({"questions": ["Why?"] * 9}, "number of questions is 9"),
        ({"instructions": "a" * 10_001}, "limit is 10,000"),
        ({"require": ["essay"]}, "Unknown requirement 'essay'"),
        ({"weights": {"question-1": 5}}, "Unknown part.*'question-1'"),
        ({"weights": {"sweep": 5}}, "“Sweep”.*not required"),
        ({"weights": {"cost": 2.5}}, "must be a whole number"),
    ],
)
def test_a_bad_choice_is_named(choice, cause):
    with pytest.raises(BenchError, match=cause):
        assign(["ana"], **choice)


@pytest.mark.parametrize("learners", ["ana", [429, 431]])
def test_learner_ids_are_a_list_of_text(learners):
    with pytest.raises(BenchError, match="as a list of strings"):
        assign(learners)
