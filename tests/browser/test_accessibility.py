"""Every view passes axe and fits its screen, and the main path works by keyboard."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import (
    LAPTOP,
    PHONE_IN_THE_DARK,
    ZOOMED_LAPTOP,
    expect_accessible,
    expect_fits,
    use_screen,
)
from tests.browser.bench import Bench


def check(page, view):
    """The learner works on a phone. Each view is also checked on a laptop, and zoomed in."""
    use_screen(page, ZOOMED_LAPTOP)
    expect_fits(page, view)
    expect_accessible(page, view, LAPTOP, PHONE_IN_THE_DARK)


def open_everything(page):
    while (closed := page.locator("details:not([open]) > summary")).count():
        closed.first.click()


def test_every_view(page, site_url):
    use_screen(page, PHONE_IN_THE_DARK)
    bench = Bench(page, site_url, mode=None)
    parts = page.get_by_role("banner").locator("nav a").all_text_contents()
    parts.remove("Projector")  # it has no header to go on from
    for part in reversed(parts):
        bench.go(part)
        check(page, f"{part}, empty")

    bench.press("On both devices", "Train baseline", "Show the answer", "Next")
    bench.press("It gets much worse")
    bench.adapt()
    check(page, "guided")
    bench.go("Projector")
    check(page, "the projector")
    page.go_back()
    bench.choose("Technical")
    bench.adapt("Replay")
    bench.press("Freeze selection", "Release")
    bench.give("Import candidate", "forged-scores.json")
    bench.give("Import baseline", "expected.json")
    expect(bench.problem).to_be_visible()
    check(page, "a refusal")
    bench.press("Dismiss")
    open_everything(page)
    check(page, "technical, all expanded")
    bench.press("Open receipt", "Reproduce")
    check(page, "a receipt")
    bench.press("Close")
    bench.open_workspace_menu()
    bench.press("Clear this computer…")
    check(page, "the workspace menu")
    bench.press("Close")

    bench.go("Compare")
    bench.type("Seeds", 10)
    bench.press("Run all three", "Declare and run")
    expect(page.get_by_test_id("sweep-result")).to_be_visible()
    bench.go("Evidence")
    bench.press("Declare a fresh test set", "Evaluate")
    expect(page.get_by_test_id("evaluation")).to_be_visible()
    for part in parts[1:]:
        bench.go(part)
        open_everything(page)
        check(page, f"{part}, with work")


def test_the_main_path_by_keyboard_with_announcements(page, site_url):
    page.emulate_media(reduced_motion="reduce")
    bench = Bench(page, site_url, mode=None, pace=None, sections=False)
    said = page.get_by_test_id("announcements").locator("[aria-live]")

    def reach(target, key):
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press(key)
            page.keyboard.press("Tab")
        return pytest.fail(f"Tab never reaches {target}")

    reach(bench.button("Show every control"), "Enter")
    reach(bench.button("Task and settings"), "Enter")
    expect(page.get_by_label("Pace")).to_have_value("Instant")
    page.keyboard.press("Enter")
    reach(bench.button("Train baseline"), "Enter")
    reach(page.get_by_role("radio", name="New only"), "ArrowRight")
    expect(bench.candidate).to_contain_text("Replay")
    reach(bench.button("Adapt"), "Space")
    expect(said.first).to_contain_text("200 training steps: Eligible")
    reach(bench.button("Freeze selection"), "Enter")
    reach(bench.button("Open receipt"), "Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(bench.button("Open receipt")).to_be_focused()
    reach(bench.button("Release"), "Enter")
    expect(said.last).to_contain_text("Now active: Run 1 · Replay")
    reach(bench.button("Roll back"), "Enter")
    expect(said.last).to_contain_text("Now active: Baseline")
