"""What the Compare page says of stored runs."""

import pytest

from pybench.maths.strategies import STRATEGIES
from pybench.page.pictures import pictures
from tests.page.client import Client


@pytest.fixture
def client():
    client = Client()
    client.set("updates", 3)
    return client


def test_a_compared_run_that_is_trained_further_is_shown_as_it_stands(client):
    client.send("TrainBaseline")
    client.set("updates", 1)
    client.adapt()
    runs = [
        {key: run[key] for key in ("experiment", "run")}
        for run in client.send("ListRuns", page=0)["runs"]
    ]
    assert client.send("CompareRuns", runs=runs)["rows"][0]["verdict"]["eligible"]
    client.set("updates", 199)
    client.adapt()
    (row,) = client.send("ShowComparison", runs=runs)["comparison"]["rows"]
    assert (row["updates"], row["verdict"]["eligible"]) == (200, False)


def test_each_compared_run_is_drawn_as_the_bench_draws_it_and_lists_its_settings(client):
    client.send("TrainBaseline")
    client.set("capacity", 5)
    rows = client.finish("CompareStrategies")["rows"]
    runs = [{key: row[key] for key in ("experiment", "run")} for row in rows]
    for run, curves in zip(runs, client.send("ShowComparison", runs=runs)["curves"], strict=True):
        client.send("Recall", experiment=run["experiment"], run_id=run["run"])
        drawn = pictures(client.session.experiment)
        assert (curves["baseline"], curves["candidate"]) == (drawn.baseline, drawn.candidate)
    detail = client.send("ListRuns", page=0)["runs"][0]["detail"]
    assert "capacity 5, replay frequency 1, seed" in detail


def test_all_strategies_run_from_one_start_and_match(client):
    client.send("TrainBaseline")
    names = [each["name"] for each in client.send("ListStrategies")["strategies"]]
    comparison = client.finish("CompareStrategies", strategies=names)
    assert len(comparison["rows"]) == len(STRATEGIES)
    assert all(match["matched"] for match in comparison["matches"])
    assert "Unknown strategy" in client.refusal("CompareStrategies", strategies=["replay", "ewk"])
