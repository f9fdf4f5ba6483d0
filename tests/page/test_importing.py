"""A user's table through the page's protocol."""

import base64
import json
import re

import numpy as np
import pytest

from pybench.importers import arrays
from tests.copper import COPPER_CSV
from tests.page.client import Client, upload

AS_PROPOSED = {"columns": None, "order": None, "names": {}, "labels": {}, "drop_bad_rows": False}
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
    return client


def preview(files, **choices):
    return Client().send("PreviewTable", files=files, choices=AS_PROPOSED | choices)


def test_the_preview_proposes_columns_and_holds_no_cell():
    shown = preview(COPPER)
    assert shown["columns"] == {
        "device": "range",
        "x": "temperature_K",
        "y": "expansion",
        "split": None,
    }
    assert (shown["found"], shown["task"]["x_label"]) == (["warm", "cryogenic"], "temperature (K)")
    warm, cold = shown["task"]["devices"]
    assert (warm["counts"], cold["counts"]) == ([66, 33, 33], [52, 27, 25])
    assert {x % 20 for x in warm["training"]["x"] + cold["monitoring"]["x"]} == {10}
    mistaken = preview(COPPER, columns={"device": "expansion", "x": "2", "y": "1"})
    assert mistaken["found"] == []


def test_a_problem_leaves_the_choices_in_view():
    shown = preview(COPPER, columns={"device": None, "x": "temperature_K", "y": "expansion"})
    assert ("only one device" in shown["problem"], len(shown["headings"])) == (True, 3)
    assert (
        "book.xlsx: This is a spreadsheet"
        in preview([file("PK\3\4xl/workbook", "book.xlsx")])["problem"]
    )


def test_bad_rows_are_left_out_only_by_agreement():
    files = [file(COPPER_CSV.read_text() + "warm,300,n/a\n")]
    assert "line 238" in preview(files)["unusable"]
    assert "agree" in Client().refusal("UseTable", files=files, choices=AS_PROPOSED)
    assert using(files, drop_bad_rows=True).view["picture"]["measured"]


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
