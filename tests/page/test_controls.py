"""Setting the controls, one at a time or from a link."""

import pytest

from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks import SCENARIOS
from tests.page.client import Client


def followed(client):
    other = Client()
    other.send("FollowLink", query=client.send("MakeLink"))
    return other.view["controls"]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_option_in_a_strategys_form_reaches_the_experiment_and_the_link(strategy):
    client = Client()
    client.send("TrainBaseline")
    client.set("strategy", strategy)
    fields = client.view["strategy"]["options"]
    assert {option.flag for option in STRATEGIES[strategy].options} <= {f["name"] for f in fields}
    for field in fields:
        client.set(field["name"], "3" if field["whole"] else "0,25")
        assert client.refusal("SetControl", name=field["name"], text="-1").startswith(
            field["title"]
        )
    values = [field["value"] for field in client.reloaded().view["strategy"]["options"]]
    assert values == [3 if field["whole"] else 0.25 for field in fields]
    assert followed(client)["settings"] == client.view["controls"]["settings"]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_link_carries_every_built_in_task(scenario):
    client = Client()
    client.set("scenario", scenario)
    assert followed(client) == client.view["controls"]


@pytest.mark.parametrize("strength", ["0", "0.0000001", "1000000"])
def test_a_link_carries_a_strength_at_either_extreme(strength):
    client = Client()
    client.send("FollowLink", query=f"strategy=anchor&strength={strength}")
    assert followed(client)["settings"]["strength"] == float(strength)


def test_a_control_that_does_not_apply_is_refused():
    client = Client()
    assert "takes no strength" in client.refusal("FollowLink", query="strategy=replay&strength=1")
    assert "no control 'rate'" in client.refusal("SetControl", name="rate", text="1")
    client.set("scenario", "copper-v1")
    assert "no task frequency" in client.refusal("SetControl", name="task-frequency", text="2")


@pytest.fixture
def client():
    client = Client()
    client.set("strategy", "replay")
    client.send("TrainBaseline")
    return client


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("seed", "-1", "Seed is -1"),
        ("capacity", "33", "from 0 to 32"),
        ("updates", "", "empty"),
        ("task-frequency", "nan", "must be a number"),
        ("scenario", "other", "Unknown scenario"),
    ],
)
def test_a_bad_control_is_refused(client, name, text, cause):
    assert cause in client.refusal("SetControl", name=name, text=text)


def test_another_task_leaves_the_experiment_and_the_same_task_returns_to_it(client):
    first = client.view["controls"]["experiment"]
    client.set("task-frequency", "2,5")
    assert client.bench is None
    client.send("TrainBaseline")
    client.set("task-frequency", "2")
    assert (client.view["controls"]["experiment"], len(client.view["experiments"])) == (first, 2)


def test_a_link_carries_every_control(client):
    for name, text in {
        "scenario": "similar-device-v1",
        "task-frequency": 1.1,
        "seed": 5,
        "capacity": 3,
        "replay-frequency": 2,
        "updates": 70,
    }.items():
        client.set(name, text)
    other = Client()
    other.send("FollowLink", query=client.send("MakeLink"))
    assert other.view["controls"] == client.view["controls"]
    assert "Seed" in other.refusal("FollowLink", query="capacity=4&seed=x")
    assert "'sed'" in other.refusal("FollowLink", query="sed=4")
