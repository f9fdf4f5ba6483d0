"""Looking along a run, and taking an earlier update."""

import pytest

from pybench import Recipe, Workspace, open_workspace, reproduce, train, write_workspace
from pybench.analysis import stopping
from pybench.maths.strategies import STRATEGIES
from tests.page.client import Client, upload
from tests.reference import REFERENCE


def trained(updates=200, **controls):
    client = Client()
    for name, text in {"updates": updates, **controls}.items():
        client.set(name, text)
    client.send("TrainBaseline")
    client.adapt()
    return client


def test_an_early_update_is_looked_at_then_taken_and_released():
    client = trained()
    stops, whole, looks = (client.bench[key] for key in ("trace", "candidate", "looks"))
    assert (stops["stops"]["last"], stops["stops"]["eligible"]) == (200, [[1, 3]])
    assert "1 to 3" in stops["stops"]["summary"]
    moments = [client.send("Scrub", update=n, leaves_end=n == 0) for n in range(5)]
    assert [each["verdict"]["eligible"] for each in moments] == [False, True, True, True, False]
    assert (client.bench["candidate"], client.bench["looks"]) == (whole, looks + 1)
    advice = client.send("InspectCandidate", update=2)

    client.send("TakeUpdate", update=2)
    assert client.session.experiment.candidate == train(Recipe(updates=2)).model
    assert client.bench["verdict"] == moments[2]["verdict"]
    assert client.bench["pictures"] == moments[2]["pictures"]
    assert client.send("InspectCandidate", update=None) == advice
    assert client.bench["looks"] == looks + 2
    assert client.reloaded().bench["stopped_early"]
    taken, longer = client.send("ListHistory", page=0)["lines"][:2]
    assert taken["act"] == "Stopped early"
    assert taken["detail"].endswith(", 2 training steps")

    client.release()
    experiment = client.session.experiment
    assert reproduce(experiment.active).status == "reproduced"
    opened = open_workspace(write_workspace(client.session.workspace), Workspace())
    assert opened.findings == []
    client.send("Step")
    assert not client.bench["stopped_early"]
    client.send("Recall", experiment=experiment.id, run_id=longer["run"])
    assert client.bench["candidate"] == whole


@pytest.mark.parametrize("strategy", [name for name, each in STRATEGIES.items() if each.trains])
def test_the_stretches_are_where_the_gate_passes(strategy):
    client = trained(12, strategy=strategy, scenario="copper-v1")
    experiment = client.session.experiment
    settings, stretches = experiment.history.settings, client.bench["trace"]["stops"]["eligible"]
    models = [experiment.run_from_baseline(settings, n).model for n in range(13)]
    assert [n for first, last in stretches for n in range(first, last + 1)] == [
        n for n, model in enumerate(models) if experiment.gate(model).eligible
    ]


def test_a_run_too_long_to_judge_at_every_update_says_so(monkeypatch):
    monkeypatch.setattr(stopping, "_MOST_PREDICTIONS", 128 * 10)
    trace = trained(30, strategy="replay", seed=5).bench["trace"]
    assert trace["update"] == [*range(0, 30, 4), 30]
    assert "in 4" in trace["stops"]["summary"]


def test_only_an_update_of_a_run_can_be_looked_at_or_taken():
    client = trained(5)
    assert "from 0 to 4" in client.refusal("TakeUpdate", update=5)
    assert "from 0 to 5" in client.refusal("Scrub", update=-1, leaves_end=True)
    client.send("ImportCandidate", file=upload(REFERENCE / "replay.json"))
    assert client.bench["trace"]["stops"] is None
    assert "trained here" in client.refusal("TakeUpdate", update=1)
    assert "trained here" in client.refusal("Scrub", update=1, leaves_end=True)
