import pytest
from msgspec.structs import replace

from pybench import Budget, Chain, Scenario, Workspace, run_strategies
from pybench.classroom.project.assignment_choices import assign
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirement_actions import complete
from pybench.classroom.project.requirements import requirements
from tests.classroom import learners
from tests.classroom.learners import Brief, assignment, decide, enrolled, finished, with_checkpoints


def asked(workspace, experiment=None):
    return {r.key: r for r in requirements(Project(workspace, experiment))}


def missing(workspace):
    return [key for key, requirement in asked(workspace).items() if not requirement.met]


def test_an_assignment_opens_the_learners_experiment_once():
    workspace = enrolled(" ZOË ")
    (experiment,) = workspace.experiments
    assert experiment.history.setup.seed == assignment().seat("Zoë").seed
    entries = len(workspace.store)
    assert enrol(workspace, assignment(), "zoë") is experiment
    assert len(workspace.store) == entries


def test_opening_under_another_id_keeps_the_first_ones_work():
    workspace = finished("ana")
    enrol(workspace, assignment(), "Zoë")
    assert len(missing(workspace)) == 8
    enrol(workspace, assignment(), "ana")
    assert missing(workspace) == []


def test_the_checklist_builds_up_from_ordinary_bench_work():
    workspace = enrolled()
    experiment = workspace.experiments[0]
    assert "no such run" in asked(workspace)["new-only"].detail
    experiment.adapt(150)
    experiment.freeze()
    assert "step count 150, not 200" in asked(workspace)["new-only"].detail
    experiment.adapt(50)
    assert asked(workspace)["new-only"].action == "Freeze it"
    experiment.freeze()
    experiment.adapt(50)
    assert asked(workspace)["new-only"].met
    experiment.configure("no-adaptation", capacity=4)
    experiment.freeze()
    assert "capacity 4, not 8" in asked(workspace)["no-adaptation"].detail


def test_runs_from_another_seed_and_imports_do_not_count():
    workspace = enrolled()
    other = workspace.train_baseline(seed=1)
    other.adapt(200)
    other.freeze()
    workspace.experiments[0].import_candidate(other.candidate)
    workspace.experiments[0].freeze()
    assert Project(workspace, other).checkpoints == {}


def test_freezing_a_stored_run_trains_nothing_more():
    workspace = enrolled()
    run_strategies(workspace.experiments[0])
    with_checkpoints(workspace)
    assert len(workspace.experiments[0].runs) == 3
    assert all(asked(workspace)[key].met for key in ("no-adaptation", "new-only", "replay"))
    entries = len(workspace.store)
    complete(Project(workspace), "replay")  # a second click
    assert len(workspace.store) == entries


def test_self_study_takes_the_budget_of_the_learners_own_runs():
    workspace = Workspace()
    experiment = complete(Project(workspace), "baseline")
    experiment.configure("replay", capacity=12)
    experiment.adapt(120)
    experiment.freeze()
    for strategy in ("no-adaptation", "new-only"):
        complete(Project(workspace, experiment), strategy)
    experiment.restart()
    experiment.adapt(7)
    project = Project(workspace, experiment)
    assert project.budget == Budget(120, 12, 1)
    assert project.matched


@pytest.mark.parametrize("ships", ["replay", "no-adaptation"])
def test_doing_nothing_meets_every_requirement_that_a_release_does(ships):
    assert missing(finished(ships=ships)) == []


def test_an_ineligible_choice_is_not_allowed_and_cannot_be_released():
    workspace = with_checkpoints(enrolled())
    decide(workspace, "new-only")
    assert "fails on retention" in asked(workspace)["choice"].detail
    assert asked(workspace)["recorded"].action is None


def test_a_stored_choice_of_no_strategy_is_no_choice():
    workspace = with_checkpoints(enrolled())
    decide(workspace, "magic")
    assert "No model" in asked(workspace)["choice"].detail


def test_the_record_must_still_agree_with_the_choice():
    workspace = finished(ships="no-adaptation")
    decide(workspace, "replay")
    complete(Project(workspace), "recorded")
    workspace.experiments[0].roll_back()
    assert missing(workspace) == ["recorded"]
    complete(Project(workspace), "recorded")
    decide(workspace, "no-adaptation")
    assert asked(workspace)["recorded"].action == "Roll back and record it"
    complete(Project(workspace), "recorded")
    assert missing(workspace) == []


def test_a_project_on_a_chain_that_has_gone_on_does_not_claim_the_active_model():
    given = assign(["ana"], scenario=Scenario.named("drifting-devices-v1"))
    workspace = with_checkpoints(enrolled(given=given))
    decide(workspace, "new-only")
    Chain(workspace, complete(Project(workspace), "recorded")).next_device()
    recorded = asked(workspace)["recorded"]
    assert (recorded.met, "first link" in recorded.detail) == (True, True)
    decide(workspace, "no-adaptation")
    assert "later links" in asked(workspace)["recorded"].detail


def test_the_brief_gets_a_presence_check_and_says_so():
    workspace = enrolled()
    decide(workspace, None, brief=replace(learners.BRIEF, cost=" \n"))
    assert asked(workspace)["brief"].detail == "No text yet on cost."
    decide(workspace, None, brief=Brief("x", "x", "x", "x"))
    assert asked(workspace)["brief"].met
    assert "text presence only" in asked(workspace)["brief"].title
