import json

import pytest

from pybench import (
    BenchError,
    Workspace,
    open_workspace,
    read_receipt,
    write_workspace,
)
from pybench.codec import encode
from pybench.formats import workspace_files
from pybench.formats.stored_entries import EntryReader
from pybench.formats.workspace_files import load_fields, read_workspace_file
from pybench.record import Entry
from tests.importers.saved import FORMATS, as_json
from tests.page.computers import Tab, as_file
from tests.released.pinned import assert_holds_the_same

RECEIPT = (FORMATS / "receipt-v1.json").read_bytes()
WORKSPACE = (FORMATS / "workspace-v1.json").read_bytes()


def test_the_first_version_of_a_workspace_opens_once():
    workspace = Workspace()
    merged = open_workspace(WORKSPACE, workspace)
    assert (merged.added, merged.findings) == (WORKSPACE.count(b"\n") - 2, [])
    assert workspace.experiments[0].active.digest == read_receipt(RECEIPT).candidate.digest
    assert open_workspace(WORKSPACE, workspace).added == 0
    assert read_workspace_file(write_workspace(workspace))[:2] == (list(workspace.store), [])


@pytest.mark.parametrize("field", ["id", "time"])
def test_no_default_is_invented_for_what_identifies_a_receipt(field):
    fields = json.loads(RECEIPT)
    del fields[field]
    with pytest.raises(BenchError, match=field):
        read_receipt(as_json(fields))
    with pytest.raises(BenchError, match=field):
        EntryReader().decode(as_json(fields))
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
        text = encode(entry).decode()
        assert EntryReader().decode(text) == entry
        with pytest.raises(BenchError):
            EntryReader().decode(text[:-1])


def test_what_could_not_be_opened_is_not_written(monkeypatch):
    workspace = Workspace()
    workspace.train_baseline()
    monkeypatch.setattr(workspace_files, "MAX_ENTRIES", 2)
    with pytest.raises(BenchError, match="limit is 2"):
        write_workspace(workspace)
    with pytest.raises(BenchError, match="limit is 2"):
        read_workspace_file(WORKSPACE)


@pytest.mark.parametrize("name", ["workspace-v2.json", "submission-v2.json"])
def test_work_on_a_table_opens_and_outlasts_a_reload(name):
    data, tab = (FORMATS / name).read_bytes(), Tab()
    opened = tab.open(as_file(data))
    assert (opened["owner"], opened["findings"]) == ("Zoë", [])
    again = tab.reloaded()
    assert again.view == tab.view
    assert again.session.experiment.scenario.table.title == "Two probes"
    assert again.send("Step") is None


def test_a_version_2_file_is_written_again_whole():
    data, workspace = (FORMATS / "workspace-v2.json").read_bytes(), Workspace()
    open_workspace(data, workspace)
    assert_holds_the_same(write_workspace(workspace), data)


def test_entries_become_records_while_the_file_is_parsed():
    """What keeps a large file's memory in proportion, as the benchmark measures."""
    fields = load_fields((FORMATS / "workspace-v2.json").read_bytes(), "pybench-workspace")
    assert all(isinstance(entry, Entry) for entry in fields["entries"])
