"""Predeclared evaluations and the ledger on the page."""

import re

from playwright.sync_api import expect

from pybench.cli import main
from tests.browser.bench import Bench

FILL_STORAGE = """() => { window.add = IDBObjectStore.prototype.add; IDBObjectStore.prototype.add =
    () => { throw new DOMException("", "QuotaExceededError"); }; }"""


def test_a_failed_first_look_is_saved_first_offers_roll_back_and_is_remembered(
    page, site_url, tmp_path
):
    bench = Bench(page, site_url)
    bench.expand("Suspect samples")
    bench.press("Grid-tuned")
    bench.expect_eligible(True)
    bench.press("Freeze selection", "Release")
    bench.go("Evidence")
    bench.type("Test set seed", 4)
    bench.press("Declare a fresh test set")
    expect(page.get_by_test_id("declaration")).to_contain_text("declared, never run")

    page.evaluate(FILL_STORAGE)
    bench.press("Evaluate")
    expect(bench.problem).to_contain_text("look is saved")
    first = page.get_by_test_id("evaluation")
    expect(first).to_have_count(0)
    page.evaluate("() => { IDBObjectStore.prototype.add = window.add; }")
    bench.press("Evaluate")
    expect(first).to_contain_text(re.compile("First look.*Not eligible"))
    expect(page.get_by_test_id("active-warnings")).to_contain_text("Nothing was rolled back")
    bench.expect_active("candidate")
    bench.press("Roll back")
    bench.expect_active("baseline")
    expect(bench.button("Roll back")).to_be_focused()

    same = tmp_path / f"{'neverseen' * 20}.csv"
    assert main(["suite", "--seed", "4", "--out", str(same)]) == 0
    bench.reload()
    bench.go("Evidence")
    bench.give("Declare a test set from a file", same)
    renamed = page.get_by_test_id("declaration").filter(has_text=same.name)
    expect(renamed).to_contain_text("Seen before: 512 of 512")
    bench.press("Evaluate")
    expect(renamed.get_by_test_id("evaluation")).to_have_attribute("data-first-look", "false")
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    lines = page.locator(".evidence code").evaluate_all(
        "all => all.map(c => c.getClientRects().length)"
    )
    assert set(lines) == {1}


def test_a_double_click_is_one_look_and_a_tab_that_trains_learns_of_it(page, second_tab, site_url):
    one = Bench(page, site_url)
    one.release_replay()
    one.go("Evidence")
    one.button("Declare a fresh test set").dblclick()
    two = Bench(second_tab, site_url)
    one.go("Bench")
    one.type("Training steps", 5000)
    page.get_by_label("Pace").select_option("Slow")
    one.press("Adapt")
    one.go("Evidence")
    two.go("Evidence")
    two.button("Evaluate").dblclick()
    expect(two.page.get_by_test_id("evaluation")).to_have_attribute("data-first-look", "true")
    one.press("Evaluate")
    expect(page.get_by_test_id("evaluation").last).to_contain_text("Look 2: development evidence")
    expect(page.get_by_role("row", name="Fresh draw").get_by_role("cell").last).to_have_text("2")
