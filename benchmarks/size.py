"""How many bytes a learner has to fetch.

The server counts all that it sends, headers included. A visit without a service worker gives what
the page needs to start. A visit with one also fetches the parts that load on first use, for the
offline copy, and a second visit in that profile follows. A megabyte is 1,000,000 bytes.
"""

from typing import Any, ClassVar

from playwright.sync_api import Browser

from benchmarks.rig import Row, first_visit
from pybench.hosting.server import SiteHandler
from pybench.hosting.site import SINGLE_FILE, SITE
from tooling.serving import serving

MEGABYTE = 1_000_000
NO_OFFLINE_COPY = "delete Navigator.prototype.serviceWorker;"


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
    with serving(SITE, CountingHandler) as url, first_visit(browser, url, NO_OFFLINE_COPY):
        start = sum(CountingHandler.sent)
    CountingHandler.sent.clear()
    with serving(SITE, CountingHandler) as url, first_visit(browser, url) as page:
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        first = sum(CountingHandler.sent)
        page.reload()
        page.wait_for_selector("[data-ready=true]", state="attached")
        second = sum(CountingHandler.sent) - first
    single = (SITE / SINGLE_FILE).stat().st_size
    return [
        Row("first load, until ready", _megabytes(start), "≤ 12 MB", start <= 12 * MEGABYTE),
        Row("first load, with the offline copy", _megabytes(first)),
        Row("second load over the wire", f"{second:,} bytes"),
        Row("size of the single file", _megabytes(single), "≤ 20 MB", single <= 20 * MEGABYTE),
    ]


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:.1f} MB"
