from tests.page.client import Client


def chained(links, rule="adaptation-release-v1"):
    client = Client()
    client.send("FollowLink", query=f"scenario=drifting-devices-v1&rule={rule}")
    client.send("TrainBaseline")
    for link in range(links):
        if link:
            client.send("NextDevice")
        client.adapt()
        client.release()
    return client


def test_the_matrix_and_the_drift_fill_in_as_the_chain_grows():
    one, three = (chained(links).send("ShowChain") for links in (1, 3))
    assert [len(row["errors"]) for row in one["matrix"]] == [2, 2]
    assert [len(row["errors"]) for row in three["matrix"]] == [4] * 4
    assert [len(drift["values"]) for drift in three["drifts"]] == [4, 3, 2]
    states = ["not measured", "not measured", "measured", "adapting", "to come"]
    assert [stop["state"] for stop in three["stops"]] == states
    assert (one["warning"], "0.1250" in three["warning"]) == (None, True)
    assert "on device 1" in three["warning"]


def test_a_withdrawn_link_says_so_and_cannot_go_on():
    client = chained(3)
    last = client.view["controls"]["experiment"]
    for _ in range(2):
        client.send("RollBack")
    client = client.reloaded()
    client.send("SelectExperiment", experiment=last)
    chain = client.send("ShowChain")
    assert (chain["users_have"], "withdrawn" in chain["elsewhere"]) == ("Release 1", True)
    assert [(each["kind"], each["device"], each["status"]) for each in chain["timeline"][-4:]] == [
        ("release", "device 3", "withdrawn"),
        ("release", "device 4", "withdrawn"),
        ("rollback", "device 4", None),
        ("rollback", "device 3", None),
    ]
    line, milestone = client.send("ListHistory", page=0)["lines"][0], chain["timeline"][-2]
    assert (milestone["title"], milestone["detail"]) == (line["act"], line["detail"])
    assert "withdrawn" in client.refusal("NextDevice")
    assert "withdrawn" in client.refusal("KeepBaseline", reason="Good enough")


def test_a_second_press_of_next_device_opens_nothing():
    client = chained(1)
    client.send("NextDevice")
    assert "Release a candidate" in client.refusal("NextDevice")


def test_another_seed_or_rule_starts_at_the_first_link_and_the_way_back_finds_the_chain():
    client = chained(2)
    here = client.view["controls"]
    for name, other, back in (("seed", 3, 16), ("rule", "adaptation-release-v2", here["rule"])):
        client.set(name, other)
        assert (client.bench, client.view["controls"]["scenario"].get("link")) == (None, None)
        client.set(name, back)
        assert client.view["controls"] == here


def test_the_second_rule_does_not_follow_to_a_task_with_two_devices():
    client = chained(1, "adaptation-release-v2")
    client.set("scenario", "two-devices-v1")
    client.send("TrainBaseline")
    assert client.view["controls"]["rule"] == "adaptation-release-v1"
