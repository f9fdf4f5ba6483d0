"""Python's side of the released browser store: its rows and its controls are taken in whole."""

import json

import msgspec
import pytest

from tests.page.client import Client
from tests.released.browser_store import stored_workspaces


@pytest.mark.parametrize("owner", ["Zoë", "ana"])
def test_a_stored_workspace_is_restored(owner):
    stored, client = stored_workspaces()[owner], Client()
    client.send("Restore", rows=stored["rows"], controls=stored["controls"])
    held = [msgspec.json.encode(entry).decode() for entry in client.session.workspace.store]
    assert sorted(held) == sorted(stored["rows"])
    assert client.view["controls"]["experiment"] == json.loads(stored["controls"])["experiment"]
