import base64
import math

import pytest

import pybench
from tests.decision.test_declaring import contract, probes
from tests.page.client import Client
from tests.page.test_importing import AS_PROPOSED

ROWS = [f"old,{i},{math.sin(i / 24):.4f}" for i in range(48)]
ROWS += [f"new,{48 + i},{3 + i / 36:.4f}" for i in range(48)]
SWEEP = {"seeds": "3", "first_seed": "1", "strategies": ["new-only", "replay"], "options": {}}


def file(data, name="file"):
    return {"name": name, "data": base64.b64encode(data).decode()}


def imported(rows=ROWS, client=None):
    client, text = client or Client(), "\n".join(["probe,raw,signal (mV)", *rows])
    client.send("UseTable", files=[file(text.encode(), "probes.csv")], choices=AS_PROPOSED)
    return client


def adapted(client, **limits):
    for name, value in (("baseline-updates", 150), ("updates", 200), ("strategy", "replay")):
        client.set(name, value)
    client.declare(**limits)
    client.send("TrainBaseline")
    client.adapt()
    return client


def opened(task, client=None):
    client = client or Client()
    client.send("OpenTask", file=file(pybench.write_task(task)))
    return client


@pytest.mark.parametrize("begin", [imported, lambda: opened(probes())])
def test_no_result_is_shown_before_the_contract_is_declared(begin):
    client = begin().reloaded()
    controls = client.view["controls"]
    assert (controls["updates"], controls["settings"]["capacity"]) == (10_000, 32)
    flat = file(b"[0,0,0,0,0,0,0,0,0,0,0,0,0]")
    for request, fields in (
        ("TrainBaseline", {}),
        ("RunSweep", SWEEP),
        ("ImportBaseline", {"file": flat}),
    ):
        assert "contract" in client.refusal(request, **fields)
    client.set("scenario", "two-devices-v1")
    lesson = client.view["controls"]
    assert (lesson["updates"], lesson["settings"]["capacity"]) == (200, 8)
    client.set("scenario", controls["scenario"]["data"]["identity"])
    assert (client.view["controls"], client.view["terms"]["awaiting"]) == (controls, True)
    client.declare()
    client.reloaded().send("TrainBaseline")


def test_loosening_a_limit_needs_a_reason_and_stays_on_the_record():
    client = adapted(imported(), max_rise="0,0001")
    before = client.bench
    assert not before["verdict"]["eligible"]
    assert "reason" in client.refusal("DeclareContract", draft=client.draft(max_rise="5"))
    client.declare()
    assert len(client.view["experiments"]) == 1
    client.declare("Noisy probe", max_rise="5")
    assert client.bench["verdict"]["eligible"]
    assert client.bench["candidate"]["digest"] == before["candidate"]["digest"]
    client = client.reloaded()
    client.release()
    (note,) = client.send("OpenReceipt", source=client.bench["selection"]["receipt"])["notes"]
    for part in ("Noisy probe", "0.0001 to 5", f"{before['looks']} results"):
        assert part in note
    assert note in client.send("ListHistory", page=0)["lines"][-1]["detail"]
    client.send("SelectExperiment", experiment=client.view["experiments"][0]["id"])
    assert not client.bench["verdict"]["eligible"]
    client.set("seed", 3)
    assert client.view["terms"]["title"].endswith("version 2")
    assert imported(client=client).bench["active_is"] == "candidate"


def test_toml_goes_out_and_comes_in():
    client = adapted(imported(), max_rise="5%", ceiling="2")
    saved = base64.b64decode(client.send("SaveContract", draft=client.draft())["data"])
    assert pybench.read_contract(saved) == client.session.rule.contract
    assert client.send("IdentifyFile", file=file(saved, "c.toml"), whole=True) == "contract"
    edited = saved.replace(b"5%", b"50%")
    assert "other content" in client.refusal("OpenContract", file=file(edited))
    assert "'older'" in client.refusal("OpenContract", file=file(saved.replace(b"old", b"older")))
    draft = client.send("OpenContract", file=file(edited.replace(b"version = 1", b"version = 2")))
    assert client.send("PreviewContract", draft=draft)["replaces"]
    client.send("DeclareContract", draft=draft | {"reason": "From the lab"})
    assert "50%" in client.view["terms"]["conditions"][0]
    assert (
        "negative" in client.send("PreviewContract", draft=client.draft(max_rise="-1"))["problem"]
    )


def test_dropping_a_row_does_not_undo_a_contract():
    client = adapted(imported(), max_rise="0,0001")
    client.declare("Noisy probe", max_rise="0,0002")
    terms, seen = client.view["terms"], client.bench["looks"]
    client = imported(ROWS[1:], client).reloaded()
    assert client.view["terms"] == terms | {"awaiting": True}
    assert client.send("DraftContract")["reason"] == ""
    assert "reason" in client.refusal("DeclareContract", draft=client.draft(max_rise="5"))
    client.declare("One bad row", max_rise="5")
    first, second = client.session.rule.contract.changes
    assert (first.reason, second.version, second.results_seen) == ("Noisy probe", 3, seen)
    other = [f"old,{i},{i / 7:.4f}" for i in range(48)] + ROWS[48:]
    assert imported(other, client).session.rule.contract.version == 1


def test_renamed_devices_keep_their_limits():
    client = adapted(imported(), max_rise="0.5")
    declared = client.session.rule
    imported([row.replace("old", "first").replace("new", "old") for row in ROWS], client)
    rise, fall = client.view["terms"]["conditions"]
    assert (rise.startswith("On first"), fall.startswith("On old")) == (True, True)
    saved = base64.b64decode(client.send("SaveContract", draft=client.draft())["data"])
    client.send("DeclareContract", draft=client.send("OpenContract", file=file(saved)))
    assert client.session.rule == declared
    client.declare("Noisy probe", max_rise="5")
    *names, limit = client.session.rule.contract.changes[0].differences
    assert (len(names), "“first” from 0.5 to 5" in limit) == (2, True)


def test_a_task_file_changes_no_contract_silently():
    client = opened(probes(contract=contract()))
    assert "reason" in client.refusal("DeclareContract", draft=client.draft(max_rise="9"))
    adapted(client)
    other = file(pybench.write_task(probes(contract=contract(9))))
    assert "other content" in client.refusal("OpenTask", file=other)
    opened(probes(contract=contract(9, version=2)), client)
    assert "reason" in client.refusal("DeclareContract", draft=client.draft())
    client.send("DeclineContract")
    assert (client.view["terms"]["title"], client.view["terms"]["awaiting"]) == (
        "probe, version 1",
        False,
    )


def test_a_task_under_a_built_in_rule_keeps_it_until_the_user_gives_a_reason():
    client = opened(probes(rule=pybench.RULE, baseline_updates=100))
    client.send("TrainBaseline")
    assert (client.view["terms"]["is_contract"], client.view["controls"]["updates"]) == (False, 200)
    assert "reason" in client.refusal("DeclareContract", draft=client.draft())
    client.declare("Our own units")
    assert pybench.RULE.name in client.view["terms"]["notes"][0]


def test_the_pictures_draw_the_contracts_limits():
    client = adapted(imported(), max_rise="0.9", ceiling="0.8")
    trace, errors = client.bench["trace"], client.bench["exact"]["errors"]
    room = 0.8 - errors["Baseline RMSE, old (mV)"]
    assert (trace["old_limit"], trace["plane"]["x"]["limit"]) == pytest.approx((0.8, room))
    assert trace["new_limit"] == pytest.approx(0.9 * errors["Baseline RMSE, new (mV)"])
    misses = client.bench["pictures"]["residuals"][1]["candidate"]
    typical = math.hypot(*misses) / math.sqrt(len(misses))
    assert typical == pytest.approx(errors["Candidate RMSE, new (mV)"], abs=1e-4)
    rows = client.finish("CompareStrategies")["rows"]
    runs = [{"experiment": row["experiment"], "run": row["run"]} for row in rows]
    assert len(set(client.send("ShowComparison", runs=runs)["metrics"])) == 1
    client.finish("RunSweep", **SWEEP)
    swept = client.send("ShowSweep")
    x, y = (swept["plane"][axis]["limit"] for axis in "xy")
    inside = [
        sum(a <= x and b >= y for a, b in zip(arm["regression"], arm["improvement"], strict=True))
        for arm in swept["arms"]
    ]
    assert inside == [arm["summary"]["eligible"] for arm in swept["arms"]] == [0, 3]


def test_a_disagreement_stays_beside_the_verdict():
    client = adapted(imported([*ROWS[:48], *(f"new,{i},{1 - i / 48:.4f}" for i in range(48))]))
    warning = client.view["terms"]["disagreement"]
    assert "disagree" in warning
    client.send("Freeze")
    assert (
        warning in client.send("OpenReceipt", source=client.bench["selection"]["receipt"])["notes"]
    )
    assert adapted(imported()).view["terms"]["disagreement"] is None


def test_long_work_shows_progress_and_cancelling_records_nothing():
    client = imported()
    client.set("baseline-updates", 1_234)
    client.declare()
    rows = dict(client.rows)
    assert 0 < client.send("FitBaseline")["value"] < 1
    client.cancel("FitBaseline")
    client.finish("FitBaseline")
    assert client.rows == rows
    client.send("TrainBaseline")
    client.set("updates", 1_500)
    rows = dict(client.rows)
    client.send("CompareStrategies")
    assert client.step("CompareStrategies")
    client.cancel("CompareStrategies")
    assert client.rows == rows
    client.finish("CompareStrategies", strategies=["replay"])
    assert pybench.reproduce(client.session.current.runs[0].model).largest_difference == 0


def test_an_earlier_update_has_its_own_exact_numbers_and_export():
    client = Client()
    client.send("TrainBaseline")
    client.adapt()
    moment = client.send("Scrub", update=2, leaves_end=True)
    exported = client.send("ExportModel", role="candidate", form="json", update=2)
    model = pybench.read_checkpoint(base64.b64decode(exported["data"]), "model.json")
    client.send("TakeUpdate", update=2)
    assert (moment["exact"], model.digest) == (client.bench["exact"], moment["exact"]["digest"])
    assert model.recipe.updates == 2
    trace = client.bench["trace"]
    assert moment["place"] == pytest.approx(
        [trace["regression"][-1], trace["improvement"][-1]], abs=1e-6
    )
