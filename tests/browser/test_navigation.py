"""Each page has an address."""

from playwright.sync_api import expect

from tests.browser.bench import Bench


def test_back_forward_reload_and_a_settings_link(page, site_url):
    bench = Bench(page, f"{site_url}#/evidence", mode=None, pace=None)
    showing = page.get_by_role("navigation").locator("[aria-current]")
    expect(showing).to_have_text("Evidence")
    for part in ("Compare", "Compare", "Marking"):
        bench.go(part)
    instructors = page.get_by_role("list", name="Instructors")
    expect(instructors).to_be_hidden()
    bench.press("Instructors")
    expect(instructors).to_contain_text("Marking")
    page.keyboard.press("Escape")
    expect(instructors).to_be_hidden()
    page.go_back()
    expect(showing).to_have_text("Compare")
    bench.reload()
    expect(page).to_have_title("Compare · Adaptation release bench")
    page.go_back()
    expect(showing).to_have_text("Evidence")
    page.go_forward()
    expect(showing).to_have_text("Compare")

    page.goto(f"{site_url}#seed=7&strategy=replay")
    expect(showing).to_have_text("Bench")
    expect(page.get_by_role("radio", name="Replay")).to_be_checked()
    assert "seed" not in page.url
    page.goto(f"{site_url}#/nowhere")
    expect(showing).to_have_text("Bench")
    expect(bench.problem).to_have_count(0)
