"""A user's table on the page."""

from playwright.sync_api import expect

from pybench.cli import main
from tests.browser.accessibility import expect_accessible
from tests.browser.bench import Bench
from tests.copper import COPPER_CSV
from tests.importers.test_workbooks import WORKBOOKS


def test_copper_goes_from_a_drop_to_a_receipt_that_reproduces(page, site_url, tmp_path, capsys):
    bench = Bench(page, site_url, mode=None, pace=None)
    bench.drop({"copper.csv": COPPER_CSV.read_bytes()})
    expect(page.get_by_label("Input unit")).to_have_value("K")
    bench.press("Use this task")
    expect(page.get_by_test_id("contract-preview")).to_contain_text("10%")
    expect_accessible(page, "the contract")
    bench.type("Training steps to adapt", 200)
    page.get_by_label("warm: may rise by").fill("0")
    saved = bench.download("Save as TOML", tmp_path)
    bench.press("Declare this contract")
    page.get_by_label("Pace").select_option("Instant")
    bench.press("Train baseline")
    bench.adapt("Replay")
    bench.expect_eligible(False)

    saved.write_text(saved.read_text().replace("0.0", "50.0").replace("n = 1", "n = 2"))
    bench.press("Change the contract")
    bench.give("Open TOML", saved)
    page.get_by_label("Reason for the change").fill("<b>Too strict")
    bench.press("Declare this contract", "Freeze selection", "Release")
    bench.expect_active("candidate")
    expect(bench.verdict).to_contain_text("may rise by 50")
    expect(bench.history).to_contain_text("<b>Too strict")

    bench.go("Evidence")
    bench.press("Declare the sealed rows", "Evaluate")
    look = page.get_by_test_id("evaluation")
    expect(look).to_have_attribute("data-first-look", "true")
    bench.press("Open receipt")
    receipt = bench.download("Download receipt", tmp_path)
    assert main(["verify", str(receipt), "--reproduce"]) == 0
    said = capsys.readouterr().out
    assert ("reproduced 2" in said, "Suite sealed-v1" in said) == (True, True)


def test_pasted_tables_are_named_ordered_and_agreed_to(page, site_url):
    bench = Bench(page, site_url)
    bench.press("Use your own data")
    for offset, bad in ((0, ""), (9, "5\tn/a\n")):
        rows = "".join(f"{i},5\t{i + offset}\n" for i in range(12))
        if offset:
            expect(page.get_by_role("alert")).to_contain_text("only one device")
            bench.expand("Paste another table")
        page.get_by_label("Paste cells").fill(f"<b>t</b> (s)\t=1+1\n{rows}{bad}")
        bench.press("Read these cells")
    page.get_by_label("Name of device 2").fill("<i>датчик</i>")
    bench.press("Move Pasted 2 up")
    expect(page.get_by_role("rowheader")).to_have_text(["<i>датчик</i>", "Pasted 1"])
    expect(bench.button("Use this task")).to_be_disabled()
    expect_accessible(page, "the import")
    page.get_by_label("Leave out", exact=True).check()
    bench.press("Use this task")
    bench.press("Declare this contract")
    expect(page.get_by_test_id("data-note").first).to_contain_text("disagree there by about 9.")
    bench.reload()
    expect(page.get_by_role("img", name="=1+1 against <b>t</b> (s), for <i>датчик")).to_be_visible()


def test_a_workbook_opens_from_the_single_file_with_a_device_on_each_sheet(new_page, single_file):
    page = new_page(offline=True)
    bench = Bench(page, single_file.as_uri())
    bench.press("Use your own data")
    page.get_by_label("Pick or drop CSV").set_input_files(WORKBOOKS / "probes.xlsx")
    page.get_by_label("Sheet", exact=True).select_option("probe A")
    bench.press("Add the next sheet as a device")
    page.get_by_label("Leave out", exact=True).check()
    bench.press("Use this task")
    expect(
        page.get_by_role("img", name="level (ppm) against raw (mV), for probe A")
    ).to_be_visible()
