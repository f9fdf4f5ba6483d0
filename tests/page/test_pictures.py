"""What the Bench draws and says, on a formula and on measurements."""

import base64
import json

import numpy as np
import pytest

from pybench import Model, Scenario, Workspace, predict, write_checkpoint
from pybench.decision.chain import Chain
from pybench.decision.rules import EVERY_DEVICE_RULE, RULE
from pybench.decision.suites import sealed_suite
from pybench.evidence.evaluation import declare, evaluate
from pybench.maths.strategies import STRATEGIES
from pybench.maths.tasks.table import DeviceRows, Table
from pybench.page.advice_view import receipt_advice
from tests.page.client import Client, upload
from tests.reference import REFERENCE, reference_model


def adapted(strategy, scenario=None):
    client = Client()
    client.session.select(client.session.workspace.train_baseline(scenario))
    client.set("updates", 20)
    client.set("strategy", strategy)
    client.adapt()
    return client


def sensors(rows, sealed_shift=0.0):
    """Two sensors in mV and ppm. Every fourth row is sealed."""
    x = np.linspace(100, 500, rows)
    y = 40 + 30 * np.sin(x / 90) + sealed_shift * (np.arange(rows) % 4 == 3)
    devices = (DeviceRows.split("A7", x, y), DeviceRows.split("B2", x + 300, y))
    names = {"x_name": "raw", "x_unit": "mV", "y_name": "gas", "y_unit": "ppm"}
    return Scenario.of(Table(**names, devices=devices))


def test_the_units_shares_add_up_to_the_curve():
    pictures = adapted("new-only").bench["pictures"]
    for model in ("baseline", "candidate"):
        total = np.sum([unit[model] for unit in pictures["units"]], 0)
        assert total + pictures["weights"][12][model] == pytest.approx(pictures[model], abs=1e-4)


def test_each_strategy_shows_its_idea_and_its_cost():
    shown = {}
    for name in (name for name, method in STRATEGIES.items() if method.trains):
        client = adapted(name)
        pictures, weights = client.bench["pictures"], client.bench["pictures"]["weights"]
        shown[name] = (
            len(pictures["stored"]["x"]),
            len(pictures["generated"]["x"]),
            len({weight["pull"] for weight in weights} - {0}),
            sum(w["frozen"] and w["baseline"] == w["candidate"] for w in weights),
        )
        if name == "pseudo-replay":
            x, y = pictures["generated"].values()
            assert y == pytest.approx(predict([w["baseline"] for w in weights], x), abs=1e-4)
            for cost in ("13 numbers", "160 new", "160 made-up", "20 training steps"):
                assert cost in client.view["strategy"]["cost"]
    assert shown == {
        "new-only": (0, 0, 0, 0),
        "replay": (8, 0, 0, 0),
        "anchor": (0, 0, 1, 0),
        "ewc": (0, 0, 13, 0),
        "distill": (0, 16, 0, 0),
        "pseudo-replay": (0, 8, 0, 0),
        "a-gem": (8, 0, 0, 0),
        "head-only": (0, 0, 0, 8),
    }


def test_a_strategy_keeps_what_it_says_unless_that_is_an_empty_buffer(monkeypatch):
    monkeypatch.setattr(STRATEGIES["new-only"], "keeps", "a diary")
    client = Client()
    client.set("strategy", "new-only")
    assert client.view["strategy"]["cost"].startswith("Keeps a diary. ")
    client.send("FollowLink", query="strategy=a-gem&capacity=0")
    assert client.view["strategy"]["cost"].startswith("Keeps nothing. ")


def test_a_receipt_states_the_recipe_that_reproduce_runs():
    client, recipes = adapted("ewc"), []
    for _ in range(2):
        client.send("Freeze")
        opened = client.send("OpenReceipt", source=client.bench["selection"]["receipt"])
        recipes.append(opened["recipe"])
        client.send("ImportCandidate", file=upload(REFERENCE / "replay.json"))
    assert recipes[0].split(", ") == ["EWC (strength 30)", "seed 16", "20 training steps"]
    assert recipes[1] is None


def test_measurements_are_drawn_and_judged_in_their_own_names_and_units():
    client = adapted("replay", sensors(40))
    picture, pictures = client.view["picture"], client.bench["pictures"]
    assert (picture["x_label"], picture["y_label"]) == ("raw (mV)", "gas (ppm)")
    old = picture["devices"][0]
    assert (old["name"], len(old["training"]["x"]), len(old["monitoring"]["x"])) == ("A7", 20, 10)
    assert old["training"]["x"][0] == 100
    errors = np.interp(old["monitoring"]["x"], pictures["x"], pictures["candidate"])
    typical = np.sqrt(np.mean((errors - old["monitoring"]["y"]) ** 2))
    retention = client.bench["verdict"]["retention"]
    assert retention["device"] == "A7"
    assert "A7" in client.bench["verdict"]["reason"]
    assert float(retention["in_units"].split("→")[1].split()[0]) == pytest.approx(typical, rel=0.01)
    assert "typical error of 4.2" in client.view["terms"]["notes"][0]


def test_no_sealed_value_is_shown_before_its_evaluation():
    """Two tables that differ only in their sealed rows look the same, until they are evaluated."""

    def seen(client):
        advice = client.send("InspectCandidate", update=None)
        moment = client.send("Scrub", update=3, leaves_end=True)
        shown = (client.bench[key] for key in ("pictures", "trace", "verdict"))
        return json.dumps([client.view["picture"], advice, moment, *shown])

    one, other = (adapted("replay", sensors(40, shift)) for shift in (0, 500))
    declarations = []
    for client in (one, other):
        client.send("Freeze")
        experiment = client.session.experiment
        declarations.append((experiment, declare(experiment, sealed_suite(experiment.scenario))))
    assert seen(one) == seen(other)
    evaluate(*declarations[1])
    seen(other)
    assert min(other.view["picture"]["devices"][0]["sealed"]["y"]) > 500


def test_a_large_table_is_thinned_for_the_picture_and_says_so():
    picture = adapted("replay", sensors(4_000)).view["picture"]
    drawn = sum(
        len(d[part]["x"]) for d in picture["devices"] for part in ("training", "monitoring")
    )
    assert 800 < drawn <= 900
    assert "in 7" in picture["note"]


def test_a_close_up_is_drawn_only_of_a_change_that_the_grid_misses():
    client = Client()
    client.send("ImportBaseline", file=upload(REFERENCE / "baseline.json"))
    client.send("ImportCandidate", file=upload(REFERENCE / "new-only.json"))
    assert client.send("InspectCandidate", update=None)["closeup"] is None
    client.send("ImportCandidate", file=upload(REFERENCE / "grid-tuned.json"))
    advice = client.send("InspectCandidate", update=None)
    assert max(advice["closeup"]["candidate"]) == pytest.approx(advice["change"]["candidate"], 1e-3)
    assert [x < -0.5 for x in advice["closeup"]["cases"]["x"]] == [True] * 3 + [False] * 3


def test_a_close_up_counts_the_points_of_every_device_that_the_rule_measures():
    """Only the first device has a monitoring row under the spike."""
    grids = [np.linspace(-2, 2, 41) + shift for shift in (0, 0.05, 0)]
    devices = tuple(DeviceRows.split(f"d{n}", x, np.sin(x)) for n, x in enumerate(grids))
    scenario = Scenario.of(Table(devices=devices))
    x, closeups = scenario.task.monitoring(0).x[5], []
    spike = Model.of([90, 90, 0, 0, 1 - 90 * x, -1 - 90 * x, 0, 0, 1, -1, 0, 0, 0])
    for rule in (RULE, EVERY_DEVICE_RULE):
        workspace = Workspace()
        first = workspace.import_baseline(Model.of([0] * 13), scenario, rule=rule)
        first.keep_baseline("Only the next link matters here.")
        closeups.append(receipt_advice(Chain(workspace, first).next_device().gate(spike)).closeup)
    assert [closeup is not None for closeup in closeups] == [True, False]


@pytest.mark.parametrize("start", ["seed", "import", "table"])
def test_a_candidate_from_another_baseline_says_so_and_offers_that_one(start):
    scenario, elsewhere = sensors(40) if start == "table" else Scenario.named(), Workspace()
    theirs = elsewhere.train_baseline(scenario, seed=1)
    if start == "import":
        theirs = elsewhere.import_baseline(reference_model("baseline.json"), seed=1)
    theirs.configure("replay")
    data = base64.b64encode(write_checkpoint(theirs.adapt(20), scenario)).decode()
    client = adapted("replay", scenario)
    mine = client.view["controls"]["experiment"]
    for _ in range(2):  # the second time, it returns to the experiment that it opened
        client.send("SelectExperiment", experiment=mine)
        client.send("ImportCandidate", file={"name": "theirs.json", "data": data})
        assert "another baseline" in client.bench["other_baseline"]["note"]
        client.send("UseOwnBaseline")
        assert client.bench["other_baseline"] is None
        assert client.bench["active"]["digest"] == theirs.baseline.digest
        assert client.bench["candidate"]["digest"] == theirs.candidate.digest
        assert len(client.view["experiments"]) == 2
    assert "no other baseline" in client.refusal("UseOwnBaseline")


def test_the_curve_shows_the_spike_between_grid_points():
    client = adapted("replay")
    client.send("ImportCandidate", file=upload(REFERENCE / "grid-tuned.json"))
    pictures = client.bench["pictures"]
    peak, at = max(zip(pictures["candidate"], pictures["x"], strict=True))
    assert peak > 4
    assert at == pytest.approx(-0.5, abs=0.002)


def test_the_trace_ends_at_the_verdict():
    client = adapted("replay")
    client.set("updates", 757)
    client.adapt()
    trace, verdict = client.bench["trace"], client.bench["verdict"]
    assert (trace["update"][0], trace["update"][-1], trace["regression"][0]) == (0, 777, 0)
    assert len(trace["update"]) <= 201
    assert f"{trace['old_error'][-1]:.4f}" == verdict["retention"]["minuend"]


def test_under_the_second_rule_every_supported_device_has_a_line_and_ends_a_stretch():
    client = Client()
    client.send("FollowLink", query="scenario=drifting-devices-v1&rule=adaptation-release-v2")
    client.send("TrainBaseline")
    client.adapt()
    client.release()
    session = client.session
    session.select(Chain(session.workspace, session.experiment).next_device())
    client.adapt()
    lines = client.bench["verdict"]["promises"]
    assert [(x["device"], x["passed"]) for x in lines] == [("device 1", False), ("device 2", True)]
    assert [device["role"] for device in client.view["picture"]["devices"]] == [
        "earlier",
        "old",
        "new",
    ]
    stretches = client.bench["trace"]["stops"]["eligible"]
    moments = [client.send("Scrub", update=n, leaves_end=False) for n in range(8)]
    assert [m["update"] for m in moments if m["verdict"]["eligible"]] == [
        n for first, last in stretches for n in range(first, last + 1)
    ]
    assert client.bench["active"]["name"] == "Release 1"
    assert "the later links" in client.bench["roll_back_note"]
    client.send("RollBack")
    assert client.bench["active"]["name"] == "Baseline"
    assert client.view["experiments"][1]["name"].endswith("(withdrawn)")
