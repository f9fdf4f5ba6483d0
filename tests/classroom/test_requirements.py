from decimal import Decimal

import pytest
from msgspec.structs import replace

from pybench import Workspace, merge, run_strategies
from pybench.classroom.project.drafts import open_drafts, save_draft
from pybench.classroom.project.entries import Brief, Decision, DecisionDraft, Figures
from pybench.classroom.project.figures import check_figures, close_enough
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirements import complete, requirements
from tests.classroom import learners
from tests.classroom.learners import assignment, decide, enrolled, finished, with_checkpoints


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
    assert asked(workspace)["new-only"].detail == "There is no such run yet."
    experiment.adapt(150)
    experiment.freeze()
    assert "update count 150, not 200" in asked(workspace)["new-only"].detail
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
    assert str(project.budget) == "120 updates, capacity 12, replay frequency 1"
    assert project.matched


@pytest.mark.parametrize("ships", ["replay", "no-adaptation"])
def test_doing_nothing_meets_every_requirement_that_a_release_does(ships):
    assert missing(finished(ships=ships)) == []


def test_an_ineligible_choice_is_not_allowed_and_cannot_be_released():
    workspace = with_checkpoints(enrolled())
    decide(workspace, "new-only")
    assert "fails on retention" in asked(workspace)["choice"].detail
    assert asked(workspace)["recorded"].action is None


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


def test_stated_figures_are_set_against_the_record():
    workspace = with_checkpoints(enrolled())
    gain = Project(workspace).rows["replay"].verdict.improvement.value
    decide(workspace, "replay", Figures("0.5", gain.replace(".", ","), "1,250", "1.600", ""))
    statuses = [figure.status for figure in check_figures(Project(workspace))]
    assert statuses == ["differs", "agrees", "unreadable", "agrees", "empty"]


@pytest.mark.parametrize(
    ("stated", "true", "agrees"),
    [
        ("0.31", "0.3086", True),
        ("0.3087", "0.30862", True),
        ("0.300", "0.3086", False),
        ("0", "0.3086", False),
        ("0.0", "0.004", False),
        ("0.0024", "-0.0024", False),
    ],
)
def test_a_figure_may_be_rounded_but_not_vague(stated, true, agrees):
    assert close_enough(Decimal(stated), Decimal(true)) is agrees


def test_the_brief_gets_a_presence_check_and_says_so():
    workspace = enrolled()
    decide(workspace, None, brief=replace(learners.BRIEF, cost=" \n"))
    assert asked(workspace)["brief"].detail == "No text yet on cost."
    decide(workspace, None, brief=Brief("x", "x", "x", "x"))
    assert asked(workspace)["brief"].met
    assert "text presence only" in asked(workspace)["brief"].title


def saying(text):
    return Decision(brief=Brief(text))


def texts(workspace):
    return [draft.decision.brief.evidence for draft in open_drafts(workspace.store, "p")]


def test_two_tabs_that_edit_one_draft_both_keep_their_text():
    one, other = Workspace(), Workspace()
    start = save_draft(one.store, "p", saying("start"), None, own=False)
    merge(other, one.store)
    save_draft(one.store, "p", saying("first tab"), start.id, own=True)
    save_draft(other.store, "p", saying("second tab"), start.id, own=False)
    assert texts(other) == ["second tab"]
    assert merge(other, one.store).findings == merge(one, other.store).findings == []
    assert texts(one) == texts(other)
    assert sorted(texts(one)) == ["first tab", "second tab"]


def test_an_older_copy_takes_back_no_revision():
    workspace = Workspace()
    old = save_draft(workspace.store, "p", saying("old"), None, own=False)
    save_draft(workspace.store, "p", saying("new"), old.id, own=True)
    assert merge(workspace, [old]).findings == []
    assert texts(workspace) == ["new"]


def test_what_was_typed_last_counts_whatever_another_clock_said():
    workspace = Workspace()
    ahead = DecisionDraft("p", saying("from a fast clock"))
    workspace.store.add(replace(ahead, time=ahead.time.replace(year=2999)))
    save_draft(workspace.store, "p", saying("typed here"), None, own=False)
    assert texts(workspace) == ["typed here", "from a fast clock"]
