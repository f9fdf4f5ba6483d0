"""A chain beside the rest of the bench: other copies, advice, evidence and a user's names."""

import json

from tests.page.computers import Computer, Tab, as_file, content
from tests.page.test_importing import AS_PROPOSED
from tests.page.walk import NAMES, RULES, sensors, sensors_task


def released(rule=RULES[0], *, table=False):
    """A tab whose first link has released a model."""
    tab = Tab()
    tab.set("scenario", "drifting-devices-v1")
    if table:
        tab.send("OpenTask", file=sensors_task())
    tab.set("rule", rule)
    tab.send("TrainBaseline")
    tab.adapt()
    tab.release()
    return tab


def copy_of(tab, hours_off=0):
    other = Tab(Computer(hours_off))
    other.open(tab.export())
    return other


def visit(tab, number):
    tab.send("SelectExperiment", experiment=tab.view["experiments"][number - 1]["id"])
    return tab.send("ShowChain")


def evaluate(tab, declaration):
    tab.send(
        "RevealLook", declaration=declaration, look=tab.send("BeginLook", declaration=declaration)
    )
    return tab.send("OpenReceipt", source=tab.send("ListHistory", page=0)["lines"][0]["receipt"])


def test_a_clock_that_is_behind_does_not_renumber_the_links():
    tab = copy_of(released(), hours_off=-1)
    tab.send("NextDevice")
    assert Tab(tab.computer, tab.stored).view["experiments"] == tab.view["experiments"]


def test_two_copies_that_both_went_on_are_each_a_chain():
    tab = released()
    other = copy_of(tab)
    for each in (tab, other):
        each.send("NextDevice")
    tab.adapt()
    tab.release()
    tab.open(other.export())
    first, mine, theirs = (visit(tab, number) for number in (1, 2, 3))
    assert [each["users_have"] for each in (first, mine, theirs)] == [
        "Release 2",
        "Release 2",
        "Release 1",
    ]
    assert (mine["elsewhere"], theirs["elsewhere"]) == (None, None)
    assert "withdrawn" not in json.dumps([first, mine, theirs])


def test_a_diverged_copy_goes_on_only_from_a_release_of_its_own():
    tab = released()
    other = copy_of(tab)
    for each in (tab, other):
        each.send("Step")
    tab.open(other.export())
    visit(tab, 2)
    assert "diverged copy" in tab.refusal("NextDevice")
    tab.release()
    tab.send("NextDevice")
    assert tab.send("ShowChain")["users_have"] == "Release 2"
    assert visit(tab, 1)["users_have"] == "Release 1"


def test_a_link_whose_earlier_link_was_cut_out_still_shows():
    tab = released()
    tab.send("NextDevice")
    fields = json.loads(content(tab.export()))
    fields["entries"] = [each for each in fields["entries"] if each["kind"] != "released"]
    other = Tab()
    assert other.open(as_file(json.dumps(fields).encode()))["findings"]
    assert visit(other, len(other.view["experiments"]))["users_have"] == "Baseline"


def test_the_advice_and_the_error_plot_are_of_the_device_that_decides():
    tab = released(RULES[1])
    tab.send("NextDevice")
    tab.adapt()
    trace, retention = tab.bench["trace"], tab.bench["verdict"]["retention"]
    assert trace["old_device"] == retention["device"] == "device 1"
    assert trace["old_error"][-1] > trace["old_limit"]
    assert round(trace["start"][0], 4) == round(trace["regression"][0], 4) == 0.0115
    tab.send("Freeze")
    opened = evaluate(tab, tab.send("DeclareFresh", seed="1", cells="64"))
    assert opened["verdict"]["retention"]["value"] == "0.0537"
    assert "(device 1)" in opened["advice"]["text"]["regions"]
    bars = [bar["regression"] for bar in opened["advice"]["regions"]]
    within = [bar["within_limit"] for bar in opened["advice"]["regions"]]
    assert within == [rise <= 0.02 for rise in bars]
    assert not all(within)
    assert round(sum(bars) / 8, 3) == 0.054


def test_sealed_rows_are_counted_and_spent_for_every_device_that_the_rule_measures():
    tab = released(RULES[1], table=True)
    evaluate(tab, tab.send("DeclareSealed"))
    for _ in range(2):
        tab.send("NextDevice")
        tab.send("KeepBaseline", reason="Good enough")
    sealed = tab.send("ShowEvidence")["sealed"]
    assert (sealed["spent"], sealed["description"].count("8 of ")) == (True, 4)


def test_warnings_and_titles_use_the_users_names():
    tab = released(table=True)
    assert f"replaced on {NAMES[0]} (" in tab.bench["active_warnings"][0]
    tab.send("NextDevice")
    tab.send("EndSupport", device=0, reason="Sold")
    assert tab.view["task"] == f"probes, link 2 without {NAMES[0]}"


def test_a_swept_run_and_another_baseline_open_under_the_chosen_rule():
    tab = released(RULES[1])
    candidate = tab.send("ExportModel", role="candidate", form="json")
    tab.send("RunSweep", seeds="1", first_seed="1", strategies=["replay"], options={})
    tab.send("OpenSweptRun", seed="1", arm=0)
    assert (tab.view["controls"]["seed"], tab.view["terms"]["title"]) == (1, RULES[1])
    other = Tab()
    other.send("FollowLink", query=tab.send("MakeLink"))
    other.send("TrainBaseline")
    other.send("ImportCandidate", file=candidate)
    other.send("UseOwnBaseline")
    assert (other.view["controls"]["seed"], other.view["terms"]["title"]) == (16, RULES[1])


def test_a_failed_evaluation_stays_with_the_active_model_in_the_next_link():
    tab = released()
    evaluate(tab, tab.send("DeclareFile", file=as_file(b"device,x,y\nold,-1,5\nnew,-1,-5\n")))
    tab.send("NextDevice")
    assert tab.bench["failed_evaluation"]
    assert "failed a declared evaluation" in tab.bench["active_warnings"][0]
    assert "the first baseline" in tab.bench["roll_back_note"]
    tab.send("RollBack")
    assert not tab.bench["failed_evaluation"]


def test_a_table_that_is_given_again_opens_on_a_link_that_stands():
    tab = released(table=True)
    tab.send("NextDevice")
    tab.send("RollBack")
    tab.send("UseTable", files=sensors(), choices=AS_PROPOSED)
    assert tab.view["task"] == "probes"


def test_a_receipt_from_a_file_spends_every_device_that_it_shows():
    tab = released(RULES[1], table=True)
    for _ in range(2):
        tab.send("NextDevice")
        tab.send("KeepBaseline", reason="Good enough")
    tab.send("Freeze")
    receipt = tab.send("DownloadReceipt", receipt=evaluate(tab, tab.send("DeclareSealed"))["id"])
    other = released(table=True)
    other.send("OpenReceipt", source=receipt)
    assert Tab(other.computer, other.stored).send("ShowEvidence")["sealed"]["spent"]
    assert Tab().open(other.export())["findings"] == []


def test_a_recipe_on_a_table_that_is_not_here_stops_no_other_retraining():
    checkpoint = released(table=True).send("ExportModel", role="candidate", form="json")
    tab = Tab()
    tab.send("TrainBaseline")
    tab.send("ImportCandidate", file=checkpoint)
    tab.send("Freeze")
    found = tab.send("ReproduceReceipt", source=tab.bench["selection"]["receipt"])
    assert [each["status"] for each in found.values()] == ["reproduced", "no recipe"]
    assert "is not here" in found["candidate"]["summary"]


def test_every_evaluated_sealed_row_is_drawn_inside_the_picture():
    for rule, drawn in zip(RULES, ([0, 8, 8], [8, 8, 8]), strict=True):
        tab = released(rule, table=True)
        tab.send("NextDevice")
        tab.send("Freeze")
        evaluate(tab, tab.send("DeclareSealed"))
        picture = tab.view["picture"]
        assert [len(device["sealed"]["x"]) for device in picture["devices"]] == drawn
        furthest = max(picture["devices"][-1]["sealed"]["x"])
        assert furthest == picture["x_range"][1] == tab.bench["pictures"]["x"][-1]


def test_an_import_that_was_released_is_not_the_next_links_imported_baseline():
    tab = released()
    tab.send("ImportCandidate", file=tab.send("ExportModel", role="candidate", form="json"))
    tab.release()
    tab.send("NextDevice")
    tab.send("Freeze")
    card = tab.send("OpenReceipt", source=tab.bench["selection"]["receipt"])["baseline"]
    assert card["digest"] == tab.bench["active"]["digest"]
    assert (card["name"], card["origin"][:13]) == ("Release for device 2", "imported from")
    assert tab.bench["baseline_import"] is None  # its claims were about the link before
    assert tab.view["experiments"][1]["name"].endswith("link 2, seed 16")


def test_a_links_name_says_how_its_chain_began():
    tab = released(RULES[1])
    tab.send("ImportBaseline", file=tab.send("ExportModel", role="baseline", form="json"))
    tab.adapt()
    tab.release()
    tab.send("NextDevice")
    name = tab.view["experiments"][-1]["name"]
    assert name.split(", ")[1:] == ["link 2", "imported baseline", RULES[1]]


def test_a_clicker_moves_on_from_a_withdrawn_link():
    tab = released()
    tab.send("NextDevice")
    tab.adapt()
    tab.release()
    visit(tab, 1)
    tab.send("RollBack")
    visit(tab, 2)
    assert tab.send("NextAct")["kind"] == "choose"
