import json

import pytest

from pybench import (
    RULES,
    BenchError,
    Scenario,
    Settings,
    Workspace,
    read_checkpoint,
    read_receipt,
    read_suite,
    reproduce,
    verify,
    write_checkpoint,
    write_receipt,
    write_suite,
)
from pybench.decision.suites import sealed_suite
from pybench.formats import documents, versions
from tests.importers.saved import FORMATS

COPPER = Scenario.named("copper-v1").table


def trained(scenario=None, strategy="replay"):
    experiment = Workspace().train_baseline(scenario, settings=Settings(strategy))
    experiment.adapt(20)
    return experiment


@pytest.mark.parametrize(
    ("scenario", "strategy"),
    [
        (None, "replay"),
        (None, "ewc"),
        (Scenario.named("drifting-devices-v1"), "replay"),
        (Scenario.of(COPPER), "replay"),
    ],
)
def test_a_file_is_written_in_the_current_version_whatever_it_holds(scenario, strategy):
    experiment = trained(scenario, strategy)
    receipt = write_receipt(experiment.freeze())
    checkpoint = write_checkpoint(experiment.candidate, experiment.scenario)
    for fields in map(json.loads, (receipt, checkpoint)):
        assert fields["version"] == versions.FORMATS[fields["format"]].version
    assert read_checkpoint(checkpoint, tables=[COPPER]).recipe == experiment.candidate.recipe
    assert read_receipt(receipt) == experiment.last_receipt
    assert verify(read_receipt(receipt)) == []
    assert reproduce(read_receipt(receipt).candidate).status == "reproduced"


@pytest.mark.parametrize(
    "path", ["candidate.recipe", "candidate.recipe.scenario", "candidate", "rule", "suite"]
)
def test_a_field_that_could_change_a_result_is_never_ignored(path):
    fields = place = json.loads(write_receipt(trained().freeze()))
    for key in path.split("."):
        place = place[key]
    place["learning_rate"] = 0.3
    with pytest.raises(BenchError, match=f"{path} .*unknown field learning_rate"):
        read_receipt(json.dumps(fields).encode())


def test_a_receipt_holds_sealed_rows_only_if_it_was_measured_on_them():
    experiment = trained(Scenario.of(COPPER))
    public = experiment.freeze()
    sealed = experiment.gate(experiment.candidate, sealed_suite(experiment.scenario))
    for receipt, kind in ((public, str), (sealed, dict)):
        (table,) = json.loads(write_receipt(receipt))["tables"]
        assert [type(device["sealed"]) for device in table["devices"]] == [kind, kind]
        assert verify(read_receipt(write_receipt(receipt))) == []


def test_a_receipt_with_an_edited_row_is_refused():
    fields = json.loads(write_receipt(trained(Scenario.of(COPPER)).freeze()))
    fields["tables"][0]["devices"][0]["monitoring"]["y"][0] += 0.001
    with pytest.raises(BenchError, match=r"table-v1 .* not here"):
        read_receipt(json.dumps(fields).encode())


def test_each_format_has_its_own_version_and_upgrades(monkeypatch):
    renamed = {2: lambda fields: {**fields, "rows": fields["cases"]}}
    suite = versions.FORMATS["pybench-suite"]._replace(version=3, upgrades=renamed)
    monkeypatch.setitem(versions.FORMATS, "pybench-suite", suite)
    old = b'{"format": "pybench-suite", "version": 1, "cases": [7]}'
    assert documents.load_document(old, "pybench-suite")["rows"] == [7]
    with pytest.raises(BenchError, match=r"pybench-receipt version 99.*newer release"):
        read_receipt(b'{"format": "pybench-receipt", "version": 99}')


def test_the_stored_version_2_files_open_whole():
    data = (FORMATS / "receipt-v2.json").read_bytes()
    receipt = read_receipt(data)
    assert (verify(receipt), len(receipt.promises)) == ([], 2)
    assert receipt.rule == RULES["adaptation-release-v2"]
    upgraded = versions.upgrade_entry(json.loads(data)) | versions.header("pybench-receipt")
    assert json.loads(write_receipt(receipt)) == upgraded
    model = read_checkpoint((FORMATS / "checkpoint-v2.json").read_bytes())
    assert {reproduce(each).status for each in (model, receipt.candidate)} == {"reproduced"}
    data = (FORMATS / "suite-v2.json").read_bytes()
    assert b'"version": 2' in data
    assert write_suite(read_suite(data, model.recipe.scenario)) == data


def test_a_built_in_rule_that_states_another_reach_does_not_verify():
    fields = json.loads((FORMATS / "receipt-v2.json").read_bytes())
    fields["rule"]["keeps_every_device"] = False
    findings = verify(read_receipt(json.dumps(fields).encode()))
    assert "rule.keeps_every_device" in [finding.field for finding in findings]
