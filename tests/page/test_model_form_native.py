"""The columns and the contract that the user confirms before saved models are run."""

import base64

import pytest

from pybench.formats.contract_files import read_contract
from tests.page.client import upload
from tests.page.model_client import DIGITS, ModelClient, gate_files

CASES, CONTRACT = DIGITS / "cases.csv", DIGITS / "contract.toml"


@pytest.fixture
def page():
    return ModelClient()


def checked(page, form, *models):
    models = [page.send("InspectModelFile", file=upload(DIGITS / name)) for name in models]
    headings = page.preview(CASES)["headings"]
    fields = {"experiment": page.experiment, "form": form, "models": models, "headings": headings}
    return page.send("PreviewModelForm", **fields)


def saved(page, form):
    file = page.send("SaveModelContract", experiment=page.experiment, form=form)
    return read_contract(base64.b64decode(file["data"]))


def test_the_proposal_and_a_contracts_file_give_that_contract_and_record_nothing(page):
    wanted = read_contract(CONTRACT.read_bytes())
    opened = page.send("OpenModelContract", file=upload(CONTRACT))
    for form in (page.form(name="scanner"), opened, page.form(**opened)):
        assert saved(page, form) == wanted
    assert page.rows == {}


def test_a_form_that_does_not_fit_the_models_says_so_before_they_run(page):
    form, models = page.form(), ("baseline.onnx", "new-only.onnx")
    assert checked(page, form, *models)["problem"] is None
    assert "63 inputs" in checked(page, form | {"inputs": form["inputs"][1:]}, *models)["problem"]
    assert "no output" in checked(page, form | {"output": "scores"}, *models)["problem"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"max_rise": "-1"}, "negative"),
        ({"max_rise": ""}, "rise of old"),
        ({"ceiling": "5%"}, "not a share"),
        ({"role": "none"}, "to keep"),
    ],
)
def test_a_limit_that_cannot_be_read_is_named(page, change, cause):
    form = page.form()
    form["groups"][0] |= change
    assert cause in checked(page, form)["problem"]


def test_only_a_form_that_differs_replaces_the_contract(page):
    page.gate(gate_files("new-only.onnx"), page.form())
    form = page.shown["form"]
    form["groups"][0]["max_flips"] = "0,02"
    assert (checked(page, form)["replaces"], saved(page, form).version) == (None, 1)
    form["groups"][0]["max_flips"] = ""
    assert "1 result" in checked(page, form)["replaces"]
    assert saved(page, form).version == 2
    assert "already declared" in checked(page, form | {"version": 1})["problem"]


def test_a_table_that_cannot_be_proposed_from_asks_for_what_is_needed(page, tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("batch,a,y\n" + "".join(f"{n % 2},{n},{n}.5\n" for n in range(30)))
    shown = page.preview(path)
    assert (shown["headings"], "groups" in shown["problem"]) == (["batch", "a", "y"], True)
    assert [each["name"] for each in page.form(path, group="batch")["groups"]] == ["0", "1"]
    path.write_bytes("site;a;y\nZürich;1;2\nnew;2;3\n".encode("cp1252"))
    assert page.preview(path)["unsettled"] == "encoding"
    assert page.preview(path, {"encoding": "cp1252"})["form"]["groups"][0]["name"] == "Zürich"


def test_a_further_group_is_offered_but_left_out_of_a_standing_contract(page, tmp_path):
    lines = CASES.read_text().splitlines()
    (tmp_path / "more.csv").write_text("\n".join([*lines, lines[1].replace("old", "phone")]))
    groups = page.form(tmp_path / "more.csv", **page.form())["groups"]
    assert [(each["name"], each["role"]) for each in groups][1:] == [
        ("new", "improve"),
        ("phone", "none"),
    ]


def test_a_table_past_the_pages_limit_is_refused(page, tmp_path):
    (tmp_path / "long.csv").write_text("site,a,y\n" + "old,1,2\n" * 200_001)
    assert "200,000" in page.preview(tmp_path / "long.csv")["problem"]
