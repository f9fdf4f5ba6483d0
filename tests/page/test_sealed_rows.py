"""A task from measurements on the Evidence and Compare pages."""

import json
import re

import numpy as np
import pytest

from pybench import Scenario, Workspace, declare, evaluate, merge
from pybench.decision.chain import Chain
from pybench.decision.rules import rule_named
from pybench.decision.suites import fresh_suite, imported_suite, sealed_suite
from pybench.evidence.exposure import exposure
from pybench.maths.tasks.table import DeviceRows, Table
from tests.page.client import Client
from tests.page.computers import as_file

X = np.arange(-20.0, 80) / 10
SEALED = np.arange(100) % 4 == 3


def scenario(shift=0.0, dx=0.0, dy=0.0, order=1):
    """`shift` moves every row's y. `dx` and `dy` move only the sealed rows."""
    devices = [
        DeviceRows.split(name, X + low + dx * SEALED, np.sin(X + low) + shift + dy * SEALED)
        for name, low in (("lab", 0), ("field", 10))
    ]
    return Scenario.of(Table(y_unit="ppm", devices=tuple(devices[::order])))


def frozen(workspace, task):
    experiment = workspace.train_baseline(task)
    experiment.freeze()
    return experiment


def look(experiment):
    return evaluate(experiment, declare(experiment, sealed_suite(experiment.scenario)))


class Recorder(Client):
    """Keeps all that the page is given to show, without the IDs, digests and times."""

    def __init__(self, task):
        super().__init__()
        self.shown = []
        self.session.select(self.session.workspace.train_baseline(task))

    def reply(self, request, **fields):
        reply = super().reply(request, **fields)
        text = json.dumps([reply["answer"], reply["error"], reply["view"]])
        self.shown.append(re.sub(r"(?<!\.)\b[0-9a-f]{8,64}\b|\d{4}-[\d-]+T[\d:.]+Z", "", text))
        return reply


def up_to_the_look(task):
    client = Recorder(task)
    client.set("updates", 5)
    client.adapt()
    client.send("Freeze")
    client.send("OpenReceipt", source=client.bench["selection"]["receipt"])
    rows = client.finish("CompareStrategies")["rows"]
    client.send("ShowComparison", runs=[{k: row[k] for k in ("experiment", "run")} for row in rows])
    client.send("RunSweep", seeds="2", first_seed="1", strategies=["replay"], options={})
    client.session.sweep[1].run()
    client.send("ShowSweep")
    declaration = client.send("DeclareSealed")
    client.send("ShowEvidence")
    recorded = client.send("BeginLook", declaration=declaration)
    client.send("ShowEvidence")
    client.send("RevealLook", declaration=declaration, look=recorded)
    return client


def test_no_sealed_value_reaches_the_page_before_its_evaluation():
    one, other = up_to_the_look(scenario()), up_to_the_look(scenario(dx=0.03, dy=7))
    assert one.shown[:-1] == other.shown[:-1]
    assert one.shown[-1] != other.shown[-1]


def test_the_sealed_rows_are_one_first_look_and_then_spent():
    sealed = Recorder(scenario()).send("ShowEvidence")["sealed"]
    assert (sealed["spent"], sealed["withheld"]) == (False, False)
    assert "25 of lab" in sealed["description"]
    assert "25 of field" in sealed["description"]
    client = up_to_the_look(scenario()).reloaded()
    shown = client.send("ShowEvidence")
    assert (shown["sealed"]["spent"], shown["declarations"][0]["results"][0]["first_look"]) == (
        True,
        True,
    )
    assert "sealed rows" in client.refusal("DeclareFresh", seed="1", cells="64")
    assert look(client.session.experiment).evidence == "development"
    assert merge(Workspace(), client.session.workspace.store).findings == []


def test_editing_or_reordering_the_table_does_not_make_its_sealed_rows_fresh_again():
    workspace = Workspace()
    look(frozen(workspace, scenario()))
    lab, _ = scenario().table.devices
    longer = DeviceRows.split("field", [*X + 10, 21.3], [*np.sin(X + 10), 1.7])
    for task in (scenario(order=-1), Scenario.of(Table(devices=(lab, longer)))):
        found = exposure(sealed_suite(task), workspace.store)
        assert (found.seen, found.cases) == (50, 50)
    copy = imported_suite(scenario(), sealed_suite(scenario()).all_cases())
    assert exposure(copy, workspace.store).seen == 50


def test_a_file_of_the_monitoring_rows_at_six_decimals_is_no_first_look():
    client = Recorder(scenario())
    client.send("Freeze")
    rows = (
        f"{device.name},{x:.6f},{y:.6f}"
        for device in scenario().table.devices
        for x, y in zip(device.monitoring.x, device.monitoring.y, strict=True)
    )
    client.send("DeclareFile", file=as_file("\n".join(["device,x,y", *rows]).encode(), "rows.csv"))
    assert "Seen before: 50 of 50" in client.send("ShowEvidence")["declarations"][0]["exposure"]


def test_other_measurements_at_the_same_inputs_are_fresh():
    workspace = Workspace()
    look(frozen(workspace, scenario()))
    assert look(frozen(workspace, scenario(shift=0.01))).evidence == "first-look"


def test_rows_that_trained_under_another_split_are_not_fresh():
    workspace = Workspace()
    frozen(workspace, scenario())
    parts = ["sealed", "monitoring", "training", "training"] * 25
    devices = [
        DeviceRows.split(n, X + low, np.sin(X + low), parts) for n, low in (("a", 0), ("b", 10))
    ]
    found = exposure(sealed_suite(Scenario.of(Table(devices=tuple(devices)))), workspace.store)
    assert found.seen == 50
    assert "training rows" in found.overlaps[0].source


@pytest.mark.parametrize(
    ("rule", "two_links_on"),
    [("adaptation-release-v1", "first-look"), ("adaptation-release-v2", "development")],
)
def test_a_chain_remembers_the_devices_that_its_rule_measured(rule, two_links_on):
    workspace = Workspace()
    first = workspace.train_baseline(Scenario.named("drifting-devices-v1"), rule=rule_named(rule))
    first.adapt()
    first.release(first.freeze())
    for seed in (5, 7):
        evaluate(first, declare(first, fresh_suite(first.scenario, seed)))
    chain, found = Chain(workspace, first), []
    for seeds in ((5, 6), (7,)):
        link = chain.next_device()
        link.freeze()
        link.keep_baseline("Only its suites matter here.")
        found += [evaluate(link, declare(link, fresh_suite(link.scenario, s))) for s in seeds]
    assert [receipt.evidence for receipt in found] == ["development", "first-look", two_links_on]
    assert {receipt.rule.name for receipt in found} == {rule}
    assert merge(Workspace(), workspace.store).findings == []
