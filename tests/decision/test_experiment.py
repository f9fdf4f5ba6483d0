import doctest

import pytest
from msgspec.structs import replace

import pybench
from pybench import BenchError, Model, Scenario, Settings, Workspace, gate, monitoring_suite
from tests.reference import reference_model


@pytest.fixture
def workspace():
    return Workspace()


@pytest.fixture
def experiment(workspace):
    return workspace.train_baseline(settings=Settings("replay"))


def copy_of(workspace):
    other = Workspace()
    other.add_entries(workspace.store)
    return other


def test_the_packages_own_example():
    assert doctest.testmod(pybench) == (0, 7)


@pytest.mark.parametrize(
    ("strategy", "retains", "improves"),
    [("new-only", False, True), ("replay", True, True), ("no-adaptation", True, False)],
)
def test_the_defaults_teach_the_lesson(experiment, strategy, retains, improves):
    experiment.configure(strategy)
    if strategy != "no-adaptation":
        experiment.adapt()
    receipt = experiment.freeze()
    assert (receipt.retention.passed, receipt.improvement.passed) == (retains, improves)


def test_training_on_changes_neither_receipt_nor_active_model(experiment):
    frozen = experiment.adapt()
    receipt = experiment.freeze()
    experiment.adapt(10)
    experiment.release()
    experiment.adapt(10)
    assert experiment.active == frozen == receipt.candidate.model != experiment.candidate


def test_a_change_of_settings_files_the_run_and_keeps_the_release(experiment):
    released = experiment.adapt()
    experiment.freeze()
    experiment.release()
    experiment.configure(capacity=2)
    assert experiment.candidate.parameters == experiment.baseline.parameters
    assert experiment.candidate.recipe.updates == 0
    assert [run.model for run in experiment.runs] == [released] == [experiment.active]


def test_a_failed_receipt_is_not_released_and_demotes_nothing(experiment):
    released = experiment.adapt()
    experiment.freeze()
    experiment.release()
    experiment.configure("new-only")
    experiment.adapt()
    assert experiment.freeze().selection == "baseline"
    with pytest.raises(BenchError, match="not eligible"):
        experiment.release()
    assert experiment.active == released


def test_roll_back_returns_to_the_baseline_past_an_earlier_release(experiment):
    for _ in range(2):
        experiment.adapt()
        experiment.release(experiment.freeze())
    experiment.roll_back()
    assert experiment.active == experiment.baseline
    assert len(experiment.history.frozen) == 2


def test_a_receipt_never_carries_over(workspace, experiment):
    experiment.adapt()
    receipt = experiment.freeze()
    with pytest.raises(BenchError, match="another baseline"):
        workspace.train_baseline(seed=3).release(receipt)
    with pytest.raises(BenchError, match="this experiment's task"):
        workspace.train_baseline(Scenario.named(task_frequency=2.1)).release(receipt)


def test_the_last_bits_of_a_baseline_do_not_matter(experiment):
    nudged = Model.of([value + 1e-15 for value in experiment.baseline.parameters])
    experiment.release(gate(nudged, experiment.adapt(), monitoring_suite(experiment.scenario)))
    assert experiment.active.digest == experiment.candidate.digest


def test_an_imported_baseline_is_marked_on_every_receipt(workspace, experiment):
    other = workspace.import_baseline(experiment.baseline)
    other.adapt(5)
    assert other.freeze().baseline.imported
    assert pybench.reproduce(other.candidate).status == "reproduced"


def test_what_cannot_be_trained_says_why(workspace, experiment):
    experiment.import_candidate(reference_model("replay.json"))
    with pytest.raises(BenchError, match="imported"):
        experiment.adapt()
    experiment.configure("no-adaptation")
    with pytest.raises(BenchError, match="control"):
        experiment.adapt()
    wild = workspace.import_baseline(Model.of([0.5] * 8 + [30] * 4 + [0]))
    wild.adapt()
    for action in (wild.adapt, wild.freeze):
        with pytest.raises(BenchError, match="diverged"):
            action()
    assert wild.runs[0].outcome.diverged_at


def test_keep_baseline_needs_a_reason_and_an_active_baseline(experiment):
    experiment.adapt()
    experiment.freeze()
    with pytest.raises(BenchError, match="reason"):
        experiment.keep_baseline(" ")
    experiment.keep_baseline("Storage costs too much.")
    assert experiment.history.events[-1].reason == "Storage costs too much."
    experiment.release()
    with pytest.raises(BenchError, match="Roll back first"):
        experiment.keep_baseline("Too late.")


def test_a_filed_run_stays_as_it_is_when_recalled_and_trained_on(experiment):
    filed = experiment.adapt(50)
    experiment.configure("new-only")
    experiment.recall(experiment.runs[0].id)
    longer = experiment.adapt(50)
    assert [run.model for run in experiment.runs] == [filed, longer]
    assert longer == pybench.train(replace(filed.recipe, updates=100)).model


def test_interrupted_training_returns_and_goes_on(workspace, experiment):
    experiment.begin_training(100)
    experiment.advance(30)
    (found,) = copy_of(workspace).experiments
    assert (found.progress.updates, found.progress.target) == (30, 100)
    experiment.advance(70)
    assert found.adapt(70) == experiment.candidate
    assert [getattr(event, "interrupted", None) for event in found.history.events] == [
        None,
        True,
        False,
    ]


def test_histories_that_diverged_become_two_experiments(workspace, experiment):
    experiment.adapt()
    other = copy_of(workspace)
    experiment.release(experiment.freeze())
    other.experiments[0].adapt(5)
    mine, theirs = list(workspace.store), list(other.store)
    workspace.add_entries(theirs)
    other.add_entries(mine)

    def state(each):
        return [(x.id, x.active.digest, x.candidate.digest) for x in each.experiments]

    assert len(state(workspace)) == 2
    assert state(workspace) == state(other)
    assert experiment in workspace.experiments
    assert experiment.active != experiment.baseline
    assert workspace.add_entries(theirs) == 0


def test_a_history_that_only_went_on_stays_one_experiment(workspace, experiment):
    other = copy_of(workspace)
    longer = other.experiments[0].adapt()
    workspace.add_entries(other.store)
    assert workspace.experiments == [experiment]
    assert experiment.candidate == longer
