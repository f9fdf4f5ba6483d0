"""Checks that a view passes axe and fits its screen."""

from tooling.tools import WEB

LAPTOP = (1366, 768, "light")
PHONE_IN_THE_DARK = (390, 844, "dark")
ZOOMED_LAPTOP = (683, 384, "light")  # at 200%

AXE = "axe.run({iframes: false, resultTypes: ['violations']}).then((found) => found.violations)"
# A plot learns its new size in one frame, and is drawn again by the next.
REDRAWN = "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }"


def use_screen(page, screen):
    width, height, color_scheme = screen
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=color_scheme)
    page.evaluate(REDRAWN)


def expect_fits(page, view):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view


def expect_accessible(page, view, *screens):
    """Check the view on each of `screens` and stay on the last. With none, check it as it is."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((WEB / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    for screen in screens or [None]:
        if screen:
            use_screen(page, screen)
        found = [(it["id"], [node["html"] for node in it["nodes"]]) for it in page.evaluate(AXE)]
        assert found == [], (view, screen)
        expect_fits(page, view)
