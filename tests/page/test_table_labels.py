"""A table's labels: an experiment keeps its own, and they can be corrected."""

import ast
import json
import math
import re

import pytest

from pybench.record import new_id
from tests.page.computers import Computer, Tab, content
from tests.page.test_chain_across_pages import released
from tests.page.test_importing import AS_PROPOSED, file


def use(tab, unit):
    rows = (f"{d},{x + 30 * k},{math.sin(x / 9)}" for k, d in enumerate("ab") for x in range(24))
    tab.send(
        "UseTable", files=[file("\n".join([f"d,x,dose ({unit})", *rows]))], choices=AS_PROPOSED
    )


def trained(unit, tab=None):
    tab = tab or Tab()
    use(tab, unit)
    tab.set("baseline-updates", 100)
    if tab.view["blocked"]["train_baseline"]:
        tab.declare()
    tab.send("TrainBaseline")
    return tab


def units(tab):
    """The unit of each experiment. Its picture, its export and its receipts must agree."""
    found = []
    for listed in tab.view["experiments"]:
        tab.send("SelectExperiment", experiment=listed["id"])
        exec(content(tab.send("ExportUsableModel", form="py")), program := {})
        labels = {tab.view["picture"]["y_label"], program["OUTPUT"]}
        for line in tab.send("ListHistory", page=0)["lines"]:
            if line["receipt"]:
                receipt = content(tab.send("DownloadReceipt", receipt=line["receipt"]))
                labels.add(f"dose ({json.loads(receipt)['tables'][0]['y_unit']})")
        found.append("/".join(sorted(label[6:-1] for label in labels)))
    return found


def everywhere(tab):
    """`units`, which a reload and another computer must agree on."""
    other = Tab(Computer())
    assert other.open(tab.export())["findings"] == []
    assert units(Tab(tab.computer, tab.stored)) == units(other) == units(tab)
    return units(tab)


def select(tab, number):
    tab.send("SelectExperiment", experiment=tab.view["experiments"][number - 1]["id"])


def test_importing_under_another_unit_leaves_every_experiment_its_own():
    tab = trained("ppb", trained("ppm"))
    select(tab, 1)
    tab.send("Freeze")
    tab.set("seed", 2)
    tab.send("TrainBaseline")
    assert everywhere(tab) == ["ppm", "ppb", "ppm"]


def correct(tab, label, text):
    """As the page does it, having seen every version."""
    (state,) = (each["state"] for each in tab.send("ShowLabels") if label in each["state"]["field"])
    saw = {id: revision for each in state["versions"] for id, revision in each["edits"].items()}
    typing = {"id": new_id(), "revision": 1, "field": state["field"], "value": text, "saw": saw}
    tab.send("SaveEdit", typing=typing)


def copy_of(tab):
    other = Tab(Computer())
    other.open(tab.export())
    return other


def evaluate(tab):
    tab.send("Freeze")
    suite = {"cases": [{"device": device, "x": 5.5, "y": 0.5} for device in ("old", "new")]}
    declared = tab.send("DeclareFile", file=file(json.dumps(suite)))
    tab.send("RevealLook", declaration=declared, look=tab.send("BeginLook", declaration=declared))


def test_a_merge_leaves_every_experiment_its_own_unit():
    tab = trained("ppm")
    other = trained("ppb", copy_of(tab))
    for each in (tab, other):
        evaluate(each)
    tab.open(other.export())
    select(tab, 1)
    tab.send("Freeze")
    assert everywhere(tab) == ["ppm", "ppb"]


def test_an_empty_bench_keeps_its_unit_over_a_reload():
    tab = Tab()
    for unit in ("ppm", "ppb", "ppm"):
        use(tab, unit)
    assert Tab(tab.computer, tab.stored).view["picture"]["y_label"] == "dose (ppm)"


def test_receipts_that_an_earlier_release_stored_take_their_experiments_unit():
    tab = trained("ppb", trained("ppm"))
    select(tab, 1)
    tab.send("Freeze")
    tab.stored.rows = [re.sub(r',"labels":"\w+"', "", row) for row in tab.stored.rows]
    assert everywhere(Tab(tab.computer, tab.stored)) == ["ppm", "ppb"]


def test_a_unit_is_corrected_without_retraining_and_for_its_own_import_alone():
    tab = trained("ppm", trained("%"))
    second_tab = Tab(tab.computer, tab.stored)
    evaluate(tab)
    before = tab.bench
    correct(tab, "y_unit", "ppb")
    assert (tab.bench["active"], tab.bench["looks"]) == (before["active"], before["looks"])
    assert "ppm" not in json.dumps([tab.view, tab.send("DescribeData")])
    assert json.loads(content(tab.send("ExportTask")))["table"]["y_unit"] == "ppb"
    tab.set("seed", 2)
    tab.send("TrainBaseline")
    second_tab.send("ListTables")
    assert everywhere(tab) == units(second_tab) == ["%", "ppb", "ppb"]
    use(tab, "ppm")
    assert (tab.bench is not None, len(tab.session.tables)) == (True, 2)


def test_a_label_is_corrected_before_any_training():
    tab = Tab()
    use(tab, "ppm")
    correct(tab, "title", "Probes")
    for each in (tab, Tab(tab.computer, tab.stored)):
        assert each.view["task"] == each.send("ListTables")[0]["title"] == "Probes"


@pytest.mark.parametrize(
    ("label", "text", "shown"),
    [("y_unit", "", "dose"), ("y_name", " ", "dose (ppm)"), ("y_unit", "u" * 121, "dose (ppm)")],
)
def test_a_unit_can_be_cleared_and_a_name_cannot(label, text, shown):
    tab = trained("ppm")
    correct(tab, label, text)
    assert tab.view["picture"]["y_label"] == shown


def test_two_corrections_that_did_not_see_each_other_wait_for_a_choice():
    tab = trained("ppm")
    other = copy_of(tab)
    correct(tab, "y_unit", "ppb")
    correct(other, "y_unit", "%")
    tab.open(other.export())
    assert everywhere(tab) == ["ppm"]
    (versions,) = filter(None, (each["state"]["versions"] for each in tab.send("ShowLabels")))
    assert {each["value"] for each in versions} == {"ppb", "%"}
    correct(tab, "y_unit", "%")
    assert everywhere(tab) == ["%"]


@pytest.mark.parametrize("title", ["2024 run", "µ² – 模型", "½"])
def test_the_exported_model_has_a_name_that_python_can_import(title):
    tab = trained("ppm")
    correct(tab, "title", title)
    stem = tab.send("ExportUsableModel", form="py")["name"].removesuffix(".py")
    assert ast.parse(f"import {stem}").body[0].names[0].name == stem


def test_an_export_states_a_failed_evaluation_of_the_release():
    tab = released(table=True)
    suite = {"cases": [{"device": device, "x": 150, "y": -5} for device in ("old", "new")]}
    declared = tab.send("DeclareFile", file=file(json.dumps(suite)))
    tab.send("RevealLook", declaration=declared, look=tab.send("BeginLook", declaration=declared))
    tab.send("NextDevice")
    exec(content(tab.send("ExportUsableModel", form="py")), program := {})
    assert program["VERDICT"][0].startswith("Eligible")
    assert "evaluation: not eligible" in program["VERDICT"][-1]
