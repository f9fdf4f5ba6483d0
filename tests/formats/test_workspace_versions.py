"""A workspace is written as version 1 unless it uses something new, and both versions open."""

import json

import pytest

from pybench import Workspace, open_workspace, write_workspace
from pybench.formats.workspace_files import load_fields
from pybench.record import Entry
from tests.page.computers import Tab, as_file
from tests.reference import REFERENCE

FORMATS = REFERENCE.parent / "formats"


def version(workspace):
    return json.loads(write_workspace(workspace))["version"]


def test_an_owner_needs_no_new_version_and_a_new_strategy_does():
    workspace = Workspace(owner="ana")
    experiment = workspace.train_baseline()
    assert version(workspace) == 1
    experiment.configure("ewc")
    assert version(workspace) == 2


@pytest.mark.parametrize("name", ["workspace-v2.json", "submission-v2.json"])
def test_work_on_a_table_opens_and_outlasts_a_reload(name):
    data, tab = (FORMATS / name).read_bytes(), Tab()
    opened = tab.open(as_file(data))
    assert (opened["owner"], opened["findings"]) == ("Zoë", [])
    again = tab.reloaded()
    assert again.view == tab.view
    assert again.session.experiment.scenario.table.title == "Two probes"
    assert again.send("Step") is None


def test_a_version_2_file_is_written_again_as_it_was():
    data, workspace = (FORMATS / "workspace-v2.json").read_bytes(), Workspace()
    open_workspace(data, workspace)
    assert write_workspace(workspace) == data


def test_entries_become_records_while_the_file_is_parsed():
    """What keeps a large file's memory in proportion, as the benchmark measures."""
    fields = load_fields((FORMATS / "workspace-v2.json").read_bytes(), "pybench-workspace")
    assert all(isinstance(entry, Entry) for entry in fields["entries"])
