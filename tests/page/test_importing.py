"""A user's table through the page's protocol."""

import base64
import json
import re

import numpy as np
import pytest

from pybench import declare, evaluate, exposure, sealed_suite
from pybench.evidence.ledger import first_look_warning
from pybench.importers import arrays
from tests.copper import COPPER_CSV
from tests.page.client import Client, upload

AS_PROPOSED = {}
COPPER = [upload(COPPER_CSV)]


def file(text, name="probes.csv"):
    return {"name": name, "data": base64.b64encode(text.encode()).decode()}


def probes(sealed_shift=0.0, header="device,raw_mV,ppm"):
    """Every fourth row of a device is sealed, and `sealed_shift` moves just those."""
    rows = (
        (name, start + 7.3 * i + shift, 40 + (start + 7.3 * i) ** 0.5 + 9 * shift)
        for name, start in (("A", 100), ("B", 400))
        for i in range(40)
        for shift in [sealed_shift * (i % 4 == 3)]
    )
    return [file("\n".join([header, *(",".join(map(str, row)) for row in rows)]))]


def using(files, client=None, **choices):
    client = client or Client()
    client.send("UseTable", files=files, choices=AS_PROPOSED | choices)
    if client.view["terms"]["awaiting"]:
        client.set("baseline-updates", 100)
        client.set("updates", 200)
        client.declare(max_rise="1000")
    return client


def preview(files, **choices):
    return Client().send("PreviewTable", files=files, choices=AS_PROPOSED | choices)


def source(number=0, device=None, x=None, y=None, **grid):
    return {"file": number, "grid": grid, "columns": x and {"device": device, "x": x, "y": y}}


def curve(heading="t (s),U (V)", more="", shift=0):
    return heading + "\n" + "".join(f"{i + shift},{i * i / 8}\n" for i in range(12)) + more


def test_the_preview_proposes_how_to_read_and_the_columns():
    shown = preview(COPPER)
    (read,) = shown["sources"]
    assert list(read["columns"].values()) == ["range", "temperature_K", "expansion", None]
    assert list(read["read_as"].values()) == [None, 1, ",", ".", None]
    assert (shown["found"], shown["labels"]["x_unit"]) == (["warm", "cryogenic"], "K")
    assert [each["counts"] for each in shown["devices"]] == [[66, 33, 33], [52, 27, 25]]


@pytest.mark.parametrize(
    "chosen",
    [
        source(),
        source(device="1", x="3", y="2"),
        source(device="3", x="2", y="1"),
        source(device="2", x="3", y="3"),
        source(heading_row=5),
        source(decimal=","),
        source(separator=";"),
        source(separator="."),
    ],
    ids=str,
)
def test_under_any_choice_the_preview_is_the_same_for_other_measurements(chosen):
    def shown(x, y):
        rows = (f"{'AB'[i // 20]},{x + 7.25 * i:.2f},{y + i * 0.75:.2f}\n" for i in range(40))
        return preview([file("device,x,y\n" + "".join(rows))], sources=[chosen])

    assert shown(100, 10) == shown(312.5, 44.1)


def test_a_problem_leaves_the_choices_in_view():
    shown = preview(COPPER, sources=[source(x="temperature_K", y="expansion")])
    assert ("only one device" in shown["problem"], len(shown["sources"][0]["headings"])) == (
        True,
        3,
    )


def test_an_unclear_decimal_mark_or_encoding_is_settled_for_each_table():
    pasted = "".join(f"{i},123\t{i * i}\n" for i in range(1, 10))
    latin = base64.b64encode(curve("t,T (°C)").encode("cp1252")).decode()
    files = [file(pasted, "Pasted 1"), {"name": "b.csv", "data": latin}]
    assert [each["unsettled"] for each in preview(files)["sources"]] == ["decimal", "encoding"]
    assert "ambiguous" in Client().refusal("UseTable", files=files, choices={})
    shown = preview(files, sources=[source(decimal=","), source(1, encoding="cp1252")])
    assert (shown["sources"][1]["headings"], len(shown["devices"])) == (["t", "T (°C)"], 2)


def test_an_added_table_takes_the_columns_that_were_chosen():
    files = [file(curve(), "a.csv"), file(curve("U (V),t (s)"), "b.csv")]
    shown = preview(files, sources=[source(x="U (V)", y="t (s)"), source(1)])
    assert [each["columns"]["x"] for each in shown["sources"]] == ["U (V)"] * 2
    assert shown["questions"] == []


def test_adding_a_table_does_not_ask_again_about_the_first():
    files = [file(curve(more="5.5,-9999\n"), "a.csv"), file(curve(shift=20), "b.csv")]
    (asked,) = preview(files[:1])["questions"]
    assert preview(files)["questions"] == [asked]


def test_every_question_needs_an_answer_and_the_answer_decides():
    files = [
        file(curve(more="4.5,n/a\n5.5,-9999\n"), "a.csv"),
        file(curve("t (s),U (mV)", shift=20), "b.csv"),
    ]
    shown = preview(files)
    assert [each["about"] for each in shown["questions"]] == ["y", "unusable", "doubtful"]
    units, unusable, code = (each["text"] for each in shown["questions"])
    assert ("line 14 of a.csv" in unusable, "line 15" in code, shown["labels"]["y_unit"]) == (
        True,
        True,
        "",
    )
    answers = {units: "keep", unusable: "drop", code: "drop"}
    for text in answers:
        others = {key: answer for key, answer in answers.items() if key != text}
        assert text in Client().refusal("UseTable", files=files, choices={"answers": others})
    for answer, rows in (("drop", 24), ("keep", 25)):
        client = using(files, answers=answers | {code: answer}, labels={"y_unit": "V"})
        table = client.session.controls.scenario.table
        assert (table.row_count, table.y_unit) == (rows, "V")


def test_a_table_that_could_be_a_suite_is_offered_as_either():
    rows = (f"{'old' if i < 10 else 'new'};{(i - 9.5) / 5};{i * i / 400}\n" for i in range(20))
    sent, client = file("device;x;y\n" + "".join(rows)), Client()
    assert client.send("IdentifyFile", file=sent, whole=True) == "table"
    assert (preview([sent])["could_be_suite"], preview(COPPER)["could_be_suite"]) == (True, False)
    assert preview([file("device,x,y\nold,-1,0.5\nnew,1,0.5\n")])["could_be_suite"]
    assert using([sent]).view["picture"]["measured"]
    client.send("TrainBaseline")
    client.send("Freeze")
    assert client.send("DeclareFile", file=sent, grid={"separator": ";"})


def test_a_table_is_stored_once_and_outlasts_a_reload_with_its_names():
    names = {"order": ["B", "A"], "names": {"A": "<b>"}, "labels": {"y_unit": "‰"}}
    client = using(probes(), **names)
    assert client.reloaded().view["picture"] == client.view["picture"]
    for seed in (1, 2):
        client.set("seed", seed)
        client.send("TrainBaseline")
        client.adapt()
        client.send("Freeze")
    using(probes(), client, **names)
    assert client.bench is not None
    assert sum("107.3" in row for row in client.rows.values()) == 1
    picture = client.reloaded().view["picture"]
    assert ([d["name"] for d in picture["devices"]], picture["y_label"]) == (
        ["B", "<b>"],
        "ppm (‰)",
    )


def test_a_link_names_a_table_and_works_once_its_task_file_is_open():
    client, other = using(probes()), Client()
    client.set("seed", 7)
    query, exported = client.send("MakeLink"), client.send("ExportTask")
    assert "task file" in other.refusal("FollowLink", query=query)
    other.send("OpenTask", file={key: exported[key] for key in ("name", "data")})
    other.set("scenario", "copper-v1")
    assert [table["title"] for table in other.send("ListTables")] == ["probes"]
    other.send("FollowLink", query=query)
    assert other.view["controls"] == client.view["controls"]


class Listener(Client):
    """Keeps every figure that the page is given to show. Stored rows are text for Python alone."""

    def __init__(self):
        super().__init__()
        self.figures = []

    def reply(self, request, **fields):
        reply = super().reply(request, **fields)
        answer = reply["answer"]
        if isinstance(answer, dict) and "data" in answer:
            answer = base64.b64decode(answer["data"]).decode()
        shown = json.dumps([answer, reply["error"], reply["view"]])
        self.figures += re.findall(r"(?<![:\d])\d+\.\d+", shown)  # but no time of day
        return reply


def test_no_sealed_value_reaches_the_page_before_its_evaluation():
    clients = Listener(), Listener()
    for client, files in zip(clients, (probes(), probes(sealed_shift=1.5)), strict=True):
        client.send("PreviewTable", files=files, choices=AS_PROPOSED)
        using(files, client).send("DescribeData")
        client.send("TrainBaseline")
        client.set("strategy", "anchor")
        client.adapt()
        client.send("Freeze")
        for request in ("DescribeData", "ListTables", "CompareStrategies", "ShowEvidence"):
            client.send(request)
        receipt = client.bench["selection"]["receipt"]
        client.send("OpenReceipt", source=receipt)
        client.send("InspectReceipt", receipt=receipt)
        client.send("DownloadReceipt", receipt=receipt)
        client.send("ExportUsableModel", form="py")
        client.declaration = client.send("DeclareSealed")
        client.send("ShowEvidence")
    assert clients[0].figures == clients[1].figures
    for client in clients:
        look = client.send("BeginLook", declaration=client.declaration)
        client.send("RevealLook", declaration=client.declaration, look=look)
    assert clients[0].figures != clients[1].figures


@pytest.mark.parametrize("heading", ["temperature_K", '"""\\"" + str(1 / 0) #{x}"'])
def test_both_exports_give_the_pages_curve(heading):
    client = using([file(COPPER_CSV.read_text().replace("temperature_K", heading))])
    client.set("seed", 1)
    client.set("strategy", "replay")
    client.send("TrainBaseline")
    client.adapt()
    client.release()
    source, tensors = (
        base64.b64decode(client.send("ExportUsableModel", form=form)["data"])
        for form in ("py", "safetensors")
    )
    x, curve = (np.array(client.bench["pictures"][key]) for key in ("x", "candidate"))
    exec(source, program := {})
    assert program["INPUT"] == client.view["picture"]["x_label"]
    assert [program["predict"](each) for each in x] == pytest.approx(curve, abs=2e-4)
    layers = {
        tensor.name: np.array(tensor.values) for tensor in arrays.read_safetensors(tensors)[0]
    }
    hidden = np.tanh(np.outer(x, layers["0.weight"]) + layers["0.bias"])
    assert hidden @ layers["2.weight"] + layers["2.bias"] == pytest.approx(curve, abs=2e-4)
    sent = {"name": "m.safetensors", "data": base64.b64encode(tensors).decode()}
    assert "data’s units" in client.refusal("ImportCandidate", file=sent)


def falling(first=0):
    rows = (f"{'AB'[i // 20]},{i * 1.5},{100 - i * 2.25}\n" for i in range(40) if i % 20 >= first)
    return [file("device,x,y\n" + "".join(rows))]


def test_importing_again_later_leaves_a_first_look_standing():
    experiment = (client := using(falling())).session.workspace.train_baseline(
        client.session.controls.scenario
    )
    experiment.freeze()
    receipt = evaluate(experiment, declare(experiment, sealed_suite(experiment.scenario)))
    using(falling(first=1), client)
    assert (receipt.evidence, first_look_warning(experiment.store, receipt)) == ("first-look", None)


@pytest.mark.parametrize(("first", "x", "y"), [(0, "y", "x"), (1, "x", "y")])
def test_rows_that_the_bench_drew_under_other_choices_are_not_fresh(first, x, y):
    client = using(falling(first), sources=[source(device="device", x=x, y=y)])
    using(falling(), client).send("TrainBaseline")
    found = exposure(
        sealed_suite(client.session.experiment.scenario), client.session.workspace.store
    )
    assert found.seen == found.cases == 10
