import json
import re

import pytest
from msgspec.structs import replace

from pybench import (
    MarkRow,
    Model,
    Recipe,
    Settings,
    Workspace,
    declare,
    evaluate,
    fresh_suite,
    train,
    train_baseline,
)
from pybench.classroom.marking import retraining
from pybench.classroom.marking.checks import mark_submission
from pybench.classroom.marking.marks_table import submission_row
from pybench.classroom.project.assignment import Seat, Terms
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.project import Project, enrol
from pybench.decision.entries import Filed, Run
from pybench.decision.models import Outcome
from pybench.formats.course_files import write_submission
from tests.classroom import learners
from tests.classroom.learners import altered, assignment, finished, of_kind, submission
from tests.studio.solutions import typed


def row(data):
    return submission_row(mark_submission(data, assignment()))


def row_for(workspace):
    return row(write_submission(Project(workspace)))


def test_an_honest_submission():
    assert row(submission()) == MarkRow(
        learner="ana",
        status="marked",
        assignment_match="yes",
        baseline_match="yes",
        verdict_no_adaptation="not eligible",
        verdict_new_only="not eligible",
        verdict_replay="eligible",
        discrepancies=0,
        history_gaps=0,
        matched_settings="yes",
        checkpoints_frozen=3,
        reproduced="yes",
        runs=3,
        exposures=7,
        decision="release replay",
        decision_checks="all met",
        brief="text present",
        transfer_first=9,
        transfer_with_retries=10,
        transfer_cases=10,
        studio_status="not started",
    )


def test_without_the_instructors_file_nothing_is_said_to_match():
    marked = submission_row(mark_submission(submission()))
    assert (marked.assignment_match, marked.baseline_match) == ("own copy only",) * 2


def test_an_edited_score_is_named_and_never_used():
    marking = mark_submission(altered(submission(), learners.edit_score), assignment())
    fields = {finding.field for finding in marking.discrepancies}
    assert {"candidate.old_mse", "eligible", "claims.checkpoints.new-only.eligible"} <= fields
    marked = submission_row(marking)
    assert (marked.status, marked.verdict_new_only) == ("needs a look", "not eligible")
    assert marked.checkpoints_frozen == 2


def test_a_swapped_baseline():
    marked = row(altered(submission(), learners.swap_baseline))
    assert (marked.status, marked.baseline_match) == ("needs a look", "no")
    assert "baseline.parameters" in marked.notes


def test_a_baseline_swapped_in_one_receipt_only():
    def swap(fields):
        of_kind(fields, "receipt")[1]["baseline"]["parameters"] = [0.0] * 13

    assert row(altered(submission(), swap)).baseline_match == "no"


def test_a_run_cut_out_of_the_history_leaves_a_gap_and_a_dangling_reference():
    marking = mark_submission(altered(submission(), learners.cut_run), assignment())
    assert {finding.field for finding in marking.gaps} == {"previous", "number"}
    assert "claims.runs" in {finding.field for finding in marking.discrepancies}
    assert submission_row(marking).verdict_new_only == "missing"


def test_honest_work_on_a_seed_of_ones_own_choosing_shows_only_against_the_instructors_file():
    own = replace(assignment(), seats=(Seat("ana", 2),))
    data = write_submission(Project(finished(given=own)))
    assert submission_row(mark_submission(data)).status == "marked"
    marked = row(data)
    assert (marked.assignment_match, marked.baseline_match) == ("no", "no")
    assert re.search(rf"seed is 2\b.* {assignment().seat('ana').seed}\b", marked.notes)


def test_a_budget_of_ones_own_choosing():
    own = replace(assignment(), terms=Terms("Lab 3", budget=Budget(capacity=32)))
    marked = row_for(finished(given=own))
    assert (marked.assignment_match, marked.baseline_match) == ("no", "yes")
    assert "capacity 32" in marked.notes


def test_a_classmates_file_under_another_name():
    marked = row(altered(submission(), lambda fields: fields.update(learner="Zoë")))
    assert (marked.assignment_match, marked.baseline_match) == ("no", "no")
    assert "opened as “ana”" in marked.notes


def test_an_imported_copy_of_the_baseline_is_not_the_assigned_one():
    workspace, seat = Workspace(), assignment().seat("ana")
    baseline = train_baseline(assignment().terms.scenario, seat.seed)
    experiment = workspace.import_baseline(baseline, seed=seat.seed)
    marked = row(write_submission(Project(workspace, experiment), "ANA"))
    assert (marked.assignment_match, marked.baseline_match) == ("no", "no")
    assert "The baseline is imported" in marked.notes


def test_the_transfer_score_is_recomputed_from_what_was_typed():
    def boast(fields):
        fields["claims"]["transfer"]["right_first"] = 10

    marked = row(altered(submission(), boast))
    assert (marked.transfer_first, marked.discrepancies) == (9, 1)


def test_a_brief_whose_assignment_was_altered_does_not_vanish_unremarked():
    data = altered(submission(), lambda f: of_kind(f, "enrolment")[0]["terms"].update(id="x"))
    assert [gap.field for gap in mark_submission(data).gaps] == ["project"]


def test_an_invalid_entry_is_a_discrepancy_and_the_rest_is_marked():
    marked = row(
        altered(
            submission(),
            lambda f: next(e for e in of_kind(f, "edit") if "ships" in e["field"]).update(value=3),
        )
    )
    assert (marked.discrepancies, marked.decision, marked.runs) == (1, "none", 3)


@pytest.mark.parametrize("forgery", ["parameters", "seed"])
def test_a_model_that_its_recipe_does_not_give_from_this_baseline(forgery):
    workspace = finished()
    experiment = workspace.experiments[0]
    elsewhere = train(Recipe("replay", seed=1)).model
    recipe = replace(elsewhere.recipe, seed=experiment.history.setup.seed)
    forged = Model.of(elsewhere.parameters, recipe=recipe) if forgery == "parameters" else elsewhere
    run = Run(experiment.id, Outcome(forged))
    workspace.store.add(run)
    experiment.append(Filed(run.id))
    marked = row_for(workspace)
    assert (marked.reproduced, marked.discrepancies) == ("no", 1)


def test_retraining_is_bounded_takes_the_checkpoints_first_and_says_so(monkeypatch):
    workspace = learners.enrolled()
    for updates in range(201, 206):
        workspace.experiments[0].file_run(Settings("replay"), updates)
    monkeypatch.setattr(retraining, "MAX_RETRAINED_UPDATES", 1_100)
    data = write_submission(Project(learners.with_checkpoints(workspace)))
    assert mark_submission(data).retraining.checkpoints == ["reproduced"] * 3
    assert row(data).reproduced == "yes, up to the bound"
    assert "4 of 8 runs" in row(data).notes


def test_the_number_of_baselines_is_bounded_and_no_look_beyond_is_called_missing(monkeypatch):
    workspace = Workspace()
    for seed in range(4):
        experiment = workspace.train_baseline(seed=seed)
        experiment.adapt(1)
        experiment.freeze()
        result = evaluate(experiment, declare(experiment, fresh_suite(experiment.scenario, seed)))
        assert result.evidence == "first-look"
    enrol(workspace, assignment(), "ana")
    monkeypatch.setattr(retraining, "MAX_BASELINES", 2)
    marked = row_for(learners.with_checkpoints(workspace))
    assert (marked.baseline_match, marked.history_gaps, marked.discrepancies) == ("yes", 0, 0)
    assert marked.runs == 7
    assert "3 more unopened" in marked.notes


def test_submitted_code_is_never_run(tmp_path):
    workspace = finished()
    workspace.store.add(typed(f"open({json.dumps(str(tmp_path / 'ran'))}, 'w')"))
    assert row_for(workspace).studio_status == "draft saved, never run"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("strategy", ["new-only", "replay"])
def test_a_receipt_whose_recipe_was_edited_is_not_reproduced(strategy):
    def halve(fields):
        recipes = (receipt["candidate"]["recipe"] for receipt in of_kind(fields, "receipt"))
        next(recipe for recipe in recipes if recipe["strategy"] == strategy)["updates"] = 100

    marked = row(altered(submission(), halve))
    assert (marked.status, marked.reproduced) == ("needs a look", "no")
    assert marked.notes.startswith("Receipt ")
    assert "for 100 training steps" in marked.notes


def test_a_cover_that_names_an_absent_experiment_is_reported():
    data = altered(submission(), lambda f: f.update(experiment="0" * len(f["experiment"])))
    assert "experiment" in {gap.field for gap in mark_submission(data).gaps}
