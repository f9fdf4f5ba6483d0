"""Retake the README's screenshot from the built page: `python -m tooling.screenshot`."""

from playwright.sync_api import expect

from tooling.browsers import chromium
from tooling.serving import serving
from tooling.tools import ROOT, SITE

if __name__ == "__main__":
    with chromium() as browser, serving(SITE) as url:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(url)
        for name in ("Train baseline", "Next", "It gets much worse", "Adapt"):
            page.get_by_role("button", name=name, exact=True).click()
        expect(page.get_by_test_id("finding")).to_be_visible(timeout=60_000)
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)  # each picture is drawn in a task of its own
        page.screenshot(path=ROOT / "docs" / "bench.png")
