"""What the released page stored in a browser opens whole."""

from playwright.sync_api import expect

from tests.browser.bench import Bench
from tests.released.browser_store import restore


def test_both_workspaces_open_whole(page, site_url):
    restore(page, site_url)
    bench = Bench(page, site_url, mode=None, pace=None)
    bench.expect_active("candidate")
    bench.go("Project")
    expect(page.get_by_role("textbox", name="Limits")).to_have_value("On <i>Limits.")
    expect(page.get_by_test_id("project-progress")).to_have_text("9 of 9 done")
    bench.go("Studio")
    expect(page.get_by_role("textbox", name="Your code")).to_contain_text("A right solution")

    bench.go("Bench")
    bench.open_workspace_menu()
    bench.press("Switch to Zoë", "Close")
    bench.expect_active("baseline")
    expect(bench.candidate).to_contain_text("200 updates")
    expect(page.get_by_label("Old error rose by")).to_be_visible()
    expect(page.get_by_test_id("unexported")).to_be_visible()
    bench.press("Back")
    expect(page.get_by_test_id("step-hint")).to_contain_text("Not what you predicted")
    bench.press("Back")
    expect(page.get_by_test_id("finding")).to_contain_text("As you predicted")
