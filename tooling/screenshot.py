"""Retake the README's screenshot from the built page: `python -m tooling.screenshot`."""

from playwright.sync_api import expect

from tooling.browsers import chromium
from tooling.serving import serving
from tooling.tools import ROOT, SITE

if __name__ == "__main__":
    with chromium() as browser, serving(SITE) as url:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(url)
        page.get_by_role("button", name="Train baseline").click()
        for _ in range(4):
            page.get_by_role("button", name="Next").click()
        for answer in ("Eligible", "Replay"):
            page.get_by_role("radio", name=answer, exact=True).check()
        for act in ("Adapt", "Freeze selection"):
            page.get_by_role("button", name=act, exact=True).click()
        expect(page.get_by_test_id("finding")).to_be_visible()
        page.evaluate("scrollTo(0, 0)")
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)
        page.screenshot(path=ROOT / "docs" / "bench.png")
