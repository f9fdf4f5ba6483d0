import pytest
from msgspec.structs import replace

from pybench import (
    RULE,
    BenchError,
    Model,
    Recipe,
    Scenario,
    Workspace,
    declare,
    evaluate,
    exposure,
    fresh_suite,
    gate,
    imported_suite,
    merge,
    monitoring_suite,
    open_workspace,
    reproduce,
    train,
    train_baseline,
    verify,
    write_workspace,
)
from pybench.decision import entries as e
from pybench.maths.network import digest
from tests.reference import reference_model

FAILED = gate(reference_model("baseline.json"), reference_model("new-only.json"))


def fields(findings):
    return {finding.field for finding in findings}


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"eligible": True}, "eligible"),
        ({"selection": "candidate"}, "selection"),
        ({"evidence": "first-look"}, "evidence"),
        ({"retention": replace(FAILED.retention, passed=True)}, "retention.passed"),
        ({"rule": replace(RULE, max_regression=0.02 + 1e-12)}, "rule.max_regression"),
        ({"rule": replace(RULE, name="lenient-v1")}, "rule.name"),
        ({"candidate": replace(FAILED.candidate, old_mse=0.001)}, "candidate.old_mse"),
        ({"baseline": replace(FAILED.baseline, digest="0" * 64)}, "baseline.digest"),
        ({"suite": replace(FAILED.suite, identity="0" * 64)}, "suite.identity"),
        ({"scenario": Scenario.named(task_frequency=3)}, "scenario.task_frequency"),
    ],
)
def test_an_altered_field_is_named_and_no_other(change, field):
    assert fields(verify(replace(FAILED, **change))) == {field}


def test_last_bits_are_confirmed():
    nudged = replace(FAILED.candidate, old_mse=FAILED.candidate.old_mse + 1e-10)
    assert verify(replace(FAILED, candidate=nudged)) == []


def test_a_first_look_at_a_copy_of_the_public_grid_is_not_confirmed():
    copy = imported_suite(FAILED.scenario, monitoring_suite(FAILED.scenario).all_cases())
    receipt = gate(FAILED.baseline.model, FAILED.candidate.model, copy)
    assert fields(verify(replace(receipt, evidence="first-look"))) == {"evidence"}


@pytest.fixture
def source():
    """A failed new-only receipt, then a replay release."""
    workspace = Workspace()
    experiment = workspace.train_baseline()
    for strategy in ("new-only", "replay"):
        experiment.configure(strategy)
        experiment.adapt()
        experiment.freeze()
    experiment.release()
    return workspace


def opened(entries):
    workspace = Workspace()
    return workspace, merge(workspace, entries)


def with_changed(source, old, new):
    return [new if entry is old else entry for entry in source.store]


def test_an_honest_record_comes_in_whole(source):
    workspace, merged = opened(source.store)
    assert (merged.added, merged.findings) == (len(source.store), [])
    assert workspace.experiments[0].active == source.experiments[0].active


@pytest.mark.parametrize("forge_receipt", [False, True])
def test_a_forged_release_activates_nothing(source, forge_receipt):
    failed, (release,) = source.store.of(type(FAILED))[0], source.store.of(e.Released)
    entries = with_changed(source, release, replace(release, receipt=failed.id))
    if forge_receipt:
        entries = [
            replace(failed, eligible=True) if entry is failed else entry for entry in entries
        ]
    workspace, merged = opened(entries)
    assert workspace.experiments[0].active == workspace.experiments[0].baseline
    assert "receipt" in fields(merged.gaps)
    assert fields(merged.refused) == ({"eligible"} if forge_receipt else set())


def test_nothing_held_is_overwritten(source):
    (release,) = source.store.of(e.Released)
    active = source.experiments[0].active
    merged = merge(source, [replace(release, receipt="0")])
    assert (merged.added, fields(merged.refused)) == (0, {"receipt"})
    assert source.experiments[0].active == active


def test_a_swapped_baseline_is_found(source):
    (setup,) = source.store.of(e.Setup)
    flat = (0.0,) * 13
    posing = replace(setup.baseline, parameters=flat, digest=digest(flat))
    _, merged = opened(with_changed(source, setup, replace(setup, baseline=posing)))
    assert "baseline.parameters[0]" in fields(merged.refused)
    workspace, merged = opened(with_changed(source, setup, replace(setup, baseline=Model.of(flat))))
    assert "baseline" in fields(merged.gaps)
    assert workspace.experiments[0].active.parameters == flat


def test_a_run_cut_out_leaves_a_gap(source):
    run = source.store.of(e.Run)[0]
    kept = [x for x in source.store if x is not run and getattr(x, "run", None) != run.id]
    workspace, merged = opened(kept)
    assert {"number", "previous"} <= fields(merged.gaps)
    assert workspace.experiments[0].active == source.experiments[0].active


def test_an_altered_array_in_a_run_is_refused(source):
    event = source.store.of(e.Adapted)[0]
    model = replace(event.outcome.model, parameters=(0.0,) * 13)
    altered = replace(event, outcome=replace(event.outcome, model=model))
    assert fields(opened(with_changed(source, event, altered))[1].refused) == {
        "outcome.model.digest"
    }


def test_reproduction_has_three_outcomes():
    model = train(Recipe("replay", updates=40)).model
    assert reproduce(model).status == "reproduced"
    assert reproduce(train_baseline(Scenario.named(), 3)).status == "reproduced"
    moved = reproduce(
        Model.of([*model.parameters[:12], model.parameters[12] + 0.5], recipe=model.recipe)
    )
    assert (moved.status, moved.largest_difference) == ("differs", pytest.approx(0.5))
    assert "c by 0.5" in moved.summary
    assert reproduce(reference_model("replay.json")).status == "no recipe"


def test_a_run_from_another_seed_does_not_fit(source):
    event = source.store.of(e.Adapted)[0]
    lucky = replace(event, outcome=train(Recipe(seed=3)))
    assert "recipe" in fields(opened(with_changed(source, event, lucky))[1].gaps)


def test_a_result_counts_as_seen_even_if_its_look_was_cut_out(source):
    experiment, suite = source.experiments[0], fresh_suite(Scenario.named(), 1)
    evaluate(experiment, declare(experiment, suite))
    workspace, merged = opened(x for x in source.store if not isinstance(x, e.Look))
    assert "look" in fields(merged.gaps)
    assert not exposure(suite, workspace.store).first_look


def test_an_imported_baseline_cannot_shed_its_mark():
    posing = Model.of([0] * 12 + [0.6], recipe=train_baseline(FAILED.scenario, 1).recipe)
    assert "baseline.parameters[12]" in fields(verify(gate(posing, FAILED.candidate.model)))


def test_an_adapted_model_used_as_a_baseline_is_marked_as_imported():
    receipt = gate(train(Recipe(updates=5)).model, FAILED.candidate.model)
    assert receipt.baseline.imported
    assert verify(receipt) == []


def test_a_history_with_very_many_forks_is_refused_whole(source):
    last = source.experiments[0].history.events[-1]
    forks = [replace(last, id=f"fork-{n}") for n in range(1000)]
    with pytest.raises(BenchError, match="1,000 forks"):
        merge(source, forks)
    assert len(source.experiments) == 1


def test_a_workspace_is_written_only_if_it_opens_again(source):
    last = source.experiments[0].history.events[0]
    source.add_entries(replace(last, id=f"fork-{n}") for n in range(201))
    again = Workspace()
    assert open_workspace(write_workspace(source), again).findings == []
    assert len(again.experiments) == 202
    source.add_entries(replace(last, id=f"fork-{n}") for n in range(1000))
    with pytest.raises(BenchError, match="1,000 forks"):
        write_workspace(source)


def test_an_event_number_that_leaves_no_room_is_refused(source):
    (release,) = source.store.of(e.Released)
    _, merged = opened(with_changed(source, release, replace(release, number=10**9)))
    assert fields(merged.refused) == {"number"}


def test_a_result_that_was_cut_out_does_not_read_as_never_run(source):
    experiment = source.experiments[0]
    declaration = declare(experiment, fresh_suite(Scenario.named(), 1))
    result = evaluate(experiment, declaration)
    workspace, _ = opened(entry for entry in source.store if entry is not result)
    assert "missing" in workspace.experiments[0].history.state_of(declaration)
