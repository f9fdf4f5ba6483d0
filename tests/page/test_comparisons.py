"""What the Compare page says of stored runs."""

import pytest

from pybench.maths.strategies import STRATEGIES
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


def test_all_strategies_run_from_one_start_and_match(client):
    client.send("TrainBaseline")
    names = [each["name"] for each in client.send("ListStrategies")["strategies"]]
    comparison = client.finish("CompareStrategies", strategies=names)
    assert len(comparison["rows"]) == len(STRATEGIES)
    assert all(match["matched"] for match in comparison["matches"])
    assert "Unknown strategy" in client.refusal("CompareStrategies", strategies=["replay", "ewk"])
