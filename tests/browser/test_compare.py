"""Comparisons and sweeps on the page."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests.browser.bench import Bench


@pytest.fixture
def bench(page, site_url):
    return Bench(page, site_url)


def test_a_matched_comparison_an_unmatched_one_and_selecting_the_control(bench, page):
    bench.press("Train baseline")
    bench.type("Update count", 50)
    bench.adapt(updates=50)
    bench.type("Update count", 200)
    bench.go("Compare")
    bench.press("Run all three")
    matches = page.get_by_role("list", name="Whether the settings match")
    expect(matches).to_contain_text("Update count matches")
    expect(page.get_by_role("row", name="Run 4 · Replay")).to_contain_text("Eligible2001,6001,6008")
    bench.expand("Compare stored runs")
    for run in ("Run 1", "Run 2", "Run 4"):
        page.get_by_role("checkbox", name=run).check()
    bench.press("Compare the ticked runs")
    expect(matches).to_contain_text("differs Run 1 · New only: 50; Run 4 · Replay: 200")
    bench.press("Select Run 2 · No adaptation")
    expect(bench.verdict).to_contain_text("fails on improvement")


def test_a_sweep_lists_every_run_and_a_point_opens_with_the_same_numbers(bench, page, tmp_path):
    bench.go("Compare")
    bench.type("Seeds", 1)
    bench.type("First seed", 5)
    bench.press("Declare and run")
    expect(page.get_by_test_id("sweep-result")).to_contain_text("every run ran")
    with bench.download("Download CSV", tmp_path).open(encoding="utf-8-sig") as file:
        rows = {row["strategy"]: row for row in csv.DictReader(file)}
    assert [row["eligible"] for row in rows.values()] == ["false", "false", "true"]
    page.locator(".cloud.series-2").click()
    expect(bench.candidate).to_contain_text("Replay")
    for device in ("old", "new"):
        expect(bench.verdict).to_contain_text(f"{float(rows['replay'][f'{device}_mse']):.4f}")


def test_a_cancelled_sweep_still_reports_its_whole_plan(bench, page, tmp_path):
    bench.go("Compare")
    bench.type("Seeds", 10_000)
    bench.press("Declare and run")
    expect(page.get_by_test_id("sweep-progress")).to_contain_text(re.compile(r"[1-9][\d,]* done"))
    bench.press("Cancel")
    expect(page.get_by_test_id("sweep-result")).to_contain_text(
        re.compile(r"ran, [\d,]+ cancelled")
    )
    with bench.download("Download CSV", tmp_path).open(encoding="utf-8-sig") as file:
        statuses = [row["status"] for row in csv.DictReader(file)]
    assert (len(statuses), set(statuses)) == (30_000, {"finished", "cancelled"})
    bench.reload()
    bench.go("Compare")
    bench.expand("Declared sweeps")
    expect(page.get_by_role("row", name="Seeds 1–10000")).to_contain_text("cancelled")


def test_no_comparison_outlives_its_experiment(bench, page):
    bench.press("Train baseline")
    bench.expect_active("baseline")
    bench.type("Seed", 5)
    expect(bench.active).to_contain_text("None yet")
    bench.press("Train baseline")
    bench.go("Compare")
    bench.press("Run all three")
    table = page.get_by_role("region", name="Compared runs")
    expect(table).to_be_visible()
    page.get_by_label("Experiment").select_option(index=0)
    expect(table).to_have_count(0)
