"""Receipts and workspaces from elsewhere."""

import json

import msgspec
import pytest

from pybench import (
    BenchError,
    Workspace,
    open_workspace,
    read_receipt,
    verify,
    write_receipt,
    write_workspace,
)
from pybench.formats import workspaces
from pybench.formats.documents import format_of
from pybench.formats.workspace_files import decode_entry, read_workspace_file
from tests.importers.saved import FORMATS, as_json, checkpoint

RECEIPT = (FORMATS / "receipt-v1.json").read_bytes()
WORKSPACE = (FORMATS / "workspace-v1.json").read_bytes()


def test_the_first_version_of_a_receipt_opens_and_recomputes():
    receipt = read_receipt(RECEIPT)
    assert receipt.eligible
    assert verify(receipt) == []
    assert read_receipt(write_receipt(receipt)) == receipt
    assert read_receipt(RECEIPT.decode().encode("utf-16")) == receipt  # as PowerShell redirects


def test_the_first_version_of_a_workspace_opens_once():
    workspace = Workspace()
    merged = open_workspace(WORKSPACE, workspace)
    assert (merged.added, merged.findings) == (WORKSPACE.count(b"\n") - 2, [])
    assert workspace.experiments[0].active.digest == read_receipt(RECEIPT).candidate.digest
    assert open_workspace(WORKSPACE, workspace).added == 0
    assert read_workspace_file(write_workspace(workspace))[:2] == (list(workspace.store), [])


@pytest.mark.parametrize("field", ["id", "time", "format", "version"])
def test_no_default_is_invented_for_what_identifies_a_receipt(field):
    fields = json.loads(RECEIPT)
    del fields[field]
    with pytest.raises(BenchError, match=field):
        read_receipt(as_json(fields))
    with pytest.raises(BenchError, match=field):
        decode_entry(as_json(fields))
    entries, findings, *_ = read_workspace_file(
        as_json({**json.loads(WORKSPACE), "entries": [fields]})
    )
    assert (entries, [finding.field for finding in findings]) == ([], [field])


def test_an_invalid_entry_is_a_finding_and_the_rest_open():
    fields = json.loads(WORKSPACE)
    receipt = next(entry for entry in fields["entries"] if entry["kind"] == "receipt")
    receipt["candidate"]["parameters"][2] = float("nan")
    fields["entries"] += [7, {"kind": "from the future"}]
    workspace = Workspace()
    merged = open_workspace(as_json(fields), workspace)
    assert merged.added == len(fields["entries"]) - 3
    assert [finding.field for finding in merged.refused] == ["candidate", "content", "kind"]
    assert "Parameter w3 is nan" in merged.refused[0].problem
    assert workspace.experiments[0].active == workspace.experiments[0].baseline


def test_stored_entries_decode_and_damaged_ones_are_refused():
    for entry in read_workspace_file(WORKSPACE).entries:
        text = msgspec.json.encode(entry).decode()
        assert decode_entry(text) == entry
        with pytest.raises(BenchError):
            decode_entry(text[:-1])


CAUSES = [
    (b"", "empty"),
    (b"name,value", "not a JSON file"),
    (b"{}", "names no pybench format"),
    (RECEIPT[:-40], "truncated"),
    (RECEIPT.replace(b'"eligible": true', b'"eligible": tru'), r"JSON at line \d+"),
    (RECEIPT.replace(b'"eligible": true', b'"eligible": 1'), "Field eligible is not valid"),
    (RECEIPT.replace(b'"eligible": true,', b""), "Field eligible is missing"),
    (RECEIPT.replace(b'"eligible"', b'"eligible": false, "eligible"'), "duplicate key 'eligible'"),
    (RECEIPT.replace(b'"version": 1,', b'"version": 3,'), "pybench-receipt version 3"),
    (RECEIPT.replace(b"Replay", b"\xff"), "UTF-8"),
    (b"[" * 40 + b"]" * 40, "limit of 32 levels"),
    (b"[" + b" " * 8_000_000, "limit for a receipt is 8 MB"),
    (checkpoint(), "a checkpoint, not a receipt. Import it"),
    (WORKSPACE, "a workspace, not a receipt. Open it"),
]


@pytest.mark.parametrize(("data", "cause"), CAUSES, ids=[cause for _, cause in CAUSES])
def test_the_cause_is_named(data, cause):
    with pytest.raises(BenchError, match=cause):
        read_receipt(data)


def test_brackets_and_quotes_in_a_label_are_only_text():
    label = '\\"' + "[{" * 50 + "\\"
    fields = json.loads(RECEIPT)
    fields["candidate"]["label"] = label
    assert read_receipt(as_json(fields)).candidate.label == label


def test_format_of():
    assert [format_of(data) for data in (RECEIPT, WORKSPACE, b"[1]", b"\xff")] == [
        "pybench-receipt",
        "pybench-workspace",
        None,
        None,
    ]


def test_what_could_not_be_opened_is_not_written(monkeypatch):
    workspace = Workspace()
    workspace.train_baseline()
    monkeypatch.setattr(workspaces, "MAX_ENTRIES", 2)
    with pytest.raises(BenchError, match="limit is 2"):
        write_workspace(workspace)
    with pytest.raises(BenchError, match="limit is 2"):
        read_workspace_file(WORKSPACE)
