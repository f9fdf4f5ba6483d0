"""Training, releasing and importing on the Bench, and what a reload shows of them."""

import json
import re
from pathlib import Path

import pytest

from pybench import Workspace
from tests.page.client import Client, upload
from tests.reference import REFERENCE

STATIC = Path(__file__).parents[2] / "static"


@pytest.fixture
def client():
    client = Client()
    client.set("strategy", "replay")
    client.send("TrainBaseline")
    return client


def test_a_reload_between_updates_changes_nothing(client):
    client.set("updates", 50)
    client.adapt()
    again = client.reloaded()
    assert again.view == client.view
    again.adapt()
    whole = Workspace().train_baseline()
    whole.configure("replay")
    assert again.bench["candidate"]["digest"] == whole.adapt(100).digest


def test_pause_step_and_continue_end_at_the_plan(client):
    client.train(30)
    client.cancel("Train")
    client.send("Step")
    assert (client.bench["remaining"], client.bench["interrupted"]) == (169, False)
    client.send("Train", resume=True)
    assert client.step("Train", 1000) is False
    assert client.bench["candidate"]["updates"] == "200 training steps"


def test_releasing_a_worse_model_says_so_before_and_after(client):
    client.adapt()
    client.release()
    client.send("Restart")
    client.set("updates", 40)
    client.adapt()
    client.send("Freeze")
    assert re.search("worse .*active model.*new task", client.bench["selection"]["warnings"][0])
    client.send("Release", receipt=client.bench["selection"]["receipt"])
    assert re.search("worse .*replaced.*new task", client.bench["active_warnings"][0])


def test_a_look_is_handed_to_storage_before_any_result(client):
    client.adapt()
    client.send("Freeze")
    declaration = client.send("DeclareFresh", seed="", cells="256")
    reply = client.reply("BeginLook", declaration=declaration)
    assert [json.loads(row["text"])["kind"] for row in reply["save"]] == ["look"]
    assert client.send("ShowEvidence")["declarations"][0]["results"] == []
    client.send("RevealLook", declaration=declaration, look=reply["answer"])
    (result,) = client.reloaded().send("ShowEvidence")["declarations"][0]["results"]
    assert (result["first_look"], result["warning"]) == (True, None)


def test_unreadable_rows_are_counted_and_the_rest_returns(client):
    client.adapt()
    rows = [*client.rows.values(), "{broken", '{"kind": "from-the-future"}']
    other = Client()
    assert other.send("Restore", rows=rows, controls="garbage") == 2
    assert other.bench == client.bench


def test_a_file_for_another_task_says_so(client):
    client.set("task-frequency", 3)
    client.send("TrainBaseline")
    client.send("ImportCandidate", file=upload(STATIC / "samples" / "baseline.json"))
    assert "ω = 2, but" in client.bench["candidate_import"]["notes"][-1]


def test_a_failed_evaluation_is_named_before_the_release_too(client):
    client.send("ImportCandidate", file=upload(REFERENCE / "grid-tuned.json"))
    client.send("Freeze")
    declaration = client.send("DeclareFresh", seed="1", cells="256")
    look = client.send("BeginLook", declaration=declaration)
    client.send("RevealLook", declaration=declaration, look=look)
    selection = client.bench["selection"]
    assert (selection["sound"], selection["warnings"][0]) == (
        False,
        "It failed a declared evaluation.",
    )
    opened = client.send("OpenReceipt", source=selection["receipt"])
    assert opened["release_warnings"] == selection["warnings"]


def test_a_run_has_one_state_in_every_list(client):
    client.adapt()
    client.train(20)
    again = client.reloaded()
    assert "220 training steps" in again.send("ListRuns", page=0)["runs"][0]["detail"]
    again.send("Restart")
    recallable = [line for line in again.send("ListHistory", page=0)["lines"] if line["run"]]
    assert [line["detail"].endswith("220 training steps") for line in recallable] == [True]


def test_the_next_action_and_the_curve_that_users_get_follow_the_loop(client):
    def expect(action, served):
        pictures = client.bench["pictures"]
        assert (client.view["next_action"], pictures["active"]) == (action, pictures[served])

    empty = Client()
    empty.set("seed", 3)
    assert empty.view["next_action"] == "train"
    expect("adapt", "baseline")
    client.adapt()
    expect("freeze", "baseline")
    client.send("Freeze")
    expect("release", "baseline")
    client.send("Release", receipt=client.bench["selection"]["receipt"])
    expect(None, "candidate")
    client.send("RollBack")
    expect(None, "baseline")
    client.set("strategy", "new-only")
    client.adapt()
    expect("choose", "baseline")


def test_on_an_empty_bench_a_checkpoint_opens_the_baseline_that_it_names(client):
    client.adapt()
    empty = Client()
    empty.set("seed", 3)
    bare = client.send("ExportModel", role="candidate", form="npy")
    assert "no baseline" in empty.refusal("ImportCandidate", file=bare)
    assert empty.view["experiments"] == []
    empty.send("ImportCandidate", file=client.send("ExportModel", role="candidate", form="json"))
    assert empty.bench["active"]["digest"] == client.bench["active"]["digest"]
    assert empty.bench["verdict"]["eligible"]
