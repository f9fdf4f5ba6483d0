"""A rounded copy of measured rows is not fresh, and new measurements are."""

import numpy as np
import pytest
from msgspec.structs import replace

from pybench import (
    Case,
    Scenario,
    Workspace,
    declare,
    evaluate,
    exposure,
    imported_suite,
    make_task,
    merge,
    monitoring_suite,
    sealed_suite,
    verify,
)
from pybench.decision.receipts import Receipt
from pybench.decision.store import Store


def float32_as_text(value):
    return str(np.float32(value))


FORMS = [
    *(
        form.format
        for form in ("{:.6f}", "{:.3f}", "{:.2f}", "{:.1f}", "{:g}", "{:.3g}", "{:.15g}")
    ),
    np.float32,
    float32_as_text,
]


def measurements(seed=0, rows=120, noise=0.05):
    """The same x for every seed, and other noise."""
    x = np.sort(np.random.default_rng(0).uniform(0, 60, rows))
    y = 5 * np.sin(x / 9) + np.random.default_rng(seed).normal(0, noise, (2, rows))
    return {"lab": (x, y[0]), "field": (x + 100, y[1] + 3)}


def saved(devices, write):
    return {
        name: [[float(write(value)) for value in column] for column in columns]
        for name, columns in devices.items()
    }


def copy(suite, write, task=None):
    """The suite's rows, saved in the user's units and imported for `task`."""
    task = task or suite.scenario
    ours, theirs = suite.scenario.task, task.task
    return imported_suite(
        task,
        [
            Case(
                case.device,
                float(theirs.x_axis.to_network(float(write(ours.x_axis.to_user(case.x).item())))),
                float(theirs.y_axis.to_network(float(write(ours.y_axis.to_user(case.y).item())))),
            )
            for case in suite.all_cases()
        ],
    )


def having_seen(suite):
    store = Store()
    store.look_at(suite)
    return store


TASK = make_task(measurements())


@pytest.mark.parametrize("write", FORMS)
def test_public_and_spent_rows_are_recognised_however_they_were_saved(write):
    sealed = sealed_suite(TASK)
    for suite, store in ((monitoring_suite(TASK), Store()), (sealed, having_seen(sealed))):
        found = exposure(copy(suite, write), store)
        assert found.seen == found.cases
    assert exposure(sealed, having_seen(copy(sealed, write))).seen == 60


@pytest.mark.parametrize("write", FORMS[:3])
def test_a_rounded_copy_of_sealed_rows_is_fresh_until_they_are_spent(write):
    assert exposure(copy(sealed_suite(TASK), write), Store()).first_look


@pytest.mark.parametrize("write", FORMS)
def test_a_rounded_table_does_not_have_fresh_sealed_rows(write):
    rounded = make_task(saved(measurements(), write))
    store = having_seen(sealed_suite(TASK))
    assert not exposure(sealed_suite(rounded), store).first_look


@pytest.mark.parametrize("write", ["{:.2f}".format, "{:.1f}".format, np.float32])
def test_copper_is_recognised(write):
    public = monitoring_suite(Scenario.named("copper-v1"))
    found = exposure(copy(public, write), Store())
    assert (found.seen, found.overlaps[0].source) == (found.cases, "the validation rows")


@pytest.mark.parametrize("write", FORMS[:2])
def test_a_few_rounded_rows_among_new_ones_are_counted(write):
    new = copy(monitoring_suite(make_task(measurements(1))), repr, TASK).all_cases()
    old = copy(monitoring_suite(TASK), write).all_cases()
    assert exposure(imported_suite(TASK, old[:6] + new[6:]), Store()).seen == 6


@pytest.mark.parametrize("write", FORMS)
@pytest.mark.parametrize("rows", [40, 2000])
def test_new_measurements_at_old_inputs_are_fresh(write, rows):
    task = make_task(measurements(0, rows, noise=0.2))
    for seed in range(1, 4):
        again = monitoring_suite(make_task(measurements(seed, rows, noise=0.2)))
        assert exposure(copy(again, write, task), Store()).first_look


def test_a_flat_curve_does_not_make_one_table_a_copy_of_itself():
    x = np.arange(200) / 2
    flat = make_task({"a": (x, 20 + x // 40), "b": (x + 100, 25 + x // 40)})
    assert exposure(sealed_suite(flat), Store()).seen == 0


def test_a_stored_first_look_at_a_rounded_copy_is_flagged_and_kept():
    workspace = Workspace()
    experiment = workspace.train_baseline(TASK)
    experiment.freeze()
    receipt = evaluate(experiment, declare(experiment, copy(monitoring_suite(TASK), FORMS[0])))
    assert receipt.evidence == "development"
    stated = replace(receipt, evidence="first-look")
    assert [finding.field for finding in verify(stated)] == ["evidence"]
    opened = Workspace()
    merged = merge(opened, [stated if each is receipt else each for each in workspace.store])
    assert (merged.refused, [gap.field for gap in merged.gaps]) == ([], ["evidence"])
    assert opened.store.get(Receipt, receipt.id) == stated
