"""The gate on saved models, with the page's own onnxruntime."""

import base64

import numpy as np
import pytest
from playwright.sync_api import expect

from pybench import ModelWorkspace, gate_models
from pybench.formats.contract_files import write_contract
from pybench.formats.model_receipt_files import read_model_receipt
from tests.browser.accessibility import LAPTOP, PHONE_IN_THE_DARK, expect_accessible
from tests.browser.bench import Bench
from tests.models import saved_models as made
from tests.models.exports import real_exports
from tests.page.model_client import DIGITS

DROP_BYTES = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files)
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
  const options = { dataTransfer, bubbles: true, cancelable: true };
  document.body.dispatchEvent(new DragEvent("drop", options));
}"""
STORED_FILES = """() => new Promise((done) => {
  indexedDB.open("pybench:/:models").onsuccess = ({ target: { result: db } }) => {
    db.transaction("rows").objectStore("rows").count().onsuccess = (e) => done(e.target.result);
    db.close();
  };
})"""
DECLARE = "Declare and run the gate"


def drop(page, *paths):
    """Each is the name of a sample, or a whole path."""
    files = (DIGITS / path for path in paths)
    page.evaluate(DROP_BYTES, [[f.name, base64.b64encode(f.read_bytes()).decode()] for f in files])


def opened(page, url):
    return Bench(page, url, mode=None, pace=None)


def saved_receipt(bench):
    bench.press("Freeze selection", "Open receipt")
    with bench.page.expect_download() as download:
        bench.press("Save the receipt")
    bench.press("Close")
    return read_model_receipt(download.value.path().read_bytes())


def test_from_a_drop_to_a_release_and_back_over_reloads(page, site_url):
    bench = opened(page, site_url)
    drop(page, "cases.csv", "replay-100.onnx", "baseline.onnx")
    page.get_by_label("Right to wrong").fill("3%")
    expect(page.get_by_test_id("contract-preview")).to_contain_text("3%")
    expect(bench.verdict).to_have_count(0)
    expect_accessible(page, "the form", PHONE_IN_THE_DARK, LAPTOP)
    bench.reload()
    expect(page.get_by_label("Right to wrong")).to_have_value("3%")
    bench.press(DECLARE)
    expect(bench.verdict).to_have_attribute("data-eligible", "false")
    expect(page.get_by_test_id("worse-cases").first.locator("tbody tr")).to_have_count(12)
    expect_accessible(page, "a result", PHONE_IN_THE_DARK, LAPTOP)
    expect(bench.button("Roll back")).to_be_in_viewport(ratio=1)

    drop(page, "replay-all.onnx")
    expect(bench.candidate).to_contain_text("replay-all.onnx")
    expect(bench.verdict).to_have_count(0)
    bench.press("Run the gate")
    expect(bench.verdict).to_have_attribute("data-eligible", "true")
    bench.press("Freeze selection")
    expect(page.get_by_test_id("selection")).to_be_visible()
    bench.reload()
    expect(bench.active).to_have_attribute("data-model", "baseline")
    bench.press("Release")
    expect(bench.active).to_have_attribute("data-model", "candidate")
    bench.press("Roll back")
    expect(bench.active).to_contain_text("baseline.onnx")


def test_a_command_lines_workspace_asks_for_its_files_and_is_released(page, site_url, tmp_path):
    names = ("baseline.onnx", "replay-all.onnx", "contract.toml", "cases.csv")
    ModelWorkspace(tmp_path / "record.json").gate(*(DIGITS / name for name in names))
    bench = opened(page, site_url)
    drop(page, tmp_path / "record.json")
    expect(bench.verdict).to_have_attribute("data-eligible", "true")
    expect(page.get_by_test_id("not-recomputed")).to_be_visible()
    bench.press("Release")
    expect(bench.problem).to_contain_text("baseline.onnx")
    drop(page, "baseline.onnx", "replay-all.onnx", "cases.csv")
    expect(page.get_by_test_id("missing-files")).to_have_count(0)
    bench.press("Release")
    expect(bench.active).to_have_attribute("data-model", "candidate")
    expect(bench.button("Roll back")).to_be_enabled()
    expect(page.get_by_test_id("not-recomputed")).to_have_count(0)


def test_a_workbook_with_corrected_columns_and_then_another_contract(page, site_url):
    bench = opened(page, site_url)
    drop(page, "baseline.onnx", "replay-100.onnx", made.FIXTURES / "some-cases.xlsx")
    for target, inputs in (("p0", "(64): digit, p1"), ("digit", "(64): p0, p1")):
        page.get_by_label("Column of right answers").select_option(target)
        expect(page.get_by_text(inputs)).to_be_visible()
    bench.press(DECLARE)
    expect(bench.verdict).to_have_attribute("data-eligible", "false")
    bench.press("Change the contract")
    page.get_by_label("Right to wrong").fill("50%")
    page.get_by_label("May rise by").fill("0.5")
    expect(bench.button(DECLARE)).to_be_disabled()
    page.get_by_label("Reason for the change").fill("Agreed with support")
    bench.press(DECLARE)
    expect(bench.verdict).to_have_attribute("data-eligible", "true")
    expect(page.get_by_test_id("cautions")).to_contain_text("Agreed with support")


@pytest.mark.filterwarnings("ignore::DeprecationWarning:skl2onnx")
def test_real_exports_give_what_they_give_natively(page, site_url, tmp_path):
    bench = opened(page, f"{site_url}#/models")
    for number, (model, contract, cases) in enumerate(real_exports(tmp_path)):
        (tmp_path / "terms.toml").write_bytes(write_contract(contract))
        if number:
            page.get_by_label("Experiment").select_option("")
        drop(page, model, cases, tmp_path / "terms.toml")
        expect(page.get_by_label("Baseline").locator(":checked")).to_have_text(model.name)
        twin = tmp_path / f"twin {number}.onnx"
        twin.write_bytes(model.read_bytes() + b"\x32\x01x")  # another description, so digest
        drop(page, twin)
        bench.press(DECLARE)
        here, native = saved_receipt(bench), gate_models(model, twin, contract, cases)
        assert here.cases.identity == native.cases.identity, model.name
        for name, group in native.groups.items():
            found = here.groups[name].candidate
            assert found == pytest.approx(group.candidate, rel=1e-5, abs=1e-6), model.name


def test_a_model_that_fails_or_never_ends_records_nothing(page, site_url, tmp_path):
    node, tensor = made.helper.make_node, made.helper.make_tensor_value_info
    types = made.TensorProto
    carried = [tensor("go", types.BOOL, []), tensor("x", types.FLOAT, None)]
    passed_on = [tensor("on", types.BOOL, []), tensor("y", types.FLOAT, None)]
    steps = [node("Identity", ["go"], ["on"]), node("Neg", ["x"], ["y"])]
    body = made.helper.make_graph(
        steps, "body", [tensor("n", types.INT64, []), *carried], passed_on
    )
    loop = node("Loop", ["", "yes", "X"], ["Y"], body=body)
    endless = made.saved(
        made.graph([loop], {"yes": np.array(True)}, (None, 64)), tmp_path / "a.onnx"
    )
    odd = made.graph([node("NoSuchOperator", ["X"], ["Y"])], shape=(None, 64))
    bench = opened(page, site_url)
    drop(page, "baseline.onnx", made.saved(odd, tmp_path / "odd.onnx"), "cases.csv")
    bench.press(DECLARE)
    expect(bench.problem).to_contain_text("NoSuchOperator")
    drop(page, endless)
    expect(page.get_by_label("Candidate").locator(":checked")).to_have_text("a.onnx")
    with page.expect_worker() as started:
        bench.press(DECLARE)
    page.wait_for_function("() => document.querySelector('main progress')?.value >= 0.75")
    with started.value.expect_event("close"):
        bench.press("Cancel")
    expect(bench.problem).to_have_count(0)
    drop(page, "new-only.onnx")
    expect(page.get_by_label("Candidate").locator(":checked")).to_have_text("new-only.onnx")
    bench.press(DECLARE)
    expect(bench.verdict).to_be_visible()
    expect(page.get_by_label("Experiment").locator("option")).to_have_count(2)


def walk_the_chapter(bench):
    page = bench.page
    for guess in ("Much worse", "More than its errors rose by", "Yes"):
        bench.press(guess, "Run the gate")
        expect(page.get_by_test_id("finding")).to_contain_text("As you predicted")
        drawn = page.get_by_test_id("broken-digits").get_by_role("img")
        expect(drawn).to_have_count(4 if guess == "Yes" else 12)
        if guess.startswith("More"):
            expect_accessible(page, "the broken digits", PHONE_IN_THE_DARK, LAPTOP)
        bench.press("Next")
    expect(page.get_by_test_id("own-commands")).to_contain_text("pybench gate")


def test_the_chapter_works_from_the_single_file(new_page, single_file):
    walk_the_chapter(opened(new_page(offline=True), f"{single_file.as_uri()}#/bench/real-model"))


def test_the_runtime_is_not_fetched_to_start_and_is_there_offline(cold_page, site_url):
    page, requested = cold_page, []
    page.on("request", lambda request: requested.append(request.url))
    bench = opened(page, f"{site_url}#/models")
    expect(page.get_by_test_id("offline-status")).to_have_attribute("data-status", "ready")
    assert [url for url in requested if "onnx" in url or "digits" in url] == []
    page.context.set_offline(True)
    bench.reload()
    bench.press("Try it on handwritten digits", DECLARE)
    expect(bench.verdict).to_have_attribute("data-eligible", "false")


def test_a_second_tab_follows_and_a_deleted_workspace_keeps_no_file(page, second_tab, site_url):
    bench = opened(page, f"{site_url}#/models")
    bench.press("Try it on handwritten digits", DECLARE)
    expect(bench.verdict).to_have_attribute("data-eligible", "false")
    other = opened(second_tab, f"{site_url}#/models")
    expect(other.candidate).to_contain_text("replay-100.onnx")
    drop(page, "replay-all.onnx")
    expect(bench.verdict).to_have_count(0)
    bench.press("Run the gate")
    expect(other.verdict).to_have_attribute("data-eligible", "true")
    other.press("Freeze selection", "Release")
    expect(bench.active).to_have_attribute("data-model", "candidate")
    assert page.evaluate(STORED_FILES) == 4
    page.get_by_role("button", name="Workspace").click()
    bench.press("Delete this workspace…", "Delete it")
    expect(bench.button("Try it on handwritten digits")).to_be_attached()
    assert page.evaluate(STORED_FILES) == 0
