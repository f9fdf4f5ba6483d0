import re

import pytest
from msgspec.structs import replace

from pybench import BenchError, Settings
from pybench.classroom.marking.checks import mark_submission
from pybench.classroom.marking.points import score_sheet
from pybench.classroom.project.assignment import Seat, Terms
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.project import Project
from pybench.classroom.project.requirement_actions import complete
from pybench.classroom.project.rubric import Rubric
from pybench.formats.course_files import write_submission
from tests.classroom import learners
from tests.classroom.learners import assignment, finished, submission


def sheet(work, rubric=None, **typed):
    data = work if isinstance(work, bytes) else write_submission(Project(work))
    typed = {part: [text] for part, text in typed.items()}
    return score_sheet(
        Terms(rubric=rubric or Rubric()), mark_submission(data, assignment()).earned, typed
    )


def points(work, key):
    return next(part.points for part in sheet(work).parts if part.key == key)


def test_a_finished_project_with_a_reason_for_each_point_lost():
    marked = sheet(submission())
    assert (marked.points, marked.possible, marked.complete) == (43, 100, False)
    transfer, studio = marked.losses
    assert re.match("Transfer cases −2: .*“Gate arithmetic”", transfer)
    assert re.match("Studio −15: .*not started", studio)


def test_keeping_the_baseline_earns_as_much_as_a_release():
    assert sheet(submission(ships="no-adaptation")).points == sheet(submission()).points


def test_matched_runs_count_only_once_they_are_frozen():
    workspace, earned = learners.enrolled(), []
    for strategy in ("no-adaptation", "new-only", "replay"):
        workspace.experiments[0].file_run(Settings(strategy), 200)
    assert Project(workspace).matched
    for strategy in ("no-adaptation", "new-only", "replay"):
        earned.append(points(workspace, "matched_runs"))
        complete(Project(workspace), strategy)
    assert [*earned, points(workspace, "matched_runs")] == [0, 0, 7.5, 15]


def test_a_seed_or_a_budget_of_ones_own_choosing():
    seed = replace(assignment(), seats=(Seat("ana", 2),))
    budget = replace(assignment(), terms=Terms("Lab 3", budget=Budget(capacity=32)))
    assert [points(finished(given=own), "matched_runs") for own in (seed, budget)] == [0, 7.5]


def test_one_slip_in_the_figures_costs_half_and_two_cost_all():
    workspace = finished()
    learners.decide(workspace, "replay", {"stored_examples": "16"})
    assert re.match(r"Stated figures −5: .*stored.* 8\.", sheet(workspace).losses[0])
    learners.decide(workspace, "replay", {"stored_examples": "16", "new_mse": ""})
    assert points(workspace, "stated_figures") == 0
    learners.decide(workspace, None)
    assert re.match("Stated figures −10: No model", sheet(workspace).losses[0])


def test_typed_marks_complete_the_sheet_and_can_overrule_a_computed_one():
    marked = sheet(submission(), evidence="10", retention="7,5", cost="0", limits="10", studio="15")
    assert (marked.mark, marked.brief.mark) == (85.5, 27.5)
    assert [loss.split(" −")[0] for loss in marked.losses] == [
        *("Transfer cases", "Brief: retention", "Brief: cost")
    ]
    assert sheet(submission(), brief="31").mark == 74


@pytest.mark.parametrize(("typed", "cause"), [("11", "from 0 to 10"), ("good", "a number")])
def test_what_is_not_a_mark_leaves_the_part_unmarked(typed, cause):
    marked = sheet(submission(), evidence=typed, retention="1", cost="1", limits="1")
    assert marked.mark is None
    assert [cause in part.error for part in marked.parts if part.error] == [True]


def test_other_weights():
    marked = sheet(submission(), Rubric(1, 2, 5, 4, 0, 0, 0, 0), evidence="3")
    assert (marked.mark, marked.possible, len(marked.parts)) == (10.5, 12, 4)
    with pytest.raises(BenchError, match="no points"):
        Rubric(*[0] * 8)
