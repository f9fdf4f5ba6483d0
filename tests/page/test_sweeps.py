"""What the Compare page says of sweeps."""

import pytest

from tests.page.client import Client


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr("pybench.page.sweeps.STEP_SECONDS", 3600)  # one batch of seeds a step
    client = Client()
    client.set("updates", 3)
    return client


def declare(client, seeds, strategies=("replay",), **options):
    plan = {"seeds": str(seeds), "first_seed": "1", "strategies": strategies, "options": options}
    return client.send("RunSweep", **plan)["value"]["sweep"]


def finish(client, job="RunSweep"):
    while client.step(job):
        pass
    return client.send("ShowSweep")


def outcome(client, **fields):
    return client.send("ListSweeps", **fields)[0]["outcome"]


def test_a_sweep_is_listed_as_running_then_as_cancelled_and_recomputing_keeps_that(
    client, monkeypatch
):
    monkeypatch.setattr("pybench.analysis.sweep._SEEDS_AT_ONCE", 4)
    sweep = declare(client, 7, capacities="1, 8")
    assert outcome(client.reloaded()).startswith("0 ran, 14 did not")
    client.step("RunSweep")
    assert outcome(client, running=sweep) == "running"
    assert "another tab" in outcome(client.reloaded())
    client.cancel("RunSweep")
    shown = client.send("ShowSweep")
    assert shown["outcome"] == "8 ran, 6 cancelled"
    later = client.reloaded()
    later.send("RecomputeSweep", sweep=sweep)
    assert finish(later, "RecomputeSweep") == shown
    assert outcome(later.reloaded()) == "8 ran, 6 cancelled"


def test_a_cancelled_sweep_of_the_default_size_keeps_what_ran_and_reopens(client):
    sweep, ran = declare(client, 200), 32
    client.step("RunSweep")
    client.cancel("RunSweep")
    shown = client.send("ShowSweep")
    assert shown["outcome"] == f"{ran} ran, {200 - ran} cancelled"
    later = client.reloaded()
    later.send("RecomputeSweep", sweep=sweep)
    assert finish(later, "RecomputeSweep") == shown
    assert later.session.workspace.store.looks.total() == ran


def test_a_sweep_that_is_cancelled_at_once_shows_that_nothing_ran(client):
    declare(client, 5)
    client.cancel("RunSweep")
    shown = client.send("ShowSweep")
    assert (shown["outcome"], shown["plane"]) == ("0 ran, 5 cancelled", None)


def test_a_sweep_over_strengths_names_its_settings_their_costs_and_the_failed_seeds(client):
    client.set("updates", 200)
    declare(
        client,
        20,
        ["new-only", "replay", "anchor", "head-only"],
        strengths="0.1, 10",
        capacities="",
    )
    shown = finish(client)
    assert [(arm["name"], arm["keeps"]) for arm in shown["arms"]] == [
        ("New only", "nothing"),
        ("Replay", "8 old examples"),
        ("Anchor, strength 0.1", "the baseline (13 numbers)"),
        ("Anchor, strength 10", "the baseline (13 numbers)"),
        ("Head only", "nothing"),
    ]
    assert [arm["not_passed"] for arm in shown["arms"][:2]] == ["failed: 1–20", ""]
    assert [shown["arms"][at]["on_frontier"] for at in (1, 4)] == [True, False]


def test_a_point_that_is_opened_twice_is_one_experiment_with_the_same_figures(client):
    declare(client, 1, ["ewc"], strengths="2")
    (arm,) = finish(client)["arms"]
    for _ in range(2):
        client.send("OpenSweptRun", seed="1", arm=0)
    verdict = client.bench["verdict"]
    assert arm["medians"] == [verdict["retention"]["value"], verdict["improvement"]["value"]]
    assert len(client.view["experiments"]) == 1


def test_a_sweep_on_measurements_gives_typical_errors_by_device(client):
    client.set("scenario", "copper-v1")
    declare(client, 2)
    shown, task = finish(client), client.session.controls.scenario.task
    assert shown["medians"][2:] == [f"Typical error, {name}" for name in task.names]
    assert shown["arms"][0]["medians"][2].endswith(task.y_axis.unit)
