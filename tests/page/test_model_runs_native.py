"""Gating, releasing and rolling back saved models through the page's requests."""

import base64
import json
import shutil

import pytest

from pybench import ModelWorkspace
from pybench.cli import main
from pybench.page import model_files
from tests.models.saved_models import graph, helper, linear, saved
from tests.page.client import upload
from tests.page.model_client import DIGITS, ModelClient, gate_files

GOOD = gate_files("replay-all.onnx")
LINES = (DIGITS / "cases.csv").read_text().splitlines()


@pytest.fixture
def page():
    return ModelClient()


def table(tmp_path, lines, name="cases.csv"):
    (tmp_path / name).write_text("\n".join(lines))
    return tmp_path / name


def released(page):
    page.gate(GOOD, page.form())
    page.freeze()
    assert page.try_release(GOOD) is None


def test_each_condition_is_drawn_against_its_limit_and_the_flips_are_listed(page):
    result = page.gate(gate_files("replay-100.onnx"), page.form())
    assert [(b["kind"], b["value"], b["limit"], b["passed"]) for b in result["bars"]] == [
        ("max_rise", pytest.approx(5 / 350), 0.02, True),
        ("max_flips", pytest.approx(12 / 350), 0.02, False),
        ("min_fall", pytest.approx(-179 / 347), pytest.approx(-20.5 / 347), True),
    ]
    flips = result["worse"][0]["rows"]
    assert len(flips) == 12
    for line, target, baseline, candidate in flips:
        assert LINES[int(line) - 1].split(",")[:2] == ["old", target]
        assert target == baseline != candidate
    page.freeze()
    assert "not eligible" in page.try_release(gate_files("replay-100.onnx"))


def test_only_release_and_roll_back_move_the_active_model(page):
    page.gate(GOOD, page.form())
    assert page.shown["why_not_release"]
    page.freeze()
    assert page.shown["active_is"] == "baseline"
    assert page.try_release(GOOD) is None
    restored = page.reloaded().send("ShowModels", experiment=page.experiment)["bench"]
    assert restored == page.shown
    assert restored["active"]["label"] == "replay-all.onnx"
    assert "not the active model" in page.try_gate(gate_files("new-only.onnx"))["error"]
    assert "changed" in page.refusal("RollBackModel", experiment=page.experiment, release="other")
    page.send("RollBackModel", experiment=page.experiment, release=restored["active_release"])
    assert (page.shown["active_is"], page.shown["result"]) == ("baseline", restored["result"])


def test_freezing_takes_the_result_in_view(page):
    first = page.gate(GOOD, page.form())["receipt"]
    page.gate(gate_files("new-only.onnx"))
    page.send("FreezeModel", experiment=page.experiment, receipt=first)
    selection = page.shown["selection"]
    assert (selection["receipt"], len(selection["warnings"])) == (first, 1)


def test_a_release_needs_the_receipts_own_files(page, tmp_path):
    page.gate(GOOD, page.form())
    page.freeze()
    fewer = gate_files("replay-all.onnx", cases=table(tmp_path, LINES[:-1]))
    assert "other cases" in page.try_release(fewer)
    assert "sha256" in page.try_release(gate_files("replay-100.onnx"))
    assert page.shown["active_is"] == "baseline"
    shuffled = table(tmp_path, LINES[:1] + LINES[:0:-1], "renamed.csv")
    assert page.try_release(gate_files("replay-all.onnx", cases=shuffled)) is None


def test_a_changed_contract_needs_a_reason_and_shows_on_the_next_result(page):
    files = gate_files("replay-100.onnx")
    page.gate(files, page.form())
    form = page.shown["form"]
    assert not page.gate(files, form)["cautions"]
    form["groups"][0]["max_flips"] = "5%"
    assert "reason" in page.try_gate(files, form)["error"]
    result = page.gate(files, form | {"reason": "Agreed with support"})
    assert result["verdict"]["eligible"]
    assert all(part in result["cautions"][0] for part in ("Version 2", "2 results", "support"))


def test_the_page_and_the_command_line_open_each_others_workspaces(page, tmp_path):
    shutil.copytree(DIGITS, tmp_path, dirs_exist_ok=True)
    released(page)
    path = tmp_path / "page.json"
    path.write_bytes(base64.b64decode(page.send("ExportWorkspace")["data"]))
    assert path.stat().st_size < 20_000  # it holds no model and no cases
    assert main(["verify", str(path)]) == 0
    assert ModelWorkspace(path).roll_back().label == "baseline.onnx"

    record = ModelWorkspace(tmp_path / "record.json")
    names = ("baseline.onnx", "replay-all.onnx", "contract.toml", "cases.csv")
    record.gate(*(tmp_path / name for name in names))
    other = ModelClient()
    summary = other.send("OpenWorkspace", file=upload(record.path))["summary"]
    assert "1 experiment" in summary
    assert ("only the arithmetic" in summary, "recomputed" in summary) == (True, False)
    other.experiment = record.read().id
    assert other.try_release(GOOD) is None
    assert other.shown["active_is"] == "candidate"


def test_a_saved_receipt_verifies_on_the_command_line(page, tmp_path):
    shutil.copytree(DIGITS, tmp_path, dirs_exist_ok=True)
    file = page.send("ShowModelReceipt", receipt=page.gate(GOOD, page.form())["receipt"])["file"]
    (tmp_path / "receipt.json").write_bytes(base64.b64decode(file["data"]))
    assert main(["verify", str(tmp_path / "receipt.json")]) == 0
    assert "pybench verify" in page.refusal("IdentifyFile", file=file, whole=True)


def test_bad_input_gets_its_cause_and_records_nothing(page, tmp_path):
    form = page.form()
    unknown = graph([helper.make_node("NoSuchOperator", ["X"], ["Y"])], shape=(None, 64))
    empty = table(tmp_path, [*LINES[:5], LINES[5].rpartition(",")[0] + ",", *LINES[6:]], "a.csv")
    renamed = table(tmp_path, [LINES[0].replace("p9,", "q9,"), *LINES[1:]], "b.csv")
    words = [LINES[0], *(line.replace(",", ",digit ", 1) for line in LINES[1:])]
    for files, cause in [
        (gate_files("new-only.onnx", cases=empty), "a.csv: In line 6"),
        (gate_files("new-only.onnx", cases=renamed), "no column 'p9'"),
        (gate_files("new-only.onnx", cases=table(tmp_path, words)), "never match"),
        (gate_files(saved(linear(), tmp_path / "two.onnx")), "different inputs"),
        (gate_files(saved(unknown, tmp_path / "odd.onnx")), "The candidate, odd.onnx"),
    ]:
        assert cause in page.try_gate(files, form)["error"]
    assert page.rows == {}


def test_a_run_that_is_stopped_or_outlives_its_workspace_records_nothing(page):
    form = page.form()
    stopped = page.try_gate(GOOD, form, meanwhile=lambda: page.cancel("GateModelFiles"))
    assert stopped["answer"]["state"] == "cancelled"
    moved = page.try_gate(GOOD, form, meanwhile=lambda: page.send("Restore", rows=[], controls=""))
    assert "Another workspace" in moved["error"]
    assert page.rows == {}


def test_a_prediction_that_is_not_finite_is_shown_and_never_eligible(page, tmp_path):
    cases = table(
        tmp_path, ["site,a,b,y", *(f"{g},{n},1,{n}.5" for g in ("old", "new") for n in range(9))]
    )
    models = (linear(((float("nan"),), (1,))), linear())
    files = gate_files(*(saved(m, tmp_path / f"{n}.onnx") for n, m in enumerate(models)), cases)
    result = page.gate(files, page.form(cases))
    assert not result["verdict"]["eligible"]
    assert [bar["value"] for bar in result["bars"]] == [None, None]
    assert "NaN" not in json.dumps(result)


def test_files_are_told_apart_and_refused_before_they_are_stored(page, tmp_path, monkeypatch):
    kinds = {"baseline.onnx": "model", "cases.csv": "table", "contract.toml": "contract"}
    for name, kind in kinds.items():
        assert page.send("InspectModelFile", file=upload(DIGITS / name))["kind"] == kind
    custom = graph([helper.make_node("Mine", ["X"], ["Y"], domain="my.ops")])
    for name, data, cause in [
        ("model.pkl", b"\x80\x04K\x01.", "pickle"),
        ("cut.onnx", (DIGITS / "baseline.onnx").read_bytes()[:900], "damaged"),
        ("custom.onnx", custom.SerializeToString(), "custom operator"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\r", "not an ONNX model"),
    ]:
        (tmp_path / name).write_bytes(data)
        assert cause in page.refusal("InspectModelFile", file=upload(tmp_path / name))
    monkeypatch.setattr(model_files, "MAX_FILE_BYTES", 1000)
    assert "pybench gate" in page.refusal("InspectModelFile", file=GOOD["baseline"])
