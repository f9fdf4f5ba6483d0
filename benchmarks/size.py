"""How many bytes a learner has to fetch.

The server counts all that it sends, headers included, from a first visit's navigation until the
service worker has stored its offline copy. A second visit in that profile is counted the same
way. A megabyte is 1,000,000 bytes.
"""

from typing import Any, ClassVar

from playwright.sync_api import Browser

from benchmarks.rig import Row, first_visit
from pybench.hosting.server import SiteHandler
from pybench.hosting.site import SINGLE_FILE, SITE
from tooling.serving import serving

MEGABYTE = 1_000_000


class CountingHandler(SiteHandler):
    sent: ClassVar[list[int]] = []

    def setup(self) -> None:
        super().setup()
        write = self.wfile.write

        def counted(data: Any) -> int:
            self.sent.append(len(data))
            return write(data)

        self.wfile.write = counted  # type: ignore[method-assign]


def measure(browser: Browser) -> list[Row]:
    with serving(SITE, CountingHandler) as url, first_visit(browser, url) as page:
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        first = sum(CountingHandler.sent)
        page.reload()
        page.wait_for_selector("[data-ready=true]", state="attached")
        second = sum(CountingHandler.sent) - first
    single = (SITE / SINGLE_FILE).stat().st_size
    return [
        Row("first load over the wire", _megabytes(first), "≤ 12 MB", first <= 12 * MEGABYTE),
        Row("second load over the wire", f"{second:,} bytes"),
        Row("size of the single file", _megabytes(single), "≤ 15 MB", single <= 15 * MEGABYTE),
    ]


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:.1f} MB"
