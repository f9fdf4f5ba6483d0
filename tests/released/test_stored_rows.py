"""Python's side of the released browser store: its rows and its controls are taken in whole."""

import json

import pytest

from pybench import write_workspace
from tests.page.client import Client
from tests.released.browser_store import stored_workspaces
from tests.released.pinned import assert_holds_the_same


@pytest.mark.parametrize(
    ("release", "owner"), [("5ab45f5", "Zoë"), ("5ab45f5", "ana"), ("7237dba", "Zoë")]
)
def test_a_stored_workspace_is_restored(release, owner):
    stored, client = stored_workspaces(release)[owner], Client()
    client.send("Restore", rows=stored["rows"], controls=stored["controls"])
    entries = '{"entries": [' + ",".join(stored["rows"]) + "]}"
    assert_holds_the_same(write_workspace(client.session.workspace), entries.encode())
    assert client.view["controls"]["experiment"] == json.loads(stored["controls"])["experiment"]
