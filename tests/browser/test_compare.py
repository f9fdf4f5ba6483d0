"""Comparisons and sweeps on the page."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.bench import Bench


@pytest.fixture
def bench(page, site_url):
    return Bench(page, site_url)


LABELS = """(picture) => {
  const boxes = (all) => [...picture.querySelectorAll(all)].map((e) => e.getBoundingClientRect());
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const labels = boxes(".labels text");
  const others = boxes("[aria-label=dot] > *, [aria-label=text] > *");
  const covering = labels.filter((a) => [...labels, ...others].some((b) => a !== b && meet(a, b)));
  return [labels.length, covering.length, labels.filter((a) => a.right > innerWidth).length];
}"""


def check_labels(page, chart, least):
    """At a desk and on a phone, no label covers a label or a point, or leaves the screen."""
    picture = page.get_by_role("figure").filter(has_text=chart).get_by_role("img")
    for width, shown in zip((390, 1366), least, strict=True):
        page.set_viewport_size({"width": width, "height": 844})
        size = picture.evaluate("(e) => e.getBoundingClientRect().width")
        expect(picture.locator("svg")).to_have_attribute("width", re.compile(f"^{int(size)}"))
        written, covering, outside = picture.evaluate(LABELS)
        assert (written >= shown, covering, outside) == (True, 0, 0)
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_comparing_three_then_all_then_stored_runs(bench, page):
    bench.press("Train baseline")
    bench.type("Training steps", 50)
    bench.adapt(updates=50)
    bench.type("Training steps", 200)
    bench.go("Compare")
    bench.press("Run all three")
    matches = page.get_by_role("list", name="Whether the settings match")
    expect(matches).to_contain_text("training steps matches")
    replay = page.get_by_role("row", name="Run 4 · Replay")
    expect(replay).to_contain_text(re.compile("Eligible.*2001,6001,6008 old examples"))
    bench.expand("Choose other strategies")
    bench.press("Tick all", "Run the ticked strategies")
    expect(page.get_by_role("row", name="· EWC")).to_contain_text("26 numbers")
    expect(page.get_by_role("list", name="Side by side").get_by_role("figure")).to_have_count(9)
    page.set_viewport_size({"width": 390, "height": 844})
    verdict = page.get_by_role("row", name="· EWC").get_by_role("cell").first.bounding_box()
    assert verdict["x"] + verdict["width"] <= 390
    page.set_viewport_size({"width": 1366, "height": 768})

    bench.expand("Compare stored runs")
    bench.press("Older")
    for run in ("Run 1 ·", "Run 2 ·", "Run 4 ·"):
        page.get_by_role("checkbox", name=run).check()
    bench.press("Compare the ticked runs")
    expect(matches).to_contain_text(re.compile("differs Run 1.*: 50; Run 4.*: 200"))
    bench.press("Select Run 2 · No adaptation")
    expect(bench.verdict).to_contain_text("fails on improvement")

    bench.go("Compare")
    bench.expand("Compare stored runs")
    bench.open_workspace_menu()
    bench.press("Start another workspace")
    expect(bench.active).to_contain_text("None yet")
    page.keyboard.press("Escape")
    bench.go("Bench")
    bench.press("Show every control", "Train baseline", "Step")
    bench.go("Compare")
    expect(matches).to_have_count(0)
    bench.expand("Compare stored runs")
    expect(bench.button("Compare the ticked runs")).to_be_disabled()


def test_one_press_on_an_empty_bench_compares_and_a_reload_forgets_nothing(bench, page):
    bench.go("Compare")
    bench.press("Run all three")
    cards = page.get_by_role("list", name="Side by side")
    expect(cards).to_contain_text("Eligible")
    bench.type("Seeds", 3)
    bench.press("Declare and run")
    expect(page.get_by_test_id("sweep-result")).to_contain_text("9 runs")
    page.reload()
    expect(page.get_by_test_id("sweep-result")).to_contain_text("9 runs", timeout=60_000)
    expect(cards).to_contain_text("Eligible")
    expect(page.get_by_label("Seeds", exact=True)).to_have_value("3")


def test_sweeping_cancelling_and_opening_a_point(bench, page, tmp_path):
    bench.go("Compare")
    result = page.get_by_test_id("sweep-result")
    bench.expand("Declared sweeps")
    bench.type("Seeds", 10_000)
    bench.press("Declare and run")
    listed = page.get_by_role("row", name="Seeds 1–10000")
    expect(listed).to_contain_text("running")
    expect(page.get_by_test_id("sweep-progress")).to_contain_text(
        re.compile(r"[1-9][\d,]* runs done")
    )
    bench.press("Cancel")
    for shown in (result, listed):
        expect(shown).to_contain_text(re.compile(r"ran, [\d,]+ cancelled"))

    bench.type("Seeds", 2)
    bench.expand("Choose other strategies")
    bench.press("Tick all")
    bench.type("Strengths", "0.1, 1, 10, 100, 1000")
    bench.press("Declare and run")
    expect(result).to_contain_text("21 settings")
    check_labels(page, "run by run", (10, 21))
    bench.expand("What less forgetting costs")
    check_labels(page, "Forgetting against cost", (5, 10))

    bench.press("Tick only three")
    bench.type("Seeds", 1)
    bench.type("First seed", 5)
    bench.press("Declare and run")
    expect(result).to_contain_text("Seed 5 ×")
    with bench.download("Download CSV", tmp_path).open(encoding="utf-8-sig") as file:
        rows = {row["strategy"]: row for row in csv.DictReader(file)}
    assert [row["eligible"] for row in rows.values()] == ["false", "false", "true"]
    page.locator(".cloud.series-2").dblclick(force=True)  # under its median
    expect(bench.candidate).to_contain_text("Replay")
    for device in ("old", "new"):
        expect(bench.verdict).to_contain_text(f"{float(rows['replay'][f'{device}_mse']):.4f}")
    expect(page.get_by_label("Experiment").get_by_role("option", name="seed 5")).to_have_count(1)
