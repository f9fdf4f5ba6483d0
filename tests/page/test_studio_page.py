import base64

from pybench.studio import runner
from pybench.studio.source import starter
from tests.page.client import Client, typing_in
from tests.reference import REFERENCE
from tests.studio.solutions import LOOPS

FORM = {
    "seeds": " 1 ",
    "first_seed": "1,000",
    "strategies": ["new-only", "replay"],
    "own_step": "",
    "capacity": "8",
    "replay_frequency": "1",
    "updates": "5",
}


def finish(client, job):
    """Carry out a job step by step, as the page's sandbox does."""
    parts = [runner.handle(job["json"])]
    while parts[-1]:
        parts.append(runner.handle(""))
    assert len(parts) == job["steps"] + 2  # the end, and then nothing
    ending = {"ending": "crashed", "reason": "", "seconds": job["seconds"]}
    return client.send("FinishStudioRun", id=job["run"], transcript="".join(parts), **ending)


def plan_runs(client, **fields):
    return client.send("ShowPlanRuns", **{"shown": None, "against": None, "file": None} | fields)


def test_typing_on_keeps_one_row_and_replaced_code_stays_a_draft():
    client = Client()
    shown = client.send("ShowStudioCode")
    assert (shown["starter"], shown["state"]["versions"]) == (starter(), [])
    typing = typing_in(shown["state"], "")
    for revision in range(1, 100):
        client.send("SaveEdit", typing=typing | {"revision": revision, "value": "#" * revision})
    assert (len(client.rows), client.reloaded().values("code")) == (1, ["#" * 99])
    client.type(code=starter())
    _, replaced = client.send("ListDrafts")
    assert client.send("ReadDraft", draft=replaced["id"]) == "#" * 99


def test_the_checks_say_whether_they_are_of_the_code_in_the_editor():
    client = Client()
    client.send("StartStudioChecks", code=starter())
    assert not client.send("ShowStudioChecks")["of_earlier_code"]
    client.type(code="# mine")
    assert client.send("ShowStudioChecks")["of_earlier_code"]


def test_the_bench_declares_a_job_and_never_runs_it(tmp_path):
    client, witness = Client(), tmp_path / "ran"
    client.send("StartStudioPlan", code=f"open({str(witness)!r}, 'w').close()", **FORM)
    shown = plan_runs(client.reloaded())
    assert [row["status"] for row in shown["shown"]["manifest"]["rows"]] == ["not run"] * 2
    assert not shown["ended"]
    assert not witness.exists()


def test_a_run_is_compared_with_the_last_of_its_own_plan():
    client = Client()
    for updates in ("5", "6", "5"):
        finish(client, client.send("StartStudioPlan", code=LOOPS, **FORM | {"updates": updates}))
    shown = plan_runs(client)
    assert (shown["earlier"]["name"], shown["comparison"]["reproduced"]) == ("Run 1", True)
    assert (
        "plans differ" in plan_runs(client, against=shown["runs"][1]["id"])["comparison"]["summary"]
    )
    assert sum(client.session.workspace.store.looks.values()) == 6

    file = client.send("DownloadManifest", id=shown["run"])
    elsewhere, sent = Client(), {"name": "theirs.json", "data": file["data"]}
    finish(elsewhere, elsewhere.send("RepeatStudioPlan", code=LOOPS, source=sent))
    assert plan_runs(elsewhere, file=sent)["comparison"]["reproduced"]


def test_a_run_that_ended_early_is_compared_only_on_request():
    client = Client()
    finish(client, client.send("StartStudioPlan", code=LOOPS, **FORM))
    stopped = client.send("StartStudioPlan", code=LOOPS, **FORM)["run"]
    client.send(
        "FinishStudioRun", id=stopped, transcript="", ending="stopped", reason="", seconds=1
    )
    assert plan_runs(client)["comparison"] is None
    finish(client, client.send("RepeatStudioPlan", code=LOOPS, source=stopped))
    shown = plan_runs(client)
    assert (shown["earlier"]["name"], shown["comparison"]["reproduced"]) == ("Run 1", True)
    asked = plan_runs(client, against=stopped)["comparison"]
    assert (asked["reproduced"], asked["faults"]) == (False, [])
    assert "a run ended early" in asked["summary"]


def test_the_starter_shows_as_not_written():
    client = Client()
    finish(client, client.send("StartStudioChecks", code=starter()))
    assert client.send("ShowStudioChecks")["summary"] == "Nothing is written yet"


def test_bad_input_is_refused_and_records_nothing():
    client = Client()
    assert "whole number" in client.refusal("StartStudioPlan", code="", **FORM | {"seeds": "x"})
    assert "at least one" in client.refusal("StartStudioPlan", code="", **FORM | {"strategies": []})
    checkpoint = {
        "name": "a.json",
        "data": base64.b64encode((REFERENCE / "baseline.json").read_bytes()).decode(),
    }
    assert client.refusal("RepeatStudioPlan", code="", source=checkpoint).endswith("a baseline.")
    picture = {"name": "a.png", "data": base64.b64encode(b"\x89PNG\0").decode()}
    assert "not UTF-8" in client.refusal("ReadCodeFile", file=picture)
