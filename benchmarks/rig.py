"""What the benchmarks share: a row of the table, and a page in an empty profile."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import Browser, Page

# Read inside the page, so that the time Playwright takes to notice is not counted.
NOTE_WHEN_READY = """
window.readyAt = new Promise((resolve) => {
  new MutationObserver(() => {
    if (document.querySelector("[data-ready=true]")) resolve(performance.now());
  }).observe(document, { subtree: true, attributeFilter: ["data-ready"] });
});
"""
PATIENCE_MS = 120_000


@dataclass(frozen=True)
class Row:
    """One figure. A figure that is only reported has no target."""

    what: str
    measured: str
    target: str = ""
    met: bool | None = None


@contextmanager
def first_visit(browser: Browser, url: str, script: str = "") -> Iterator[Page]:
    """The page at `url` once it is ready, opened with an empty cache and no stored work."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(NOTE_WHEN_READY + script)
        page = context.new_page()
        page.goto(url, wait_until="commit")
        page.wait_for_selector("[data-ready=true]", state="attached")
        yield page


def ready_ms(page: Page) -> float:
    """Milliseconds from the start of navigation to `data-ready`."""
    return float(page.evaluate("window.readyAt"))
