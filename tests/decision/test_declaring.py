"""A contract on a task from data: in experiments, receipts, chains, sweeps and the record."""

import json
import math

import numpy as np
import pytest
from msgspec.structs import replace

import pybench
from pybench import BenchError, Contract, Improve, Keep, Plan, Settings, Sweep, Workspace

X = np.linspace(0, 4, 48)
REPLAY = Settings("replay", 32)


def contract(rise=0.5, metric="rmse", version=1, **keep):
    return Contract(
        "probe", version, metric, (Keep("old", rise, **keep),), (Improve("new", "10%"),)
    )


def probes(size=1.0, **terms):
    devices = {"old": (X, size * np.sin(X / 2)), "new": (X + 4, size * (3 + X / 3))}
    return pybench.make_task(devices, y_unit="mV", **{"baseline_updates": 150} | terms)


def frozen(task, workspace=None):
    experiment = (workspace or Workspace()).train_baseline(task, settings=REPLAY)
    experiment.adapt(200)
    return experiment.freeze()


def test_exchanging_names_moves_no_limit_to_other_rows():
    def task(names):
        rows = {name: (X + 4 * n, np.sin(X / 2) + n) for n, name in enumerate(names)}
        keep = Keep("a", 1), Keep("b", 2), Keep("c", 3)
        limits = Contract("p", 1, "rmse", keep, tuple(Improve(each, 0) for each in "bcd"))
        return pybench.make_task(rows, contract=limits, baseline_updates=1)

    workspace = Workspace()
    first, second = (workspace.train_baseline(task(names)) for names in ("abcd", "acbd"))
    assert second.rule.limits([1], 2) == first.rule.limits([1], 2)


def test_a_new_task_has_the_proposal_and_its_defaults():
    task = probes(baseline_updates=None)
    proposed = pybench.rule_of(task).contract
    own_range = np.ptp(task.table.devices[0].training.y)
    assert proposed.keep[0].max_rise == pytest.approx(0.02 * own_range, rel=5e-3)
    assert (proposed.metric, proposed.improve[0].min_fall) == ("rmse", "10%")
    plan = Plan(seeds=1, scenario=task)
    assert (task.baseline_updates, plan.updates, plan.capacities) == (2_000, 10_000, (32,))
    released = Plan(seeds=1, scenario=probes(rule=pybench.RULE, baseline_updates=100))
    assert (released.updates, released.capacities, bool(released.rule)) == (200, (8,), False)


@pytest.mark.parametrize(
    ("metric", "of"),
    [
        ("rmse", lambda misses: math.sqrt(np.mean(misses**2))),
        ("mse", lambda misses: np.mean(misses**2)),
        ("mae", lambda misses: np.mean(np.abs(misses))),
    ],
)
def test_every_account_is_in_the_users_units(metric, of):
    task = probes(300, contract=contract(50, metric, ceiling=1e6))
    receipt = frozen(task)
    for errors, device in zip(receipt.groups, task.table.devices, strict=True):
        x, y = device.monitoring.in_order()
        answers = pybench.predict(receipt.candidate.parameters, task.task.x_axis.to_network(x))
        assert errors.candidate == pytest.approx(of(task.task.y_axis.to_user(answers) - y))
    plan = Plan(seeds=1, first_seed=16, scenario=task, strategies=("replay",), updates=200)
    (swept,) = Sweep(plan).run().rows()
    assert (swept.regression, swept.improvement, swept.eligible, swept.candidate) == (
        receipt.retention.value,
        receipt.improvement.value,
        receipt.eligible,
        receipt.candidate.scores,
    )
    interval = pybench.inspect(receipt.baseline, receipt.candidate, receipt.suite).sampling
    centre = (interval.improvement.low + interval.improvement.high) / 2
    assert centre == pytest.approx(receipt.improvement.value)


@pytest.mark.parametrize("size", [1e-12, 1, 1e9])
def test_a_receipt_stands_alone_and_a_forged_one_is_found(size):
    written = pybench.write_receipt(frozen(probes(size, contract=contract(1e-4 * size))))
    receipt = pybench.read_receipt(written)
    assert (pybench.verify(receipt), receipt.retention.passed) == ([], False)
    assert receipt.improvement.passed
    for model in (receipt.baseline, receipt.candidate):
        assert pybench.reproduce(model).status == "reproduced"

    def findings(edit):
        edit(fields := json.loads(written))
        return [f.field for f in pybench.verify(pybench.read_receipt(json.dumps(fields).encode()))]

    def scaled(by):
        return lambda f: f["groups"][0].update(candidate=by * f["groups"][0]["candidate"])

    assert findings(scaled(1 + 1e-13)) == []
    assert findings(scaled(0.999)) == ["groups[0].candidate"]
    loosened = findings(lambda f: f["rule"]["contract"]["keep"][0].update(max_rise=9 * size))
    assert {"rule.identity", "eligible"} <= set(loosened)
    with pytest.raises(BenchError, match="groups"):
        findings(lambda f: f.pop("groups"))


def test_a_ceiling_blocks_a_release():
    workspace = Workspace()
    receipt = frozen(probes(contract=contract(9, ceiling=1e-6)), workspace)
    assert (receipt.eligible, receipt.retention.passed) == (False, False)
    with pytest.raises(BenchError, match="not eligible"):
        workspace.experiments[0].release()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"keep": (Keep("older", 1),)}, "'older'"),
        ({"keep": (Keep("old", 1), Keep("new", 1))}, "newest"),
        ({"improve": (Improve("old", 1),)}, "oldest"),
        ({"metric": "error-rate"}, "error-rate"),
    ],
)
def test_a_contract_must_fit_the_devices(change, cause):
    with pytest.raises(BenchError, match=cause):
        probes(contract=replace(contract(), **change))


def test_a_change_is_on_every_later_receipt_and_on_no_earlier_one():
    workspace, task = Workspace(), probes(contract=contract(1e-4))
    first, seen = frozen(task, workspace), sum(workspace.store.looks.values())
    for silent, cause in ((contract(9), "other content"), (contract(9, version=2), "reason")):
        with pytest.raises(BenchError, match=cause):
            workspace.train_baseline(probes(contract=silent))
    assert len(workspace.experiments) == 1
    old_copy = pybench.write_workspace(workspace)
    workspace.change_contract(task, contract(9, version=2), "Too strict")
    reopened = Workspace()
    for copy in (pybench.write_workspace(workspace), old_copy):
        assert pybench.open_workspace(copy, reopened).findings == []
    later = pybench.read_receipt(pybench.write_receipt(frozen(task, reopened)))
    (change,) = later.rule.contract.changes
    assert (change.reason, change.results_seen, later.eligible) == ("Too strict", seen, True)
    assert "Too strict" in later.notes()[0]
    assert (first.notes(), reopened.experiments[0].rule) == ([], first.rule)


def test_a_chain_keeps_every_device_against_its_own_promise():
    devices = {name: (X, np.sin(X / 2) + 0.1 * k) for k, name in enumerate("abcd")}
    keep = (Keep("a", 0.17), Keep("b", 9), Keep("c", 9))
    terms = Contract("drift", 1, "mae", keep, tuple(Improve(name, "10%") for name in "bcd"))
    task = pybench.make_task(devices, contract=terms, baseline_updates=500)
    chain = pybench.run_chain(task, Settings(), updates=200)
    receipts = [link.last_receipt for link in chain.links]
    assert [each.eligible for each in receipts] == [True, False]
    assert receipts[1].groups[0].baseline == receipts[0].groups[0].baseline
    assert [each.retention.passed for each in receipts[1].promises] == [False, True]
    alone = [pybench.read_receipt(pybench.write_receipt(each)) for each in receipts]
    assert pybench.verify_chain(alone) == []
    assert [each.limit for each in pybench.drifts(chain)] == [0.17, 9]
    swept = pybench.ChainSweep(task, Settings(), 1, first_seed=16, updates=200).run()
    assert swept.ends[0].releases == 1


def test_sealed_rows_are_spent_whatever_the_contract_or_the_baseline():
    workspace, evidence = Workspace(), []
    for task in (probes(contract=contract()), probes(contract=contract(), baseline_updates=160)):
        frozen(task, workspace)
        experiment = workspace.experiments[-1]
        declared = pybench.declare(experiment, pybench.sealed_suite(probes()))
        receipt = pybench.evaluate(experiment, declared)
        assert (pybench.verify(receipt), receipt.rule.contract) == ([], contract())
        evidence.append(receipt.evidence)
    assert evidence == ["first-look", "development"]


def test_a_built_in_task_keeps_its_baseline():
    with pytest.raises(BenchError, match="100 steps"):
        replace(pybench.Scenario.named("copper-v1"), baseline_updates=2_000)
