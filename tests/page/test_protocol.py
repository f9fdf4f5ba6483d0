"""Routing, jobs and staged messages."""

import json
import sys

import pytest

from pybench.errors import BenchError
from pybench.page import routing
from pybench.page.jobs import Jobs, JobStep
from pybench.page.schema import protocol_schema
from tests.importers.test_workbooks import WORKBOOKS
from tests.page.client import Client, typing_in, untouched, upload


def counting(notes):
    total = 0
    try:
        while total < 5:
            total += yield total
            if total < 0:
                raise BenchError("Below zero.")
    finally:
        notes.append(total)
    return "done"


def test_an_unknown_request_is_refused():
    assert "Nonsense" in Client().refusal("Nonsense")


@pytest.mark.parametrize("fields", [{}, {"page": "1"}])
def test_a_missing_or_mistyped_field_is_refused_by_name(fields):
    assert "page" in Client().refusal("ListHistory", **fields)


def test_two_requests_cannot_share_a_name():
    def freeze(session):
        pass

    routing.all_handlers()
    with pytest.raises(TypeError, match="Freeze"):
        routing.request(freeze)


def test_the_schema_tells_jobs_from_other_requests():
    groups = protocol_schema()["properties"]
    jobs, requests = groups["jobs"]["properties"], groups["requests"]["properties"]
    assert {*jobs, *requests} == {*routing.all_handlers()}
    assert jobs["RunSweep"]["required"] == ["message", "progress", "answer"]
    assert requests["Freeze"]["required"] == ["message", "answer"]


def test_a_job_takes_the_amounts_that_are_asked_for_until_it_finishes():
    jobs = Jobs()
    steps = [jobs.start("Count", counting([])), *(jobs.step("Count", n) for n in (2, 3, 1))]
    assert steps == [
        JobStep("running", 0),
        JobStep("running", 2),
        JobStep("finished", "done"),
        JobStep("cancelled"),
    ]


def test_a_job_cleans_up_when_it_is_cancelled_or_started_again_and_others_go_on():
    jobs, notes = Jobs(), []
    jobs.start("Other", counting([]))
    for amount in (1, 2):
        jobs.start("Count", counting(notes))
        jobs.step("Count", amount)
    assert notes == [1]
    jobs.cancel("Count")
    assert notes == [1, 2]
    assert ("Count" in jobs, "Other" in jobs) == (False, True)


def test_a_job_that_fails_is_gone():
    jobs = Jobs()
    jobs.start("Count", counting([]))
    with pytest.raises(BenchError):
        jobs.step("Count", -1)
    assert "Count" not in jobs


def test_another_action_pauses_training():
    client = Client()
    client.send("TrainBaseline")
    client.train(7)
    client.send("Freeze")
    assert client.send("StepJob", job="Train", amount=5)["state"] == "cancelled"
    assert client.bench["candidate"]["updates"] == "7 training steps"


def test_a_staged_message_is_answered_as_if_it_came_whole():
    client, fields = Client(), {"typing": typing_in(untouched("studio", "code"), "# Größe 🙂")}
    message = json.dumps({"type": "SaveEdit", **fields}, ensure_ascii=False)
    for start in range(0, len(message), 10):
        client.send("StagePart", text=message[start : start + 10], first=start == 0)
    client.send("RunStaged")
    assert client.values("code") == ["# Größe 🙂"]


def test_a_staged_message_that_is_cut_short_is_refused_and_forgotten():
    client = Client()
    client.send("StagePart", text='{"type": "TrainBase', first=True)
    assert client.refusal("RunStaged")
    assert not client.session.staged


def test_a_request_that_lacks_a_package_can_be_sent_again_once_it_is_loaded(monkeypatch):
    client = Client()
    message = {"type": "IdentifyFile", "file": upload(WORKBOOKS / "weights.xlsx"), "whole": True}
    client.send("StagePart", text=json.dumps(message), first=True)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "python_calamine", None)
        with pytest.raises(ModuleNotFoundError, match="python_calamine"):
            client.send("RunStaged")
    assert client.send("RunStaged") == "checkpoint"
