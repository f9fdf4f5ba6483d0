"""The record of gates, releases and rollbacks in a workspace file."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from pybench import (
    BenchError,
    ModelExperiment,
    ModelWorkspace,
    Workspace,
    open_workspace,
    write_workspace,
)
from pybench.decision.entries import Released
from pybench.evidence import model_evidence
from pybench.formats.contract_files import write_contract
from pybench.models import model_workspace
from tests.models.saved_models import FIXTURES, contract, linear, saved, sums

RECORD = Path("record.json")
CONTRACT = contract("mae")
TABLE = pd.DataFrame(sums(200))


@pytest.fixture
def record():
    """The models v0 to v3 get better one by one."""
    for number, weight in enumerate((2, 1.5, 1.2, 1)):
        saved(linear([[weight], [1]]), f"v{number}.onnx")
    TABLE.to_csv("cases.csv")
    return ModelWorkspace(RECORD)


def gate(record, baseline=0, candidate=1, cases="cases.csv", contract=CONTRACT, **options):
    return record.gate(f"v{baseline}.onnx", f"v{candidate}.onnx", contract, cases, **options)


def refused(cause, action, *arguments, **options):
    before = RECORD.read_bytes() if RECORD.exists() else None
    with pytest.raises(BenchError, match=cause):
        action(*arguments, **options)
    assert (RECORD.read_bytes() if RECORD.exists() else None) == before


def active(record):
    return record.read().active.label


def test_releases_form_a_chain_and_each_rollback_goes_back_by_one(record):
    first = gate(record)
    assert active(record) == "v0.onnx"
    refused("not the active model", gate, record, 1, 2)
    refused("Nothing is released", record.roll_back)
    record.release()
    refused("already active", record.release)
    refused("not the active model", gate, record, 0, 2)
    gate(record, 1, 2)
    record.release()
    assert not gate(record, 2, 0).eligible
    refused("not eligible", record.release)
    assert active(record) == "v2.onnx"
    lines = set(RECORD.read_text().replace(",\n", "\n").splitlines())
    assert [record.roll_back().label for _ in range(2)] == ["v1.onnx", "v0.onnx"]
    assert lines < set(RECORD.read_text().replace(",\n", "\n").splitlines())
    record.release(first)
    assert (active(record), record.gaps) == ("v1.onnx", [])


def test_a_receipt_against_an_earlier_baseline_is_not_released(record):
    stale, _ = gate(record, 0, 1), gate(record, 0, 2)
    record.release()
    refused("out of date", record.release, stale)
    refused("no receipt 'abc'", record.release, "abc")


def test_a_bad_first_gate_declares_nothing(record):
    refused("no column", gate, record, cases=TABLE.drop(columns="a"))
    refused("Save the candidate", record.gate, "v0.onnx", np.sum, CONTRACT, TABLE)
    refused("Cannot read", record.roll_back)
    assert not list(Path().glob("*record*"))


def test_an_edited_contract_needs_a_new_version_and_a_reason(record):
    earlier, _ = gate(record), gate(record)
    loose = contract("mae", max_rise=9)
    refused("version = 2", gate, record, contract=loose, reason="Why not")
    refused("reason", gate, record, contract=replace(loose, version=2))
    refused("reason", gate, record, contract=replace(loose, name="another"))
    gate(record, contract=replace(loose, version=2), reason="The old site is closing.")
    (change,) = gate(record, contract=replace(loose, version=2)).contract.changes
    assert (change.results_seen, change.reason) == (2, "The old site is closing.")
    assert "from 0.5 to 9" in change.differences[0]
    refused("version = 3", gate, record, reason="Back again")
    refused("contract in force", record.release, earlier)


COPIES = {
    "renamed": TABLE,
    "shuffled": TABLE.sample(frac=1, random_state=0)[["y", "b", "a", "site"]],
    "one row less": TABLE[1:],
    "a tenth": TABLE[:20],
    "each row twice": pd.concat([TABLE, TABLE]),
    "regrouped": TABLE.assign(site=["new", "old"] * 100),
    "other last digits": TABLE.assign(a=TABLE["a"] + 1e-6),
}


@pytest.mark.parametrize("how", COPIES)
def test_a_copy_of_seen_cases_is_not_fresh(record, how):
    assert gate(record).evidence == "first-look"
    COPIES[how].to_csv("copy.csv")
    again = gate(record, cases="copy.csv")
    assert (again.evidence, again.looks.share, again.looks.results) == ("development", 1, 1)


def test_other_cases_are_fresh_until_a_twentieth_of_them_were_seen(record):
    gate(record)
    few, many = (pd.concat([TABLE[:n], TABLE.assign(a=TABLE["a"] + 100 * n)]) for n in (4, 20))
    assert [gate(record, cases=each).evidence for each in (few, many)] == [
        "first-look",
        "development",
    ]


def test_a_large_table_is_known_by_a_sample(record, monkeypatch):
    monkeypatch.setattr(model_evidence, "SAMPLE_SIZE", 200)
    large, other = (pd.DataFrame(sums(2_000)).assign(a=np.arange(2_000) + at) for at in (0, 0.5))
    gate(record, cases=large)
    half = gate(record, cases=pd.concat([large[:1_000], other[:1_000]])).looks
    assert (half.results, half.share) == (1, pytest.approx(0.5, abs=0.12))
    assert gate(record, cases=other.assign(a=-other["a"])).evidence == "first-look"
    small = gate(record, cases=large[1_500:1_540])
    assert (small.evidence, small.looks.share) == ("development", None)


@pytest.mark.parametrize("changed", ["v0.onnx", "v1.onnx", "cases.csv"])
def test_a_release_needs_the_files_that_were_gated(record, changed):
    gate(record)
    Path("moved").mkdir()
    moved = Path(changed).rename(f"moved/other{Path(changed).suffix}")
    TABLE[1:].to_csv(changed) if changed == "cases.csv" else saved(linear([[9], [9]]), changed)
    refused(f"Not found.*{changed}", record.release)
    record.release(files=[moved])
    assert active(record) == "v1.onnx"


def test_a_folder_of_moved_files_stands_for_them(record):
    gate(record)
    Path("moved").mkdir()
    for name, to in ("v0.onnx", "a.onnx"), ("v1.onnx", "b.onnx"), ("cases.csv", "cases.csv"):
        Path(name).rename(f"moved/{to}")
    refused("--files", record.release)
    record.release(files=["moved"])
    assert active(record) == "v1.onnx"


def test_cases_from_a_data_frame_are_given_again_for_the_release(record):
    gate(record, cases=TABLE)
    refused("a data frame", record.release)
    assert record.release(files=[TABLE]).eligible


def edit(change):
    file = json.loads(RECORD.read_text())
    change({entry["kind"]: entry for entry in file["entries"]}, file["entries"])
    RECORD.write_text(json.dumps(file))


def test_forged_metrics_that_add_up_are_not_released(record):
    honest = {}
    gate(record, 0, 1)
    edit(lambda kinds, _: honest.update(kinds["model-receipt"]))
    saved(linear([[5], [5]]), "v3.onnx")
    gate(record, 0, 3)
    claims = {key: honest[key] for key in ("eligible", "selection", "groups", "conditions")}
    edit(lambda kinds, _: kinds["model-receipt"].update(claims))
    refused("does not recompute", record.release)


def test_an_altered_entry_stops_every_action_so_that_it_is_not_lost(record):
    gate(record, 0, 0)
    edit(lambda kinds, _: kinds["model-receipt"].update(eligible=True))
    refused("altered.*eligible", gate, record)


def test_a_release_that_was_written_into_the_file_is_not_honoured(record):
    failed, workspace = gate(record, 0, 0), Workspace()
    open_workspace(RECORD.read_bytes(), workspace)
    (experiment,) = ModelExperiment.all_in(workspace.store)
    experiment._append(Released(failed.id))
    RECORD.write_bytes(write_workspace(workspace))
    assert record.read().history.released is None
    assert "not honoured" in record.gaps[0].problem


def test_a_contract_that_was_loosened_in_the_file_leaves_no_receipt_to_release(record):
    gate(record)
    edit(lambda kinds, _: kinds["model-experiment"]["contract"]["keep"][0].update(max_rise=99))
    refused("no frozen receipt", record.release)


def test_cutting_a_look_out_of_the_file_makes_no_table_fresh(record):
    gate(record)
    edit(lambda kinds, entries: entries.remove(kinds["look"]))
    assert gate(record).evidence == "development"
    assert record.gaps[0].field == "look"


@pytest.mark.parametrize("content", [b"", b"notes", b'{"format": "pybench-receipt", "version": 1}'])
def test_another_file_is_never_replaced(record, content):
    RECORD.write_bytes(content)
    refused("record.json", gate, record)


def test_the_rest_of_a_workspace_is_kept(record):
    lesson = Workspace("ana")
    lesson.train_baseline().adapt(3)
    RECORD.write_bytes(write_workspace(lesson))
    gate(record)
    opened = Workspace()
    assert open_workspace(RECORD.read_bytes(), opened).findings == []
    assert (opened.owner, list(opened.store)[: len(lesson.store)]) == ("ana", list(lesson.store))


def test_two_copies_that_diverged_are_two_experiments(record):
    gate(record)
    shared, merged = RECORD.read_bytes(), Workspace()
    for candidate in (2, 3):
        RECORD.write_bytes(shared)
        gate(record, 0, candidate)
        record.release()
        open_workspace(RECORD.read_bytes(), merged)
    RECORD.write_bytes(write_workspace(merged))
    refused("several experiments", gate, record)
    both = [
        active(ModelWorkspace(RECORD, each.id)) for each in ModelExperiment.all_in(merged.store)
    ]
    assert both == ["v2.onnx", "v3.onnx"]


def test_a_gate_is_refused_if_another_job_released_while_it_ran(record, monkeypatch):
    gate(record)
    measure = model_workspace.measure_models

    def slow(*arguments):
        record.release()
        return measure(*arguments)

    monkeypatch.setattr(model_workspace, "measure_models", slow)
    with pytest.raises(BenchError, match="not the active model"):
        gate(record, 0, 2)
    assert (active(record), len(record.read().receipts)) == ("v1.onnx", 1)


JOB = """
import sys, time
from pybench.models import model_workspace
write = model_workspace.replace_file
model_workspace.replace_file = lambda *given: (time.sleep(0.05), write(*given))
print("ready", flush=True)
sys.stdin.read()
for _ in range(4):
    record = model_workspace.ModelWorkspace("record.json")
    print(record.gate("v0.onnx", sys.argv[1], "contract.toml", "cases.csv").id)
"""


def test_jobs_that_write_at_once_lose_nothing(record, monkeypatch):
    """Each job waits between reading and writing, so that without a lock they would overlap."""
    monkeypatch.setenv("PYTHONPATH", str(FIXTURES.parents[2]))
    Path("contract.toml").write_bytes(write_contract(CONTRACT))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        commands = ([sys.executable, "-c", JOB, f"v{number}.onnx"] for number in (1, 2, 3))
        jobs = [stack.enter_context(subprocess.Popen(each, **pipes)) for each in commands]
        assert [job.stdout.readline() for job in jobs] == ["ready\n"] * 3
        for job in jobs:
            job.stdin.close()
        shown = [line for job in jobs for line in job.stdout.read().split()]
    receipts = record.read().receipts
    assert (len(shown), sorted(shown), record.gaps) == (12, sorted(r.id for r in receipts), [])
    assert [receipt.looks.results for receipt in receipts] == list(range(12))
