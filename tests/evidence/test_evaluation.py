import pytest

from pybench import (
    BenchError,
    Scenario,
    Settings,
    Workspace,
    declare,
    evaluate,
    fresh_suite,
    gate,
    imported_suite,
    monitoring_suite,
    verify,
)
from pybench.evidence.evaluation import failed_evaluations, record_look, reveal
from tests.reference import reference_model

TASK = Scenario.named()
SUITE = fresh_suite(TASK, 9)


def frozen_replay(workspace, seed=16):
    experiment = workspace.train_baseline(seed=seed, settings=Settings("replay"))
    experiment.adapt()
    experiment.freeze()
    return experiment


def look(experiment, suite=SUITE):
    return evaluate(experiment, declare(experiment, suite))


def test_only_the_first_look_has_its_own_class_whatever_the_candidate():
    workspace = Workspace()
    experiment = frozen_replay(workspace)
    first = look(experiment)
    assert (first.evidence, verify(first)) == ("first-look", [])
    experiment.release()
    experiment.roll_back()
    assert look(experiment).evidence == "development"
    renamed = imported_suite(TASK, SUITE.all_cases())
    assert look(frozen_replay(workspace, 3), renamed).evidence == "development"


def test_the_public_grid_gives_no_first_look():
    assert look(frozen_replay(Workspace()), monitoring_suite(TASK)).evidence == "development"


def test_the_declared_candidate_is_measured_even_after_training_on():
    experiment = frozen_replay(Workspace())
    frozen, declaration = experiment.candidate, declare(experiment, SUITE)
    assert experiment.history.evaluations == {declaration.id: []}
    experiment.adapt(5)
    assert evaluate(experiment, declaration).candidate.model == frozen


def test_a_look_that_was_saved_but_never_revealed_still_counts():
    experiment = frozen_replay(Workspace())
    record_look(experiment, declare(experiment, SUITE))
    assert look(experiment).evidence == "development"


def test_a_look_that_will_not_be_stored_is_no_first_and_serves_once():
    experiment = frozen_replay(Workspace())
    declaration = declare(experiment, SUITE)
    recorded = record_look(experiment, declaration, stored=False)
    assert reveal(experiment, declaration, recorded).evidence == "development"
    with pytest.raises(BenchError, match="a look of its own"):
        reveal(experiment, declaration, recorded)


def test_a_declaration_needs_a_freeze_and_this_task():
    with pytest.raises(BenchError, match="Freeze"):
        declare(Workspace().train_baseline(), SUITE)
    with pytest.raises(BenchError, match="ω = 3"):
        declare(frozen_replay(Workspace()), fresh_suite(Scenario.named(task_frequency=3), 1))


def test_a_failure_stands_beside_the_release_and_rolls_nothing_back():
    experiment = Workspace().import_baseline(reference_model("baseline.json"))
    experiment.import_candidate(reference_model("grid-tuned.json"))
    experiment.release(experiment.freeze())
    failed = look(experiment)
    assert failed_evaluations(experiment, experiment.history.released) == [failed]
    assert experiment.active.digest == failed.candidate.digest


def test_a_fresh_suite_catches_the_grid_tuned_spike():
    models = reference_model("baseline.json"), reference_model("grid-tuned.json")
    assert gate(*models).eligible
    assert sum(not gate(*models, fresh_suite(TASK, seed)).eligible for seed in range(100)) == 100
