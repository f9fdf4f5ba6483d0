"""What the Evidence page says of declarations, looks and the ledger."""

import base64
import json

import pytest

from pybench import (
    Receipt,
    Scenario,
    Workspace,
    fresh_suite,
    open_workspace,
    read_receipt,
    verify,
    write_receipt,
    write_workspace,
)
from tests.page.client import Client

CASES = fresh_suite(Scenario.named(), 4).all_cases()


@pytest.fixture
def client():
    client = Client()
    client.send("TrainBaseline")
    client.set("strategy", "replay")
    client.adapt()
    client.release()
    return client


def look(client, declaration, **fields):
    recorded = client.send("BeginLook", declaration=declaration, **fields)
    client.send("RevealLook", declaration=declaration, look=recorded)
    return client.send("ShowEvidence")["declarations"][0]


def declare_file(client, cases):
    text = "device,x,y\n" + "".join(f"{c.device},{c.x!r},{c.y!r}\n" for c in cases)
    file = {"name": "mine.csv", "data": base64.b64encode(text.encode()).decode()}
    return client.send("DeclareFile", file=file)


def test_a_first_look_is_called_that_and_never_seen_before(client):
    card = look(client, client.send("DeclareFresh", seed="4", cells="256"))
    assert card["results"][0]["title"].startswith("First look")
    assert "Seen before" not in str(card)
    assert (card["looks"], card["caution"]) == (1, None)


def test_a_shuffled_copy_has_one_count_on_its_card_and_in_the_ledger(client):
    look(client, client.send("DeclareFresh", seed="4", cells="256"))
    copy = declare_file(client, CASES[::-1])
    assert "looked at 1 time." in client.send("ShowEvidence")["declarations"][0]["exposure"]
    look(client, copy)
    card = look(client, copy)
    assert [result["title"] for result in card["results"]] == [
        "Look 2: development evidence",
        "Look 3: development evidence",
    ]
    assert card["results"][0]["note"].startswith("Seen before: 512 of 512")
    _, line = client.send("ShowEvidence")["ledger"]
    assert (card["looks"], line["looks"], len(line["identities"])) == (3, 3, 2)


def test_the_released_model_can_be_declared_after_later_freezes(client):
    released = client.bench["active"]["digest"]
    client.send("Restart")
    for _ in range(21):
        client.send("Freeze")
    choice = client.send("ShowEvidence")["frozen"][-1]
    assert choice["name"].startswith("Run 1")
    assert choice["name"].endswith("(released)")
    card = look(client, client.send("DeclareFresh", seed="", cells="64", receipt=choice["id"]))
    assert (card["digest"], card["verdict"]["eligible"]) == (released, True)


def test_a_suite_of_two_cases_carries_a_caution(client):
    card = look(client, declare_file(client, [CASES[100], *[CASES[400]] * 50]))
    assert "at only 1 input" in card["caution"]


def test_a_look_that_cannot_be_stored_says_why_it_is_no_first(client):
    card = look(client, client.send("DeclareFresh", seed="", cells="64"), stored=False)
    (result,) = card["results"]
    assert (result["first_look"], "could not be stored" in result["note"]) == (False, True)


def test_a_look_from_another_tab_counts_while_this_one_trains(client):
    declaration = client.send("DeclareFresh", seed="", cells="64")
    other = client.reloaded()
    client.train(5)
    assert look(other, declaration)["results"][0]["first_look"]
    client.cancel("Train")
    client.send("CatchUp", rows=[row for key, row in other.rows.items() if key not in client.rows])
    assert look(client, declaration)["results"][-1]["title"] == "Look 2: development evidence"


def test_the_page_gets_a_bounded_part_of_a_long_record(client):
    for seed in range(9):
        declaration = client.send("DeclareFresh", seed=str(seed), cells="20")
    for _ in range(6):
        card = look(client, declaration)
    assert (len(card["results"]), card["results_left_out"]) == (4, 2)
    older = client.send("ShowEvidence", page=1)
    assert ([d["name"] for d in older["declarations"]], older["pages"]) == (
        ["Fresh test set, seed 0"],
        2,
    )


def test_a_large_suite_is_stored_once_and_comes_back_whole(client):
    declaration = declare_file(client, fresh_suite(Scenario.named(), 4, 1000).all_cases())
    other = client.reloaded()
    for _ in range(3):
        look(client, declaration)
    data = write_workspace(client.session.workspace)
    assert sum('"cases"' in row for row in client.rows.values()) == data.count(b'"cases"') == 1
    opened = Workspace()
    assert open_workspace(data, opened).findings == []
    other.send("CatchUp", rows=[row for key, row in client.rows.items() if key not in other.rows])
    for workspace in (opened, other.session.workspace, client.reloaded().session.workspace):
        assert list(workspace.store) == list(client.session.workspace.store)
    receipt = opened.store.of(Receipt)[-1]
    assert verify(read_receipt(write_receipt(receipt))) == []


def test_a_small_suite_is_stored_once_too(client):
    look(client, declare_file(client, CASES))
    data = write_workspace(client.session.workspace)
    assert data.count(b'"cases"') == 1


def test_a_receipt_whose_suite_was_cut_out_of_the_file_is_reported(client):
    look(client, declare_file(client, fresh_suite(Scenario.named(), 4, 2600).all_cases()))
    fields = json.loads(write_workspace(client.session.workspace))
    fields["entries"] = [entry for entry in fields["entries"] if "cases" not in str(entry)]
    refused = open_workspace(json.dumps(fields).encode(), Workspace()).refused
    assert [finding.field for finding in refused] == ["suite"]
