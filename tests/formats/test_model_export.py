import json

import numpy as np
import pytest
from msgspec.structs import replace

from pybench import (
    BenchError,
    Chain,
    Model,
    Scenario,
    Workspace,
    make_task,
    read_checkpoint,
    write_checkpoint,
    write_model,
)
from pybench.importers.arrays import read_safetensors

COPPER = Scenario.named("copper-v1")
WARM, CRYOGENIC = ((min(d.training.x), max(d.training.x)) for d in COPPER.table.devices)


def exported(model, scenario=COPPER, **given):
    exec(write_model(model, scenario, **given), program := {})
    return program


@pytest.fixture(scope="module")
def experiment():
    experiment = Workspace().train_baseline(COPPER, seed=1)
    experiment.configure("replay")
    experiment.adapt()
    experiment.release(experiment.freeze())
    return experiment


def test_a_baseline_claims_only_the_device_that_it_was_fitted_on(experiment):
    program = exported(experiment.baseline)
    assert (program["FITTED_ON"], program["FITTED_RANGE"]) == ({"warm": WARM}, WARM)
    assert program["VERDICT"][0].startswith("No verdict")


def test_the_errors_are_those_that_the_exported_program_makes(experiment):
    program = exported(experiment.active, receipt=experiment.last_receipt)
    assert program["FITTED_RANGE"] == (CRYOGENIC[0], WARM[1])
    for device in COPPER.table.devices:
        misses = np.subtract([*map(program["predict"], device.monitoring.x)], device.monitoring.y)
        assert program["RMSE"][device.name] == pytest.approx(np.mean(misses**2) ** 0.5, rel=1e-5)
    outcome, retention, *_ = program["VERDICT"]
    assert outcome.startswith("Eligible under adaptation-release-v1")
    assert f"{program['RMSE']['warm']:.3g}" in retention


def test_both_forms_state_the_same(experiment):
    given = {"receipt": experiment.last_receipt, "notes": ['""" + 1 / 0']}
    program = exported(experiment.active, **given)
    metadata = read_safetensors(write_model(experiment.active, COPPER, "safetensors", **given))[1]
    for key in ("fitted_on", "fitted_range", "rmse", "verdict"):
        assert json.loads(metadata[key]) == json.loads(json.dumps(program[key.upper()]))


def test_an_import_has_a_range_only_if_its_recipe_reproduces_it(experiment):
    imported = read_checkpoint(write_checkpoint(experiment.baseline, COPPER))
    assert exported(imported)["FITTED_RANGE"] == WARM
    altered = Model.of(experiment.active.parameters, recipe=imported.recipe).as_import()
    for model in (altered, Model.of(imported.parameters)):
        assert (exported(model)["FITTED_ON"], exported(model)["FITTED_RANGE"]) == ({}, None)


def test_a_verdict_is_never_borrowed(experiment):
    receipt = experiment.last_receipt
    assert exported(experiment.baseline, receipt=receipt)["VERDICT"][0].startswith("No verdict")
    for model, given, cause in (
        (Model.of([0.1] * 13), receipt, "other models"),
        (experiment.active, replace(receipt, eligible=False), "does not recompute"),
    ):
        with pytest.raises(BenchError, match=cause):
            write_model(model, COPPER, receipt=given)


def test_a_device_that_a_chain_passed_over_is_not_claimed():
    x = np.linspace(0, 9, 40)
    task = make_task({name: (x + 10 * k, x + 10 * k) for k, name in enumerate("abcd")})
    workspace = Workspace()
    chain = Chain(workspace, workspace.train_baseline(task))
    chain.current.keep_baseline("Good enough.")
    link = chain.next_device()
    link.adapt(5)
    program = exported(link.candidate, link.scenario, receipt=link.freeze())
    assert (list(program["FITTED_ON"]), list(program["RMSE"])) == (["a", "c"], ["a", "b", "c"])
